/* Loaded policies in words, on standard output. */
#pragma once

#include "policy/model.h"

/* One line for each policy: its name, its strongest action or "off", and what it is for. */
void pq_explain_list(pq_arena *arena, const pq_policy_set *set);

/* All that there is to know about one policy of the set. */
void pq_explain_policy(pq_arena *arena, const pq_policy_set *set, const pq_policy *policy);
