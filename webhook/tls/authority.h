/* Self-managed certificates. A thread keeps a CA in a Secret that all replicas share, keeps each
 * caBundle of the webhook configurations equal to it, and signs and renews this replica's leaf. */
#pragma once

#include "kube/cluster.h"

#define PQ_LEAF_LIFETIME_MS (INT64_C(30) * 86400000)
#define PQ_CA_LIFETIME_MS (INT64_C(3650) * 86400000)
#define PQ_SHORTEST_LEAF_LIFETIME_MS 2000
#define PQ_SHORTEST_CA_LIFETIME_MS 6000

typedef struct pq_authority pq_authority;

/* Texts are copied. */
typedef struct {
    pq_cluster *cluster;
    const char *secret;        /* NAMESPACE/NAME */
    const char *configuration; /* of the validating and the mutating one; neither need exist */
    pq_strs names;             /* the leaf's DNS names and IP addresses; at least one */
    int64_t leaf_lifetime_ms, ca_lifetime_ms; /* 0: the defaults */
    /* Gets each new chain (leaf, then CA) and its key as PEM, on the authority's thread. Both are
     * borrowed for the length of the call. `now` is the API server's time. */
    void (*serve)(void *context, pq_str chain, pq_str key, int64_t now);
    void *context;
} pq_authority_options;

/* NULL, with the reason in `diag`, if an option is wrong. A failed call to the cluster is logged
 * and tried again for ever. */
pq_authority *pq_authority_start(const pq_authority_options *options, pq_diag *diag);

/* Says whether a mutating configuration is in use. Only then is it an error to have no right to it.
 * Safe on any thread; `authority` may be NULL. */
void pq_authority_expect_mutating(pq_authority *authority, bool expected);

/* Ends the thread and frees `authority`, which may be NULL. No callback runs afterwards. */
void pq_authority_stop(pq_authority *authority);
