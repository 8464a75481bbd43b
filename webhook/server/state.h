/* What the threads of a running server share. */
#pragma once

#include "kube/fact_cache.h"
#include "lookup/cache.h"
#include "server/coverage.h"
#include "server/credentials.h"
#include "server/metrics.h"
#include "tls/authority.h"

#include <pthread.h>

typedef struct {
    pq_credentials *credentials;
    pq_lookup_cache *lookups;
    pq_authority *authority;   /* NULL when files hold the certificate */
    pq_fact_cache *fact_cache; /* NULL without a cluster */
    pq_coverage *coverage;     /* NULL without a webhook configuration */
    int64_t started_at;        /* Unix time */
    atomic_bool stopping;
    pq_metrics metrics;

    pthread_mutex_t lock;
    pq_snapshot *snapshot;
} pq_state;

/* Retains the snapshot, and makes it the one that judges new requests. NULL withdraws it. */
void pq_state_publish(pq_state *state, pq_snapshot *snapshot);

/* The current snapshot, which the caller releases; NULL until the first is published. */
pq_snapshot *pq_state_acquire(pq_state *state);

/* Why the server should get no traffic, or NULL if it is ready. */
const char *pq_state_unready(pq_state *state);
