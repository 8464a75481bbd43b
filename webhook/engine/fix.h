/* Applies the rules' fixes at admission, for the policies whose settings say `fix: true`. */
#pragma once

#include "engine/decide.h"

/* The verdict of the mutating webhook. It allows the request unless it is `pending` or
 * `is_exhausted`, because pq_decide judges the result afterwards. It has a `patch` if anything was
 * fixed, and a warning for each fix as its findings. As pure as pq_decide. */
pq_verdict pq_decide_fixes(const pq_snapshot *snapshot, const pq_request *request,
                           const pq_context *context, pq_arena *arena);
