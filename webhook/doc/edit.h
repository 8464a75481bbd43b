/* Copying documents, and changing one that nobody else reads yet. */
#pragma once

#include "doc/value.h"

/* A deep, fully parsed copy of a document node, with its positions. The copy is a root, borrows
 * nothing, and may be read by many threads. */
pq_value *pq_value_copy(pq_arena *arena, const pq_value *value);

/* Like pq_value_copy, with only the fields on `paths` and below them. A path is a list of string
 * keys (see pq_path_parse); it passes through lists, applying to each item. */
pq_value *pq_value_keep(pq_arena *arena, const pq_value *value, const pq_values *paths);

/* Makes `container` the parent of its members, which must be fresh nodes of the same arena. */
void pq_adopt_members(pq_value *container);

/* Adds or replaces a member of a document's map, in place, and returns the stored node, a copy of
 * `value`. A replacement keeps the old member's position. */
const pq_value *pq_map_put(pq_arena *arena, const pq_value *map, pq_str key, const pq_value *value);
void pq_map_remove(pq_arena *arena, const pq_value *map, pq_str key);
