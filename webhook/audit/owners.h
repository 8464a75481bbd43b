/* Folds the findings of Pods, ReplicaSets, ReplicationControllers and Jobs into the workload that
 * made them, which is the object that a team can change. */
#pragma once

#include "engine/decide.h"
#include "kube/api.h"

typedef struct pq_owners pq_owners;

/* The object that findings are shown on. */
typedef struct {
    pq_str api_version, kind, namespace, name, uid;
} pq_object_ref;

/* `namespace` is that of the audit, or empty. */
pq_owners *pq_owners_new(pq_client *client, pq_str namespace);
void pq_owners_free(pq_owners *owners); /* accepts NULL */

/* Owners must be folded before what they own. So read the collections by rising rank. */
int pq_owners_rank(const pq_collection *collection);
#define PQ_OWNER_RANKS 3

/* Says that all objects of the collection are about to go through pq_owners_fold. */
void pq_owners_expect(pq_owners *owners, const pq_collection *collection);

/* Takes every judged object, and returns the one on which to show `findings`. It removes from them
 * those that the owner, or a sibling, has shown already. Results live in the arena. */
pq_object_ref pq_owners_fold(pq_owners *owners, const pq_request *request, pq_findings *findings,
                             const pq_findings *excepted, pq_arena *arena);

/* Whether some owners could not be listed, so that findings may be shown one level too low. */
bool pq_owners_are_incomplete(const pq_owners *owners);
