#include "server/verdict_log.h"

#include "base/clock.h"
#include "base/log.h"
#include "server/log_queue.h"

#define NAME_LIMIT 320
#define MESSAGE_LIMIT 1024
#define FURTHER_FINDINGS 8
#define LINE_COST_MS (1000 / PQ_LOG_LINES_PER_SECOND)

/* A leaky bucket in one number: the time at which the lines so far will have been paid for. */
static bool may_log(_Atomic int64_t *paid_at)
{
    int64_t now = pq_clock_ms(), before = atomic_load(paid_at), after;

    do {
        after = (before > now ? before : now) + LINE_COST_MS;
        if (after - now > (int64_t)PQ_LOG_BURST * LINE_COST_MS)
            return false;
    } while (!atomic_compare_exchange_weak(paid_at, &before, after));
    return true;
}

static bool is_secret(pq_str kind, pq_str resource)
{
    return pq_str_is(kind, "Secret") || pq_str_is(resource, "secrets");
}

static bool holds_secrets(const pq_policy_set *set, size_t source)
{
    return source != PQ_NO_SOURCE &&
           is_secret(set->sources.items[source].kind, set->sources.items[source].resource);
}

bool pq_may_quote_a_secret(const pq_policy_set *set, const pq_request *request,
                           const pq_policy *policy)
{
    if (!policy)
        return false;
    if (is_secret(request->kind, request->resource))
        return true;
    for (size_t i = 0; i < policy->facts.count; i++) {
        if (holds_secrets(set, policy->facts.items[i].source))
            return true;
    }
    return policy->format->has_bindings && holds_secrets(set, policy->param_source);
}

static pq_str brief(pq_str name)
{
    return pq_str_shorten(name, NAME_LIMIT);
}

/* The first of the findings that weigh most. */
static const pq_finding *leading_finding(const pq_verdict *verdict)
{
    const pq_finding *leading = verdict->findings.items;

    for (size_t i = 1; i < verdict->findings.count; i++) {
        if (verdict->findings.items[i].action > leading->action)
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
        pq_buf_format(&out, "%s%s %.*s/%.*s", listed++ ? "; " : "", pq_action_name(each->action),
                      PQ_FMT(brief(each->policy_name)), PQ_FMT(brief(each->rule_name)));
        if (each->field.len) {
            pq_buf_add_byte(&out, ' ');
            pq_buf_add(&out, brief(each->field));
        }
    }
    return pq_buf_text(&out);
}

void pq_verdict_log(pq_arena *scratch, const pq_policy_set *set, const pq_request *request,
                    const pq_verdict *verdict)
{
    static const char *const outcomes[] = {
        [PQ_AUDIT] = "audited", [PQ_WARN] = "warned", [PQ_DENY] = "denied"};
    static _Atomic int64_t denials_paid_at, others_paid_at;

    if (verdict->findings.count == 0)
        return;
    if (!may_log(verdict->allowed ? &others_paid_at : &denials_paid_at)) {
        pq_log_queue_drop();
        return;
    }

    const pq_finding *leading = leading_finding(verdict);
    pq_str message = pq_str_shorten(leading->message, MESSAGE_LIMIT), none = {0};
    pq_str operation = request->operation ? pq_str_of(pq_operation_name(request->operation)) : none;
    PQ_LOG(verdict->allowed ? "info" : "warn", outcomes[leading->action],
           {"uid", brief(request->uid)}, {"operation", operation}, {"group", brief(request->group)},
           {"kind", brief(request->kind)}, {"subresource", brief(request->subresource)},
           {"namespace", brief(request->namespace)}, {"name", brief(request->name)},
           {"user", brief(request->user)}, {"action", pq_str_of(pq_action_name(leading->action))},
           {"policy", brief(leading->policy_name)}, {"rule", brief(leading->rule_name)},
           {"field", brief(leading->field)},
           {"message", pq_may_quote_a_secret(set, request, leading->policy) ? none : message},
           {"findings", pq_str_format(scratch, "%zu", verdict->findings.count)},
           {"also", further_findings(scratch, verdict, leading)});
}
