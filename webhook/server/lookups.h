/* The questions that one review puts to the cluster. A worker never waits for an answer: the engine
 * is told that it is pending, and the review is judged again when all have come. */
#pragma once

#include "server/http/http.h"
#include "server/lookup_cache.h"
#include "server/state.h"

#define PQ_REVIEW_LOOKUP_LIMIT 128
#define PQ_REVIEW_ROUND_LIMIT 8
#define PQ_REVIEW_ASKING_MS 2000 /* after this, no new question is put */

typedef struct pq_asked pq_asked;

/* The caller fills in the first group, and zeroes the rest. All runs on the request's thread. */
typedef struct {
    pq_state *state;
    pq_answers *recent;
    pq_http_request *request;
    int64_t started_ns;
    pq_http_task *resume; /* called when `waiting` is back at 0 */
    void *context;

    pq_asked *asked;
    size_t count, waiting, rounds;
} pq_review_lookups;

/* A pq_resolver's `ask`, whose context is the inquiry. */
pq_answer pq_review_lookups_resolve(void *lookups, const pq_lookup *lookup, pq_arena *arena);

/* Frees the answers. None may be awaited. */
void pq_review_lookups_end(pq_review_lookups *lookups);
