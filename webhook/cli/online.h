/* The policies of a one-shot command, with facts from a cluster. */
#pragma once

#include "cli/options.h"
#include "kube/sync_client.h"

typedef struct {
    pq_cluster *cluster;
    pq_sync_client *sync;
    pq_snapshot *snapshot; /* NULL if anything went wrong */
} pq_online;

/* Follows --policies, --facts, --kubeconfig and --context. Mistakes in policies go to standard
 * error; other trouble, and a warning for each unknown fact, go to `diag`. */
pq_online pq_online_open(const pq_options *options, pq_diag *diag);
void pq_online_close(pq_online *online);
