/* The ValidatingWebhookConfiguration. Its entries divide requests among them, so that none is
 * judged twice, and only people's writes are refused while no replica answers. */
#include "registration/flow_text.h"
#include "registration/registration.h"

#include "base/buf.h"

/* The API server leaves an empty namespace out of `request`. */
#define REQUEST_NAMESPACE "(has(request.namespace) ? request.namespace : \"\")"

enum {
    TIMEOUT_SECONDS = 10,
    /* Pods that hang must not slow the cluster's own writes by the whole timeout. */
    FAIL_OPEN_TIMEOUT_SECONDS = 5,
};

typedef struct {
    const char *name;
    bool fails_closed, skips_system, skips_vital;
    const pq_strs *rules;
    const char *condition_name, *condition; /* may be NULL */
} entry;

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
        if (policy->max_action == PQ_DISABLED || policy->format->has_bindings)
            continue;
        add_all(registration->arena, &globs, &policy->trusted_users);
        add_all(registration->arena, &globs, &policy->controller_users);
    }
    pq_registration_sort(&globs);
    return globs;
}

/* An RE2 pattern that matches what any of the globs does. */
static pq_str glob_pattern(pq_arena *arena, const pq_strs *globs)
{
    pq_buf out = {.arena = arena};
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
    return pq_buf_text(&out);
}

/* True for the cluster's own writers, and for the objects that an upgrade of the webhook writes
 * outside its namespace. */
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
               "request.resource.group in [\"rbac.authorization.k8s.io\",\"scheduling.k8s.io\"] && "
               "has(request.name) && request.name == \"%s\" && " REQUEST_NAMESPACE " in %s",
               pq_flow_string(arena, glob_pattern(arena, &users)), registration->name,
               pq_flow_strings(arena, &places))
        .ptr;
}

static const char *client_text(const pq_registration *registration)
{
    pq_arena *arena = registration->arena;
    pq_buf out = {.arena = arena};
    if (registration->url)
        pq_buf_format(&out, "{url: %s", pq_flow_string(arena, pq_str_of(registration->url)));
    else
        pq_buf_format(&out, "{service: {namespace: '%s', name: '%s', port: %zu, path: /validate}",
                      registration->namespace, registration->name, registration->port);
    if (registration->ca_bundle.len > 0)
        pq_buf_format(&out, ", caBundle: '%s'",
                      pq_base64_encode(arena, registration->ca_bundle).ptr);
    pq_buf_add_byte(&out, '}');
    return pq_buf_text(&out).ptr;
}

static pq_str condition_text(pq_arena *arena, const char *name, const char *expression)
{
    return pq_str_format(arena, "{name: %s, expression: %s}", name,
                         pq_flow_string(arena, pq_str_of(expression)));
}

static pq_str entry_text(const pq_registration *registration, const entry *item)
{
    pq_arena *arena = registration->arena;
    pq_strs excluded = {0}, conditions = {0};
    PQ_PUSH(arena, excluded, pq_str_of(registration->namespace));
    if (item->skips_system && !pq_strs_contain(&excluded, PQ_STR("kube-system")))
        PQ_PUSH(arena, excluded, PQ_STR("kube-system"));
    if (item->skips_vital)
        PQ_PUSH(arena, conditions,
                condition_text(arena, "not-vital",
                               "!(request.resource.group + \"/\" + request.resource.resource)"
                               ".matches(\"" PQ_VITAL_PATTERN "\")"));
    if (item->condition)
        PQ_PUSH(arena, conditions, condition_text(arena, item->condition_name, item->condition));

    pq_buf out = {.arena = arena};
    pq_buf_format(&out,
                  "{name: %s.%s.svc, failurePolicy: %s, timeoutSeconds: %d,"
                  " admissionReviewVersions: [v1], sideEffects: None, matchPolicy: Equivalent,"
                  " clientConfig: %s, namespaceSelector: {matchExpressions:"
                  " [{key: kubernetes.io/metadata.name, operator: NotIn, values: %s}]}",
                  item->name, registration->name, item->fails_closed ? "Fail" : "Ignore",
                  item->fails_closed ? TIMEOUT_SECONDS : FAIL_OPEN_TIMEOUT_SECONDS,
                  client_text(registration), pq_flow_strings(arena, &excluded));
    if (conditions.count > 0)
        pq_buf_format(&out, ", matchConditions: %s", pq_flow_list(arena, &conditions));
    pq_buf_format(&out, ", rules: %s}", pq_flow_list(arena, item->rules));
    return pq_buf_text(&out);
}

void pq_registration_add_webhook(const pq_registration *registration,
                                 const pq_strs *role_namespaces, pq_strs *objects)
{
    pq_arena *arena = registration->arena;
    pq_webhook_rules rules = pq_registration_rules(registration);
    const char *trusted = trusted_write(registration, role_namespaces);
    const entry ordinary[] = {
        {"validate", .fails_closed = true, .skips_system = true, .condition_name = "other-writer",
         .condition = pq_str_format(arena, "!(%s)", trusted).ptr},
        {"controllers", .skips_system = true, .condition_name = "trusted-writer",
         .condition = trusted},
        /* A namespaceSelector would let every cluster-scoped object through as well. */
        {"system", .condition_name = "system-namespace",
         .condition = REQUEST_NAMESPACE " in [\"kube-system\"]"},
    };

    pq_strs entries = {0};
    for (size_t i = 0; i < PQ_COUNT(ordinary); i++) {
        entry item = ordinary[i];
        item.rules = &rules.ordinary;
        item.skips_vital = rules.has_wildcard;
        PQ_PUSH(arena, entries, entry_text(registration, &item));
    }
    if (rules.vital.count > 0)
        PQ_PUSH(arena, entries, entry_text(registration, &(entry){"vital", .rules = &rules.vital}));

    /* Without the first annotation, AKS rewrites each namespaceSelector and fights with whatever
     * applies this. With the second, Argo CD registers the webhook only once its pods are ready. */
    PQ_PUSH(arena, *objects,
            pq_str_format(arena,
                          "{apiVersion: admissionregistration.k8s.io/v1,"
                          " kind: ValidatingWebhookConfiguration, metadata: {name: '%s',"
                          " annotations: {admissions.enforcer/disabled: 'true',"
                          " argocd.argoproj.io/sync-wave: '1'}}, webhooks: %s}",
                          registration->name, pq_flow_list(arena, &entries)));
}
