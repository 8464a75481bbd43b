/* Asks the cluster whether, and as what, it serves a kind. */
#pragma once

#include "engine/fact_table.h"
#include "kube/client.h"

#define PQ_DISCOVERY_TIMEOUT_MS 10000

typedef struct pq_discovery pq_discovery;

typedef enum {
    PQ_SERVED,
    PQ_SERVED_OTHERWISE, /* only at another version, so its objects may well exist */
    PQ_NOT_SERVED,
    PQ_DISCOVERY_FAILED,
} pq_service;

/* Borrowed for the length of the callback. */
typedef struct {
    pq_service service;
    pq_served_as served; /* when it is served */
    pq_reply reply;      /* the last one; its error says why the kind cannot be read */
} pq_discovery_result;

typedef void pq_discovered(void *context, const pq_discovery_result *result);

/* Looks for the source's resource, or else for its kind, at the first of its versions that has it.
 * It borrows the source. With `deadline_ms`
 * the calls are urgent and end by then. `done` is called when the discovery no longer exists. */
pq_discovery *pq_discovery_start(pq_client *client, const pq_source *source, int64_t deadline_ms,
                                 pq_discovered *done, void *context);
void pq_discovery_cancel(pq_discovery *discovery); /* accepts NULL */

/* The versions in an APIGroup, with `first` at the front if it is among them. */
pq_strs pq_group_versions(pq_arena *arena, const pq_value *group, pq_str first);
