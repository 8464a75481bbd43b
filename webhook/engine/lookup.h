/* How a decision gets what only a cluster or a registry can tell it. */
#pragma once

#include "engine/run.h"

typedef struct {
    pq_answer_state state;
    const pq_value *value; /* a map if the state is PQ_ANSWERED, else NULL */
    pq_str reason;         /* why there is no value */
} pq_found;

/* Asks the decision's resolver. A pending answer marks the verdict as pending. The caller should
 * then go on with a PQ_ERROR_UNKNOWN, so that one pass starts all of the review's lookups. */
pq_found pq_look_up(pq_decision *decision, const char *provider, const pq_value *query);
