/* `pratique eval`: one expression, on the bindings that a policy has. */
#include "cli/commands.h"
#include "cli/policy_argument.h"
#include "cli/setup.h"
#include "doc/documents.h"
#include "doc/json.h"

typedef struct {
    const pq_options *options;
    pq_arena *arena;
    pq_diag diag; /* in an arena of its own, which outlives running out of memory */
    const pq_snapshot *snapshot;
    const pq_policy *policy;
    int status;
} evaluation;

static const pq_value *read_object(evaluation *e, const char *path)
{
    pq_file file = {.path = path, .named = true};
    pq_values documents = {0};

    if (!pq_file_read(e->arena, path, &file.bytes, &e->diag) ||
        !pq_documents_read(e->arena, &file, &documents, &e->diag))
        return NULL;
    if (documents.count == 1)
        return documents.items[0];
    pq_diag_fail(&e->diag, (pq_location){path}, "the file must hold one document, but holds %zu",
                 documents.count);
    return NULL;
}

/* A document that is no Kubernetes object is offered as it stands. */
static pq_request request_for(const evaluation *e, const pq_value *object)
{
    pq_request request = {.origin = PQ_FROM_MANIFEST, .operation = PQ_CREATE, .object = object};

    if (pq_text(pq_get(object, "apiVersion")).len && pq_text(pq_get(object, "kind")).len)
        pq_request_from_manifest(e->arena, object, pq_str_of(e->options->namespace), &request);
    return request;
}

static bool read_review(evaluation *e, const pq_value *review, pq_request *request)
{
    const char *problem = "a review holds its own oldObject; leave out --old-object";

    if (!e->options->old_object && pq_request_from_review(e->arena, review, request, &problem))
        return true;
    return pq_diag_fail(&e->diag, (pq_location){e->options->object}, "%s", problem);
}

static bool read_request(evaluation *e, pq_request *request)
{
    const pq_options *options = e->options;
    const pq_value *object = options->object ? read_object(e, options->object) : NULL;
    const pq_value *old = options->old_object ? read_object(e, options->old_object) : NULL;

    if (e->diag.errors)
        return false;
    if (object && pq_is_review(object))
        return read_review(e, object, request);
    *request = request_for(e, object ? object : old);
    if (old) {
        request->operation = object ? PQ_UPDATE : PQ_DELETE;
        request->old_object = object ? request_for(e, old).object : request->object;
        request->object = object ? request->object : NULL;
    }
    return true;
}

static bool read_source(evaluation *e, pq_str *source)
{
    pq_str bytes;

    *source = e->options->arguments.items[0];
    return !pq_str_is(*source, "-") || (pq_file_read(e->arena, "-", &bytes, &e->diag) &&
                                        pq_file_decode(e->arena, "-", bytes, source, &e->diag));
}

static void report_compile_error(evaluation *e, pq_str source, const cel_compile_error *error)
{
    pq_location location = {"expression", 1, 1};

    for (size_t i = 0; i < error->offset && i < source.len; i++) {
        if (source.ptr[i] == '\n')
            location = (pq_location){location.file, location.line + 1, 1};
        else if ((source.ptr[i] & 0xC0) != 0x80)
            location.column++;
    }
    pq_diag_fail(&e->diag, location, "%s", pq_str_printable(e->arena, error->message).ptr);
    pq_diag_point(&e->diag, source, error->offset);
}

static void print_value(const evaluation *e, const pq_value *value)
{
    pq_buf out = {.arena = e->arena};

    if (e->options->output == PQ_OUTPUT_JSON)
        pq_json_write(&out, value);
    else
        cel_write(&out, value);
    pq_buf_add_byte(&out, '\n');
    fwrite(out.ptr, 1, out.len, stdout);
}

static void evaluate(void *context)
{
    evaluation *e = context;
    bool has_request = e->options->object || e->options->old_object;
    pq_request request;
    pq_str source;
    cel_compile_error error;

    if (!read_source(e, &source) || (has_request && !read_request(e, &request)))
        return;
    e->status = PQ_EXIT_FINDINGS;
    const pq_value *value = pq_evaluate(e->snapshot, e->policy, has_request ? &request : NULL,
                                        source, e->arena, &error);
    if (!value) {
        report_compile_error(e, source, &error);
    } else if (pq_is(value, PQ_ERROR)) {
        fprintf(stderr, "error: %s\n", pq_str_printable(e->arena, value->string).ptr);
    } else {
        print_value(e, value);
        e->status = PQ_EXIT_CLEAN;
    }
}

static int run(const pq_options *options, const pq_snapshot *snapshot, const pq_policy *policy)
{
    evaluation e = {options,
                    pq_arena_new(PQ_REQUEST_MEMORY_LIMIT),
                    {.arena = pq_arena_new(0)},
                    snapshot,
                    policy,
                    PQ_EXIT_TROUBLE};

    if (!pq_arena_guard(e.arena, evaluate, &e))
        fprintf(stderr, "error: the evaluation is over the memory limit of %zu MiB\n",
                PQ_REQUEST_MEMORY_LIMIT / PQ_MIB);
    pq_diag_print(&e.diag, stderr);
    pq_arena_free(e.diag.arena);
    pq_arena_free(e.arena);
    return e.status;
}

int pq_command_eval(const pq_options *options)
{
    if (!options->policy) {
        if (!options->policies.count && !options->facts.count)
            return run(options, NULL, NULL);
        fputs("pratique eval: params and facts belong to a policy; name one with --policy\n",
              stderr);
        return PQ_EXIT_TROUBLE;
    }
    pq_snapshot *snapshot = pq_setup_snapshot(options);
    const pq_policy *policy =
        snapshot ? pq_policy_argument(snapshot->policies, pq_str_of(options->policy)) : NULL;
    int status = policy ? run(options, snapshot, policy) : PQ_EXIT_TROUBLE;

    pq_snapshot_release(snapshot);
    return status;
}
