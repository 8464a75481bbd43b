/* A manifest file in any encoding and format, through to the verdicts of its objects. */
#include "support/fuzz.h"

#include "doc/documents.h"
#include "doc/json.h"
#include "engine/decide.h"
#include "support/policy_text.h"

#include <stdlib.h>

typedef struct {
    pq_arena *arena;
    pq_file file;
    const pq_snapshot *shipped;
} input;

static void judge_file(void *context)
{
    const input *given = context;
    pq_arena *arena = given->arena;
    pq_diag diag = {.arena = arena};
    pq_values documents = {0}, objects = {0};

    if (pq_documents_read(arena, &given->file, &documents, &diag) != (diag.errors == 0))
        abort();
    for (size_t i = 0; i < documents.count; i++)
        pq_documents_unwrap(arena, documents.items[i], &objects);
    for (size_t i = 0; i < objects.count; i++) {
        const pq_value *object = objects.items[i];
        pq_request request;
        if (!pq_json_read(arena, pq_json_text(arena, object), NULL))
            abort();
        if (!pq_text(pq_get(object, "apiVersion")).len || !pq_text(pq_get(object, "kind")).len)
            continue;
        pq_request_from_manifest(arena, object, PQ_STR(""), &request);
        pq_decide(given->shipped, &request, &(pq_context){0}, arena);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static pq_snapshot *shipped;

    if (!shipped)
        shipped = builtin_snapshot();
    input given = {
        pq_arena_new(PQ_REQUEST_MEMORY_LIMIT), {"a.yaml", {(const char *)data, size}}, shipped};
    pq_arena_guard(given.arena, judge_file, &given);
    pq_arena_free(given.arena);
    return 0;
}
