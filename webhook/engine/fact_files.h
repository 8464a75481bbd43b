/* Cluster objects from `--facts` files. */
#pragma once

#include "base/file.h"
#include "doc/value.h"

/* Appends every object of the files, with lists unwrapped. They borrow the files' bytes. */
bool pq_fact_files_parse(pq_arena *arena, const pq_files *files, pq_values *objects, pq_diag *diag);

/* Reads and parses the files and folders on `paths` into the arena of `diag`. */
bool pq_fact_files_read(const pq_strs *paths, pq_values *objects, pq_diag *diag);
