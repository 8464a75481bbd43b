/* Which documents of a file are objects, and what becomes of a file that does not parse. */
#include "check/check_file.h"

#include "base/file_names.h"
#include "doc/documents.h"
#include "doc/edit.h"
#include "doc/path.h"

pq_location pq_file_check_location(pq_file_check *check, const pq_value *node)
{
    if (!check->kept_path)
        check->kept_path = pq_tree_path(check->worker->kept, check->file);

    pq_location location = pq_location_of(check->kept_path, node);
    location.line += location.line ? check->worker->scanner.lines_before : 0;
    return location;
}

void pq_file_check_note(pq_file_check *check, const pq_value *node, bool is_warning, pq_str text)
{
    pq_arena *kept = check->worker->kept;
    pq_diagnostic note = {pq_file_check_location(check, node), pq_str_copy(kept, text),
                          .is_warning = is_warning};

    PQ_PUSH(kept, check->result.notes, note);
}

/* In a folder these are Helm values, workflows and the like. A named file was meant to be judged.
 */
static void pass_over(pq_file_check *check, const pq_value *document, const char *reason)
{
    if (check->file->named || check->judge->options->report.verbose)
        pq_file_check_note(check, document, check->file->named,
                           pq_str_format(check->worker->scanner.arenas[PQ_FOR_PART],
                                         "skipped a document: %s", reason));
}

static const pq_value *complete_kustomization(pq_arena *arena, const pq_value *written)
{
    pq_value *document = pq_value_clone(arena, written);
    bool is_component = pq_is_text(pq_get(document, "kind"), "Component");
    const char *version =
        is_component ? "kustomize.config.k8s.io/v1alpha1" : "kustomize.config.k8s.io/v1beta1";

    if (!pq_text(pq_get(document, "apiVersion")).len)
        pq_map_put(arena, document, PQ_STR("apiVersion"), pq_string(arena, pq_str_of(version)));
    if (!pq_text(pq_get(document, "kind")).len)
        pq_map_put(arena, document, PQ_STR("kind"), pq_string(arena, PQ_STR("Kustomization")));
    return document;
}

static void judge_review(pq_file_check *check, const pq_value *review)
{
    pq_arena *arena = check->worker->scanner.arenas[PQ_FOR_PART];
    const char *problem = NULL;
    pq_request request;

    if (pq_request_from_review(arena, review, &request, &problem)) {
        pq_check_review(check, review, &request);
        check->tally.objects++;
    } else if (check->file->named && !check->result.problem.message.len) {
        check->result.problem =
            (pq_diagnostic){pq_file_check_location(check, review),
                            pq_str_format(check->worker->kept, "cannot judge it: %s", problem)};
    } else {
        pass_over(check, review, pq_str_format(arena, "no review to judge: %s", problem).ptr);
    }
}

static bool is_workload(const pq_value *object)
{
    const pq_value *spec = pq_get(object, "spec");

    return pq_get(spec, "containers") || pq_get(spec, "jobTemplate") ||
           pq_dig(spec, "template.spec.containers");
}

static void judge_document(pq_file_check *check, const pq_value *document)
{
    const char *name = pq_name_base(check->file->name);
    pq_arena *arena = check->worker->scanner.arenas[PQ_FOR_PART];

    pq_image_overrides_read(check->worker->kept, name, document, &check->result.image_overrides);
    if (pq_is(document, PQ_MAP) && pq_name_is_kustomization(name))
        document = complete_kustomization(arena, document);
    if (!pq_text(pq_get(document, "apiVersion")).len || !pq_text(pq_get(document, "kind")).len) {
        pass_over(check, document, "it lacks apiVersion or kind");
    } else if (pq_is_review(document)) {
        judge_review(check, document);
    } else {
        check->tally.workloads += is_workload(document);
        check->tally.helm_releases += pq_is_text(pq_get(document, "kind"), "HelmRelease");
        pq_check_manifest(check, document);
        check->tally.objects++;
    }
}

static void judge_part(void *context, const pq_values *documents)
{
    pq_file_check *check = context;
    pq_scanner *scanner = &check->worker->scanner;
    pq_arena *arena = scanner->arenas[PQ_FOR_PART];
    pq_values objects = {0};

    check->lines = (pq_lines){.arena = arena, .text = scanner->part};
    for (size_t i = 0; i < documents->count; i++)
        pq_documents_unwrap(arena, documents->items[i], &objects);
    for (size_t i = 0; i < objects.count; i++)
        judge_document(check, objects.items[i]);
}

static bool looks_like_manifest(pq_str text)
{
    for (size_t next; text.len; text = pq_str_slice(text, next, text.len)) {
        pq_str line = {text.ptr, pq_line_length(text, &next)};

        if (pq_str_has_prefix(line, PQ_STR("apiVersion:")) ||
            pq_str_has_prefix(pq_str_trim(line), PQ_STR("\"apiVersion\"")))
            return true;
    }
    return false;
}

/* A folder's file that does not parse is an error only if it seems to be a plain manifest. */
static void set_aside(pq_worker *worker, pq_tree_file *file)
{
    pq_str text = worker->scanner.text;
    bool is_template = pq_str_find(text, PQ_STR("{{")) != PQ_NOT_FOUND;
    pq_str *message = &file->result->problem.message;

    if (file->named && is_template)
        *message = pq_str_format(worker->kept,
                                 "%.*s; if this is a Helm template, render it first: "
                                 "helm template CHART | pratique check -",
                                 PQ_FMT(*message));
    if (file->named)
        return;
    if (is_template)
        file->skip = file->folder && file->folder->in_chart ? PQ_SKIP_CHART_FILE : PQ_SKIP_TEMPLATE;
    else if (!looks_like_manifest(text))
        file->skip = PQ_SKIP_UNPARSED;
}

static void conclude(const pq_file_check *check, pq_tree_file *file)
{
    const pq_file_result *result = &check->result;

    if (result->faults.count || result->notes.count || result->problem.message.len ||
        result->image_overrides.built.count || result->image_overrides.overrides.count)
        *pq_worker_result(check->worker, file) = *result;
    pq_tally_add(&check->worker->tally, &check->tally);
    if (check->tally.objects)
        check->worker->tally.files++;
    else if (!result->problem.message.len)
        file->skip = PQ_SKIP_NO_OBJECT;
}

void pq_check_file(const void *judge, pq_worker *worker, pq_tree_file *file)
{
    const pq_file_result *earlier = file->result;
    pq_file_check check = {judge, worker, file};

    if (earlier && earlier->problem.message.len)
        return;

    pq_scan scan = {.path = pq_worker_path(worker, file),
                    .bytes = earlier && earlier->bytes.ptr ? &earlier->bytes : NULL,
                    .visit = judge_part,
                    .context = &check};
    pq_scan_state state = pq_scan_file(&worker->scanner, &scan);
    if (state == PQ_SCANNED)
        conclude(&check, file);
    else
        pq_worker_keep_problem(worker, file);
    if (state == PQ_SCAN_MALFORMED)
        set_aside(worker, file);
}
