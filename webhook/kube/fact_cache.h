/* Keeps a server's facts current. One thread runs an informer for each source of the policy set,
 * and publishes a snapshot as soon as any of them changes. */
#pragma once

#include "engine/snapshot.h"
#include "kube/cluster.h"

#define PQ_FACT_MAX_AGE_MS 300000

typedef struct pq_fact_cache pq_fact_cache;

typedef struct {
    pq_cluster *cluster;
    int64_t max_age_ms; /* an unconfirmed fact is unknown after this; 0: PQ_FACT_MAX_AGE_MS */
    /* Gets each new snapshot, on the cache's thread, and retains it to keep it. Must not block. */
    void (*publish)(void *context, pq_snapshot *snapshot);
    void *context;
} pq_fact_cache_options;

pq_fact_cache *pq_fact_cache_start(const pq_fact_cache_options *options);

/* Follows `policies` in place of the set before, from any thread. Its first snapshot comes once
 * each source was listed, was refused or has failed, or after a short wait. Retains the set and
 * copies `objects` (from fact files, or NULL), which override the cluster's. */
void pq_fact_cache_follow(pq_fact_cache *cache, pq_policy_set *policies, const pq_values *objects);

typedef struct {
    pq_str label; /* the source's; no two rows have the same */
    pq_fact_state state;
    size_t objects;
    int64_t age_ms; /* since the cluster last confirmed it; if it never did, since we first asked */
} pq_source_status;

typedef PQ_VECTOR(pq_source_status) pq_source_statuses;

/* A row for each source being followed, from any thread. */
pq_source_statuses pq_fact_cache_status(pq_fact_cache *cache, pq_arena *arena);

/* Ends the thread and frees the cache, which may be NULL. No other call may be under way. */
void pq_fact_cache_stop(pq_fact_cache *cache);
