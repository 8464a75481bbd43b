/* The paths that the server answers. */
#pragma once

#include "server/validate.h"

/* One desk for each worker, as the context of pq_route. */
pq_worker_state *pq_worker_states_new(pq_state *state, size_t count);

void pq_route(void *workers, pq_http_request *request);
