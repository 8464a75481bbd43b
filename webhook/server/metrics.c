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
    return PQ_RESULT_ALLOWED;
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

/* Counts the findings from `first` on that share its policy, and returns the index after them. */
static size_t count_policy(pq_metrics *metrics, const pq_verdict *verdict, size_t first)
{
    const pq_policy *policy = verdict->findings.items[first].policy;
    bool acted[PQ_DENY + 1] = {false}, erred = false;
    size_t end = first;

    for (; end < verdict->findings.count && verdict->findings.items[end].policy == policy; end++) {
        acted[verdict->findings.items[end].action] = true;
        erred |= verdict->findings.items[end].is_error;
    }
    if (!policy) {
        if (acted[PQ_DENY])
            pq_metrics_refuse(metrics, PQ_REFUSED_REVIEW_LIMIT);
        return end;
    }
    pq_policy_counts *counts = pq_metrics_policy(metrics, policy->name);
    for (size_t action = 0; action < PQ_COUNT(acted); action++) {
        if (acted[action])
            pq_count_one(&counts->actions[action]);
    }
    if (erred)
        pq_count_one(&counts->errors);
    return end;
}

void pq_metrics_review(pq_metrics *metrics, const pq_verdict *verdict, int64_t elapsed_ns)
{
    size_t bucket = 0;

    while (bucket < PQ_LATENCY_BUCKETS && elapsed_ns > pq_latency_bounds_ns[bucket])
        bucket++;
    pq_count_one(&metrics->latency[bucket]);
    atomic_fetch_add_explicit(&metrics->latency_ns, (uint64_t)elapsed_ns, memory_order_relaxed);
    pq_count_one(&metrics->reviews[result_of(verdict)]);
    for (size_t i = 0; i < verdict->findings.count;)
        i = count_policy(metrics, verdict, i);
}

void pq_metrics_reload(pq_metrics *metrics, pq_input input, bool succeeded)
{
    pq_reload_counts *counts = &metrics->reloads[input];

    if (succeeded)
        atomic_store(&counts->loaded_at, time(NULL));
    atomic_store(&counts->broken, !succeeded);
    pq_count_one(succeeded ? &counts->successes : &counts->failures);
}
