/* A provider answers one kind of lookup. It gets a thread of its own, from its first lookup on, so
 * that a slow registry cannot delay the cluster's answers. */
#pragma once

#include "engine/resolver.h"

/* One lookup under way, on behalf of everyone who asked for it. */
typedef struct pq_lookup_call pq_lookup_call;

typedef struct {
    const char *name; /* as in pq_lookup.provider */
    void *context;
    /* Begins a call without blocking. The query lives until the call is finished. The provider
     * sets its own timeout, which may be longer than a review waits. */
    void (*start)(void *context, pq_lookup_call *call, const pq_value *query);
    /* Does I/O until something has happened, or until `wake` is called. */
    void (*run)(void *context);
    /* Makes the current `run`, or else the next, return. Called on any thread. */
    void (*wake)(void *context);
    /* Called when the thread has ended: cancels the open calls without finishing them, and frees
     * the context. */
    void (*close)(void *context);
} pq_provider;

/* Ends a call with a copy of `answer`, which serves other reviews for `lifetime_ms`. Call it once,
 * from `start` or `run`. */
void pq_lookup_finish(pq_lookup_call *call, pq_answer answer, int64_t lifetime_ms);
