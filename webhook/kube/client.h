/* Calls to the API server, many at once on one thread. It adds the cluster's credentials to
 * net/http.h, and reads JSON replies. Only pq_client_wake and pq_client_interrupt are safe on other
 * threads. */
#pragma once

#include "doc/value.h"
#include "kube/cluster.h"
#include "net/http.h"

#define PQ_REPLY_LIMIT (32 * PQ_MIB)
#define PQ_URGENT_CALL_LIMIT 16 /* sent at once; others wait their turn */

typedef struct pq_client pq_client;
typedef struct pq_call pq_call;

typedef struct {
    pq_arena *arena;          /* holds what follows */
    long status;              /* 0 if no whole answer came */
    pq_str body;              /* empty if it was streamed */
    const pq_value *document; /* the body as JSON, or NULL */
    pq_str error;             /* empty exactly when the call succeeded */
    int64_t retry_after_ms;
    int64_t date; /* the server's clock as Unix time, or 0 if it gave none */
    bool timed_out, too_large;
} pq_reply;

/* The path and the body are copied. */
typedef struct {
    const char *method;       /* NULL: GET */
    const char *content_type; /* of the body; NULL: plain JSON */
    pq_str path, body;
    int64_t timeout_ms;
    bool urgent; /* the timeout also covers waiting for credentials and for a turn */
    /* Optional: takes a successful reply's bytes as they come, and ends the call by returning
     * false. It must not use the client. */
    bool (*stream)(void *context, pq_str bytes);
    /* Called once, from pq_client_run, when the call no longer exists. The reply is borrowed. */
    void (*done)(void *context, const pq_reply *reply);
    void *context;
} pq_call_options;

pq_client *pq_client_new(pq_cluster *cluster);
void pq_client_free(pq_client *client); /* every call must have ended */

pq_call *pq_client_send(pq_client *client, const pq_call_options *options);
void pq_call_cancel(pq_call *call); /* `done` is not called; accepts NULL */

/* Works until something has happened, or at most until pq_clock_ms reaches `until_ms`. */
void pq_client_run(pq_client *client, int64_t until_ms);

/* Makes a call and waits for it, trying again a few times if the server asks for that. The reply
 * lives in the arena. It sets `done` and `context` itself. */
pq_reply pq_client_fetch(pq_client *client, pq_call_options options, pq_arena *arena);

/* Makes pq_client_run return. */
void pq_client_wake(pq_client *client);

/* For shutting down: wakes the client, and makes every pq_client_fetch fail at once. */
void pq_client_interrupt(pq_client *client);
bool pq_client_interrupted(const pq_client *client);
