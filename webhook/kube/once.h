/* A cluster as the one-shot commands use it: every call waits for its answer. */
#pragma once

#include "engine/oracle.h"
#include "engine/snapshot.h"
#include "kube/client.h"

typedef struct pq_once pq_once;

/* NULL, with the reason in `diag`, if the cluster cannot be reached or refuses our credentials. */
pq_once *pq_once_open(pq_cluster *cluster, pq_diag *diag);
void pq_once_close(pq_once *once); /* accepts NULL */

/* Lists every source of the set. One that cannot be listed is unknown, with a warning in `diag`.
 * Add the objects of fact files with pq_snapshot_with_objects. */
pq_snapshot *pq_once_snapshot(pq_once *once, pq_policy_set *policies, pq_diag *diag);

/* An oracle that is safe on any thread, remembers answers and never says PQ_ANSWER_PENDING. */
const pq_oracle *pq_once_oracle(pq_once *once);

/* For calls of one's own, while no other thread uses the oracle. */
pq_client *pq_once_client(pq_once *once);
