/* From the results of all files to the report: the last softening, ignore comments, the baseline,
 * and what is said of skipped files. */
#pragma once

#include "check/baseline.h"

/* `known` is the baseline that was read, or NULL. Returns the exit status. */
int pq_check_report(const pq_options *options, const pq_policy_set *policies, const pq_tree *tree,
                    pq_tally tally, pq_baseline *known);
