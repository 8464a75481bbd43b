/* Finds policies that would never hear of a request. A reload can add a policy, but cannot widen
 * the webhook configuration, so such a policy would look enforced and not be. */
#pragma once

#include "lookup/review.h"
#include "policy/model.h"

typedef struct pq_coverage pq_coverage;

/* `configuration` names a ValidatingWebhookConfiguration, and is borrowed. */
pq_coverage *pq_coverage_new(const char *configuration);

/* Call often, from one thread: reads the configuration now and then, and logs gaps that are new. */
void pq_coverage_check(pq_coverage *coverage, pq_lookup_cache *lookups, const pq_policy_set *set);

/* Makes the next check read the configuration, as new policies call for. */
void pq_coverage_hurry(pq_coverage *coverage);

/* For each policy of the set, its pq_coverage_gap. NULL while the configuration is not known. Safe
 * on any thread. */
const pq_str *pq_coverage_gaps(pq_coverage *coverage, const pq_policy_set *set, pq_arena *arena);

/* A request that the policy matches and no entry of the configuration sends, such as
 * "UPDATE deployments.apps"; or empty. */
pq_str pq_coverage_gap(pq_arena *arena, const pq_policy *policy, const pq_value *configuration);

/* Whether it is a ValidatingAdmissionPolicy that no binding names. */
bool pq_policy_is_unbound(const pq_policy *policy);
