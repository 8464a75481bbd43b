/* Warnings about a policy that loads, but probably misses what its author meant. */
#pragma once

#include "policy/model.h"

void pq_lint_policy(const pq_policy *policy, int64_t now, pq_diag *diag);
