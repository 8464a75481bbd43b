/* One object's findings, from each way in which the overlays build it. */
#include "api/image.h"
#include "check/check_file.h"
#include "check/overlay.h"
#include "doc/edit.h"
#include "doc/json.h"
#include "doc/path.h"

#include <stdlib.h>

#define ANY_DIGEST "sha256:0000000000000000000000000000000000000000000000000000000000000000"

typedef struct {
    pq_file_finding fault;
    size_t twin;  /* how many findings of its verdict came before it with this rule and field */
    size_t order; /* overlays come in the order of their paths */
} candidate;

typedef struct {
    pq_file_check *check;
    pq_arena *arena, *verdict_arena;
    const pq_value *document;
    bool softens;
    pq_image_fields written;
    PQ_VECTOR(candidate) candidates;
    size_t excepted;
} object_run;

/* One build of the object, and its verdict. It lives in the verdict arena. */
typedef struct {
    pq_build build;
    pq_request request;
    pq_verdict verdict;
    pq_image_fields images;
    pq_table images_by_node, twins;
    pq_table survivors; /* the findings that remain once every image has a tag */
} result;

static pq_verdict decide(const object_run *run, const pq_request *request)
{
    const pq_checker *judge = run->check->judge;

    return pq_decide(judge->snapshot, request, &judge->context, run->verdict_arena);
}

static pq_str identity_of(pq_arena *arena, const pq_finding *finding)
{
    pq_buf key = {.arena = arena};

    pq_buf_add_json(&key, finding->policy_name);
    pq_buf_add_json(&key, finding->rule_name);
    pq_buf_add_json(&key, finding->field);
    return pq_buf_text(&key);
}

static bool is_untagged(pq_str text)
{
    pq_image image = pq_image_parse(text);

    return pq_image_is_untagged(&image);
}

/* A tool that adds a tag settles only the findings that a tag cures, and the policies know which
 * those are: a registry that one forbids stays forbidden. */
static void find_survivors(const object_run *run, result *test)
{
    pq_arena *arena = run->verdict_arena;
    pq_request request = test->request;
    bool any = false;

    for (size_t i = 0; i < test->images.count; i++)
        any |= is_untagged(test->images.items[i].node->string);
    if (!any)
        return;

    request.object = pq_value_copy(arena, request.object);
    pq_image_fields images = pq_images_of(arena, request.object);
    for (size_t i = 0; i < images.count; i++) {
        pq_str text = images.items[i].node->string;

        if (is_untagged(text))
            pq_image_field_set(&images.items[i],
                               pq_image_join(arena, text, PQ_STR("1.0.0"), PQ_STR(ANY_DIGEST)));
    }
    pq_verdict verdict = decide(run, &request);
    for (size_t i = 0; i < verdict.findings.count; i++)
        pq_table_add(&test->survivors, identity_of(arena, &verdict.findings.items[i]));
}

/* The finding's node if it is of this document, and not of a fact or a parameter. */
static const pq_value *own_node(const object_run *run, const result *test,
                                const pq_finding *finding)
{
    const pq_value *root = pq_root_of(finding->node);
    bool is_own =
        root == test->request.object || root == test->request.old_object || root == run->document;

    return is_own ? finding->node : NULL;
}

static bool patch_holds(const pq_value *node)
{
    if (!node || !node->line || !node->parent || node->type == PQ_OPTIONAL)
        return false;
    for (; node; node = node->parent)
        if (pq_is_text(pq_get(node, "$patch"), "delete"))
            return false;
    return true;
}

static void downgrade(const object_run *run, const result *test, const pq_value *node,
                      pq_str identity, pq_file_finding *fault)
{
    const pq_image_field *image = pq_table_get(&test->images_by_node, PQ_KEY_OF(node));
    const pq_built_image *built = NULL;

    if (image && test->build.images) {
        size_t index = (size_t)(image - test->images.items);

        built = &test->build.images[index];
        fault->finding.value = run->written.items[index].node->string;
    }
    if (image && is_untagged(node->string) && !pq_table_get(&test->survivors, identity))
        fault->untagged = node->string;
    if (fault->finding.action != PQ_DENY)
        return;
    if (pq_is_placeholder(run->verdict_arena, node))
        fault->downgrade_reason = "it looks like a placeholder";
    else if (test->build.overlay && test->build.overlay->is_component)
        fault->downgrade_reason = "the users of this Component are elsewhere";
    else if (built && built->may_be_replaced)
        fault->downgrade_reason = "a patch, replacement or transformer may yet replace it";
    if (fault->downgrade_reason)
        fault->finding.action = PQ_WARN;
}

