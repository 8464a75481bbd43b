#include "server/coverage.h"

#include "base/clock.h"
#include "base/log.h"
#include "doc/json.h"

#include <pthread.h>
#include <stdlib.h>

#define READ_INTERVAL_MS 10000

struct pq_coverage {
    pq_source source;
    int64_t next_read;
    pq_review_lookups reading;
    pq_arena *memory; /* of `reported` */
    pq_strs reported;

    pthread_mutex_t lock;
    char *text; /* the configuration's JSON, or NULL */
    atomic_bool is_fresh;
};

/* One kind of request. Any part may be "*". */
typedef struct {
    pq_str group, version, resource;
    pq_operation operation;
    pq_scope scope;
} target;

bool pq_policy_is_unbound(const pq_policy *policy)
{
    return policy->format->has_bindings && policy->bindings.items[0].implied;
}

static bool names(pq_str pattern, pq_str name)
{
    return pq_str_is(pattern, "*") || pq_str_equal(pattern, name);
}

static bool names_resource(pq_str pattern, pq_str name)
{
    pq_str resource, subresource = {0}, wanted, wanted_subresource = {0};

    pq_str_cut(pattern, '/', &resource, &subresource);
    pq_str_cut(name, '/', &wanted, &wanted_subresource);
    return names(resource, wanted) && names(subresource, wanted_subresource);
}

static bool lists(const pq_value *patterns, pq_str name, bool (*matches)(pq_str, pq_str))
{
    for (size_t i = 0; pq_is(patterns, PQ_LIST) && i < pq_count(patterns); i++) {
        if (matches(pq_text(pq_items(patterns)[i]), name))
            return true;
    }
    return false;
}

static bool rule_sends(const pq_value *rule, bool is_exact, const target *wanted)
{
    const pq_value *scope = pq_get(rule, "scope");

    if ((wanted->scope == PQ_NAMESPACED && pq_is_text(scope, "Cluster")) ||
        (wanted->scope == PQ_CLUSTER_SCOPE && pq_is_text(scope, "Namespaced")))
        return false;
    return lists(pq_get(rule, "apiGroups"), wanted->group, names) &&
           lists(pq_get(rule, "resources"), wanted->resource, names_resource) &&
           lists(pq_get(rule, "operations"), pq_str_of(pq_operation_name(wanted->operation)),
                 names) &&
           (!is_exact || lists(pq_get(rule, "apiVersions"), wanted->version, names));
}

static bool is_sent(const pq_value *configuration, const target *wanted)
{
    const pq_value *entries = pq_get(configuration, "webhooks");

    for (size_t i = 0; pq_is(entries, PQ_LIST) && i < pq_count(entries); i++) {
        const pq_value *entry = pq_items(entries)[i], *rules = pq_get(entry, "rules");
        bool is_exact = pq_is_text(pq_get(entry, "matchPolicy"), "Exact");
        for (size_t j = 0; pq_is(rules, PQ_LIST) && j < pq_count(rules); j++) {
            if (rule_sends(pq_items(rules)[j], is_exact, wanted))
                return true;
        }
    }
    return false;
}

/* Leaves in `missed` the first of the rule's combinations that is not sent. */
static bool find_missed(const pq_resource_rule *rule, const pq_value *configuration, target *missed)
{
    size_t groups = rule->groups.count, versions = rule->versions.count;

    missed->scope = rule->scope;
    for (size_t i = 0; i < groups * versions * rule->resources.count; i++) {
        missed->group = rule->groups.items[i % groups];
        missed->version = rule->versions.items[i / groups % versions];
        missed->resource = rule->resources.items[i / groups / versions];
        for (unsigned operation = PQ_CREATE; operation <= PQ_CONNECT; operation *= 2) {
            missed->operation = (pq_operation)operation;
            if ((rule->operations & operation) && !is_sent(configuration, missed))
                return true;
        }
    }
    return false;
}

static pq_str gap_in(pq_arena *arena, const pq_resource_rules *rules, const pq_value *configuration)
{
    for (size_t i = 0; i < rules->count; i++) {
        target missed;
        if (find_missed(&rules->items[i], configuration, &missed))
            return pq_str_format(arena, "%s %.*s%s%.*s", pq_operation_name(missed.operation),
                                 PQ_FMT(missed.resource), missed.group.len ? "." : "",
                                 PQ_FMT(missed.group));
    }
    return (pq_str){0};
}

