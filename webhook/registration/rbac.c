/* The service account of the webhook, and the least that it must be allowed. */
#include "registration/flow_text.h"
#include "registration/registration.h"

#include "api/kinds.h"

#define RBAC_GROUP "rbac.authorization.k8s.io"

typedef struct {
    pq_str namespace; /* empty: the whole cluster */
    pq_str group, resource, name;
    const char *verbs;
} grant;

typedef PQ_VECTOR(grant) grants;

static grant source_grant(pq_arena *arena, const pq_source *source)
{
    grant item = {source->namespace, source->group, source->resource, source->name,
                  "get, list, watch"};
    if (item.resource.len == 0)
        item.resource = pq_kind_resource(arena, source->group, source->kind);
    /* A Role needs its namespace to exist, and most clusters lack most of those that policies
     * name. So one named object is granted by its name in any namespace, unless it is a Secret. */
    if (item.name.len > 0 && !pq_str_is(item.resource, "secrets"))
        item.namespace = PQ_STR("");
    return item;
}

static bool asks_authorizer(const pq_policy_set *set)
{
    for (size_t i = 0; i < set->policies.count; i++) {
        const pq_policy *policy = &set->policies.items[i];
        if (policy->uses_authorizer && policy->max_action != PQ_DISABLED)
            return true;
    }
    return false;
}

static grants needed_grants(const pq_registration *registration)
{
    pq_arena *arena = registration->arena;
    const pq_policy_set *set = registration->policies;
    grants all = {0};
    for (size_t i = 0; i < set->sources.count; i++)
        PQ_PUSH(arena, all, source_grant(arena, &set->sources.items[i]));
    if (asks_authorizer(set))
        PQ_PUSH(arena, all,
                (grant){.group = PQ_STR("authorization.k8s.io"),
                        .resource = PQ_STR("subjectaccessreviews"),
                        .verbs = "create"});
    /* serve reads the configuration to report the policies that it does not cover. */
    bool keeps_ca = registration->secret_name.len > 0;
    PQ_PUSH(arena, all,
            (grant){PQ_STR(""), PQ_STR("admissionregistration.k8s.io"),
                    PQ_STR("validatingwebhookconfigurations"), pq_str_of(registration->name),
                    keeps_ca ? "get, list, watch, patch" : "get"});
    if (keeps_ca)
        PQ_PUSH(arena, all,
                (grant){registration->secret_namespace, PQ_STR(""), PQ_STR("secrets"),
                        registration->secret_name, "get, list, watch, patch, create"});
    return all;
}

static pq_str rule_text(pq_arena *arena, const grant *item)
{
    const char *names = "";
    if (item->name.len > 0)
        names =
            pq_str_format(arena, "resourceNames: [%s], ", pq_flow_string(arena, item->name)).ptr;
    return pq_str_format(arena, "{apiGroups: [%s], resources: [%s], %sverbs: [%s]}",
                         pq_flow_string(arena, item->group), pq_flow_string(arena, item->resource),
                         names, item->verbs);
}

/* A Role and its binding; with an empty namespace, a ClusterRole. */
static void add_role(const pq_registration *registration, const grants *all, pq_str namespace,
                     pq_strs *objects)
{
    pq_arena *arena = registration->arena;
    const char *name = registration->name;
    pq_strs rules = {0};
    for (size_t i = 0; i < all->count; i++)
        if (pq_str_equal(all->items[i].namespace, namespace))
            PQ_PUSH(arena, rules, rule_text(arena, &all->items[i]));
    pq_registration_sort(&rules);

    const char *kind = namespace.len > 0 ? "Role" : "ClusterRole";
    pq_str metadata = namespace.len > 0 ? pq_str_format(arena, "{name: '%s', namespace: %s}", name,
                                                        pq_flow_string(arena, namespace))
                                        : pq_str_format(arena, "{name: '%s'}", name);
    PQ_PUSH(arena, *objects,
            pq_str_format(arena,
                          "{apiVersion: " RBAC_GROUP "/v1, kind: %s, metadata: %s, rules: %s}",
                          kind, metadata.ptr, pq_flow_list(arena, &rules)));
    PQ_PUSH(arena, *objects,
            pq_str_format(arena,
                          "{apiVersion: " RBAC_GROUP "/v1, kind: %sBinding, metadata: %s,"
                          " roleRef: {apiGroup: " RBAC_GROUP ", kind: %s, name: '%s'},"
                          " subjects: [{kind: ServiceAccount, name: '%s', namespace: '%s'}]}",
                          kind, metadata.ptr, kind, name, name, registration->namespace));
}

pq_strs pq_registration_add_access(const pq_registration *registration, pq_strs *objects)
{
    pq_arena *arena = registration->arena;
    PQ_PUSH(arena, *objects,
            pq_str_format(
                arena,
                "{apiVersion: v1, kind: ServiceAccount, metadata: {name: '%s', namespace: '%s'}}",
                registration->name, registration->namespace));

    grants all = needed_grants(registration);
    pq_strs namespaces = {0};
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].namespace.len > 0)
            PQ_PUSH(arena, namespaces, all.items[i].namespace);
    pq_registration_sort(&namespaces);

    add_role(registration, &all, PQ_STR(""), objects);
    for (size_t i = 0; i < namespaces.count; i++)
        add_role(registration, &all, namespaces.items[i], objects);
    return namespaces;
}
