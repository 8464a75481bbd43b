/* The chart's values or rendered output, as `lint` reads them. */
#include "support/fuzz.h"

#include "doc/documents.h"
#include "registration/release.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pq_diag diag = {.arena = pq_arena_new(0)};
    pq_file file = {"values.yaml", pq_str_copy(diag.arena, (pq_str){(const char *)data, size}),
                    .named = true};
    pq_release release;
    pq_values documents = {0};

    if (pq_release_of_file(diag.arena, &file, &release, &diag))
        for (size_t i = 0; i < release.files.count; i++)
            pq_documents_read(diag.arena, &release.files.items[i], &documents, &diag);
    pq_arena_free(diag.arena);
    return 0;
}
