/* The sentences of `--why`. */
#include "report/format.h"

pq_str pq_report_excepted(pq_arena *arena, const pq_finding *finding)
{
    const pq_exception *exception = finding->exception;
    pq_report_finding named = {.policy = finding->policy_name, .rule = finding->rule_name};
    pq_buf text = {.arena = arena};

    pq_buf_add(&text, pq_format_rule(arena, &named));
    if (finding->field.len)
        pq_buf_format(&text, " on %.*s", PQ_FMT(finding->field));
    pq_buf_add_text(&text, " is excepted by ");
    if (exception->config_map.len)
        pq_buf_format(&text, "ConfigMap %.*s", PQ_FMT(exception->config_map));
    else
        pq_buf_add(&text, pq_format_location(arena, exception->location));
    pq_buf_format(&text, ", for the reason %s", pq_str_quote(arena, exception->reason));
    return pq_buf_text(&text);
}

static void add_findings(pq_buf *text, const pq_policy *policy, const pq_verdict *verdict)
{
    size_t findings = 0, tolerated = 0;

    for (size_t i = 0; i < verdict->findings.count; i++) {
        const pq_finding *finding = &verdict->findings.items[i];

        findings += finding->policy == policy;
        tolerated += finding->policy == policy && finding->is_tolerated;
    }
    pq_buf_format(text, ", with %zu finding%s", findings, findings == 1 ? "" : "s");
    if (tolerated)
        pq_buf_format(text, "; %zu tolerated, as the stored object has the same", tolerated);
    for (size_t i = 0; i < verdict->excepted.count; i++)
        if (verdict->excepted.items[i].policy == policy)
            pq_buf_format(text, "; %s",
                          pq_report_excepted(text->arena, &verdict->excepted.items[i]).ptr);
}

pq_str pq_report_why(pq_arena *arena, const pq_policy *policy, const pq_request *request,
                     const pq_verdict *verdict)
{
    pq_trace trace = {.why_not = PQ_STR("the object could not be judged")};
    pq_buf text = {.arena = arena};

    for (size_t i = 0; i < verdict->traces.count; i++)
        if (verdict->traces.items[i].policy == policy)
            trace = verdict->traces.items[i];
    pq_buf_format(&text, "%.*s %s to %.*s %s", PQ_FMT(policy->name),
                  trace.applied ? "applies" : "does not apply", PQ_FMT(request->kind),
                  pq_str_quote(arena, request->name));
    if (trace.applied)
        add_findings(&text, policy, verdict);
    else
        pq_buf_format(&text, ": %.*s", PQ_FMT(trace.why_not));
    return pq_buf_text(&text);
}
