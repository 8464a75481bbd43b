/* A cluster as the one-shot commands use it: every call waits for its answer. */
#pragma once

#include "engine/resolver.h"
#include "engine/snapshot.h"
#include "kube/client.h"

typedef struct pq_sync_client pq_sync_client;

/* NULL, with the reason in `diag`, if the cluster cannot be reached or refuses our credentials. */
pq_sync_client *pq_sync_client_open(pq_cluster *cluster, pq_diag *diag);
void pq_sync_client_close(pq_sync_client *sync); /* accepts NULL */

/* Lists every source of the set. One that cannot be listed is unknown, with a warning in `diag`.
 * Add the objects of fact files with pq_snapshot_with_objects. */
pq_snapshot *pq_sync_client_snapshot(pq_sync_client *sync, pq_policy_set *policies, pq_diag *diag);

/* An oracle that is safe on any thread, remembers answers and never says PQ_ANSWER_PENDING. */
const pq_resolver *pq_sync_client_resolver(pq_sync_client *sync);

/* For calls of one's own, while no other thread uses the oracle. */
pq_client *pq_sync_client_calls(pq_sync_client *sync);
