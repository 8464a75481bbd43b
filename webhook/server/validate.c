#include "server/validate.h"

#include "base/clock.h"
#include "engine/review.h"
#include "lookup/review.h"
#include "server/verdict_log.h"

typedef struct {
    pq_worker_state *worker;
    pq_http_request *request;
    int64_t started_ns;
    pq_review_lookups lookups;
} review;

/* One pass over a review. All that it points to goes when the desk is cleared. */
typedef struct {
    pq_snapshot *snapshot;
    pq_request request;
    pq_verdict verdict;
    pq_buf reply;
} judgement;

static void refuse(review *call, pq_refusal reason, int status, const char *text)
{
    char line[256];

    snprintf(line, sizeof(line), "%s\n", text);
    pq_metrics_refuse(&call->worker->state->metrics, reason);
    pq_http_reply(call->request, status, "text/plain", pq_str_of(line));
}

static void write_reply(void *argument)
{
    judgement *made = argument;
    pq_review_write(&made->reply, made->request.uid, &made->verdict);
}

static void write_log(void *argument)
{
    judgement *made = argument;
    pq_verdict_log(made->reply.arena, made->snapshot->policies, &made->request, &made->verdict);
}

static void deliver(review *call, judgement *made)
{
    pq_arena *writing = call->worker->writing;

    if (!pq_arena_guard(writing, write_reply, made)) {
        refuse(call, PQ_REFUSED_REVIEW_LIMIT, 503, "out of memory");
        return;
    }
    pq_metrics_review(&call->worker->state->metrics, &made->verdict,
                      pq_clock_ns() - call->started_ns);
    pq_arena_guard(writing, write_log, made);
    pq_http_reply(call->request, 200, "application/json",
                  (pq_str){made->reply.ptr, made->reply.len});
}

static void read_and_decide(review *call, judgement *made)
{
    pq_worker_state *worker = call->worker;
    const pq_resolver resolver = {pq_review_lookups_resolve, &call->lookups};
    const pq_context context = {.now = time(NULL), .resolver = &resolver};
    pq_review_result read = pq_review_read(worker->judging, call->request->body, &made->request);

    if (read.state == PQ_REVIEW_INVALID) {
        refuse(call, PQ_REFUSED_INVALID, 400, read.problem);
        return;
    }
    made->verdict = read.state == PQ_REVIEW_UNREADABLE
                        ? read.refusal
                        : pq_decide(made->snapshot, &made->request, &context, worker->judging);
    if (!made->verdict.pending)
        deliver(call, made);
}

static void judge(void *argument);

static void resume(void *argument)
{
    review *call = argument;
    pq_http_post(call->request, judge, call);
}

static void end_lookups(review *call)
{
    pq_counter *counters = call->worker->state->metrics.lookups;
    pq_lookup_counts counts = pq_review_lookups_end(&call->lookups);
    size_t each[] = {counts.cached, counts.answered, counts.failed};

    for (size_t result = 0; result < PQ_LOOKUP_RESULTS; result++)
        for (size_t i = 0; i < each[result]; i++)
            pq_count_one(&counters[result]);
}

/* A review that waits for the cluster holds only its bytes, and is read again afterwards. */
static void judge(void *argument)
{
    review *call = argument;
    pq_worker_state *worker = call->worker;
    judgement made = {.snapshot = pq_state_acquire(worker->state), .reply.arena = worker->writing};

    if (made.snapshot)
        read_and_decide(call, &made);
    else
        refuse(call, PQ_REFUSED_NOT_READY, 503, "not ready: waiting for the first facts");
    pq_arena_reset(worker->judging);
    pq_arena_reset(worker->writing);
    pq_snapshot_release(made.snapshot);
    if (made.verdict.pending)
        pq_review_lookups_wait(&call->lookups, resume, call);
    else
        end_lookups(call);
}

void pq_validate(pq_worker_state *worker, pq_http_request *request)
{
    review *call = pq_http_alloc(request, sizeof(*call));

    *call = (review){worker, request, pq_clock_ns(), {worker->state->lookups}};
    if (pq_http_is_trusted(request))
        judge(call);
    else
        refuse(call, PQ_REFUSED_CLIENT, 403, "/validate needs a certificate from the --client-ca");
}
