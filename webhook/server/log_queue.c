#include "server/log_queue.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/thread.h"

#include <errno.h>
#include <poll.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#define FLUSH_LIMIT_MS 1000

typedef struct line {
    struct line *next;
    size_t length;
    char text[];
} line;

/* A stack, which needs no lock to push on; the writer takes it whole and turns it round. */
static _Atomic(line *) newest;
static sem_t has_lines;
static atomic_size_t queued_bytes;
static _Atomic uint64_t dropped;

void pq_log_queue_drop(void)
{
    atomic_fetch_add(&dropped, 1);
}

uint64_t pq_log_queue_dropped(void)
{
    return atomic_load(&dropped);
}

static void enqueue(pq_str text)
{
    bool fits = atomic_fetch_add(&queued_bytes, text.len) + text.len <= PQ_LOG_QUEUE_LIMIT;
    line *new = fits ? malloc(sizeof(*new) + text.len) : NULL;

    if (!new) {
        atomic_fetch_sub(&queued_bytes, text.len);
        pq_log_queue_drop();
        return;
    }
    new->length = text.len;
    memcpy(new->text, text.ptr, text.len);

    line *below = atomic_load(&newest);
    do
        new->next = below;
    while (!atomic_compare_exchange_weak(&newest, &below, new));
    if (!below)
        sem_post(&has_lines);
}

static line *take_oldest_first(void)
{
    line *oldest = NULL;

    for (line *each = atomic_exchange(&newest, NULL), *next; each; each = next) {
        next = each->next;
        each->next = oldest;
        oldest = each;
    }
    return oldest;
}

/* Not through stdio, whose lock would hold up the process's exit while this blocks. */
static bool write_line(const line *each)
{
    for (size_t done = 0; done < each->length;) {
        ssize_t written = write(STDERR_FILENO, each->text + done, each->length - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){STDERR_FILENO, POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

static void *write_lines(void *unused)
{
    for (;;) {
        sem_wait(&has_lines);
        for (line *each = take_oldest_first(), *next; each; each = next) {
            next = each->next;
            if (!write_line(each))
                pq_log_queue_drop();
            size_t length = each->length;
            free(each);
            atomic_fetch_sub(&queued_bytes, length);
        }
    }
    return unused;
}

void pq_log_queue_start(void)
{
    sem_init(&has_lines, 0, 0);
    pq_log_set_sink(enqueue);
    pthread_detach(pq_thread_start("log", write_lines, NULL));
}

void pq_log_queue_flush(void)
{
    int64_t deadline = pq_clock_ms() + FLUSH_LIMIT_MS;
    while (atomic_load(&queued_bytes) > 0 && pq_clock_ms() < deadline)
        pq_sleep_ms(1);
}
