/* The two memory budgets that all connections share: one for large bodies, and one for replies that
 * their clients have not read yet. A client that finds a budget used up waits. Only a client that
 * stalls while others wait is disconnected. */
#include "server/http/worker.h"

#include "base/clock.h"

#include <sys/ioctl.h>

/* The oldest upload may always grow, so one can always finish. The others share this much. */
#define SHARED_UPLOAD_LIMIT (PQ_BUFFERED_LIMIT - PQ_BODY_LIMIT)
#define REPLY_LIMIT (32 * PQ_MIB)
#define PATIENCE_MS 1000
#define SLOWEST_BYTES_PER_MS 128

static atomic_size_t *upload_total(const pq_http *http)
{
    return &http->options.metrics->buffered_bytes;
}

/* Meets the requests in order of age, up to the first that does not fit. Call with the lock held.
 */
static void grant_uploads(pq_http *http)
{
    h2o_linklist_t *link = http->uploads.next;
    const pq_upload *oldest = (pq_upload *)link;

    for (; link != &http->uploads; link = link->next) {
        pq_upload *upload = (pq_upload *)link;
        size_t more = upload->wanted - upload->granted;
        if (more == 0)
            continue;
        if (upload != oldest && *upload_total(http) - oldest->granted + more > SHARED_UPLOAD_LIMIT)
            break;
        *upload_total(http) += more;
        upload->granted = upload->wanted;
    }
    http->upload_waits = link != &http->uploads;
}

bool pq_upload_is_granted(const pq_connection *connection)
{
    return connection->upload.granted == connection->upload.wanted;
}

bool pq_upload_reserve(pq_connection *connection, size_t capacity)
{
    pq_http *http = connection->worker->http;
    pq_upload *upload = &connection->upload;

    pthread_mutex_lock(&http->uploads_lock);
    if (!h2o_linklist_is_linked(&upload->link))
        h2o_linklist_insert(&http->uploads, &upload->link);
    upload->wanted = capacity;
    grant_uploads(http);
    pthread_mutex_unlock(&http->uploads_lock);
    return pq_upload_is_granted(connection);
}

void pq_upload_release(pq_connection *connection, size_t capacity)
{
    pq_http *http = connection->worker->http;
    pq_upload *upload = &connection->upload;
    size_t kept = capacity > PQ_INPUT_BUFFER_SIZE ? capacity : 0;

    if (upload->wanted == 0)
        return;
    pthread_mutex_lock(&http->uploads_lock);
    *upload_total(http) -= upload->granted - kept;
    upload->wanted = kept;
    upload->granted = kept;
    h2o_linklist_unlink(&upload->link);
    if (kept)
        h2o_linklist_insert(&http->uploads, &upload->link);
    grant_uploads(http);
    pthread_mutex_unlock(&http->uploads_lock);
}

void pq_upload_progress(pq_connection *connection, size_t bytes)
{
    int64_t latest = pq_clock_ms() + PATIENCE_MS;
    int64_t earned = connection->upload_due + (int64_t)(bytes / SLOWEST_BYTES_PER_MS);

    connection->upload_due = earned < latest ? earned : latest;
}

bool pq_upload_is_stalled(const pq_connection *connection, int64_t now)
{
    int unread = 0;

    if (connection->upload.wanted == 0 || !h2o_socket_is_reading(connection->socket) ||
        now < connection->upload_due || !connection->worker->http->upload_waits)
        return false;
    /* If bytes are waiting in the kernel, we are the slow side. */
    ioctl(h2o_socket_get_fd(connection->socket), FIONREAD, &unread);
    return unread == 0;
}

bool pq_reply_reserve(pq_connection *connection, size_t size)
{
    pq_http *http = connection->worker->http;
    size_t cost = 2 * size; /* h2o holds the text and its encrypted form */

    if (size <= PQ_SMALL_REPLY_SIZE)
        return true;
    for (size_t held = http->reply_bytes; held == 0 || held + cost <= REPLY_LIMIT;) {
        if (atomic_compare_exchange_weak(&http->reply_bytes, &held, held + cost)) {
            connection->reply_bytes = cost;
            return true;
        }
    }
    http->reply_waited_at = pq_clock_ms();
    return false;
}

void pq_reply_release(pq_connection *connection)
{
    if (connection->reply_bytes == 0)
        return;
    connection->worker->http->reply_bytes -= connection->reply_bytes;
    connection->reply_bytes = 0;
}

bool pq_reply_is_stalled(const pq_connection *connection, int64_t now)
{
    return connection->writing_since < now - PATIENCE_MS && connection->reply_bytes > 0 &&
           connection->worker->http->reply_waited_at > now - PATIENCE_MS;
}
