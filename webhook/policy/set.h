/* From files to a compiled set of policies. */
#pragma once

#include "base/file.h"
#include "policy/model.h"

#define PQ_BUILTIN "@builtin"

/* Reads the files that `--policies` paths name; with no paths, the built-in ones. */
bool pq_policy_files(pq_arena *arena, const pq_strs *paths, pq_files *files, pq_diag *diag);

/* Compiles policies and bindings and applies settings; `kind: Test` documents are passed over.
 * Reports every mistake, and returns NULL if any is an error. Borrows nothing from `files`. */
pq_policy_set *pq_policy_set_load(const pq_files *files, pq_diag *diag);

pq_policy_set *pq_policy_set_retain(pq_policy_set *set);
void pq_policy_set_release(pq_policy_set *set); /* accepts NULL */

const pq_policy *pq_policy_named(const pq_policy_set *set, pq_str name); /* or NULL */
