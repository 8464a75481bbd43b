/* CEL's `authorizer`: it builds a SubjectAccessReview, which the engine looks up. */
#pragma once

#include "cel/function.h"
#include "policy/model.h"

/* Gives the API server's reply to the review `body`, or a string that says why there was none, or
 * an error if it cannot be asked at all. */
typedef const pq_value *pq_access_reviewer(cel_run *run, const pq_value *body);

/* `user` is a request's userInfo. */
const pq_value *pq_authorizer(pq_arena *arena, pq_access_reviewer *review, const pq_value *user);

/* `authorizer.requestResource`, for CEL's `request`. */
const pq_value *pq_authorizer_for_request(pq_arena *arena, pq_access_reviewer *review,
                                          const pq_value *request);

extern const cel_overload pq_authorizer_library[];

/* Every library that a policy of that dialect may call, for cel_scope.libraries. */
const cel_overload *const *pq_libraries_for(pq_dialect dialect);
