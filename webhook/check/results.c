#include "check/results.h"

#include "base/file_names.h"

#define RENDER_IT "helm template CHART | pratique check -"

typedef struct {
    const pq_check_options *options;
    pq_arena *scratch;
    pq_report *report;
    pq_report_totals totals;
    pq_table built;
    pq_image_overrides all; /* only the overrides */
    pq_table asked, tagged; /* images that they were applied to, and those that got a tag */
    size_t chart_templates;
} settlement;

static const char *const skip_reasons[] = {
    [PQ_SKIP_HIDDEN] = "it is in a hidden folder",
    [PQ_SKIP_EXCLUDED] = ("it is excluded by --exclude or a " PQ_IGNORE_FILE),
    [PQ_SKIP_CHART_TEMPLATE] = ("it is a template of a Helm chart; check it with: " RENDER_IT),
    [PQ_SKIP_FOLDER_LINK] = "it is a link to a folder",
    [PQ_SKIP_BROKEN_LINK] = "it is a broken link",
    [PQ_SKIP_SECOND_LINK] = "it is a link to a file that is judged under another name",
    [PQ_SKIP_SPECIAL] = "it is not a regular file",
    [PQ_SKIP_NO_OBJECT] = "it holds no document with an apiVersion and a kind",
    [PQ_SKIP_CHART_FILE] = ("it is a template in a Helm chart; check it with: " RENDER_IT),
    [PQ_SKIP_TEMPLATE] = ("it does not parse and holds {{, so it is a template or has a typo; "
                          "check a template's output, as in: " RENDER_IT),
    [PQ_SKIP_UNPARSED] = "it does not parse, and has no apiVersion line",
};

static void report_skip(settlement *run, const pq_tree_file *file)
{
    bool is_broken = file->skip == PQ_SKIP_TEMPLATE || file->skip == PQ_SKIP_UNPARSED;
    pq_location location = {pq_tree_path(run->scratch, file)};
    pq_str text = pq_str_format(run->scratch, "skipped: %s", skip_reasons[file->skip]);

    run->totals.skipped++;
    run->totals.broken += is_broken;
    run->chart_templates +=
        file->skip == PQ_SKIP_CHART_TEMPLATE || file->skip == PQ_SKIP_CHART_FILE;
    if (is_broken && file->result) {
        location = file->result->problem.location;
        text = pq_str_format(run->scratch, "%s (%s)", text.ptr, file->result->problem.message.ptr);
    }
    /* Without its kustomization a folder's images look unfinished, so the reader has to know. */
    if (is_broken && (run->options->report.strict || file->skip == PQ_SKIP_TEMPLATE ||
                      pq_name_is_kustomization(pq_name_base(file->name))))
        pq_report_diagnostic(run->report, &(pq_diagnostic){location, text, .is_warning = true});
    else if (run->options->report.verbose || file->named)
        pq_report_note(run->report, location, text);
}

static bool gets_tag(settlement *run, pq_str image)
{
    if (pq_table_add(&run->asked, image) && pq_image_overrides_tag(&run->all, run->scratch, image))
        pq_table_add(&run->tagged, image);
    return pq_table_get(&run->tagged, image);
}

/* What the tools that finish images leave of a fault; false if nothing. */
static bool apply_image_overrides(settlement *run, pq_file_finding *fault)
{
    if (!fault->untagged.len)
        return true;
    if (pq_table_get(&run->built, fault->untagged))
        return false;
    if (fault->finding.action == PQ_DENY &&
        (gets_tag(run, fault->untagged) || gets_tag(run, fault->finding.value))) {
        fault->finding.action = PQ_WARN;
        fault->downgrade_reason = "Flux or Argo CD gives this image a tag";
    }
    return true;
}

/* The first of the strongest ways in which the finding at `*at` is earned, or NULL if none is
 * left. Moves on to the next finding. */
static const pq_file_finding *max_action(settlement *run, const pq_file_result *result, size_t *at)
{
    const pq_file_finding *best = NULL;

    do {
        pq_file_finding *fault = &result->faults.items[(*at)++];

        if (apply_image_overrides(run, fault) &&
            (!best || fault->finding.action > best->finding.action))
            best = fault;
    } while (*at < result->faults.count && result->faults.items[*at].repeats);
    return best;
}

