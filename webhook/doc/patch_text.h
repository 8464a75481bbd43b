/* Changing one value in the text of a YAML or JSON file, and no other byte: comments, quotes,
 * indentation and line ends stay as they are. */
#pragma once

#include "doc/spans.h"

typedef struct {
    size_t start, end; /* the bytes to replace; equal for an insertion */
    pq_str replacement;
} pq_text_edit;

/* A file's decoded text, which it borrows, ready for any number of edits. */
typedef struct {
    pq_arena *arena, *scratch;
    pq_str text;
    pq_spans documents;
    bool is_json;
} pq_patchable;

pq_patchable pq_patchable_read(pq_arena *arena, pq_str text);

/* Works out the edit that gives a field `value`, adding its parents if need be, or removes it for
 * a null. `path` (see pq_path_parse) starts at the outermost node that begins at `root`.
 * The edited document is read again, and the edit is given only if just that field has changed.
 * Returns NULL, or why there is no such edit. */
const char *pq_patch_text(const pq_patchable *file, pq_location root, const pq_value *path,
                          const pq_value *value, pq_text_edit *edit);

/* The text with the edits made, which it sorts. An edit that overlaps or touches an earlier one is
 * left out, to be worked out again on the result. `made` counts the others. */
pq_str pq_text_edits_apply(pq_arena *arena, pq_str text, pq_text_edit *edits, size_t count,
                           size_t *made);
