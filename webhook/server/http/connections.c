/* A worker's connections, and the limits that h2o lacks: on their number, on the bodies that they
 * buffer, and on stalling. At a limit the stalest connection goes and the newcomer stays, or anyone
 * who can open sockets could lock the API server out. */
#include "server/http/worker.h"

#include "base/clock.h"

#include <h2o/http1.h>

#define STALL_LIMIT_MS 10000 /* for a handshake, and for reading a reply */
#define NEWCOMER_MS 1000     /* enough for a client to send its first review */
#define DRAIN_IDLE_MS 1000   /* for a request that is already on its way over an idle connection */
#define DRAIN_LIMIT_MS 5000
#define BUSY_SWEEP_MS 10
#define IDLE_SWEEP_MS 250
/* Past this a worker no longer waits for another, which may be busy, to drop an older upload. */
#define BUFFERED_CEILING (PQ_BUFFERED_LIMIT + 16 * PQ_MIB)

_Static_assert(PQ_BUFFERED_LIMIT / PQ_MIB == 64, "the refusal names the limit");

#define REFUSAL(text) "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\n\r\n" text "\n"

/* The connection after `previous`, or the first for NULL. NULL after the last. */
static pq_connection *next_connection(pq_worker *worker, const pq_connection *previous)
{
    h2o_linklist_t *next = previous ? previous->link.next : worker->connections.next;
    return next == &worker->connections ? NULL : (pq_connection *)next;
}

static pq_metrics *metrics_of(const pq_worker *worker)
{
    return worker->http->options.metrics;
}

/* h2o then meets the end of the stream and frees the connection, in whatever state it is. */
static void hang_up(pq_connection *connection)
{
    connection->closing = true;
    shutdown(h2o_socket_get_fd(connection->socket), SHUT_RDWR);
}

static void on_refusal_written(h2o_socket_t *socket, const char *error)
{
    (void)error;
    pq_connection *connection = socket->on_close.data;
    connection->h2o_reads(socket, h2o_socket_error_closed);
}

/* Ends a connection, and tells the client why if it is our turn to listen. */
static void refuse(pq_connection *connection, const char *reply)
{
    h2o_socket_t *socket = connection->socket;
    h2o_iovec_t text = h2o_iovec_init(reply, strlen(reply));

    if (connection->speaks_http && h2o_socket_is_reading(socket) &&
        !h2o_socket_is_writing(socket)) {
        /* h2o must not complete a request, and reply to it, during our write. */
        connection->h2o_reads = socket->_cb.read;
        h2o_socket_read_stop(socket);
        h2o_socket_write(socket, &text, 1, on_refusal_written);
    }
    hang_up(connection);
}

static void on_close(void *data)
{
    pq_connection *connection = data;
    pq_worker *worker = connection->worker;

    h2o_linklist_unlink(&connection->link);
    free(connection);
    atomic_fetch_sub(&metrics_of(worker)->connections, 1);
    atomic_fetch_sub(&worker->load, 1);
}

static void start_http(h2o_socket_t *socket, const char *error)
{
    pq_connection *connection = socket->on_close.data;
    pq_worker *worker = connection->worker;

    if (error) {
        h2o_socket_close(socket);
        return;
    }
    connection->speaks_http = true;
    h2o_http1_accept(&worker->accept, socket, *h2o_get_timestamp(&worker->context, NULL, NULL));
}

/* h2o hides its SSL objects, but each one's BIO leads back to the socket. */
static void on_tls_event(const SSL *tls, int event, int detail)
{
    h2o_socket_t *socket = BIO_get_data(SSL_get_rbio(tls));
    pq_connection *connection = socket->on_close.data;

    connection->tls = (SSL *)tls;
    /* OpenSSL reads nothing after this alert, while h2o would buffer whatever follows it. */
    if (event == SSL_CB_READ_ALERT && (detail & 0xff) == SSL_AD_CLOSE_NOTIFY)
        connection->tls_ended = true;
}

void pq_connections_watch_tls(SSL_CTX *context)
{
    SSL_CTX_set_info_callback(context, on_tls_event);
}

void pq_connection_open(pq_worker *worker, int fd, bool is_plain)
{
    pq_connection *connection = pq_alloc(sizeof(*connection));
    h2o_socket_t *socket =
        h2o_evloop_socket_create(worker->context.loop, fd, H2O_SOCKET_FLAG_IS_ACCEPTED_CONNECTION);

    *connection = (pq_connection){.worker = worker,
                                  .socket = socket,
                                  .active_at = pq_clock_ms(),
                                  .uploading_since = PQ_NEVER,
                                  .writing_since = PQ_NEVER};
    h2o_linklist_insert(&worker->connections, &connection->link);
    atomic_fetch_add(&metrics_of(worker)->connections, 1);
    socket->on_close.cb = on_close;
    socket->on_close.data = connection;
    if (is_plain)
        start_http(socket, NULL);
    else
        h2o_socket_ssl_handshake(socket, pq_credentials_context(worker->http->options.credentials),
                                 NULL, start_http);
}

