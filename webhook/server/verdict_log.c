#include "server/verdict_log.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/time.h"
#include "server/log_queue.h"

#define NAME_LIMIT 320
#define MESSAGE_LIMIT 1024
#define FURTHER_FINDINGS 8
#define EXCEPTION_LINES 16 /* for one review */
#define LINE_COST_MS (1000 / PQ_LOG_LINES_PER_SECOND)

typedef struct {
    pq_arena *arena;
    const pq_request *request;
    const pq_verdict *verdict;
    bool is_mutation;
} entry;

/* A leaky bucket, held as one number: the time at which the bucket will be empty again. */
static bool may_log(_Atomic int64_t *empty_at)
{
    int64_t now = pq_clock_ms(), before = atomic_load(empty_at), after;

    do {
        after = (before > now ? before : now) + LINE_COST_MS;
        if (after - now > (int64_t)PQ_LOG_BURST * LINE_COST_MS) {
            pq_log_queue_drop();
            return false;
        }
    } while (!atomic_compare_exchange_weak(empty_at, &before, after));
    return true;
}

static pq_str brief(pq_str name)
{
    return pq_str_shorten(name, NAME_LIMIT);
}

static pq_str flag(bool is_set)
{
    return is_set ? PQ_STR("true") : PQ_STR("");
}

/* A tolerated finding ranks below a real warning, so `tolerated` on a line holds for all of them.
 */
static int rank_of(const pq_finding *finding)
{
    return 2 * (int)finding->action - finding->is_tolerated;
}

static const pq_finding *leading_finding(const pq_verdict *verdict)
{
    const pq_finding *leading = verdict->findings.items;

    for (size_t i = 1; i < verdict->findings.count; i++) {
        if (rank_of(&verdict->findings.items[i]) > rank_of(leading))
            leading = &verdict->findings.items[i];
    }
    return leading;
}

/* "ACTION POLICY/RULE FIELD" for the others, with no messages. */
static pq_str further_findings(pq_arena *scratch, const pq_verdict *verdict,
                               const pq_finding *leading)
{
    pq_buf out = {.arena = scratch};

    for (size_t i = 0, listed = 0; i < verdict->findings.count && listed < FURTHER_FINDINGS; i++) {
        const pq_finding *each = &verdict->findings.items[i];
        if (each == leading)
            continue;
        pq_buf_format(&out, "%s%s %.*s/%.*s", listed++ ? "; " : "",
                      each->is_tolerated ? "tolerated" : pq_action_name(each->action),
                      PQ_FMT(brief(each->policy_name)), PQ_FMT(brief(each->rule_name)));
        if (each->field.len) {
            pq_buf_add_byte(&out, ' ');
            pq_buf_add(&out, brief(each->field));
        }
    }
    return pq_buf_text(&out);
}

/* Logs the request and one finding, followed by `extras`, which ends with a NULL key. */
static void log_finding(const entry *review, const char *message, const pq_finding *finding,
                        const pq_log_field *extras)
{
    const pq_request *request = review->request;
    const char *operation = request->operation ? pq_operation_name(request->operation) : NULL;
    pq_log_field fields[] = {
        {"uid", brief(request->uid)},
        {"operation", pq_str_of(operation)},
        {"dry_run", flag(request->is_dry_run)},
        {"group", brief(request->group)},
        {"kind", brief(request->kind)},
        {"subresource", brief(request->subresource)},
        {"namespace", brief(request->namespace)},
        {"name", brief(request->name.len ? request->name : review->verdict->name)},
        {"user", brief(request->user)},
        {"action", pq_str_of(pq_action_name(finding->action))},
        {"tolerated", flag(finding->is_tolerated)},
        {"policy", brief(finding->policy_name)},
        {"rule", brief(finding->rule_name)},
        {"field", brief(finding->field)},
        {"message", pq_str_shorten(finding->message, MESSAGE_LIMIT)},
    };
    PQ_VECTOR(pq_log_field) line = {fields, PQ_COUNT(fields)};

    for (; extras->key; extras++)
        PQ_PUSH(review->arena, line, *extras);
    bool is_denial = finding->action == PQ_DENY && !finding->exception && !review->is_mutation;
    pq_log_fields(is_denial ? "warn" : "info", message, line.items, line.count);
}

static void log_findings(const entry *review)
{
    static const char *const outcomes[] = {
        [PQ_AUDIT] = "audited", [PQ_WARN] = "warned", [PQ_DENY] = "denied"};
    static _Atomic int64_t denials_empty_at, others_empty_at;
    const pq_verdict *verdict = review->verdict;

    if (!may_log(verdict->allowed ? &others_empty_at : &denials_empty_at))
        return;
    const pq_finding *leading = leading_finding(verdict);
    log_finding(review, review->is_mutation ? "fixed" : outcomes[leading->action], leading,
                (const pq_log_field[]){
                    {"findings", pq_str_format(review->arena, "%zu", verdict->findings.count)},
                    {"also", further_findings(review->arena, verdict, leading)},
                    {0}});
}

/* Where the exception is written. */
static pq_str origin_of(pq_arena *arena, const pq_exception *exception)
{
    if (exception->config_map.len)
        return pq_str_format(arena, "ConfigMap %.*s", PQ_FMT(exception->config_map));
    return pq_str_format(arena, "%s:%u", exception->location.file ? exception->location.file : "",
                         exception->location.line);
}

static void log_exception(const entry *review, const pq_finding *first)
{
    static _Atomic int64_t empty_at;
    const pq_findings *excepted = &review->verdict->excepted;
    const pq_exception *exception = first->exception;
    pq_arena *arena = review->arena;
    size_t count = 0;

    if (!may_log(&empty_at))
        return;
    for (size_t i = 0; i < excepted->count; i++)
        count += excepted->items[i].exception == exception;
    pq_str ends =
        exception->ends == INT64_MAX ? PQ_STR("") : pq_time_text(arena, (pq_time){exception->ends});
    log_finding(review, "excepted", first,
                (const pq_log_field[]){{"findings", pq_str_format(arena, "%zu", count)},
                                       {"exception", brief(origin_of(arena, exception))},
                                       {"reason", brief(exception->reason)},
                                       {"ends", ends},
                                       {0}});
}

static void log_exceptions(const entry *review)
{
    const pq_findings *excepted = &review->verdict->excepted;
    const pq_exception *logged[EXCEPTION_LINES];
    size_t count = 0;

    for (size_t i = 0; i < excepted->count; i++) {
        size_t known = 0;
        while (known < count && logged[known] != excepted->items[i].exception)
            known++;
        if (known < count)
            continue;
        if (count == EXCEPTION_LINES) {
            pq_log_queue_drop();
            return;
        }
        logged[count++] = excepted->items[i].exception;
        log_exception(review, &excepted->items[i]);
    }
}

static void log_review(void *argument)
{
    const entry *review = argument;

    if (review->verdict->findings.count)
        log_findings(review);
    /* /validate sees the same object next, and logs its exceptions. */
    if (!review->is_mutation)
        log_exceptions(review);
}

void pq_verdict_log(const pq_request *request, const pq_verdict *verdict, bool is_mutation)
{
    if (verdict->findings.count + verdict->excepted.count == 0)
        return;

    entry review = {pq_arena_new(0), request, verdict, is_mutation};
    pq_arena_guard(review.arena, log_review, &review);
    pq_arena_free(review.arena);
}
