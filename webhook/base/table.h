/* A growing hash table with text keys. Start with `pq_table table = {.arena = arena};`. */
#pragma once

#include "base/str.h"

typedef struct {
    pq_arena *arena;
    struct pq_table_cell *cells;
    size_t count, capacity;
} pq_table;

/* Where the key's value is kept, until the next call. A new key is copied, and its value is NULL.
 */
void **pq_table_slot(pq_table *table, pq_str key);

void *pq_table_get(const pq_table *table, pq_str key); /* or NULL */

/* Uses the table as a set, and says whether the key is new. */
bool pq_table_add(pq_table *table, pq_str key);

/* The bytes of a variable, as a key. */
#define PQ_KEY_OF(variable) ((pq_str){(const char *)&(variable), sizeof(variable)})
