/* Runs a Kyverno ValidatingPolicy in Kyverno's order: its match, its exceptions, its conditions,
 * and then the validations up to the first that fails. */
#include "policy/kyverno.h"

#include "doc/build.h"
#include "engine/match.h"
#include "engine/run.h"

/* Whether the conditions of `run->policy` hold. */
static bool conditions_hold(pq_run *run, pq_action action)
{
    size_t first = run->findings.count;
    bool hold = pq_run_conditions_hold(run, action);

    /* An ignored error is an audit finding, which under Audit would pass for a violation. */
    if (run->findings.count > first && run->policy->ignores_errors && action == PQ_AUDIT) {
        run->findings.count = first;
        run->why_not = "a match condition fails, and its failurePolicy is Ignore";
    }
    return hold;
}

static void append(pq_arena *arena, pq_strs *list, const pq_strs *more)
{
    for (size_t i = 0; i < more->count; i++)
        PQ_PUSH(arena, *list, more->items[i]);
}

/* Gives the variable `exceptions`, or NULL if the policy is not to run. */
static const pq_value *apply_exceptions(pq_run *run, pq_policy *working)
{
    const pq_kyverno_policy *kyverno = working->kyverno;
    pq_arena *arena = run->cel.arena;
    const pq_kyverno_exception *applied = NULL;
    pq_strs images = {0}, values = {0};

    for (size_t i = 0; i < kyverno->exceptions.count; i++) {
        const pq_kyverno_exception *exception = &kyverno->exceptions.items[i];
        working->conditions = exception->conditions;
        if (exception->ends > run->decision->context->now &&
            conditions_hold(run, kyverno->action)) {
            applied = exception;
            append(arena, &images, &exception->images);
            append(arena, &values, &exception->values);
        }
        run->why_not = NULL;
        if (run->findings.count && !working->ignores_errors)
            return NULL;
    }
    if (applied && images.count + values.count == 0) {
        run->why_not = pq_str_format(arena, "%s applies", applied->label.ptr).ptr;
        return NULL;
    }
    return PQ_MAP_OF(arena, {"allowedImages", pq_string_list(arena, &images)},
                     {"allowedValues", pq_string_list(arena, &values)});
}

static void use_autogen_copy(pq_policy *working, const pq_request *request)
{
    for (size_t i = 0; i < working->kyverno->copies.count; i++) {
        const pq_autogen_copy *copy = &working->kyverno->copies.items[i];
        if (!pq_match_covers(&copy->match, request))
            continue;
        working->conditions = copy->conditions;
        working->variables = copy->variables;
        working->audit_annotations = copy->audit_annotations;
        working->rules.items = copy->rules;
    }
}

static pq_str message_of(pq_run *run)
{
    const pq_rule *rule = run->rule;
    pq_str text = rule->message_expression.program
                      ? pq_str_trim(pq_text(pq_run_eval(run, rule->message_expression)))
                      : PQ_STR("");

    if (text.len || rule->message.len)
        return text.len ? text : rule->message;
    return pq_str_format(run->cel.arena, "CEL expression validation failed at index %td: %s",
                         rule - run->policy->rules.items, rule->expression.source.ptr);
}

/* Kyverno evaluates these only for a failure. */
static void annotate(pq_run *run)
{
    const pq_named_expressions *annotations = &run->policy->audit_annotations;

    for (size_t i = 0; i < annotations->count && !pq_run_reads_secrets(run); i++)
        pq_run_annotate(run, annotations->items[i].name,
                        pq_text(pq_run_eval(run, annotations->items[i].expression)));
}

/* Whether the next validation is to run. One that lacks a fact has only warned. */
static bool validate(pq_run *run, pq_action action)
{
    const pq_value *result = pq_run_validation(run, action);

    if (result->type == PQ_ERROR)
        return result->error_class == PQ_ERROR_UNKNOWN;
    if (!result->boolean) {
        pq_run_report(run, action, message_of(run))->would_deny = action < PQ_DENY;
        annotate(run);
    }
    return result->boolean;
}

static void judge(pq_run *run, pq_policy *working)
{
    pq_action action = working->kyverno->action;
    pq_named_expressions conditions = working->conditions;

    pq_run_begin(run);
    run->cel.now = run->decision->context->now;
    run->cel.slots[PQ_SLOT_RESOURCE] = working->facts.count ? pq_kyverno_resource(run) : NULL;
    run->cel.slots[PQ_SLOT_PARAMS] = apply_exceptions(run, working);
    if (!run->cel.slots[PQ_SLOT_PARAMS])
        return;
    working->conditions = conditions;
    use_autogen_copy(working, run->request);
    if (!conditions_hold(run, action))
        return;

    working->ignores_errors = false; /* failurePolicy covers only the conditions */
    for (size_t i = 0; i < working->rules.count; i++) {
        run->rule = &working->rules.items[i];
        if (!validate(run, action))
            break;
    }
    pq_run_end(run, action);
}

void pq_run_kyverno(pq_run *run)
{
    const pq_policy *policy = run->policy;

    if (!pq_run_matches(run, &policy->match))
        return;

    /* The run reads its expressions from its policy, so it gets a copy in which they can change. */
    pq_policy working = *policy;
    run->policy = &working;
    judge(run, &working);
    run->policy = policy;
    for (size_t i = 0; i < run->findings.count; i++) {
        pq_finding *finding = &run->findings.items[i];
        finding->policy = policy;
        if (finding->rule)
            finding->rule = &policy->rules.items[finding->rule - working.rules.items];
    }
}
