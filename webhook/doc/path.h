/* Field paths such as spec.containers[0].image and metadata.annotations['a.b/c']. */
#pragma once

#include "doc/value.h"

/* The path from the root of the node's document to the node, or to what a pq_missing stands for.
 * A map's key has the path of its value. Empty for a root and for a computed value. */
pq_str pq_path_of(pq_arena *arena, const pq_value *node);

/* Parses a path into a list of string keys and int indexes. NULL if it is malformed. */
const pq_value *pq_path_parse(pq_arena *arena, pq_str text);

/* The node that a parsed path leads to, or NULL. */
const pq_value *pq_path_follow(const pq_value *root, const pq_value *path);

bool pq_is_identifier(pq_str text);
const pq_value *pq_root_of(const pq_value *node);

/* The node's position, or else that of its nearest ancestor that has one. */
pq_location pq_location_of(const char *file, const pq_value *node);
