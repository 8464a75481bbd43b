/* Finds the policies that name a resource, so that those for other kinds cost a request nothing. */
#pragma once

#include "policy/model.h"

const pq_policy_index *pq_policy_index_new(pq_arena *arena, const pq_policy_set *set);

/* A list of the ints that index those enabled policies which may match `resource`, in order. */
const pq_value *pq_policy_index_find(const pq_policy_index *index, pq_str resource);
