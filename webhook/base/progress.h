/* A line on the terminal that shows how far a long run is. It belongs to one thread. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    FILE *terminal; /* NULL: nothing is ever shown */
    int64_t next_ms;
    bool shown;
} pq_progress;

/* Shows nothing unless `stream` is a terminal, and nothing in a run that is over in a moment. */
pq_progress pq_progress_begin(FILE *stream);

/* Shows "LABEL: DONE of TOTAL", or "LABEL: DONE" if `total` is 0. It limits its own rate. */
void pq_progress_show(pq_progress *progress, const char *label, size_t done, size_t total);

/* Erases the line. Call it before writing anything else, and at the end. */
void pq_progress_clear(pq_progress *progress);
