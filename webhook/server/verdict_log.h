/* The log lines of a review: one for its findings, and one for each exception that it used. Lines
 * are bounded in size and in rate. */
#pragma once

#include "engine/decide.h"

/* Denials, exceptions and all other lines each have an allowance of this size. */
#define PQ_LOG_BURST 10000
#define PQ_LOG_LINES_PER_SECOND 100

/* With `is_mutation`, the findings are those that were fixed. Safe on any thread. */
void pq_verdict_log(const pq_request *request, const pq_verdict *verdict, bool is_mutation);
