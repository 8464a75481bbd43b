/* Keeps a server's facts current: one thread lists and watches the sources of a policy set, and
 * answers the engine's questions. Callbacks run on that thread and must not block. */
#pragma once

#include "engine/oracle.h"
#include "engine/snapshot.h"
#include "kube/cluster.h"

#define PQ_FACT_MAX_AGE_MS 300000
#define PQ_QUESTION_TIMEOUT_MS 2000
#define PQ_QUESTION_LIMIT 256 /* in flight */

typedef struct pq_live pq_live;

typedef struct {
    pq_cluster *cluster;
    int64_t max_age_ms; /* an unconfirmed fact is unknown after this; 0: PQ_FACT_MAX_AGE_MS */
    /* Gets each new snapshot, and retains it to keep it. */
    void (*publish)(void *context, pq_snapshot *snapshot);
    void *context;
} pq_live_options;

pq_live *pq_live_start(const pq_live_options *options);

/* Follows `policies` in place of the set before, from any thread. Its first snapshot comes once
 * each source was listed, was refused or has failed, or after a short wait; another comes on every
 * change. Retains the set and copies `objects` (from fact files, or NULL), which override the
 * cluster's. */
void pq_live_follow(pq_live *live, pq_policy_set *policies, const pq_values *objects);

/* The answer's text is borrowed for the length of the call. It is never PQ_ANSWER_PENDING. */
typedef void pq_answered(void *context, pq_answer answer);

/* Copies the question and returns at once, from any thread. `done` is called exactly once, and
 * never from within this call. False, with no call, when PQ_QUESTION_LIMIT questions are in flight.
 */
bool pq_live_ask(pq_live *live, const pq_question *question, pq_answered *done, void *context);

typedef struct {
    pq_str label; /* the source's; no two rows have the same */
    pq_fact_state state;
    size_t objects;
    int64_t age_ms; /* since the cluster last confirmed it; if it never did, since we first asked */
} pq_source_status;

typedef PQ_VECTOR(pq_source_status) pq_source_statuses;

/* A row for each source being followed, from any thread. */
pq_source_statuses pq_live_status(pq_live *live, pq_arena *arena);

/* Fails the open questions, ends the thread and frees `live`, which may be NULL. No other call may
 * be under way, and no callback runs afterwards. */
void pq_live_stop(pq_live *live);
