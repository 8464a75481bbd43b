/* What `test` prints, as text or as one JSON object. */
#pragma once

#include "cli/options.h"
#include "suite/test_result.h"

typedef struct {
    const pq_policy *policy;
    const pq_rule *rule;
} pq_untested_rule;

/* Zero it, then set `options`. */
typedef struct {
    const pq_options *options;
    size_t passed, failed;
    PQ_VECTOR(pq_untested_rule) untested;
} pq_test_report;

/* Counts the trial, and prints it at once. */
void pq_test_report_add(pq_test_report *report, pq_arena *scratch, const pq_test_result *result);

/* Prints the untested rules and the summary. At least one trial must have been added. */
void pq_test_report_finish(const pq_test_report *report, pq_arena *scratch);
