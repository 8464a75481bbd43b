/* Copying documents, and changing a copy. A `const pq_value *` is never written to: to change a
 * document, take a copy, which is a `pq_value *`, and edit that before anyone else sees it. */
#pragma once

#include "doc/value.h"

/* A deep, fully parsed copy of a document node, with its positions. The copy is a root, borrows
 * nothing, and may be read by many threads. */
pq_value *pq_value_copy(pq_arena *arena, const pq_value *value);

/* Like pq_value_copy, with only the fields on `paths` and below them. A path is a list of string
 * keys (see pq_path_parse); it passes through lists, applying to each item. */
pq_value *pq_value_keep(pq_arena *arena, const pq_value *value, const pq_values *paths);

/* A cheaper copy, which borrows the original's texts and leaves unparsed JSON unparsed. It is a
 * root too, so field paths start at it. */
pq_value *pq_value_clone(pq_arena *arena, const pq_value *value);

/* The members of a copy, for editing. Each gives NULL where there is none, and accepts NULL. */
pq_value *pq_edit_member(pq_value *container, size_t index); /* a list's item or a map's value */
pq_value *pq_edit_dig(pq_value *map, const char *dotted_path);

/* The node of `copy` that stands where `node` does in the document that was copied. */
pq_value *pq_edit_counterpart(pq_value *copy, const pq_value *node);

/* Adds or replaces a member of a map, and returns the stored node, a copy of `value`. A replacement
 * keeps the old member's position. */
pq_value *pq_map_put(pq_arena *arena, pq_value *map, pq_str key, const pq_value *value);
void pq_map_remove(pq_arena *arena, pq_value *map, pq_str key);

/* Sets the field at a parsed path, adding the maps that lead to it, or removes it for a null. False
 * if the path passes through a scalar or beyond a list's end. */
bool pq_edit_set(pq_arena *arena, pq_value *root, const pq_value *path, const pq_value *value);

/* Gives a map other members, which must be its own or fresh nodes. */
void pq_map_set_entries(pq_arena *arena, pq_value *map, const pq_entry *entries, size_t count);

/* Makes `container` the parent of its members, which must be fresh nodes of the same arena. */
void pq_adopt_members(pq_value *container);
