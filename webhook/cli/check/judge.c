/* Which documents of a file are objects, and what becomes of a file that does not parse. */
#include "cli/check/judge.h"

#include "cli/check/file_names.h"
#include "doc/documents.h"
#include "doc/edit.h"
#include "doc/path.h"

pq_place pq_hearing_place(pq_hearing *hearing, const pq_value *node)
{
    if (!hearing->kept_path)
        hearing->kept_path = pq_tree_path(hearing->worker->kept, hearing->file);

    pq_place place = pq_place_of(hearing->kept_path, node);
    place.line += place.line ? hearing->worker->scanner.lines_before : 0;
    return place;
}

void pq_hearing_note(pq_hearing *hearing, const pq_value *node, bool is_warning, pq_str text)
{
    pq_arena *kept = hearing->worker->kept;
    pq_problem note = {pq_hearing_place(hearing, node), pq_str_copy(kept, text),
                       .is_warning = is_warning};

    PQ_PUSH(kept, hearing->result.notes, note);
}

/* In a folder these are Helm values, workflows and the like. A named file was meant to be judged.
 */
static void pass_over(pq_hearing *hearing, const pq_value *document, const char *reason)
{
    if (hearing->file->named || hearing->judge->options->verbose)
        pq_hearing_note(hearing, document, hearing->file->named,
                        pq_str_format(hearing->worker->scanner.arenas[PQ_FOR_PART],
                                      "skipped a document: %s", reason));
}

static void complete_kustomization(pq_arena *arena, const pq_value *document)
{
    bool is_component = pq_is_text(pq_get(document, "kind"), "Component");
    const char *version =
        is_component ? "kustomize.config.k8s.io/v1alpha1" : "kustomize.config.k8s.io/v1beta1";

    if (!pq_text(pq_get(document, "apiVersion")).len)
        pq_map_put(arena, document, PQ_STR("apiVersion"), pq_string(arena, pq_str_of(version)));
    if (!pq_text(pq_get(document, "kind")).len)
        pq_map_put(arena, document, PQ_STR("kind"), pq_string(arena, PQ_STR("Kustomization")));
}

static void judge_review(pq_hearing *hearing, const pq_value *review)
{
    pq_arena *arena = hearing->worker->scanner.arenas[PQ_FOR_PART];
    const char *problem = NULL;
    pq_request request;

    if (pq_request_from_review(review, &request, &problem)) {
        pq_hear_review(hearing, review, &request);
        hearing->tally.objects++;
    } else if (hearing->file->named && !hearing->result.problem.message.len) {
        hearing->result.problem =
            (pq_problem){pq_hearing_place(hearing, review),
                         pq_str_format(hearing->worker->kept, "cannot judge it: %s", problem)};
    } else {
        pass_over(hearing, review, pq_str_format(arena, "no review to judge: %s", problem).ptr);
    }
}

static bool is_workload(const pq_value *object)
{
    const pq_value *spec = pq_get(object, "spec");

    return pq_get(spec, "containers") || pq_get(spec, "jobTemplate") ||
           pq_dig(spec, "template.spec.containers");
}

static void judge_document(pq_hearing *hearing, const pq_value *document)
{
    const char *name = pq_name_base(hearing->file->name);
    pq_arena *arena = hearing->worker->scanner.arenas[PQ_FOR_PART];

    pq_finishers_read(hearing->worker->kept, name, document, &hearing->result.finishers);
    if (pq_is(document, PQ_MAP) && pq_name_is_kustomization(name))
        complete_kustomization(arena, document);
    if (!pq_text(pq_get(document, "apiVersion")).len || !pq_text(pq_get(document, "kind")).len) {
        pass_over(hearing, document, "it lacks apiVersion or kind");
    } else if (pq_is_review(document)) {
        judge_review(hearing, document);
    } else {
        hearing->tally.workloads += is_workload(document);
        hearing->tally.helm_releases += pq_is_text(pq_get(document, "kind"), "HelmRelease");
        pq_hear_manifest(hearing, document);
        hearing->tally.objects++;
    }
}

static void judge_part(void *context, const pq_values *documents)
{
    pq_hearing *hearing = context;
    pq_scanner *scanner = &hearing->worker->scanner;
    pq_arena *arena = scanner->arenas[PQ_FOR_PART];
    pq_values objects = {0};

    hearing->lines = (pq_lines){.arena = arena, .text = scanner->part};
    for (size_t i = 0; i < documents->count; i++)
        pq_documents_unwrap(arena, documents->items[i], &objects);
    for (size_t i = 0; i < objects.count; i++)
        judge_document(hearing, objects.items[i]);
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

static void conclude(const pq_hearing *hearing, pq_tree_file *file)
{
    const pq_file_result *result = &hearing->result;

    if (result->faults.count || result->notes.count || result->problem.message.len ||
        result->finishers.built.count || result->finishers.overrides.count)
        *pq_worker_result(hearing->worker, file) = *result;
    pq_tally_add(&hearing->worker->tally, &hearing->tally);
    if (hearing->tally.objects)
        hearing->worker->tally.files++;
    else if (!result->problem.message.len)
        file->skip = PQ_SKIP_NO_OBJECT;
}

void pq_judge_file(const void *judge, pq_worker *worker, pq_tree_file *file)
{
    const pq_file_result *earlier = file->result;
    pq_hearing hearing = {judge, worker, file};

    if (earlier && earlier->problem.message.len)
        return;

    pq_scan scan = {.path = pq_worker_path(worker, file),
                    .bytes = earlier && earlier->bytes.ptr ? &earlier->bytes : NULL,
                    .visit = judge_part,
                    .context = &hearing};
    pq_scan_state state = pq_scan_file(&worker->scanner, &scan);
    if (state == PQ_SCANNED)
        conclude(&hearing, file);
    else
        pq_worker_keep_problem(worker, file);
    if (state == PQ_SCAN_MALFORMED)
        set_aside(worker, file);
}
