#include "server/metrics.h"

#include "base/hash.h"

#include <stdlib.h>
#include <time.h>

#define MICROSECONDS INT64_C(1000)
#define MILLISECONDS INT64_C(1000000)

const int64_t pq_latency_bounds_ns[PQ_LATENCY_BUCKETS] = {
    50 * MICROSECONDS,  100 * MICROSECONDS,  250 * MICROSECONDS,  500 * MICROSECONDS,
    1 * MILLISECONDS,   2500 * MICROSECONDS, 5 * MILLISECONDS,    10 * MILLISECONDS,
    25 * MILLISECONDS,  50 * MILLISECONDS,   100 * MILLISECONDS,  250 * MILLISECONDS,
    500 * MILLISECONDS, 1000 * MILLISECONDS, 2500 * MILLISECONDS, 5000 * MILLISECONDS,
};

const char *pq_input_name(pq_input input)
{
    static const char *const names[PQ_INPUTS] = {"policies", "facts", "certificate", "client_ca"};
    return names[input];
}

static pq_result result_of(const pq_verdict *verdict)
{
    if (!verdict->allowed)
        return PQ_RESULT_DENIED;
    for (size_t i = 0; i < verdict->findings.count; i++) {
        if (verdict->findings.items[i].action == PQ_WARN)
            return PQ_RESULT_WARNED;
    }
    return verdict->excepted.count ? PQ_RESULT_EXCEPTED : PQ_RESULT_ALLOWED;
}

/* The counts in `slot`. An empty slot is taken for `name`, unless another thread is quicker. */
static pq_policy_counts *claim(_Atomic(pq_policy_counts *) *slot, pq_str name)
{
    pq_policy_counts *present = atomic_load(slot);
    if (present)
        return present;

    pq_policy_counts *new = pq_alloc(sizeof(*new) + name.len);
    new->name_length = name.len;
    memcpy(new->name, name.ptr, name.len);
    if (atomic_compare_exchange_strong(slot, &present, new))
        return new;
    free(new);
    return present;
}

pq_policy_counts *pq_metrics_policy(pq_metrics *metrics, pq_str name)
{
    size_t start = pq_hash(name);

    for (size_t i = 0; i < PQ_COUNTED_POLICY_LIMIT; i++) {
        pq_policy_counts *counts =
            claim(&metrics->policies[(start + i) % PQ_COUNTED_POLICY_LIMIT], name);
        if (pq_str_equal((pq_str){counts->name, counts->name_length}, name))
            return counts;
    }
    return claim(&metrics->policies[PQ_COUNTED_POLICY_LIMIT], PQ_STR(""));
}

typedef unsigned event_set; /* a bit for each pq_policy_event */

static event_set events_of(const pq_finding *finding)
{
    static const pq_policy_event of_action[] = {
        [PQ_AUDIT] = PQ_EVENT_AUDIT, [PQ_WARN] = PQ_EVENT_WARN, [PQ_DENY] = PQ_EVENT_DENY};
    pq_policy_event decision =
        finding->is_tolerated ? PQ_EVENT_TOLERATED : of_action[finding->action];

    if (finding->exception)
        return 1U << PQ_EVENT_EXCEPTED;
    return 1U << decision | (unsigned)finding->is_error << PQ_EVENT_ERROR |
           (unsigned)finding->would_deny << PQ_EVENT_WOULD_DENY;
}

/* Counts each event at most once for each policy. The findings of one policy are adjacent. */
static void count_events(pq_metrics *metrics, const pq_findings *findings, event_set added,
                         event_set wanted)
{
    for (size_t i = 0; i < findings->count;) {
        const pq_policy *policy = findings->items[i].policy;
        event_set events = added;
        for (; i < findings->count && findings->items[i].policy == policy; i++)
            events |= events_of(&findings->items[i]) & wanted;

        if (!policy && events & 1U << PQ_EVENT_DENY)
            pq_metrics_refuse(metrics, PQ_REFUSED_REVIEW_LIMIT);
        pq_policy_counts *counts = policy ? pq_metrics_policy(metrics, policy->name) : NULL;
        for (pq_policy_event event = 0; counts && event < PQ_EVENTS; event++) {
            if (events & 1U << event)
                pq_count_one(&counts->events[event]);
        }
    }
}

void pq_metrics_review(pq_metrics *metrics, const pq_request *request, const pq_verdict *verdict)
{
    pq_result result = result_of(verdict);
    /* GitOps tools rehearse each write as a dry run, which would count it twice. */
    event_set wanted = request->is_dry_run ? ~(1U << PQ_EVENT_WOULD_DENY) : ~0U;

    pq_count_one(&metrics->reviews[result]);
    if (request->is_dry_run)
        pq_count_one(&metrics->dry_runs[result]);
    count_events(metrics, &verdict->findings, 0, wanted);
    count_events(metrics, &verdict->excepted, 0, wanted);
}

void pq_metrics_mutation(pq_metrics *metrics, const pq_verdict *verdict)
{
    pq_count_one(&metrics->mutations[verdict->findings.count > 0]);
    count_events(metrics, &verdict->findings, 1U << PQ_EVENT_FIXED, 0);
}

void pq_metrics_latency(pq_metrics *metrics, int64_t elapsed_ns)
{
    size_t bucket = 0;

    while (bucket < PQ_LATENCY_BUCKETS && elapsed_ns > pq_latency_bounds_ns[bucket])
        bucket++;
    pq_count_one(&metrics->latency[bucket]);
    atomic_fetch_add_explicit(&metrics->latency_ns, (uint64_t)elapsed_ns, memory_order_relaxed);
}

void pq_metrics_lookups(pq_metrics *metrics, pq_lookup_counts counts)
{
    if (counts.cached + counts.answered + counts.failed == 0)
        return;
    metrics->lookups[PQ_LOOKUP_CACHED] += counts.cached;
    metrics->lookups[PQ_LOOKUP_ANSWERED] += counts.answered;
    metrics->lookups[PQ_LOOKUP_FAILED] += counts.failed;
}

void pq_metrics_reload(pq_metrics *metrics, pq_input input, bool succeeded)
{
    pq_reload_counts *counts = &metrics->reloads[input];

    if (succeeded)
        atomic_store(&counts->loaded_at, time(NULL));
    atomic_store(&counts->broken, !succeeded);
    pq_count_one(succeeded ? &counts->successes : &counts->failures);
}
