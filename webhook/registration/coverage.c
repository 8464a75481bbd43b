#include "registration/coverage.h"

#include "doc/build.h"
#include "engine/match.h"
#include "policy/exception.h"
#include "policy/load/loader.h"
#include "registration/needs.h"
#include "registration/rules.h"

typedef PQ_VECTOR(pq_match) matches;

/* A webhook entry's rules have the form of a policy's, so the policy loader reads them. */
static matches read_entries(pq_arena *arena, const pq_value *configuration)
{
    const pq_value *entries = pq_get(configuration, "webhooks");
    pq_diag ignored = {.arena = arena}; /* the API server has validated them */
    pq_reader reader = {arena, &ignored, "the webhook configuration"};
    matches all = {0};

    for (size_t i = 0; pq_items(entries) && i < pq_count(entries); i++) {
        const pq_value *entry = pq_items(entries)[i];
        pq_match match = {0};
        pq_load_match(&reader,
                      PQ_MAP_OF(arena, {"resourceRules", pq_get(entry, "rules")},
                                {"matchPolicy", pq_get(entry, "matchPolicy")}),
                      0, &match);
        if (match.include.count > 0 &&
            !pq_get(pq_dig(entry, "objectSelector.matchLabels"), PQ_EXCEPTIONS_LABEL))
            PQ_PUSH(arena, all, match);
    }
    return all;
}

/* A wildcard in the target is passed on as a name, which only a wildcard in an entry matches. */
static bool is_sent(const matches *entries, const pq_target *target, pq_operation operation)
{
    pq_request request = {.operation = operation, .resource_group = target->group};

    pq_str_cut(target->resource, '/', &request.resource, &request.subresource);
    for (size_t i = 0; i < entries->count; i++) {
        const pq_match *entry = &entries->items[i];
        /* Unless the entry says Exact, the API server converts to a version that the entry lists.
         * The matcher reads "*" as any version, and an empty one as none that is listed. */
        request.resource_version = pq_str_is(target->version, "*") ? PQ_STR("") : target->version;
        if (!entry->exact)
            request.resource_version = PQ_STR("*");
        request.namespace = PQ_STR("");
        if (target->scope != PQ_NAMESPACED && pq_match_covers(entry, &request))
            return true;
        request.namespace = PQ_STR("default");
        if (target->scope != PQ_CLUSTER_SCOPE && pq_match_covers(entry, &request))
            return true;
    }
    return false;
}

static pq_str gap_in(pq_arena *arena, const pq_resource_rules *rules, const matches *entries)
{
    for (size_t i = 0; i < rules->count; i++) {
        pq_targets targets = pq_rule_targets(arena, &rules->items[i]);
        for (size_t j = 0; j < targets.count; j++) {
            const pq_target *target = &targets.items[j];
            for (unsigned bit = PQ_CREATE; bit <= PQ_CONNECT; bit <<= 1U)
                if ((target->operations & bit) && !is_sent(entries, target, (pq_operation)bit))
                    return pq_str_format(arena, "%s %.*s%s%.*s",
                                         pq_operation_name((pq_operation)bit),
                                         PQ_FMT(target->resource), target->group.len ? "." : "",
                                         PQ_FMT(target->group));
        }
    }
    return (pq_str){0};
}

static pq_str gap_of(pq_arena *arena, const pq_policy *policy, const matches *entries)
{
    if (policy->max_action == PQ_DISABLED || pq_policy_is_unbound(policy))
        return (pq_str){0};

    pq_str gap = gap_in(arena, &policy->match.include, entries);
    if (!gap.len || !policy->format->has_bindings)
        return gap;
    /* A request must match the binding too, so it is enough that the binding's rules are sent. */
    for (size_t i = 0; i < policy->bindings.count; i++) {
        const pq_resource_rules *bound = &policy->bindings.items[i].match.include;
        if (bound->count == 0 || gap_in(arena, bound, entries).len)
            return gap;
    }
    return (pq_str){0};
}

const pq_str *pq_coverage_find_gaps(pq_arena *arena, const pq_policy_set *set,
                                    const pq_value *configuration)
{
    matches entries = read_entries(arena, configuration);
    pq_str *gaps = PQ_NEW_ARRAY(arena, pq_str, set->policies.count);

    for (size_t i = 0; i < set->policies.count; i++)
        gaps[i] = gap_of(arena, &set->policies.items[i], &entries);
    return gaps;
}
