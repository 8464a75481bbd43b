/* A set or map whose keys are 64-bit digests of texts. An audit remembers a few things about each
 * of 100,000 objects, and pq_table, which copies its keys, would take ten times the memory. */
#pragma once

#include "base/str.h"

/* All zeroes is the empty one. Use it either as a set or as a map. */
typedef struct {
    uint64_t *keys;
    const char **values;
    size_t count, capacity;
} pq_digests;

uint64_t pq_digest(const pq_str *parts, size_t count);

/* PQ_DIGEST(namespace, kind, name) */
#define PQ_DIGEST(...)                                                                             \
    pq_digest((const pq_str[]){__VA_ARGS__}, PQ_COUNT(((const pq_str[]){__VA_ARGS__})))

bool pq_digests_has(const pq_digests *table, uint64_t key);
const char *pq_digests_get(const pq_digests *table, uint64_t key); /* or NULL */

/* Borrows `value`, which is NULL in a set. */
void pq_digests_put(pq_digests *table, uint64_t key, const char *value);

void pq_digests_free(pq_digests *table);
