/* What the server counts. Everything here is safe on any thread, and takes no lock. */
#pragma once

#include "engine/decide.h"
#include "lookup/review.h"

/* Names seen in one process's life. Policies past it share the counts of the empty name. */
#define PQ_COUNTED_POLICY_LIMIT 8192
#define PQ_LATENCY_BUCKETS 16

typedef _Atomic uint64_t pq_counter;

typedef enum {
    PQ_RESULT_ALLOWED,
    PQ_RESULT_WARNED,
    PQ_RESULT_DENIED,
    PQ_RESULT_EXCEPTED,
    PQ_RESULTS
} pq_result;

typedef enum {
    PQ_REFUSED_INVALID,
    PQ_REFUSED_CLIENT,
    PQ_REFUSED_BODY_SIZE,
    PQ_REFUSED_NOT_READY,
    PQ_REFUSED_REVIEW_LIMIT,
    PQ_REFUSED_BUFFERED,
    PQ_REFUSED_CONNECTIONS,
    PQ_REFUSED_DESCRIPTORS,
    PQ_REFUSED_STALLED,
    PQ_REFUSED_ABANDONED,
    PQ_REFUSALS,
} pq_refusal;

typedef enum {
    PQ_LOOKUP_CACHED,
    PQ_LOOKUP_ANSWERED,
    PQ_LOOKUP_FAILED,
    PQ_LOOKUP_RESULTS,
} pq_lookup_result;

/* The groups of files that are reloaded. */
typedef enum {
    PQ_INPUT_POLICIES,
    PQ_INPUT_FACTS,
    PQ_INPUT_CERTIFICATE,
    PQ_INPUT_CLIENT_CA,
    PQ_INPUTS,
} pq_input;

typedef struct {
    pq_counter successes, failures;
    atomic_bool broken;
    _Atomic int64_t loaded_at; /* Unix time; 0 for an input that is not used */
} pq_reload_counts;

/* What can be true of one policy in one review. Those before PQ_EVENT_ERROR are its decisions. */
typedef enum {
    PQ_EVENT_DENY,
    PQ_EVENT_WARN,
    PQ_EVENT_AUDIT,
    PQ_EVENT_TOLERATED,
    PQ_EVENT_EXCEPTED,
    PQ_EVENT_FIXED,
    PQ_EVENT_ERROR,
    PQ_EVENT_WOULD_DENY,
    PQ_EVENTS,
} pq_policy_event;

typedef struct {
    pq_counter events[PQ_EVENTS];
    size_t name_length;
    char name[];
} pq_policy_counts;

/* All zeroes is the start. */
typedef struct {
    pq_counter reviews[PQ_RESULTS], refusals[PQ_REFUSALS], lookups[PQ_LOOKUP_RESULTS];
    pq_counter dry_runs[PQ_RESULTS], mutations[2];          /* mutations: unchanged, then patched */
    pq_counter latency[PQ_LATENCY_BUCKETS + 1], latency_ns; /* each bucket alone, not cumulative */
    pq_reload_counts reloads[PQ_INPUTS];
    atomic_size_t connections, buffered_bytes;
    _Atomic(pq_policy_counts *) policies[PQ_COUNTED_POLICY_LIMIT + 1];
} pq_metrics;

extern const int64_t pq_latency_bounds_ns[PQ_LATENCY_BUCKETS];

const char *pq_input_name(pq_input input);

static inline void pq_count_one(pq_counter *counter)
{
    atomic_fetch_add_explicit(counter, 1, memory_order_relaxed);
}

static inline void pq_metrics_refuse(pq_metrics *metrics, pq_refusal reason)
{
    pq_count_one(&metrics->refusals[reason]);
}

void pq_metrics_latency(pq_metrics *metrics, int64_t elapsed_ns);
void pq_metrics_review(pq_metrics *metrics, const pq_request *request, const pq_verdict *verdict);
void pq_metrics_mutation(pq_metrics *metrics, const pq_verdict *verdict);
void pq_metrics_lookups(pq_metrics *metrics, pq_lookup_counts counts);
void pq_metrics_reload(pq_metrics *metrics, pq_input input, bool succeeded);

/* Counts go by name, so they carry on across reloads. */
pq_policy_counts *pq_metrics_policy(pq_metrics *metrics, pq_str name);