static void copy_texts(pq_arena *arena, pq_file_finding *fault)
{
    pq_report_finding *finding = &fault->finding;
    pq_str *texts[] = {&finding->field,       &finding->message,   &finding->hint,
                       &finding->kind,        &finding->namespace, &finding->name, &finding->fix,
                       &fault->finding.value, &fault->untagged};

    for (size_t i = 0; i < PQ_COUNT(texts); i++)
        *texts[i] = pq_str_copy(arena, *texts[i]);
}

static void add_candidate(object_run *run, result *test, const pq_finding *finding)
{
    const pq_value *node = own_node(run, test, finding);

    if (test->build.is_patch && finding->policy && !patch_holds(node))
        return;

    pq_str identity = identity_of(run->verdict_arena, finding);
    void **twins = pq_table_slot(&test->twins, identity);
    if (!*twins)
        *twins = PQ_NEW(run->verdict_arena, size_t);

    candidate added = {{pq_report_finding_of(run->verdict_arena, finding, &test->request),
                        run->check->tally.objects},
                       (*(size_t *)*twins)++,
                       run->candidates.count};
    added.fault.finding.location = pq_file_check_location(run->check, node);
    if (!added.fault.finding.location.line)
        added.fault.finding.location = pq_file_check_location(run->check, run->document);
    if (test->build.overlay)
        added.fault.finding.overlay = pq_str_of(test->build.overlay->folder);
    if (run->softens && finding->policy)
        downgrade(run, test, node, identity, &added.fault);
    copy_texts(run->arena, &added.fault);
    PQ_PUSH(run->arena, run->candidates, added);
}

static void explain(const object_run *run, const result *test)
{
    const pq_policy *policy = run->check->judge->options->why;
    pq_buf note = {.arena = run->verdict_arena};
    size_t findings = 0;

    for (size_t i = 0; i < test->verdict.findings.count; i++)
        findings += test->verdict.findings.items[i].policy == policy;
    for (size_t i = 0; i < test->verdict.traces.count; i++) {
        const pq_trace *trace = &test->verdict.traces.items[i];

        if (trace->policy != policy)
            continue;
        pq_buf_format(&note, "%.*s %s to %.*s %s", PQ_FMT(policy->name),
                      trace->applied ? "applies" : "does not apply", PQ_FMT(test->request.kind),
                      pq_str_quote(note.arena, test->request.name));
        if (trace->applied)
            pq_buf_format(&note, ", with %zu finding%s", findings, findings == 1 ? "" : "s");
        else
            pq_buf_format(&note, ": %.*s", PQ_FMT(trace->why_not));
        pq_file_check_note(run->check, run->document, false, pq_buf_text(&note));
        return;
    }
}

static void check_request(object_run *run, result *test, bool is_first)
{
    test->images_by_node = test->twins = test->survivors = (pq_table){.arena = run->verdict_arena};
    test->verdict = decide(run, &test->request);
    if (test->verdict.excepted.count > run->excepted)
        run->excepted = test->verdict.excepted.count;
    if (is_first && run->check->judge->options->why)
        explain(run, test);
    if (test->verdict.findings.count && run->softens) {
        if (!test->build.images)
            test->images = pq_images_of(run->verdict_arena, test->request.object);
        for (size_t i = 0; i < test->images.count; i++)
            *pq_table_slot(&test->images_by_node, PQ_KEY_OF(test->images.items[i].node)) =
                &test->images.items[i];
        find_survivors(run, test);
    }
    for (size_t i = 0; i < test->verdict.findings.count; i++)
        add_candidate(run, test, &test->verdict.findings.items[i]);
}

