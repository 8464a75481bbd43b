#include "cli/setup.h"

#include "engine/fact_files.h"
#include "policy/set.h"

pq_policy_set *pq_setup_load(const pq_options *options, pq_load_options load)
{
    pq_arena *arena = pq_arena_new(0);
    pq_diag diag = {.arena = arena};
    pq_files files = {0};

    load.enable = options->enable;
    pq_policy_set *set = pq_policy_files(arena, &options->policies, &files, &diag)
                             ? pq_policy_set_load(&files, &load, &diag)
                             : NULL;

    pq_diag_print(&diag, stderr);
    pq_arena_free(arena);
    return set;
}

pq_policy_set *pq_setup_policies(const pq_options *options, bool for_admission)
{
    return pq_setup_load(options, (pq_load_options){.for_admission = for_admission});
}

pq_snapshot *pq_setup_snapshot(const pq_options *options)
{
    pq_policy_set *set = pq_setup_load(options, (pq_load_options){.compiles_all = options->policy});
    pq_arena *arena = pq_arena_new(0);
    pq_diag diag = {.arena = arena};
    pq_values objects = {0};

    pq_fact_files_read(&options->facts, set, &objects, &diag);
    pq_diag_print(&diag, stderr);

    pq_snapshot *snapshot = set && !diag.errors ? pq_snapshot_of_objects(set, &objects) : NULL;
    pq_policy_set_release(set);
    pq_arena_free(arena);
    return snapshot;
}

pq_suite_options pq_setup_suite(const pq_options *options)
{
    return (pq_suite_options){.policies = options->policies,
                              .enable = options->enable,
                              .paths = options->arguments,
                              .as_json = options->output == PQ_OUTPUT_JSON,
                              .verbose = options->verbose,
                              .strict = options->strict};
}
