/* The objects of one source while they change. All zeroes is the empty store. */
#pragma once

#include "engine/snapshot.h"

typedef struct {
    void *tree;
    size_t count;
} pq_store;

/* These two return whether anything that the source keeps has changed. */
bool pq_store_put(pq_store *store, const pq_source *source, const pq_value *object);
bool pq_store_remove(pq_store *store, const pq_source *source, const pq_value *object);

void pq_store_clear(pq_store *store);
pq_fact_table *pq_store_table(const pq_store *store, pq_scope scope);

/* A copy that borrows nothing from the source's policy set. */
pq_source pq_source_copy(pq_arena *arena, const pq_source *source);
