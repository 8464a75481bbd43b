/* The cluster's recent answers to the engine's questions. Each worker has its own, so nothing here
 * is shared or locked. */
#pragma once

#include "engine/resolver.h"

#define PQ_ACCESS_KEPT_MS 10000
#define PQ_OBJECT_KEPT_MS 1000
#define PQ_KEPT_ANSWERS 256
#define PQ_KEPT_ANSWER_SIZE ((size_t)16 * 1024)

/* A question's key and its answer, in one allocation that `free` releases. */
typedef struct {
    pq_str key;
    pq_answer answer;
    int64_t expires_at;
    char bytes[];
} pq_kept_answer;

/* All zeroes is the empty one. */
typedef struct {
    pq_kept_answer *slots[PQ_KEPT_ANSWERS];
} pq_answers;

/* NULL if memory runs out. */
pq_kept_answer *pq_kept_answer_new(pq_str key, pq_answer answer);

/* How long a successful answer to this question may serve other requests; 0 for not at all. */
int64_t pq_answer_lifetime_ms(const pq_lookup *lookup);

/* Keeps a copy, if the answer is a success and small. It may push out another. */
void pq_answers_keep(pq_answers *answers, pq_str key, pq_answer answer, int64_t expires_at);

/* The answer, valid until the next pq_answers_keep; or NULL. */
const pq_answer *pq_answers_find(const pq_answers *answers, pq_str key, int64_t now);
