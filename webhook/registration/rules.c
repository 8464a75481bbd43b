/* From the policies' resource rules to a webhook's. */
#include "registration/flow_text.h"
#include "registration/registration.h"

#include <stdlib.h>

/* One resource of one version. */
typedef struct {
    pq_str key; /* all but the operations */
    pq_str group, version, resource;
    const char *scope;
    unsigned operations;
} target;

typedef PQ_VECTOR(target) targets;

static bool has_star(pq_str text)
{
    return pq_str_find_byte(text, '*') != PQ_NOT_FOUND;
}

static bool is_wildcard(pq_str group, pq_str resource)
{
    return pq_str_is(group, "*") || pq_str_has_prefix(resource, PQ_STR("*"));
}

static bool any_wildcard(const pq_resource_rules *rules)
{
    for (size_t i = 0; i < rules->count; i++) {
        const pq_resource_rule *rule = &rules->items[i];
        if (pq_strs_contain(&rule->groups, PQ_STR("*")))
            return true;
        for (size_t r = 0; r < rule->resources.count; r++)
            if (is_wildcard(PQ_STR(""), rule->resources.items[r]))
                return true;
    }
    return false;
}

/* Whether it names what PQ_VITAL_PATTERN matches. */
static bool is_vital(const target *item)
{
    static const char *const groups[] = {"events.k8s.io", "coordination.k8s.io",
                                         "authentication.k8s.io", "authorization.k8s.io"};
    if (is_wildcard(item->group, item->resource))
        return false;
    for (size_t i = 0; i < PQ_COUNT(groups); i++)
        if (pq_str_is(item->group, groups[i]))
            return true;
    pq_str resource, subresource;
    pq_str_cut(item->resource, '/', &resource, &subresource);
    return item->group.len == 0 && pq_str_is(resource, "events");
}

static void add_target(pq_arena *arena, targets *all, target item)
{
    item.key = pq_str_format(arena, "%.*s %.*s %s %.*s", PQ_FMT(item.group), PQ_FMT(item.version),
                             item.scope, PQ_FMT(item.resource));
    for (size_t i = 0; i < all->count; i++) {
        if (pq_str_equal(all->items[i].key, item.key)) {
            all->items[i].operations |= item.operations;
            return;
        }
    }
    PQ_PUSH(arena, *all, item);
}

static void add_rules(pq_arena *arena, targets *all, const pq_resource_rules *rules)
{
    static const char *const scopes[] = {
        [PQ_ANY_SCOPE] = "*", [PQ_CLUSTER_SCOPE] = "Cluster", [PQ_NAMESPACED] = "Namespaced"};

    for (size_t i = 0; i < rules->count; i++) {
        const pq_resource_rule *rule = &rules->items[i];
        for (size_t g = 0; g < rule->groups.count; g++)
            for (size_t v = 0; v < rule->versions.count; v++)
                for (size_t r = 0; r < rule->resources.count; r++)
                    add_target(arena, all,
                               (target){.group = rule->groups.items[g],
                                        .version = rule->versions.items[v],
                                        .resource = rule->resources.items[r],
                                        .scope = scopes[rule->scope],
                                        .operations = rule->operations});
    }
}

static void add_policy(pq_arena *arena, targets *all, const pq_policy *policy)
{
    const pq_resource_rules *own = &policy->match.include;
    if (!policy->format->has_bindings) {
        add_rules(arena, all, own);
        return;
    }
    for (size_t i = 0; i < policy->bindings.count; i++) {
        const pq_binding *binding = &policy->bindings.items[i];
        const pq_resource_rules *bound = &binding->match.include;
        /* A request must match both lists, so either is enough: take the one without wildcards. */
        bool narrower = bound->count > 0 && any_wildcard(own) && !any_wildcard(bound);
        if (!binding->implied)
            add_rules(arena, all, narrower ? bound : own);
    }
}

static int compare_targets(const void *a, const void *b)
{
    return pq_str_compare(((const target *)a)->key, ((const target *)b)->key);
}

static int compare_texts(const void *a, const void *b)
{
    return pq_str_compare(*(const pq_str *)a, *(const pq_str *)b);
}

void pq_registration_sort(pq_strs *texts)
{
    if (texts->count == 0)
        return;
    qsort(texts->items, texts->count, sizeof(pq_str), compare_texts);
    size_t kept = 1;
    for (size_t i = 1; i < texts->count; i++)
        if (!pq_str_equal(texts->items[i], texts->items[kept - 1]))
            texts->items[kept++] = texts->items[i];
    texts->count = kept;
}

static bool fit_one_rule(const target *a, const target *b)
{
    /* The API server refuses a wildcard beside a resource that it covers. */
    return !has_star(a->resource) && !has_star(b->resource) && a->operations == b->operations &&
           a->scope == b->scope && pq_str_equal(a->group, b->group) &&
           pq_str_equal(a->version, b->version) && is_vital(a) == is_vital(b);
}

static pq_str rule_text(pq_arena *arena, const target *item, const pq_strs *resources)
{
    pq_strs operations = {0};
    for (unsigned bit = PQ_CREATE; bit <= PQ_CONNECT; bit <<= 1U)
        if (item->operations & bit)
            PQ_PUSH(arena, operations, pq_str_of(pq_operation_name((pq_operation)bit)));
    return pq_str_format(
        arena, "{apiGroups: [%s], apiVersions: [%s], resources: %s, operations: %s, scope: '%s'}",
        pq_flow_string(arena, item->group), pq_flow_string(arena, item->version),
        pq_flow_strings(arena, resources), pq_flow_list(arena, &operations), item->scope);
}

pq_webhook_rules pq_registration_rules(const pq_registration *registration)
{
    pq_arena *arena = registration->arena;
    const pq_policy_set *set = registration->policies;
    targets all = {0};
    for (size_t i = 0; i < set->policies.count; i++)
        if (set->policies.items[i].max_action != PQ_DISABLED)
            add_policy(arena, &all, &set->policies.items[i]);
    if (all.count > 0)
        qsort(all.items, all.count, sizeof(target), compare_targets);

    pq_webhook_rules rules = {0};
    bool *written = PQ_NEW_ARRAY(arena, bool, all.count);
    for (size_t i = 0; i < all.count; i++) {
        const target *first = &all.items[i];
        if (written[i])
            continue;
        pq_strs resources = {0};
        for (size_t j = i; j < all.count; j++) {
            if (j == i || fit_one_rule(first, &all.items[j])) {
                PQ_PUSH(arena, resources, all.items[j].resource);
                written[j] = true;
            }
        }
        pq_strs *list = is_vital(first) ? &rules.vital : &rules.ordinary;
        PQ_PUSH(arena, *list, rule_text(arena, first, &resources));
        rules.has_wildcard |= is_wildcard(first->group, first->resource);
    }
    return rules;
}
