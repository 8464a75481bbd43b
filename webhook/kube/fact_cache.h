/* Keeps a server's facts current: one thread lists and watches the sources of a policy set, and
 * answers the engine's questions. Callbacks run on that thread and must not block. */
#pragma once

#include "engine/resolver.h"
#include "engine/snapshot.h"
#include "kube/cluster.h"

#define PQ_FACT_MAX_AGE_MS 300000
#define PQ_LOOKUP_TIMEOUT_MS 2000
#define PQ_LOOKUP_LIMIT 256 /* in flight */

typedef struct pq_fact_cache pq_fact_cache;

typedef struct {
    pq_cluster *cluster;
    int64_t max_age_ms; /* an unconfirmed fact is unknown after this; 0: PQ_FACT_MAX_AGE_MS */
    /* Gets each new snapshot, and retains it to keep it. */
    void (*publish)(void *context, pq_snapshot *snapshot);
    void *context;
} pq_fact_cache_options;

pq_fact_cache *pq_fact_cache_start(const pq_fact_cache_options *options);

/* Follows `policies` in place of the set before, from any thread. Its first snapshot comes once
 * each source was listed, was refused or has failed, or after a short wait; another comes on every
 * change. Retains the set and copies `objects` (from fact files, or NULL), which override the
 * cluster's. */
void pq_fact_cache_follow(pq_fact_cache *fact_cache, pq_policy_set *policies,
                          const pq_values *objects);

/* The answer's text is borrowed for the length of the call. It is never PQ_ANSWER_PENDING. */
typedef void pq_answered(void *context, pq_answer answer);

/* Copies the question and returns at once, from any thread. `done` is called exactly once, and
 * never from within this call. False, with no call, when PQ_LOOKUP_LIMIT questions are in flight.
 */
bool pq_fact_cache_look_up(pq_fact_cache *fact_cache, const pq_lookup *lookup, pq_answered *done,
                           void *context);

typedef struct {
    pq_str label; /* the source's; no two rows have the same */
    pq_fact_state state;
    size_t objects;
    int64_t age_ms; /* since the cluster last confirmed it; if it never did, since we first asked */
} pq_source_status;

typedef PQ_VECTOR(pq_source_status) pq_source_statuses;

/* A row for each source being followed, from any thread. */
pq_source_statuses pq_fact_cache_status(pq_fact_cache *fact_cache, pq_arena *arena);

/* Fails the open questions, ends the thread and frees `live`, which may be NULL. No other call may
 * be under way, and no callback runs afterwards. */
void pq_fact_cache_stop(pq_fact_cache *fact_cache);
