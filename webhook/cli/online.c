#include "cli/online.h"

#include "base/parse.h"
#include "cli/setup.h"
#include "engine/fact_files.h"
#include "kube/providers.h"
#include "policy/set.h"
#include "registry/provider.h"

/* Accepts 1.35 and 1.35.2, with or without a v, and with a suffix such as +k3s1. */
static bool add_version(const char *flag, pq_values *objects, pq_diag *diag)
{
    const char *text = flag + (flag[0] == 'v');
    pq_str rest = pq_str_of(text);
    size_t minor = pq_str_skip(&rest, "1.") ? pq_str_span(&rest, PQ_DIGITS).len : 0;
    bool has_patch = pq_str_skip(&rest, ".");
    bool is_whole = !has_patch ? rest.len == 0
                               : pq_str_span(&rest, PQ_DIGITS).len &&
                                     (!rest.len || pq_str_span(&rest, "-+").len);

    if (minor == 0 || minor > 3 || !is_whole)
        return pq_diag_fail(diag, (pq_location){0},
                            "--kubernetes-version %s is no Kubernetes version; write it like 1.35",
                            pq_str_quote(diag->arena, pq_str_of(flag)));
    pq_str version = pq_str_format(diag->arena, "v%s%s", text, has_patch ? "" : ".0");
    PQ_PUSH(diag->arena, *objects, pq_version_object(diag->arena, version));
    return true;
}

static void warn_if_version_is_unread(const pq_policy_set *policies, pq_diag *diag)
{
    for (size_t i = 0; i < policies->sources.count; i++)
        if (pq_source_is_version(&policies->sources.items[i]))
            return;
    pq_diag_warn(diag, (pq_location){0},
                 "--kubernetes-version changes nothing, as no policy reads the version; "
                 "add --enable fleet");
}

static bool read_facts(const pq_options *options, const pq_policy_set *policies, pq_values *objects,
                       pq_diag *diag)
{
    if (!pq_fact_files_read(&options->facts, objects, diag))
        return false;
    if (!options->kubernetes_version)
        return true;
    if (!add_version(options->kubernetes_version, objects, diag))
        return false;
    warn_if_version_is_unread(policies, diag);
    return true;
}

static void warn_of_unknown_facts(const pq_snapshot *snapshot, pq_diag *diag)
{
    for (size_t i = 0; i < snapshot->policies->sources.count; i++)
        if (pq_fact_table_state(snapshot->tables[i]) == PQ_FACTS_UNKNOWN)
            pq_diag_warn(diag, (pq_location){0}, "cannot read %.*s, which policies need: %.*s",
                         PQ_FMT(snapshot->policies->sources.items[i].label),
                         PQ_FMT(pq_fact_table_reason(snapshot->tables[i])));
}

pq_online pq_online_open(const pq_options *options, bool uses_cluster, pq_diag *diag)
{
    pq_policy_set *policies = pq_setup_policies(options, false);
    pq_online online = {.lookups = pq_lookup_cache_new(PQ_CACHE_FOR_ONE_RUN)};
    pq_values objects = {0};
    pq_registry_options registry = {options->registry_configs, options->registry_ca};
    bool is_ready = policies && pq_add_registry_provider(online.lookups, &registry, diag) &&
                    read_facts(options, policies, &objects, diag);

    if (is_ready && uses_cluster)
        online.cluster = pq_cluster_from_kubeconfig(options->kubeconfig, options->context, diag);
    else if (is_ready)
        online.snapshot = pq_snapshot_of_objects(policies, &objects);
    if (online.cluster)
        online.client = pq_client_connect(online.cluster, diag);
    if (online.client) {
        pq_snapshot *listed = pq_snapshot_of_cluster(online.client, policies);
        online.snapshot = pq_snapshot_with_objects(listed, &objects);
        pq_snapshot_release(listed);
        warn_of_unknown_facts(online.snapshot, diag);
        pq_add_cluster_providers(online.lookups, online.cluster, PQ_SYNC_TIMEOUT_MS);
    }
    online.resolver = pq_lookup_cache_resolver(online.lookups);
    pq_policy_set_release(policies);
    return online;
}

void pq_online_close(pq_online *online)
{
    pq_snapshot_release(online->snapshot);
    pq_lookup_cache_free(online->lookups);
    if (online->client)
        pq_client_free(online->client);
    pq_cluster_free(online->cluster);
}
