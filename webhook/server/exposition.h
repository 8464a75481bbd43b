/* The server's metrics in Prometheus' text format. */
#pragma once

#include "server/state.h"

#define PQ_EXPOSITION_TYPE "text/plain; version=0.0.4; charset=utf-8"

/* `snapshot` may be NULL. */
void pq_exposition_write(pq_buf *out, pq_state *state, const pq_snapshot *snapshot);
