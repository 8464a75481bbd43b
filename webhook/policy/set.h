/* From files to a compiled set of policies. */
#pragma once

#include "base/file.h"
#include "policy/model.h"

#define PQ_BUILTIN "@builtin"

/* Which of the files' policies to load. NULL options mean all zero. */
typedef struct {
    pq_strs enable;     /* optional policies to turn on, by name or group */
    bool for_admission; /* disables the policies that say `admission: false` */
    bool compiles_all;  /* also compiles the policies that are off, and marks them `is_off` */
    pq_str only;        /* loads this policy alone, even if it is off */
} pq_load_options;

/* Reads the files that `--policies` paths name; with no paths, the built-in ones. */
bool pq_policy_files(pq_arena *arena, const pq_strs *paths, pq_files *files, pq_diag *diag);

/* Compiles policies and bindings, and applies settings. `kind: Test` documents are skipped.
 * Reports every mistake, and returns NULL if any is an error. Borrows nothing from its arguments.
 */
pq_policy_set *pq_policy_set_load(const pq_files *files, const pq_load_options *options,
                                  pq_diag *diag);

/* For when the files of `now` fail to load: the policies of `last_good` under the Settings of
 * `now`, so that a broken policy file does not hold back an emergency change of settings.
 * NULL if the settings are broken too. */
pq_policy_set *pq_policy_set_load_settings(const pq_files *last_good, const pq_files *now,
                                           const pq_load_options *options, pq_diag *diag);

pq_policy_set *pq_policy_set_retain(pq_policy_set *set);
void pq_policy_set_release(pq_policy_set *set); /* accepts NULL */

const pq_policy *pq_policy_named(const pq_policy_set *set, pq_str name); /* or NULL */
