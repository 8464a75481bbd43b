/* The webhook configurations. The validating one's entries divide requests among them, so that
 * none is judged twice, and only people's writes are refused while no replica answers. */
#include "registration/needs.h"
#include "registration/parts.h"
#include "registration/rules.h"

#include "doc/json.h"
#include "policy/exception.h"

/* The API server leaves an empty namespace or subresource out of `request`. */
#define REQUEST_NAMESPACE "(has(request.namespace) ? request.namespace : \"\")"

/* A request in the form of pq_targets_overlap's globs. */
#define REQUEST_TARGET                                                                             \
    "[request.operation, request.resource.group, request.resource.version, "                       \
    "request.resource.resource, has(request.subResource) ? request.subResource : \"\", "           \
    "has(request.namespace) && request.resource.resource != \"namespaces\" ? \"Namespaced\" : "    \
    "\"Cluster\"].join(\" \")"

enum {
    TIMEOUT_SECONDS = 10,
    /* Pods that hang must not slow the cluster's own writes by the whole timeout. */
    FAIL_OPEN_TIMEOUT_SECONDS = 5,
};

/* The policies' targets, by the entries that get them. */
typedef struct {
    pq_targets enforced, advisory, vital, exceptions, fixed;
} sorted_targets;

typedef struct {
    const char *name;
    const pq_targets *targets;
    const pq_value *condition; /* may be NULL */
    bool fails_closed, skips_system, mutates;
    const pq_value *labels; /* that an object must have; may be NULL */
} entry;

static void add_policy(pq_arena *arena, const pq_policy *policy, sorted_targets *all)
{
    pq_resource_rules rules = pq_policy_rules(arena, policy);
    pq_targets *ordinary = pq_policy_fails_open(policy) ? &all->advisory : &all->enforced;

    for (size_t i = 0; i < rules.count; i++) {
        pq_targets targets = pq_rule_targets(arena, &rules.items[i]);
        for (size_t j = 0; j < targets.count; j++) {
            pq_target target = targets.items[j];
            bool is_vital = pq_target_is_vital(&target);
            pq_targets_add(arena, is_vital ? &all->vital : ordinary, target);
            target.operations &= PQ_CREATE | PQ_UPDATE;
            if (policy->fixes && target.operations && !is_vital)
                pq_targets_add(arena, &all->fixed, target);
        }
    }
}

static sorted_targets sort_targets(const pq_registration *registration)
{
    const pq_resource_rule config_maps = {{&PQ_STR(""), 1},
                                          {&PQ_STR("v1"), 1},
                                          {&PQ_STR("configmaps"), 1},
                                          .operations = PQ_CREATE | PQ_UPDATE};
    const pq_policy_set *set = registration->policies;
    sorted_targets all = {0};

    for (size_t i = 0; i < set->policies.count; i++)
        add_policy(registration->arena, &set->policies.items[i], &all);
    if (set->exception_source != PQ_NO_SOURCE)
        all.exceptions = pq_rule_targets(registration->arena, &config_maps);
    return all;
}

bool pq_registration_mutates(const pq_registration *registration)
{
    return sort_targets(registration).fixed.count > 0;
}

/* A CEL string with an RE2 pattern that matches what any of the globs does. */
static const char *pattern_of(pq_arena *arena, pq_strs *globs)
{
    pq_buf out = {.arena = arena};

    pq_registration_sort(globs);
    for (size_t i = 0; i < globs->count; i++) {
        pq_buf_add_text(&out, i == 0 ? "^(" : "|");
        for (size_t at = 0; at < globs->items[i].len; at++) {
            char byte = globs->items[i].ptr[at];
            if (byte == '*')
                pq_buf_add_byte(&out, '.');
            else if (pq_str_find_byte(PQ_STR("\\.+?()|[]{}^$"), byte) != PQ_NOT_FOUND)
                pq_buf_add_byte(&out, '\\');
            pq_buf_add_byte(&out, byte);
        }
    }
    pq_buf_add_text(&out, ")$");
    return pq_json_text(arena, pq_string(arena, pq_buf_text(&out))).ptr;
}

static void add_all(pq_arena *arena, pq_strs *list, const pq_strs *more)
{
    for (size_t i = 0; i < more->count; i++)
        PQ_PUSH(arena, *list, more->items[i]);
}

