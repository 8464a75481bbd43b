/* Building values in C, to be written with pq_json_write or pq_yaml_print. A member whose value is
 * NULL is left out, which is how an optional field is written. Texts are borrowed. */
#pragma once

#include "doc/value.h"

typedef struct {
    const char *key;
    const pq_value *value;
} pq_field_value;

/* PQ_MAP_OF(arena, {"kind", pq_cstring(arena, "Role")}, {"rules", rules}) */
#define PQ_MAP_OF(arena, ...)                                                                      \
    pq_map_of((arena), (const pq_field_value[]){__VA_ARGS__},                                      \
              PQ_COUNT(((const pq_field_value[]){__VA_ARGS__})))

#define PQ_LIST_OF(arena, ...)                                                                     \
    pq_list_of((arena), (const pq_value *const[]){__VA_ARGS__},                                    \
               PQ_COUNT(((const pq_value *const[]){__VA_ARGS__})))

const pq_value *pq_map_of(pq_arena *arena, const pq_field_value *fields, size_t count);
const pq_value *pq_list_of(pq_arena *arena, const pq_value *const *items, size_t count);

/* A string, or NULL for NULL. */
const pq_value *pq_cstring(pq_arena *arena, const char *text);

/* A string, or NULL if the text is empty. */
const pq_value *pq_string_if_any(pq_arena *arena, pq_str text);

const pq_value *pq_string_list(pq_arena *arena, const pq_strs *texts);

/* A map whose keys are known only at run time. Start with `pq_map_builder map = {arena};`. */
typedef struct {
    pq_arena *arena;
    PQ_VECTOR(pq_entry) entries;
} pq_map_builder;

void pq_map_add(pq_map_builder *map, pq_str key, const pq_value *value);
const pq_value *pq_map_finish(const pq_map_builder *map);
