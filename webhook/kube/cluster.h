/* A cluster's address and our credentials for it. Loading reads files and calls no server. A
 * cluster is safe on any thread, and must outlive whatever was started with it. */
#pragma once

#include "base/diag.h"

typedef struct pq_cluster pq_cluster;

/* Whether this process runs in a pod that has a service account token. */
bool pq_cluster_in_pod(void);

/* The pod's own cluster, or NULL with the reason in `diag`. */
pq_cluster *pq_cluster_from_pod(pq_diag *diag);

/* The cluster of `context`, or of the current context if that is NULL. With no `path` it looks
 * where kubectl does: KUBECONFIG, ~/.kube/config, then the pod. NULL with the reason in `diag`. */
pq_cluster *pq_cluster_from_kubeconfig(const char *path, const char *context, pq_diag *diag);

void pq_cluster_free(pq_cluster *cluster); /* accepts NULL */

/* The API server's URL, for messages. */
const char *pq_cluster_server(const pq_cluster *cluster);
