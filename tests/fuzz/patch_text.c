/* Edits of a file's text. Whatever edit is given, the file must still be readable. */
#include "support/fuzz.h"

#include "doc/documents.h"
#include "doc/members.h"
#include "doc/patch_text.h"
#include "doc/path.h"

#include <stdlib.h>

static bool parse(pq_arena *arena, pq_str text, pq_values *documents)
{
    return pq_documents_parse(arena, "fuzz.yaml", text, documents, &(pq_diag){.arena = arena});
}

static void edit_below(const pq_patchable *file, const pq_value *node, int *edits_left)
{
    pq_arena *arena = file->arena;
    const pq_value *values[] = {&pq_null_value, pq_string(arena, PQ_STR("1.10")), &pq_empty_map};
    pq_str field = pq_path_of(arena, node);

    for (size_t i = 0; i < 2 * PQ_COUNT(values) && --*edits_left > 0; i++) {
        const pq_value *path =
            pq_path_parse(arena, i % 2 ? pq_str_format(arena, "%.*s.a.b", PQ_FMT(field)) : field);
        pq_text_edit edit;
        size_t made;

        if (path &&
            !pq_patch_text(file, pq_location_of(NULL, pq_root_of(node)), path, values[i / 2],
                           &edit) &&
            !parse(arena, pq_text_edits_apply(arena, file->text, &edit, 1, &made), &(pq_values){0}))
            abort();
    }
    for (size_t i = 0; *edits_left > 0 && i < pq_count(node); i++)
        edit_below(file, pq_member(node, i), edits_left);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pq_arena *arena = pq_arena_new(0);
    pq_str text = pq_str_copy(arena, (pq_str){(const char *)data, size});
    pq_values documents = {0};
    int edits_left = 100;

    if (pq_str_is_utf8(text) && parse(arena, text, &documents)) {
        pq_patchable file = pq_patchable_read(arena, text);
        for (size_t i = 0; i < documents.count; i++)
            edit_below(&file, documents.items[i], &edits_left);
    }
    pq_arena_free(arena);
    return 0;
}
