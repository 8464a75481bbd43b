#include "server/lookups.h"

#include "base/clock.h"

#include <stdlib.h>

#define TEXT_OF(number) #number
#define DIGITS(constant) TEXT_OF(constant)

struct pq_asked {
    pq_asked *next;
    pq_review_lookups *lookups;
    int64_t lifetime_ms;
    bool has_come;
    pq_kept_answer *reply; /* the cluster's thread writes it; NULL if memory ran out */
    size_t key_length;
    char key[];
};

static const pq_answer pending = {PQ_ANSWER_PENDING};

static pq_answer failure(const char *reason)
{
    return (pq_answer){PQ_ANSWER_FAILED, pq_str_of(reason)};
}

static pq_str key_of(const pq_asked *asked)
{
    return (pq_str){asked->key, asked->key_length};
}

static pq_answer answer_of(const pq_asked *asked)
{
    if (!asked->has_come)
        return pending;
    return asked->reply ? asked->reply->answer : failure("out of memory");
}

static void count(const pq_review_lookups *lookups, pq_lookup_result result)
{
    pq_count_one(&lookups->state->metrics.lookups[result]);
}

static void receive(void *argument)
{
    pq_asked *asked = argument;
    pq_review_lookups *lookups = asked->lookups;

    asked->has_come = true;
    pq_answer answer = answer_of(asked);
    count(lookups, answer.state == PQ_ANSWER_FAILED ? PQ_LOOKUP_FAILED : PQ_LOOKUP_ANSWERED);
    if (asked->lifetime_ms)
        pq_answers_keep(lookups->recent, key_of(asked), answer, pq_clock_ms() + asked->lifetime_ms);
    if (--lookups->waiting == 0) {
        lookups->rounds++;
        lookups->resume(lookups->context);
    }
}

/* On the cluster's thread. */
static void on_answered(void *context, pq_answer answer)
{
    pq_asked *asked = context;
    asked->reply = pq_kept_answer_new(PQ_STR(""), answer);
    pq_http_post(asked->lookups->request, receive, asked);
}

static const char *limit_reached(const pq_review_lookups *lookups)
{
    if (lookups->count >= PQ_REVIEW_LOOKUP_LIMIT)
        return "over the limit of " DIGITS(PQ_REVIEW_LOOKUP_LIMIT) " questions to the cluster";
    if (lookups->rounds >= PQ_REVIEW_ROUND_LIMIT)
        return "over the limit of " DIGITS(PQ_REVIEW_ROUND_LIMIT) " rounds of questions";
    if (pq_clock_ms() - lookups->started_ns / 1000000 > PQ_REVIEW_ASKING_MS)
        return "over the limit of " DIGITS(PQ_REVIEW_ASKING_MS) " ms for asking the cluster";
    return NULL;
}

/* Returns why the question could not be put, or NULL. */
static const char *start_lookup(pq_review_lookups *lookups, const pq_lookup *lookup)
{
    const char *limit = limit_reached(lookups);
    if (limit)
        return limit;

    pq_asked *asked = calloc(1, sizeof(*asked) + lookup->key.len);
    if (!asked)
        return "out of memory";
    asked->next = lookups->asked;
    asked->lookups = lookups;
    asked->lifetime_ms = pq_answer_lifetime_ms(lookup);
    asked->key_length = lookup->key.len;
    memcpy(asked->key, lookup->key.ptr, lookup->key.len);
    if (!pq_fact_cache_look_up(lookups->state->fact_cache, lookup, on_answered, asked)) {
        free(asked);
        return "over the limit of " DIGITS(PQ_LOOKUP_LIMIT) " open questions to the cluster";
    }
    lookups->asked = asked;
    lookups->count++;
    lookups->waiting++;
    return NULL;
}

pq_answer pq_review_lookups_resolve(void *context, const pq_lookup *lookup, pq_arena *arena)
{
    (void)arena;
    pq_review_lookups *lookups = context;

    for (const pq_asked *asked = lookups->asked; asked; asked = asked->next) {
        if (pq_str_equal(key_of(asked), lookup->key))
            return answer_of(asked);
    }
    /* As of the review's start, so that what one round found does not expire before the next.
     * Only `receive` replaces recent answers, so this one outlasts the verdict. */
    const pq_answer *recent =
        pq_answers_find(lookups->recent, lookup->key, lookups->started_ns / 1000000);
    if (recent) {
        count(lookups, PQ_LOOKUP_CACHED);
        return *recent;
    }

    const char *problem = start_lookup(lookups, lookup);
    if (!problem)
        return pending;
    count(lookups, PQ_LOOKUP_FAILED);
    return failure(problem);
}

void pq_review_lookups_end(pq_review_lookups *lookups)
{
    for (pq_asked *asked = lookups->asked, *next; asked; asked = next) {
        next = asked->next;
        free(asked->reply);
        free(asked);
    }
    lookups->asked = NULL;
}
