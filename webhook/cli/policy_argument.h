/* A policy that the user named on the command line. */
#pragma once

#include "policy/model.h"

/* The policy, or NULL after suggesting the nearest name on standard error. */
const pq_policy *pq_policy_argument(const pq_policy_set *set, pq_str name);