static void check_build(object_run *run, pq_build build, bool is_first)
{
    pq_arena *arena = run->verdict_arena;
    const pq_value *object = run->document;
    bool has_images = build.images && run->written.count;
    result test = {build};

    pq_arena_reset(arena);
    if (has_images) {
        object = pq_value_clone(arena, object);
        pq_image_fields images = pq_images_of(arena, object);
        for (size_t i = 0; i < images.count; i++)
            pq_image_field_set(&images.items[i], build.images[i].text);
    }
    pq_request_from_manifest(arena, object, run->check->judge->options->namespace,
                             &test.request);
    if (has_images)
        test.images = pq_images_of(arena, test.request.object);
    check_request(run, &test, is_first);
}

static int compare_sizes(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

/* 0 for the same finding, whichever overlay earns it. */
static int compare_findings(const candidate *a, const candidate *b)
{
    const pq_report_finding *one = &a->fault.finding, *other = &b->fault.finding;
    int order = compare_sizes(one->location.line, other->location.line);

    order = order ? order : compare_sizes(one->location.column, other->location.column);
    order = order ? order : pq_str_compare(one->policy, other->policy);
    order = order ? order : pq_str_compare(one->rule, other->rule);
    order = order ? order : pq_str_compare(one->field, other->field);
    return order ? order : compare_sizes(a->twin, b->twin);
}

static int compare_candidates(const void *a, const void *b)
{
    const candidate *one = a, *other = b;
    int order = compare_findings(one, other);

    return order ? order : compare_sizes(one->order, other->order);
}

static void keep_fault(const object_run *run, pq_file_finding fault)
{
    pq_file_check *check = run->check;
    pq_arena *kept = check->worker->kept;
    uint32_t line = fault.finding.location.line - check->worker->scanner.lines_before;

    /* Reports and baselines end up in logs and in Git. */
    if (pq_str_is(fault.finding.kind, "Secret"))
        fault.finding.value = PQ_STR("");
    else if (check->judge->options->report.output == PQ_OUTPUT_TEXT)
        pq_lines_excerpt(&check->lines, line, &fault.finding, kept);
    fault.ignored = pq_lines_ignore(&check->lines, line, &fault.finding);
    copy_texts(kept, &fault);
    PQ_PUSH(kept, check->result.faults, fault);
}

/* Of the overlays that earn a finding, a later one matters only if it could be settled otherwise.
 */
static void keep_faults(object_run *run)
{
    candidate *all = run->candidates.items;
    pq_table kept = {.arena = run->arena};

    run->check->tally.excepted += run->excepted;
    if (!all)
        return;
    qsort(all, run->candidates.count, sizeof *all, compare_candidates);
    for (size_t i = 0, first = 0; i < run->candidates.count; i++) {
        pq_file_finding *fault = &all[i].fault;

        fault->repeats = i > 0 && compare_findings(&all[i - 1], &all[i]) == 0;
        first = fault->repeats ? first : i;
        if (pq_table_add(&kept, pq_str_format(run->arena, "%zu %d %.*s", first,
                                              fault->finding.action, PQ_FMT(fault->untagged))))
            keep_fault(run, *fault);
    }
}

static object_run begin(pq_file_check *check, const pq_value *document)
{
    pq_arena *const *arenas = check->worker->scanner.arenas;

    pq_arena_reset(arenas[PQ_FOR_OBJECT]);
    pq_arena_reset(arenas[PQ_FOR_VERDICT]);
    return (object_run){check, arenas[PQ_FOR_OBJECT], arenas[PQ_FOR_VERDICT], document};
}

void pq_check_manifest(pq_file_check *check, const pq_value *object)
{
    object_run run = begin(check, object);
    pq_builds builds = {&(pq_build){0}, 1};

    run.softens = !check->file->named;
    if (run.softens && check->file->listings) {
        run.written = pq_images_of(run.arena, object);
        builds = pq_overlay_builds(run.arena, check->file, &run.written);
    }
    for (size_t i = 0; i < builds.count; i++)
        check_build(&run, builds.items[i], i == 0);
    keep_faults(&run);
}

void pq_check_review(pq_file_check *check, const pq_value *review, const pq_request *request)
{
    object_run run = begin(check, review);

    check_request(&run, &(result){.request = *request}, true);
    keep_faults(&run);
}
