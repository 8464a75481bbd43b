/* What `test` and `lint` load: the policies, settings and tests on an author's paths. */
#pragma once

#include "cli/options.h"
#include "suite/test_file.h"

typedef struct {
    pq_arena *arena;
    pq_diag diag; /* every mistake, in order of file and line */
    bool unreadable;
    size_t own_policies, settings, tests; /* counts of documents */
    pq_files files;
    pq_policy_set *set; /* NULL if policies or settings have a mistake */
    pq_test_cases cases;
    pq_policy_set **case_sets; /* for each case: `set`, or one with the case's params */
} pq_suite;

/* Reads `--policies` and `paths`. If they hold no policy, the built-in ones are added. With
 * `skips_foreign`, a broken file in a folder of `paths` is no mistake unless it looks like ours. */
pq_suite pq_suite_load(const pq_options *options, const pq_strs *paths, bool skips_foreign);
void pq_suite_free(pq_suite *suite);

/* Puts the problems in order again, after more were added. */
void pq_suite_sort_diagnostics(pq_suite *suite);

bool pq_policy_is_builtin(const pq_policy *policy);