pq_str pq_coverage_gap(pq_arena *arena, const pq_policy *policy, const pq_value *configuration)
{
    if (policy->max_action == PQ_DISABLED || pq_policy_is_unbound(policy))
        return (pq_str){0};

    pq_str gap = gap_in(arena, &policy->match.include, configuration);
    if (!gap.len || !policy->format->has_bindings)
        return gap;
    /* A request must match the binding too, so it is enough that the binding's rules are sent. */
    for (size_t i = 0; i < policy->bindings.count; i++) {
        const pq_resource_rules *bound = &policy->bindings.items[i].match.include;
        if (bound->count == 0 || gap_in(arena, bound, configuration).len)
            return gap;
    }
    return (pq_str){0};
}

static const pq_value *read_configuration(pq_coverage *coverage, pq_arena *arena)
{
    pq_json_error error;

    /* Not into the arena, whose running out would leave the lock held. */
    pthread_mutex_lock(&coverage->lock);
    char *text = coverage->text ? strdup(coverage->text) : NULL;
    pthread_mutex_unlock(&coverage->lock);
    if (!text)
        return NULL;
    pq_arena_defer(arena, free, text);
    return pq_json_read(arena, pq_str_of(text), &error);
}

const pq_str *pq_coverage_gaps(pq_coverage *coverage, const pq_policy_set *set, pq_arena *arena)
{
    const pq_value *configuration = read_configuration(coverage, arena);
    if (!configuration)
        return NULL;

    pq_str *gaps = PQ_NEW_ARRAY(arena, pq_str, set->policies.count);
    for (size_t i = 0; i < set->policies.count; i++)
        gaps[i] = pq_coverage_gap(arena, &set->policies.items[i], configuration);
    return gaps;
}

/* A deleted configuration sends nothing, but one that was never there may be about to be applied.
 */
static void on_configuration(void *context, pq_answer answer)
{
    pq_coverage *coverage = context;

    pthread_mutex_lock(&coverage->lock);
    if (answer.state == PQ_ANSWERED || (answer.state == PQ_ANSWER_NOT_FOUND && coverage->text)) {
        free(coverage->text);
        coverage->text =
            answer.state == PQ_ANSWERED ? strndup(answer.text.ptr, answer.text.len) : strdup("{}");
        atomic_store(&coverage->is_fresh, true);
    }
    pthread_mutex_unlock(&coverage->lock);
}

static void report(pq_coverage *coverage, const pq_policy_set *set)
{
    pq_arena *arena = pq_arena_new(0);
    const pq_str *gaps = pq_coverage_gaps(coverage, set, arena);
    pq_strs uncovered = {0};

    for (size_t i = 0; gaps && i < set->policies.count; i++) {
        pq_str name = set->policies.items[i].name;
        if (!gaps[i].len)
            continue;
        PQ_PUSH(arena, uncovered, pq_str_copy(arena, name));
        if (!pq_strs_contain(&coverage->reported, name))
            PQ_LOG("warn", "policy is not covered by the webhook configuration", {"policy", name},
                   {"configuration", coverage->source.name}, {"missing", gaps[i]},
                   {"hint", PQ_STR("upgrade the chart, or apply `pratique registration` again")});
    }
    pq_arena_free(coverage->memory);
    coverage->memory = arena;
    coverage->reported = uncovered;
}

void pq_coverage_check(pq_coverage *coverage, pq_lookup_cache *lookups, const pq_policy_set *set)
{
    if (pq_clock_ms() < coverage->next_read)
        return;

    pq_arena *arena = pq_arena_new(0);
    const pq_value *query = pq_object_query(arena, &coverage->source, (pq_served_as){0}, PQ_STR(""),
                                            coverage->source.name);
    coverage->reading.cache = lookups;
    pq_answer answer = pq_review_lookups_resolve(
        &coverage->reading, &(pq_lookup){PQ_OBJECTS_PROVIDER, pq_json_text(arena, query)}, arena);
    if (answer.state != PQ_ANSWER_PENDING) {
        on_configuration(coverage, answer);
        pq_review_lookups_end(&coverage->reading);
        coverage->next_read = pq_clock_ms() + READ_INTERVAL_MS;
    }
    pq_arena_free(arena);
    if (atomic_exchange(&coverage->is_fresh, false))
        report(coverage, set);
}

void pq_coverage_hurry(pq_coverage *coverage)
{
    coverage->next_read = 0;
}

pq_coverage *pq_coverage_new(const char *configuration)
{
    pq_coverage *coverage = pq_alloc(sizeof(*coverage));

    coverage->source = (pq_source){.group = PQ_STR("admissionregistration.k8s.io"),
                                   .version = PQ_STR("v1"),
                                   .resource = PQ_STR("validatingwebhookconfigurations"),
                                   .name = pq_str_of(configuration),
                                   .label = PQ_STR("the webhook configuration")};
    pthread_mutex_init(&coverage->lock, NULL);
    return coverage;
}
