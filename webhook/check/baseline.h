/* The findings that a repository already has. They are recorded without line numbers and list
 * indexes, so that edits around an old fault do not make it new. */
#pragma once

#include "check/file_result.h"

typedef struct {
    pq_arena *arena;
    const char *path;
    const char *real_folder; /* files below it are recorded by their way from there */
    pq_table counts;         /* of each entry's text */
    pq_strs entries;         /* those that were recorded */
    size_t unused;           /* entries that were read, and that no finding has taken */
} pq_baseline;

/* A baseline with no entries, which is to be kept at `path`. */
pq_baseline pq_baseline_at(pq_arena *arena, const char *path);

bool pq_baseline_read(pq_baseline *baseline, pq_diag *diag);

/* Whether an entry covers the fault. Each entry covers only one. */
bool pq_baseline_take(pq_baseline *baseline, const pq_file_finding *fault);

void pq_baseline_record(pq_baseline *baseline, const pq_file_finding *fault);
bool pq_baseline_write(pq_baseline *baseline, pq_diag *diag);
