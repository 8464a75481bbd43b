/* Keeps a blocked standard error from stopping the server: log lines wait in a bounded queue for a
 * thread of their own, and those that do not fit are dropped and counted. */
#pragma once

#include "base/str.h"

#define PQ_LOG_QUEUE_LIMIT (2 * PQ_MIB)

/* Takes over the log, for the rest of the process. */
void pq_log_queue_start(void);

/* Waits for the queue to empty, but not for long. */
void pq_log_queue_flush(void);

/* Counts a line that its author left out. */
void pq_log_queue_drop(void);
uint64_t pq_log_queue_dropped(void);
