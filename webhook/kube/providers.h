/* The lookups that the API server answers: objects that no watch has brought yet, and access
 * reviews. */
#pragma once

#include "kube/cluster.h"
#include "lookup/cache.h"

#define PQ_LOOKUP_TIMEOUT_MS 2000 /* in the server */

/* Adds both providers. The cluster must outlive the cache. */
void pq_add_cluster_providers(pq_lookup_cache *cache, pq_cluster *cluster, int64_t timeout_ms);
