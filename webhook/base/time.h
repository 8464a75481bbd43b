/* Dates, times and durations as Go, and so Kubernetes, reads them. */
#pragma once

#include "base/str.h"

#define PQ_SECOND_NS ((int64_t)1000000000)

typedef struct {
    int64_t seconds; /* Unix time */
    int32_t nanos;
    int32_t offset; /* seconds east of UTC, as written */
} pq_time;

/* A date such as 2027-03-31, as the Unix time of 00:00 UTC on that day. */
bool pq_date_parse(pq_str text, int64_t *seconds);

/* RFC 3339. Like Go, it also takes a one-digit hour and a decimal comma. */
bool pq_time_parse(pq_str text, pq_time *time);
pq_str pq_time_text(pq_arena *arena, pq_time time);

/* A duration such as 1h30m or -0.5s, of up to 292 years. */
bool pq_duration_parse(pq_str text, int64_t *nanos);
