/* Finds policies that would never be sent a request. A reload can add a policy, but cannot widen
 * the webhook configuration, so such a policy would look enforced and not be. */
#pragma once

#include "policy/model.h"

/* For each policy of the set, a request that it matches and that no entry of the
 * ValidatingWebhookConfiguration sends, such as "UPDATE deployments.apps"; or an empty text. */
const pq_str *pq_coverage_find_gaps(pq_arena *arena, const pq_policy_set *set,
                                    const pq_value *configuration);
