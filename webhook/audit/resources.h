/* Finds and reads everything in a cluster that a policy set would judge. */
#pragma once

#include "kube/api.h"
#include "policy/model.h"

/* A list to read. Each policy meets a resource in one target, at the first version that it matches.
 */
typedef struct {
    pq_collection collection;
    bool *is_for;   /* by policy, in the set's order */
    bool is_repeat; /* another target holds the same objects, for other policies */
} pq_target;

typedef PQ_VECTOR(pq_target) pq_targets;

/* The stored resources that the set's policies match. With a `namespace`, only what lies in it. A
 * dead aggregated API is a warning in `diag`, and any other failure an error. */
pq_targets pq_audit_resources(pq_client *client, const pq_policy_set *policies, pq_str namespace,
                              pq_arena *arena, pq_diag *diag);

/* Takes a page of objects, which end with the call. `remaining` is 0 if the server does not say. */
typedef void pq_page_reader(void *context, const pq_values *objects, size_t remaining);

/* Lists the collection page by page. Says in `diag` if it could not get to the end. */
void pq_audit_objects(pq_client *client, const pq_collection *collection, pq_page_reader *read,
                      void *context, pq_diag *diag);

/* "deployments.apps" */
pq_str pq_collection_label(pq_arena *arena, const pq_collection *collection);
