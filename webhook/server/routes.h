/* The paths that the server answers. */
#pragma once

#include "server/validate.h"

/* One desk for each worker, as the context of pq_route. */
pq_desk *pq_desks_new(pq_state *state, size_t count);

void pq_route(void *desks, pq_http_request *request);
