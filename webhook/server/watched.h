/* Notices edits to a group of files by reading them again and again. Content is the one sign that
 * a save, a rename and a swapped link all share. */
#pragma once

#include "base/file.h"

/* `command > file` empties the file first, and may take its time to fill it. */
#define PQ_EMPTIED_POLLS 10

/* The files at one moment, or why they could not be read. */
typedef struct {
    pq_files files;
    pq_diag diag; /* its arena holds both; NULL when there is no reading */
} pq_reading;

typedef bool pq_file_reader(pq_arena *arena, const pq_strs *paths, pq_files *files, pq_diag *diag);

/* Start with `read` and `paths`, and the rest zeroed. */
typedef struct {
    pq_file_reader *read;
    pq_strs paths;
    pq_reading current, candidate;
    size_t agreements;
    bool is_stream; /* a pipe can be read only once */
} pq_watched;

/* Returns the first reading at once, and a different one when it has been seen twice in a row, so
 * that a save in progress is passed over. Otherwise NULL. It is valid until the next one. */
pq_reading *pq_watched_poll(pq_watched *watched);

void pq_watched_clear(pq_watched *watched);
