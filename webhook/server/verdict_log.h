/* One log line for each review with findings. Lines are bounded in size and in rate. */
#pragma once

#include "engine/decide.h"

/* Denials have one allowance, and warnings and audit findings share another. */
#define PQ_LOG_BURST 10000
#define PQ_LOG_LINES_PER_SECOND 100

/* Whether the messages of `policy`, which may be NULL, could hold a Secret's content: a message is
 * its author's text, and an error quotes its operands. */
bool pq_may_quote_a_secret(const pq_policy_set *set, const pq_request *request,
                           const pq_policy *policy);

/* Safe on any thread. `scratch` holds the line's parts. */
void pq_verdict_log(pq_arena *scratch, const pq_policy_set *set, const pq_request *request,
                    const pq_verdict *verdict);
