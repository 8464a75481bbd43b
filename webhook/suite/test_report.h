/* What `test` prints, as text or as one JSON object. */
#pragma once

#include "suite/suite.h"
#include "suite/test_result.h"

typedef struct {
    const pq_policy *policy;
    const pq_rule *rule;
} pq_untested_rule;

/* Zero it, then set `options` and `arena`. */
typedef struct {
    const pq_suite_options *options;
    pq_arena *arena;
    pq_values cases; /* for the JSON report */
    size_t passed, failed;
    PQ_VECTOR(pq_untested_rule) untested;
} pq_test_report;

/* Counts the result. As text, it is printed at once. */
void pq_test_report_add(pq_test_report *report, pq_arena *scratch, const pq_test_result *result);

/* Prints the untested rules and the summary. */
void pq_test_report_finish(const pq_test_report *report, pq_arena *scratch);
