/* Time, for deadlines and ages. */
#pragma once

#include <stdint.h>
#include <time.h>

/* Nanoseconds from an arbitrary start. It never goes back. */
static inline int64_t pq_clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static inline int64_t pq_clock_ms(void)
{
    return pq_clock_ns() / 1000000;
}
