#include "cli/online.h"

#include "cli/setup.h"
#include "engine/fact_files.h"
#include "policy/set.h"

static bool read_fact_files(const pq_strs *paths, pq_values *objects, pq_diag *diag)
{
    pq_files files = {0};

    for (size_t i = 0; i < paths->count; i++)
        pq_files_add(diag->arena, &files, paths->items[i].ptr, diag);
    return pq_fact_files_parse(diag->arena, &files, objects, diag) && !diag->errors;
}

pq_online pq_online_open(const pq_options *options, pq_diag *diag)
{
    pq_policy_set *policies = pq_setup_policies(options, false);
    pq_online online = {0};
    pq_values objects = {0};

    if (policies && read_fact_files(&options->facts, &objects, diag))
        online.cluster = pq_cluster_from_kubeconfig(options->kubeconfig, options->context, diag);
    if (online.cluster)
        online.sync = pq_sync_client_open(online.cluster, diag);
    if (online.sync) {
        pq_snapshot *listed = pq_sync_client_snapshot(online.sync, policies, diag);
        online.snapshot = pq_snapshot_with_objects(listed, &objects);
        pq_snapshot_release(listed);
    }
    pq_policy_set_release(policies);
    return online;
}

void pq_online_close(pq_online *online)
{
    pq_snapshot_release(online->snapshot);
    pq_sync_client_close(online->sync);
    pq_cluster_free(online->cluster);
}
