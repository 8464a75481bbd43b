/* How long to wait before trying the API server again. */
#pragma once

#include "base/random.h"

#define PQ_BACKOFF_FIRST_MS 250
#define PQ_BACKOFF_LIMIT_MS 6000

static inline int64_t pq_earlier(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* A time between two thirds of `ms` and all of it, so that replicas do not call in step. */
static inline int64_t pq_jitter(int64_t ms)
{
    return ms - pq_random() % (ms / 3 + 1);
}

/* The next pause. It doubles `*backoff_ms`, which starts at 0 and is set to 0 again on success. */
static inline int64_t pq_backoff(int64_t *backoff_ms, int64_t retry_after_ms)
{
    *backoff_ms = *backoff_ms ? *backoff_ms * 2 : PQ_BACKOFF_FIRST_MS;
    if (*backoff_ms > PQ_BACKOFF_LIMIT_MS)
        *backoff_ms = PQ_BACKOFF_LIMIT_MS;
    int64_t pause = pq_jitter(*backoff_ms);
    return pause > retry_after_ms ? pause : retry_after_ms;
}