static pq_report_finding finding_of(pq_arena *arena, const pq_file_finding *fault)
{
    pq_report_finding finding = fault->finding;
    pq_buf message = {.arena = arena};

    pq_buf_add(&message, finding.message);
    if (finding.overlay.len)
        pq_buf_format(&message, " (in overlay %s)", pq_str_quote(arena, finding.overlay));
    if (fault->downgrade_reason)
        pq_buf_format(&message, "; only a warning, as %s", fault->downgrade_reason);
    finding.is_downgraded = fault->downgrade_reason != NULL;
    finding.message = pq_buf_text(&message);
    return finding;
}

static void report_faults(settlement *run, const pq_file_result *result)
{
    for (size_t at = 0; at < result->faults.count;) {
        size_t object = result->faults.items[at].object;
        PQ_VECTOR(pq_report_finding) findings = {0};

        while (at < result->faults.count && result->faults.items[at].object == object) {
            const pq_file_finding *fault = max_action(run, result, &at);

            if (fault && fault->ignored)
                run->totals.ignored++;
            else if (fault)
                PQ_PUSH(run->scratch, findings, finding_of(run->scratch, fault));
        }
        pq_report_add(run->report, findings.items, findings.count);
        pq_arena_reset(run->scratch);
    }
}

static void report_file(settlement *run, const pq_tree_file *file)
{
    const pq_file_result *result = file->result;

    if (file->skip && file->skip != PQ_SKIP_REPEATED)
        report_skip(run, file);
    pq_arena_reset(run->scratch);
    if (file->skip || !result)
        return;
    if (result->problem.message.len)
        pq_report_diagnostic(run->report, &result->problem);
    for (size_t i = 0; i < result->notes.count; i++) {
        const pq_diagnostic *note = &result->notes.items[i];

        if (note->is_warning)
            pq_report_diagnostic(run->report, note);
        else
            pq_report_note(run->report, note->location, note->message);
    }
    report_faults(run, result);
}

static void gather_image_overrides(settlement *run, pq_arena *arena, const pq_image_overrides *more)
{
    for (size_t i = 0; i < more->built.count; i++)
        pq_table_add(&run->built, more->built.items[i]);
    for (size_t i = 0; i < more->overrides.count; i++)
        PQ_PUSH(arena, run->all.overrides, more->overrides.items[i]);
}

static void report_problems(const settlement *run, const pq_diag *diag)
{
    for (size_t i = 0; i < diag->diagnostics.count; i++)
        pq_report_diagnostic(run->report, &diag->diagnostics.items[i]);
}

/* A clean report must not read as a clean bill for workloads that were never seen. */
static pq_str helm_advice(const settlement *run, const pq_tally *tally)
{
    if (run->chart_templates + tally->helm_releases <= tally->workloads)
        return PQ_STR("");
    return pq_str_format(run->scratch,
                         "Most workloads here come from Helm and were not judged (chart templates: "
                         "%zu, HelmReleases: %zu). Check each with: "
                         "helm template CHART --values VALUES | pratique check -",
                         run->chart_templates, tally->helm_releases);
}

pq_report_status pq_check_report(const pq_check_options *options, pq_report *report,
                                 const pq_tree *tree, pq_tally tally)
{
    settlement run = {
        .options = options,
        .scratch = pq_arena_new(0),
        .report = report,
        .totals = {.objects = tally.objects, .excepted = tally.excepted, .files = tally.files},
        .built = {.arena = tree->arena},
        .asked = {.arena = tree->arena},
        .tagged = {.arena = tree->arena}};

    for (const pq_tree_file *file = tree->first; file; file = file->next)
        if (file->result)
            gather_image_overrides(&run, tree->arena, &file->result->image_overrides);
    report_problems(&run, &tree->diag);
    for (size_t i = 0; options->report.verbose && i < tree->asides.count; i++)
        pq_report_note(run.report, tree->asides.items[i].location, tree->asides.items[i].message);
    for (const pq_tree_file *file = tree->first; file; file = file->next)
        report_file(&run, file);
    run.totals.advice = helm_advice(&run, &tally);

    pq_report_status status = pq_report_end(run.report, &run.totals);
    pq_arena_free(run.scratch);
    return status;
}
