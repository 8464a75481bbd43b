/* Setting fields of a document, and the JSON Patch (RFC 6902) between two documents. */
#pragma once

#include "doc/value.h"

typedef struct {
    const pq_value *path;  /* as pq_path_parse gives it; not empty */
    const pq_value *value; /* a null removes the field */
    bool was_applied;      /* set by pq_apply_edits */
} pq_edit;

/* A copy of `root` with the edits. Missing maps on a path are added. Where two edits overlap, the
 * one with the shorter path is applied, and of equal paths the earlier. */
const pq_value *pq_apply_edits(pq_arena *arena, const pq_value *root, pq_edit *edits, size_t count);

/* The list of operations that turn `from` into `to`. */
const pq_value *pq_json_patch(pq_arena *arena, const pq_value *from, const pq_value *to);
