#include "server/inquiry.h"

#include "base/clock.h"

#include <stdlib.h>

#define TEXT_OF(number) #number
#define DIGITS(constant) TEXT_OF(constant)

struct pq_asked {
    pq_asked *next;
    pq_inquiry *inquiry;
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

static void count(const pq_inquiry *inquiry, pq_question_result result)
{
    pq_count_one(&inquiry->state->metrics.questions[result]);
}

static void receive(void *argument)
{
    pq_asked *asked = argument;
    pq_inquiry *inquiry = asked->inquiry;

    asked->has_come = true;
    pq_answer answer = answer_of(asked);
    count(inquiry, answer.state == PQ_ANSWER_FAILED ? PQ_QUESTION_FAILED : PQ_QUESTION_ANSWERED);
    if (asked->lifetime_ms)
        pq_answers_keep(inquiry->recent, key_of(asked), answer, pq_clock_ms() + asked->lifetime_ms);
    if (--inquiry->waiting == 0) {
        inquiry->rounds++;
        inquiry->resume(inquiry->context);
    }
}

/* On the cluster's thread. */
static void on_answered(void *context, pq_answer answer)
{
    pq_asked *asked = context;
    asked->reply = pq_kept_answer_new(PQ_STR(""), answer);
    pq_http_post(asked->inquiry->request, receive, asked);
}

static const char *limit_reached(const pq_inquiry *inquiry)
{
    if (inquiry->count >= PQ_REVIEW_QUESTION_LIMIT)
        return "over the limit of " DIGITS(PQ_REVIEW_QUESTION_LIMIT) " questions to the cluster";
    if (inquiry->rounds >= PQ_REVIEW_ROUND_LIMIT)
        return "over the limit of " DIGITS(PQ_REVIEW_ROUND_LIMIT) " rounds of questions";
    if (pq_clock_ms() - inquiry->started_ns / 1000000 > PQ_REVIEW_ASKING_MS)
        return "over the limit of " DIGITS(PQ_REVIEW_ASKING_MS) " ms for asking the cluster";
    return NULL;
}

/* Returns why the question could not be put, or NULL. */
static const char *put_question(pq_inquiry *inquiry, const pq_question *question)
{
    const char *limit = limit_reached(inquiry);
    if (limit)
        return limit;

    pq_asked *asked = calloc(1, sizeof(*asked) + question->key.len);
    if (!asked)
        return "out of memory";
    asked->next = inquiry->asked;
    asked->inquiry = inquiry;
    asked->lifetime_ms = pq_answer_lifetime_ms(question);
    asked->key_length = question->key.len;
    memcpy(asked->key, question->key.ptr, question->key.len);
    if (!pq_live_ask(inquiry->state->live, question, on_answered, asked)) {
        free(asked);
        return "over the limit of " DIGITS(PQ_QUESTION_LIMIT) " open questions to the cluster";
    }
    inquiry->asked = asked;
    inquiry->count++;
    inquiry->waiting++;
    return NULL;
}

pq_answer pq_inquiry_ask(void *context, const pq_question *question, pq_arena *arena)
{
    (void)arena;
    pq_inquiry *inquiry = context;

    for (const pq_asked *asked = inquiry->asked; asked; asked = asked->next) {
        if (pq_str_equal(key_of(asked), question->key))
            return answer_of(asked);
    }
    /* As of the review's start, so that what one round found does not expire before the next.
     * Only `receive` replaces recent answers, so this one outlasts the verdict. */
    const pq_answer *recent =
        pq_answers_find(inquiry->recent, question->key, inquiry->started_ns / 1000000);
    if (recent) {
        count(inquiry, PQ_QUESTION_CACHED);
        return *recent;
    }

    const char *problem = put_question(inquiry, question);
    if (!problem)
        return pending;
    count(inquiry, PQ_QUESTION_FAILED);
    return failure(problem);
}

void pq_inquiry_end(pq_inquiry *inquiry)
{
    for (pq_asked *asked = inquiry->asked, *next; asked; asked = next) {
        next = asked->next;
        free(asked->reply);
        free(asked);
    }
    inquiry->asked = NULL;
}
