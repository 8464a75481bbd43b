/* Which registries are failing, and how long each is left alone. The caller gives the time. */
#pragma once

#include "registry/client.h"

#define PQ_FAILING_HOST_LIMIT 64

typedef struct {
    char host[264], reason[400]; /* the host is empty if this slot is free */
    size_t failures;             /* in a row */
    int64_t pause_ms;            /* 0 until it is first left alone */
    int64_t resumes_ms;
} pq_failing_host;

/* Start with all zeroes. */
typedef struct {
    pq_failing_host hosts[PQ_FAILING_HOST_LIMIT];
} pq_failing_hosts;

void pq_failing_hosts_record(pq_failing_hosts *failing, pq_str host, const pq_fetch_result *result,
                             int64_t now_ms);

/* NULL if the host's latest reply was healthy. Until `resumes_ms`, it must not be asked. */
pq_failing_host *pq_failing_hosts_find(pq_failing_hosts *failing, pq_str host);
