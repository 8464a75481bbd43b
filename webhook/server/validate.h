/* POST /validate: from a review's bytes to its reply. */
#pragma once

#include "server/http/http.h"
#include "server/state.h"

/* What one worker reuses from request to request. Its arenas are empty in between. */
typedef struct {
    pq_state *state;
    pq_arena *judging; /* capped at PQ_REQUEST_MEMORY_LIMIT */
    pq_arena *writing;
} pq_worker_state;

/* Replies at once, or when the cluster has answered the review's questions. */
void pq_validate(pq_worker_state *worker, pq_http_request *request);
