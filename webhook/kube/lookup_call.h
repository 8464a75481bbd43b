/* Puts one of the engine's questions to the API server. */
#pragma once

#include "engine/resolver.h"
#include "kube/discovery.h"
#include "kube/informer.h"

#include <sys/queue.h>

typedef struct pq_lookup_call pq_lookup_call;

struct pq_lookup_call {
    TAILQ_ENTRY(pq_lookup_call) link; /* for its owner */
    void *owner;
    void (*done)(pq_lookup_call *query, pq_answer answer); /* the text is borrowed */

    pq_arena *arena;
    pq_lookup lookup;
    int64_t deadline_ms;
    pq_client *client;
    pq_call *call;
    pq_discovery *discovery;
};

/* Copies the question, on any thread. The time runs from now. Set `done` before starting it. */
pq_lookup_call *pq_lookup_call_new(const pq_lookup *lookup, int64_t timeout_ms);

/* `known` is a mirror of the question's source, which may spare a discovery, or NULL. */
void pq_lookup_call_start(pq_lookup_call *query, pq_client *client, const pq_informer *known);

/* Cancels whatever it has under way. `done` may call this. */
void pq_lookup_call_free(pq_lookup_call *query);
