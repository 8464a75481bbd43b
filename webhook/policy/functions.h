/* The CEL functions that a Policy has beside Kubernetes' own: images, pod specs and more. */
#pragma once

#include "cel/cel.h"

/* Kubernetes' authorizer, then ours. Ends with NULL, as cel_scope.libraries does. */
extern const cel_overload *const pq_policy_libraries[];