static pq_strs fail_open_users(const pq_registration *registration)
{
    static const char *const control_plane[] = {
        "system:apiserver",      "system:bootstrap:*", "system:kube-controller-manager",
        "system:kube-scheduler", "system:node:*",      "system:serviceaccount:kube-system:*"};
    pq_strs globs = {0};

    for (size_t i = 0; i < PQ_COUNT(control_plane); i++)
        PQ_PUSH(registration->arena, globs, pq_str_of(control_plane[i]));
    for (size_t i = 0; i < registration->policies->policies.count; i++) {
        const pq_policy *policy = &registration->policies->policies.items[i];
        if (policy->max_action == PQ_DISABLED)
            continue;
        add_all(registration->arena, &globs, &policy->trusted_users);
        add_all(registration->arena, &globs, &policy->controller_users);
    }
    return globs;
}

/* CEL that is true for the cluster's own writers, and for the objects that an upgrade of the
 * webhook writes outside its namespace. */
static const char *trusted_write(const pq_registration *registration,
                                 const pq_strs *role_namespaces)
{
    pq_arena *arena = registration->arena;
    pq_strs users = fail_open_users(registration), places = {0};

    PQ_PUSH(arena, places, PQ_STR(""));
    for (size_t i = 0; i < role_namespaces->count; i++)
        if (!pq_str_is(role_namespaces->items[i], registration->namespace))
            PQ_PUSH(arena, places, role_namespaces->items[i]);
    return pq_str_format(
               arena,
               "request.userInfo.username.matches(%s) || "
               "request.resource.group in [\"" PQ_RBAC_GROUP "\",\"scheduling.k8s.io\"] && "
               "has(request.name) && request.name in [\"%s\"] && " REQUEST_NAMESPACE " in %s",
               pattern_of(arena, &users), registration->name,
               pq_json_text(arena, pq_string_list(arena, &places)).ptr)
        .ptr;
}

static const pq_value *condition_of(pq_arena *arena, const char *name, const char *expression)
{
    return PQ_MAP_OF(arena, {"name", pq_cstring(arena, name)},
                     {"expression", pq_cstring(arena, expression)});
}

/* A condition that leaves out what other entries send, or NULL if they send none of `wanted`. */
static const pq_value *not_sent_already(pq_arena *arena, const sorted_targets *all,
                                        const pq_targets *wanted)
{
    pq_strs globs = {0};

    pq_targets_overlap(arena, &all->enforced, wanted, &globs);
    if (wanted != &all->advisory)
        pq_targets_overlap(arena, &all->advisory, wanted, &globs);
    if (globs.count == 0)
        return NULL;
    return condition_of(
        arena, "not-sent-already",
        pq_str_format(arena, "!" REQUEST_TARGET ".matches(%s)", pattern_of(arena, &globs)).ptr);
}

static const pq_value *client_of(const pq_registration *registration, const char *path)
{
    pq_arena *arena = registration->arena;
    pq_str url = pq_str_of(registration->url);
    const pq_value *bundle =
        pq_string_if_any(arena, pq_base64_encode(arena, registration->ca_bundle));

    if (url.len > 0) {
        pq_str base = pq_str_slice(url, 0, pq_str_find_last_byte(url, '/'));
        return PQ_MAP_OF(
            arena, {"url", pq_string(arena, pq_str_format(arena, "%.*s%s", PQ_FMT(base), path))},
            {"caBundle", bundle});
    }
    const pq_value *service = PQ_MAP_OF(
        arena, {"namespace", pq_cstring(arena, registration->namespace)},
        {"name", pq_cstring(arena, registration->name)},
        {"port", pq_int(arena, (int64_t)registration->port)}, {"path", pq_cstring(arena, path)});
    return PQ_MAP_OF(arena, {"service", service}, {"caBundle", bundle});
}

static const pq_value *namespace_selector(const pq_registration *registration, bool skips_system)
{
    pq_arena *arena = registration->arena;
    bool adds_system = skips_system && strcmp(registration->namespace, "kube-system") != 0;
    const pq_value *excluded = PQ_LIST_OF(arena, pq_cstring(arena, registration->namespace),
                                          adds_system ? pq_cstring(arena, "kube-system") : NULL);
    const pq_value *requirement =
        PQ_MAP_OF(arena, {"key", pq_cstring(arena, PQ_NAME_LABEL)},
                  {"operator", pq_cstring(arena, "NotIn")}, {"values", excluded});

    return PQ_MAP_OF(arena, {"matchExpressions", PQ_LIST_OF(arena, requirement)});
}

