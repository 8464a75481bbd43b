/* Reads the installed webhook configuration now and then, and logs the policies that it does not
 * cover. registration/coverage.h finds them. */
#pragma once

#include "lookup/review.h"
#include "registration/needs.h"

typedef struct pq_coverage pq_coverage;

/* `configuration` names a ValidatingWebhookConfiguration, and is borrowed. */
pq_coverage *pq_coverage_new(const char *configuration);

/* Call often, from one thread: reads the configuration now and then, and logs gaps that are new. */
void pq_coverage_check(pq_coverage *coverage, pq_lookup_cache *lookups, const pq_policy_set *set);

/* Makes the next check read the configuration, as new policies call for. */
void pq_coverage_hurry(pq_coverage *coverage);

/* pq_coverage_find_gaps for the installed configuration, or NULL while that is not known. Safe on
 * any thread. */
const pq_str *pq_coverage_gaps(pq_coverage *coverage, const pq_policy_set *set, pq_arena *arena);
