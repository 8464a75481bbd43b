/* Puts one of the engine's questions to the API server. */
#pragma once

#include "engine/oracle.h"
#include "kube/discovery.h"
#include "kube/mirror.h"

#include <sys/queue.h>

typedef struct pq_query pq_query;

struct pq_query {
    TAILQ_ENTRY(pq_query) link; /* for its owner */
    void *owner;
    void (*done)(pq_query *query, pq_answer answer); /* the text is borrowed */

    pq_arena *arena;
    pq_question question;
    int64_t deadline_ms;
    pq_client *client;
    pq_call *call;
    pq_finder *finder;
};

/* Copies the question, on any thread. The time runs from now. Set `done` before starting it. */
pq_query *pq_query_new(const pq_question *question, int64_t timeout_ms);

/* `known` is a mirror of the question's source, which may spare a discovery, or NULL. */
void pq_query_start(pq_query *query, pq_client *client, const pq_mirror *known);

/* Cancels whatever it has under way. `done` may call this. */
void pq_query_free(pq_query *query);