static const pq_value *entry_of(const pq_registration *registration, entry item)
{
    pq_arena *arena = registration->arena;
    pq_str name = pq_str_format(arena, "%s.%s.svc", item.name, registration->name);
    const pq_value *not_vital =
        condition_of(arena, "not-vital",
                     "!(request.resource.group + \"/\" + request.resource.resource)"
                     ".matches(\"" PQ_VITAL_PATTERN "\")");
    const pq_value *conditions = PQ_LIST_OF(
        arena, pq_targets_have_wildcard(item.targets) ? not_vital : NULL, item.condition);

    return PQ_MAP_OF(
        arena, {"name", pq_string(arena, name)},
        {"failurePolicy", pq_cstring(arena, item.fails_closed ? "Fail" : "Ignore")},
        {"timeoutSeconds",
         pq_int(arena, item.fails_closed ? TIMEOUT_SECONDS : FAIL_OPEN_TIMEOUT_SECONDS)},
        {"admissionReviewVersions", PQ_LIST_OF(arena, pq_cstring(arena, "v1"))},
        {"sideEffects", pq_cstring(arena, "None")},
        {"matchPolicy", pq_cstring(arena, "Equivalent")},
        /* A later webhook may add a sidecar that needs a fix too. */
        {"reinvocationPolicy", item.mutates ? pq_cstring(arena, "IfNeeded") : NULL},
        {"clientConfig", client_of(registration, item.mutates ? "/mutate" : "/validate")},
        {"namespaceSelector", namespace_selector(registration, item.skips_system)},
        {"objectSelector", item.labels ? PQ_MAP_OF(arena, {"matchLabels", item.labels}) : NULL},
        {"matchConditions", pq_count(conditions) > 0 ? conditions : NULL},
        {"rules", pq_targets_rules(arena, item.targets)});
}

static const pq_value *entry_if_used(const pq_registration *registration, entry item)
{
    return item.targets->count > 0 ? entry_of(registration, item) : NULL;
}

static const pq_value *validating_entries(const pq_registration *registration,
                                          const sorted_targets *all, const char *trusted)
{
    pq_arena *arena = registration->arena;
    const char *untrusted = pq_str_format(arena, "!(%s)", trusted).ptr;
    entry validate = {"validate", &all->enforced, condition_of(arena, "other-writer", untrusted),
                      .fails_closed = true, .skips_system = true};
    entry controllers = {"controllers", &all->enforced,
                         condition_of(arena, "trusted-writer", trusted), .skips_system = true};
    /* A namespaceSelector would let every cluster-scoped object through as well. */
    entry system = {
        "system", &all->enforced,
        condition_of(arena, "system-namespace", REQUEST_NAMESPACE " in [\"kube-system\"]")};
    entry advisory = {"advisory", &all->advisory, not_sent_already(arena, all, &all->advisory)};
    entry exceptions = {
        "exceptions", &all->exceptions, not_sent_already(arena, all, &all->exceptions),
        .labels = PQ_MAP_OF(arena, {PQ_EXCEPTIONS_LABEL, pq_cstring(arena, "true")})};

    return PQ_LIST_OF(arena, entry_of(registration, validate), entry_of(registration, controllers),
                      entry_of(registration, system), entry_if_used(registration, advisory),
                      entry_if_used(registration, (entry){"vital", &all->vital}),
                      entry_if_used(registration, exceptions));
}

static const pq_value *configuration_of(const pq_registration *registration, const char *kind,
                                        const pq_value *entries)
{
    pq_arena *arena = registration->arena;
    /* Without the first annotation, AKS rewrites each namespaceSelector and fights with whatever
     * applies this. With the second, Argo CD registers the webhook only once its pods are ready. */
    const pq_value *annotations =
        PQ_MAP_OF(arena, {"admissions.enforcer/disabled", pq_cstring(arena, "true")},
                  {"argocd.argoproj.io/sync-wave", pq_cstring(arena, "1")});
    const pq_value *metadata = PQ_MAP_OF(arena, {"name", pq_cstring(arena, registration->name)},
                                         {"annotations", annotations});

    return PQ_MAP_OF(arena, {"apiVersion", pq_cstring(arena, PQ_ADMISSION_GROUP "/v1")},
                     {"kind", pq_cstring(arena, kind)}, {"metadata", metadata},
                     {"webhooks", entries});
}

const pq_value *pq_registration_objects(const pq_registration *registration)
{
    pq_arena *arena = registration->arena;
    pq_values objects = {0};
    pq_strs role_namespaces = pq_registration_add_access(registration, &objects);
    sorted_targets all = sort_targets(registration);
    const pq_value *fix = entry_if_used(registration, (entry){"fix", &all.fixed, .mutates = true});
    const pq_value *entries =
        validating_entries(registration, &all, trusted_write(registration, &role_namespaces));

    if (fix)
        PQ_PUSH(
            arena, objects,
            configuration_of(registration, "MutatingWebhookConfiguration", PQ_LIST_OF(arena, fix)));
    PQ_PUSH(arena, objects,
            configuration_of(registration, "ValidatingWebhookConfiguration", entries));
    return pq_list(arena, objects.items, objects.count);
}
