/* Test documents, loaded and run on the built-in policies. Their objects also get the defaults. */
#include "support/fuzz.h"

#include "doc/documents.h"
#include "policy/set.h"
#include "suite/test_result.h"

static pq_policy_set *builtin_set(void)
{
    static pq_policy_set *set;

    if (!set) {
        pq_diag diag = {.arena = pq_arena_new(0)};
        pq_files files = {0};

        pq_policy_files(diag.arena, NULL, &files, &diag);
        set = pq_policy_set_load(&files, NULL, &diag);
        pq_arena_free(diag.arena);
    }
    return set;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pq_arena *arena = pq_arena_new(0);
    pq_file file = {"tests.yaml", pq_str_copy(arena, (pq_str){(const char *)data, size})};
    pq_diag diag = {.arena = arena};
    pq_values documents = {0};
    pq_test_cases cases = {0};

    pq_documents_read(arena, &file, &documents, &diag);
    for (size_t i = 0; i < documents.count; i++)
        if (pq_is_test(documents.items[i]))
            pq_test_read(arena, file.path, documents.items[i], builtin_set(), &cases, &diag);
    for (size_t i = 0; !diag.errors && i < cases.count; i++)
        pq_test_run(arena, &cases.items[i], builtin_set(), &(pq_values){0});
    pq_arena_free(arena);
    return 0;
}
