/* Cluster objects from `--facts` files. */
#pragma once

#include "base/file.h"
#include "policy/model.h"

/* Appends every object of the files, with lists unwrapped. They borrow the files' bytes. With
 * `policies`, which may be NULL, it warns of an object that they would read but for a typo. */
bool pq_fact_files_parse(pq_arena *arena, const pq_files *files, const pq_policy_set *policies,
                         pq_values *objects, pq_diag *diag);

/* The same for the files and folders on `paths`, which it reads into the arena of `diag`. */
bool pq_fact_files_read(const pq_strs *paths, const pq_policy_set *policies, pq_values *objects,
                        pq_diag *diag);
