#include "audit/installed.h"

#include "api/names.h"
#include "audit/list.h"
#include "policy/set.h"
#include "registration/needs.h"

static const char *remedy_for(long status)
{
    if (status == 404)
        return "; `kubectl get configmap -A -l app.kubernetes.io/name=pratique` shows the releases";
    return status == 403 ? "; ask to be added to the chart's audit.readers" : "";
}

bool pq_installed_read(pq_client *client, const char *flag, pq_installed *release, pq_diag *diag)
{
    pq_arena *arena = diag->arena;
    pq_str namespace;

    if (!pq_str_cut(pq_str_of(flag), '/', &namespace, &release->name))
        release->name = PQ_STR(PQ_DEFAULT_RELEASE);
    if (!pq_is_dns_label(namespace) || !pq_is_dns_subdomain(release->name))
        return pq_diag_fail(diag, (pq_location){0},
                            "--release %s is not NAMESPACE or NAMESPACE/NAME, such as "
                            "pratique-system/pratique",
                            pq_str_quote(arena, pq_str_of(flag)));
    release->label = pq_str_format(arena, "%.*s/%.*s", PQ_FMT(namespace), PQ_FMT(release->name));

    pq_collection where = {PQ_STR(""), PQ_STR("v1"), PQ_STR("configmaps"), namespace,
                           pq_str_format(arena, "%.*s-policies", PQ_FMT(release->name))};
    pq_reply reply = pq_fetch_path(client, pq_object_path(arena, &where), arena);
    if (reply.error.len)
        return pq_diag_fail(diag, (pq_location){0}, "cannot read the release %s: %.*s%s",
                            release->label.ptr, PQ_FMT(reply.error), remedy_for(reply.status));
    return pq_release_of_config_map(arena, reply.document, &release->content, diag);
}

/* `audit` applies a policy with no binding as Deny, to try it. But the release's own do nothing in
 * its pods, and the chart grants its job no rights for them. */
static void disable_unbound(pq_policy_set *set, const pq_files *installed)
{
    for (size_t i = 0; set && i < set->policies.count; i++) {
        pq_policy *policy = &set->policies.items[i];
        for (size_t j = 0; pq_policy_is_unbound(policy) && j < installed->count; j++)
            if (strcmp(policy->location.file, installed->items[j].path) == 0)
                policy->max_action = PQ_DISABLED;
    }
}

pq_policy_set *pq_installed_policies(const pq_installed *release, const pq_strs *more_paths,
                                     const pq_strs *more_enabled, pq_diag *diag)
{
    const pq_release *content = &release->content;
    pq_arena *arena = diag->arena;
    pq_load_options load = {{content->enable.items, content->enable.count}};
    pq_files files = {0};

    if (content->shipped)
        pq_policy_files(arena, &(pq_strs){0}, &files, diag);
    for (size_t i = 0; i < content->files.count; i++)
        PQ_PUSH(arena, files, content->files.items[i]);
    if (more_paths->count && !pq_policy_files(arena, more_paths, &files, diag))
        return NULL;
    for (size_t i = 0; i < more_enabled->count; i++)
        PQ_PUSH(arena, load.enable, more_enabled->items[i]);

    pq_policy_set *set = pq_policy_set_load(&files, &load, diag);
    disable_unbound(set, &content->files);
    return set;
}
