/* An informer keeps a copy of one source's objects current by listing and watching, and knows when
 * that copy is too old to be trusted. It belongs to its client's thread. */
#pragma once

#include "engine/fact_table.h"
#include "kube/client.h"

typedef struct pq_informer pq_informer;

typedef struct {
    pq_served_as served; /* its resource is empty until discovery has found that of a kind */
    pq_fact_state state;
    size_t objects;
    uint64_t changes;     /* grows whenever the table would differ */
    int64_t confirmed_ms; /* when the cluster last confirmed the objects, or else when it began */
    bool failed;          /* the last attempt failed */
    bool retrying;        /* that failure may pass in a moment */
} pq_informer_status;

/* Objects that the cluster has not confirmed for `max_age_ms` are unknown. With 0 the informer
 * lists once, never watches and writes no log. */
pq_informer *pq_informer_new(pq_client *client, const pq_source *source, int64_t max_age_ms);
void pq_informer_free(pq_informer *informer); /* accepts NULL */

/* Reads only one namespace of the source. The keys stay the same. Call it before the first tick. */
void pq_informer_narrow(pq_informer *informer, pq_str namespace);

/* Does what is due, and returns when to call it next. Call it before each pq_client_run. */
int64_t pq_informer_tick(pq_informer *informer);

const pq_informer_status *pq_informer_status_of(const pq_informer *informer);

/* Borrowed until the next call. */
pq_fact_table *pq_informer_table(pq_informer *informer);
