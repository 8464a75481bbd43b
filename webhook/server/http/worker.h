/* What the files of this folder share: the workers, each with an h2o loop, and their connections.
 */
#pragma once

#include "server/http/http.h"

#include <h2o.h>
#include <semaphore.h>

/* Holds an ordinary review whole, so h2o never has to grow its buffer and copy. */
#define PQ_INPUT_BUFFER_SIZE ((size_t)64 * 1024)
#define PQ_NEVER INT64_MAX

typedef struct pq_worker pq_worker;

typedef struct {
    h2o_linklist_t link;
    pq_worker *worker;
    h2o_socket_t *socket;
    SSL *tls;                /* NULL on the plain port, and until the client's hello */
    h2o_socket_cb h2o_reads; /* while we write a refusal in h2o's place */
    pq_trust trust;
    /* Milliseconds on the monotonic clock; the last two may be PQ_NEVER. */
    int64_t active_at, uploading_since, writing_since;
    bool speaks_http;  /* its handshake is done */
    bool has_reviewed; /* so it is likely the API server's */
    bool awaits_reply;
    bool tls_ended, closing;
} pq_connection;

struct pq_worker {
    pq_http *http;
    size_t index;
    h2o_context_t context;
    h2o_accept_ctx_t accept;
    h2o_multithread_receiver_t inbox;
    h2o_linklist_t connections;
    int64_t swept_at;
    size_t buffered;
    uint64_t oversized_counted;

    /* For other threads. */
    atomic_size_t load; /* connections, with those on their way here */
    _Atomic int64_t oldest_upload;
};

struct pq_http {
    pq_http_options options;
    h2o_globalconf_t config;
    pq_worker *workers;
    sem_t worker_started;
    pthread_t acceptor;
    int stop_accepting; /* an eventfd */
    atomic_bool keepalive_disabled;
    _Atomic int64_t draining_since;
};

/* worker.c */
void pq_worker_post(pq_worker *worker, pq_http_task *run, void *argument);

/* acceptor.c: a thread's body. It ends, and closes the listeners, on `stop_accepting`. */
void *pq_acceptor_run(void *http);

/* connections.c, all on the worker's thread */
void pq_connections_watch_tls(SSL_CTX *context);
void pq_connection_open(pq_worker *worker, int fd, bool is_plain);

/* Ends the connection that will be missed least. False if every one is being answered. */
bool pq_connections_make_room(pq_worker *worker);

/* Applies the limits of time and memory, and returns the milliseconds until it should run again. */
int pq_connections_sweep(pq_worker *worker);
