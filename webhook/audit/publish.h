/* Keeps a PolicyReport in each namespace that has findings, and one for cluster-scoped objects. */
#pragma once

#include "audit/results.h"

typedef struct pq_publisher pq_publisher;

typedef struct {
    size_t written, unchanged, removed;
} pq_publish_counts;

/* Finds which report APIs the cluster serves; NULL, with the reason in `diag`, if none. `name` is
 * that of each report. With a `namespace`, no other report is touched. Lives in the diag's arena.
 */
pq_publisher *pq_publisher_new(pq_client *client, pq_str name, pq_str namespace, pq_diag *diag);

/* Writes the reports that differ from `results`. Unless the audit `is_complete`, it only adds:
 * every stored report and result stays. What fails is an error in `diag`. */
pq_publish_counts pq_publish(pq_publisher *publisher, const pq_results *results, bool is_complete,
                             pq_diag *diag);