bool pq_connections_make_room(pq_worker *worker)
{
    pq_connection *stranger = NULL, *regular = NULL;
    size_t strangers = 0, regulars = 0;

    for (pq_connection *each = NULL; (each = next_connection(worker, each));) {
        if (each->closing || each->awaits_reply)
            continue;
        pq_connection **stalest = each->has_reviewed ? &regular : &stranger;
        if (!*stalest || each->active_at < (*stalest)->active_at)
            *stalest = each;
        ++*(each->has_reviewed ? &regulars : &strangers);
    }
    /* A few new strangers are the API server opening more connections. Many are a flood. */
    bool suspect =
        stranger && (strangers * 4 > regulars || pq_clock_ms() - stranger->active_at > NEWCOMER_MS);
    pq_connection *chosen = suspect ? stranger : regular;
    if (!chosen)
        return false;
    /* Not on the stack, since h2o may still be writing it when we return. */
    static _Thread_local char reply[160];
    snprintf(reply, sizeof(reply), REFUSAL("closed to stay within the limit of %zu connections"),
             worker->http->options.connection_limit);
    refuse(chosen, reply);
    return true;
}

static void check_stall(pq_connection *connection, int64_t now)
{
    if (!h2o_socket_is_writing(connection->socket))
        connection->writing_since = PQ_NEVER;
    else if (connection->writing_since == PQ_NEVER)
        connection->writing_since = now;

    int64_t since = connection->speaks_http ? connection->writing_since : connection->active_at;
    if (since < now - STALL_LIMIT_MS) {
        pq_metrics_refuse(metrics_of(connection->worker), PQ_REFUSED_STALLED);
        hang_up(connection);
    }
}

static bool has_had_its_turn(const pq_connection *connection, int64_t draining_for)
{
    h2o_socket_t *socket = connection->socket;
    bool listening = h2o_socket_is_reading(socket) && !h2o_socket_is_writing(socket);

    if (draining_for >= DRAIN_LIMIT_MS || (listening && connection->tls_ended))
        return true;
    return draining_for >= DRAIN_IDLE_MS && listening && socket->input->size == 0;
}

/* A buffer doubles when it is full, and keeps its size while one byte of the next request is in it.
 */
static size_t bytes_held(const h2o_buffer_t *input)
{
    if (input->capacity <= PQ_INPUT_BUFFER_SIZE)
        return 0;
    return input->size > input->capacity / 2 ? input->size : input->capacity / 2;
}

/* Publishes what this worker buffers, and returns its oldest unfinished upload, or NULL. */
static pq_connection *weigh_uploads(pq_worker *worker, int64_t now)
{
    pq_connection *oldest = NULL;
    size_t total = 0;

    for (pq_connection *each = NULL; (each = next_connection(worker, each));) {
        size_t held = each->closing ? 0 : bytes_held(each->socket->input);
        total += held;
        if (held == 0 || each->awaits_reply)
            continue;
        if (each->uploading_since == PQ_NEVER)
            each->uploading_since = now;
        if (!oldest || each->uploading_since < oldest->uploading_since)
            oldest = each;
    }
    if (total != worker->buffered)
        atomic_fetch_add(&metrics_of(worker)->buffered_bytes, total - worker->buffered);
    worker->buffered = total;
    atomic_store(&worker->oldest_upload, oldest ? oldest->uploading_since : PQ_NEVER);
    return oldest;
}

static bool must_drop(const pq_connection *upload)
{
    const pq_http *http = upload->worker->http;
    size_t total = atomic_load(&http->options.metrics->buffered_bytes);

    if (total <= PQ_BUFFERED_LIMIT || total > BUFFERED_CEILING)
        return total > PQ_BUFFERED_LIMIT;
    for (size_t i = 0; i < http->options.threads; i++) {
        if (atomic_load(&http->workers[i].oldest_upload) < upload->uploading_since)
            return false;
    }
    return true;
}

/* Returns whether any upload was dropped. */
static bool limit_uploads(pq_worker *worker, int64_t now)
{
    bool dropped = false;

    for (pq_connection *oldest; (oldest = weigh_uploads(worker, now)) && must_drop(oldest);) {
        pq_metrics_refuse(metrics_of(worker), PQ_REFUSED_BUFFERED);
        refuse(oldest, REFUSAL("unfinished uploads passed their limit of 64 MiB in all"));
        dropped = true;
    }
    return dropped;
}

/* h2o sends its 413 before any handler runs. */
static void count_oversized(pq_worker *worker)
{
    uint64_t sent = worker->context.emitted_error_status[H2O_STATUS_ERROR_413];
    for (; worker->oversized_counted < sent; worker->oversized_counted++)
        pq_metrics_refuse(metrics_of(worker), PQ_REFUSED_BODY_SIZE);
}

int pq_connections_sweep(pq_worker *worker)
{
    int64_t now = pq_clock_ms();

    if (now == worker->swept_at)
        return BUSY_SWEEP_MS;
    worker->swept_at = now;

    int64_t draining_since = atomic_load(&worker->http->draining_since);
    int64_t draining_for = draining_since == PQ_NEVER ? -1 : now - draining_since;
    for (pq_connection *each = NULL; (each = next_connection(worker, each));) {
        if (each->closing)
            continue;
        if (has_had_its_turn(each, draining_for))
            hang_up(each);
        else
            check_stall(each, now);
    }
    count_oversized(worker);
    /* A refusal's callback is waiting, and h2o would sleep before it runs that. */
    if (limit_uploads(worker, now))
        return 0;
    return worker->buffered > 0 ? BUSY_SWEEP_MS : IDLE_SWEEP_MS;
}
