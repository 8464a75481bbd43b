#include "lookup/review.h"

#include "base/clock.h"
#include "base/thread.h"
#include "lookup/calls.h"

#include <stdlib.h>

typedef struct pq_held_call {
    struct pq_held_call *next;
    pq_lookup_call *call;
    bool was_cached;
    bool joined_late; /* the call had been sent before this review asked */
} held_call;

static pq_answer failure(const char *reason)
{
    return (pq_answer){PQ_ANSWER_FAILED, pq_str_of(reason)};
}

/* Why the review can wait for nothing more, or NULL. */
static const char *wait_limit(const pq_review_lookups *lookups)
{
    if (pq_clock_ms() >= lookups->deadline_ms)
        return "no answer within the limit of " PQ_DIGITS_OF(PQ_REVIEW_WAIT_MS) " ms";
    if (lookups->rounds >= PQ_REVIEW_ROUND_LIMIT)
        return "over the limit of " PQ_DIGITS_OF(PQ_REVIEW_ROUND_LIMIT) " rounds of lookups";
    return NULL;
}

/* An answer with no lifetime, such as "not found", may have been given just before the object was
 * made. A review that came while it was under way must not be denied by it, so it asks once more.
 */
static void renew_if_stale(pq_review_lookups *lookups, held_call *held, const pq_lookup *lookup)
{
    pq_answer_state state = held->call->answer.state;
    pq_answer unused;

    if (!held->joined_late || state == PQ_ANSWER_PENDING)
        return;
    held->joined_late = false;
    if (state == PQ_ANSWER_FAILED || held->call->expires_ms || wait_limit(lookups))
        return;
    pq_lookup_call *fresh = pq_lookup_call_acquire(lookups->cache, lookup, &unused);
    if (fresh) {
        pq_lookup_call_release(held->call);
        held->call = fresh;
    }
}

static held_call *hold(pq_review_lookups *lookups, const pq_lookup *lookup, pq_answer *refusal)
{
    for (held_call *held = lookups->held; held; held = held->next)
        if (pq_lookup_call_is_for(held->call, lookup))
            return held;
    if (lookups->count >= PQ_REVIEW_LOOKUP_LIMIT) {
        *refusal = failure("over the limit of " PQ_DIGITS_OF(PQ_REVIEW_LOOKUP_LIMIT) " lookups");
        return NULL;
    }
    pq_lookup_call *call = pq_lookup_call_acquire(lookups->cache, lookup, refusal);
    if (!call)
        return NULL;

    held_call *held = pq_alloc(sizeof *held);
    *held = (held_call){lookups->held, call, call->is_kept, call->is_started && !call->is_kept};
    lookups->count++;
    return lookups->held = held;
}

pq_answer pq_review_lookups_resolve(void *context, const pq_lookup *lookup, pq_arena *arena)
{
    (void)arena;
    pq_review_lookups *lookups = context;
    pq_answer answer = {PQ_ANSWER_FAILED};

    if (!lookups->deadline_ms)
        lookups->deadline_ms = pq_clock_ms() + PQ_REVIEW_WAIT_MS;
    pthread_mutex_lock(&lookups->cache->lock);
    held_call *held = hold(lookups, lookup, &answer);
    if (held) {
        renew_if_stale(lookups, held, lookup);
        answer = pq_lookup_call_answer(lookups->cache, held->call);
    }
    pthread_mutex_unlock(&lookups->cache->lock);

    lookups->refused += !held && answer.state == PQ_ANSWER_FAILED;
    const char *limit = answer.state == PQ_ANSWER_PENDING ? wait_limit(lookups) : NULL;
    return limit ? failure(limit) : answer;
}

static bool is_waiting(const pq_review_lookups *lookups)
{
    for (const held_call *held = lookups->held; held; held = held->next)
        if (pq_lookup_call_answer(lookups->cache, held->call).state == PQ_ANSWER_PENDING)
            return true;
    return false;
}

/* Unparks the reviews that can go on, and returns them as a list. Lowers `due_ms` to the earliest
 * deadline of the others. */
static pq_review_lookups *take_ready(pq_lookup_cache *cache, int64_t *due_ms)
{
    pq_review_lookups *ready = NULL;
    int64_t now = pq_clock_ms();

    for (pq_review_lookups **link = &cache->parked, *each; (each = *link);) {
        if (now < each->deadline_ms && is_waiting(each)) {
            *due_ms = each->deadline_ms < *due_ms ? each->deadline_ms : *due_ms;
            link = &each->next_parked;
        } else {
            *link = each->next_parked;
            each->next_parked = ready;
            ready = each;
        }
    }
    return ready;
}

/* This has a thread of its own, so that a provider that hangs cannot keep a review past its time.
 */
static void *wake_reviews(void *argument)
{
    pq_lookup_cache *cache = argument;

    pthread_mutex_lock(&cache->lock);
    while (cache->parked || !cache->is_stopped) {
        int64_t due_ms = INT64_MAX;
        pq_review_lookups *ready = take_ready(cache, &due_ms);
        if (ready) {
            pthread_mutex_unlock(&cache->lock);
            for (pq_review_lookups *next; ready; ready = next) {
                next = ready->next_parked;
                ready->resume(ready->context);
            }
            pthread_mutex_lock(&cache->lock);
        } else if (cache->parked) {
            struct timespec due = {due_ms / 1000, due_ms % 1000 * 1000000};
            pthread_cond_timedwait(&cache->changed, &cache->lock, &due);
        } else {
            pthread_cond_wait(&cache->changed, &cache->lock);
        }
    }
    pthread_mutex_unlock(&cache->lock);
    return NULL;
}

void pq_review_lookups_wait(pq_review_lookups *lookups, void (*resume)(void *context),
                            void *context)
{
    pq_lookup_cache *cache = lookups->cache;

    lookups->rounds++;
    lookups->resume = resume;
    lookups->context = context;
    pthread_mutex_lock(&cache->lock);
    bool parks = is_waiting(lookups);
    if (parks) {
        lookups->next_parked = cache->parked;
        cache->parked = lookups;
        if (!cache->has_waker)
            cache->waker = pq_thread_start("lookups", wake_reviews, cache);
        cache->has_waker = true;
        pthread_cond_broadcast(&cache->changed);
    }
    pthread_mutex_unlock(&cache->lock);
    if (!parks)
        resume(context);
}

pq_lookup_counts pq_review_lookups_end(pq_review_lookups *lookups)
{
    pq_lookup_counts counts = {.failed = lookups->refused};
    pq_lookup_cache *cache = lookups->cache;

    for (held_call *held = lookups->held, *next; held; held = next) {
        pthread_mutex_lock(&cache->lock);
        pq_answer_state state = held->call->answer.state;
        pq_lookup_call_release(held->call);
        pthread_mutex_unlock(&cache->lock);
        if (state == PQ_ANSWER_FAILED || state == PQ_ANSWER_PENDING)
            counts.failed++;
        else if (held->was_cached)
            counts.cached++;
        else
            counts.answered++;
        next = held->next;
        free(held);
    }
    *lookups = (pq_review_lookups){cache};
    return counts;
}
