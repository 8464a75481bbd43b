/* `pratique check`: walk the arguments, load their kustomizations, judge each file on every core,
 * then settle the findings and report them. */
#include "cli/check/judge.h"
#include "cli/check/kustomize.h"
#include "cli/check/settle.h"
#include "cli/check/tree_facts.h"
#include "cli/commands.h"
#include "cli/policy_argument.h"
#include "cli/setup.h"
#include "engine/fact_files.h"
#include "kube/once.h"
#include "policy/set.h"

#include <time.h>

typedef struct {
    const pq_options *options;
    pq_diag diag;
    pq_cluster *cluster; /* these two are NULL offline */
    pq_once *once;
    pq_snapshot *snapshot;
    const pq_policy *why;
    pq_baseline baseline;
} setting;

static bool read_fact_files(setting *run, pq_values *objects)
{
    pq_arena *arena = run->diag.arena;
    pq_files files = {0};

    for (size_t i = 0; i < run->options->facts.count; i++)
        pq_files_add(arena, &files, run->options->facts.items[i].ptr, &run->diag);
    return pq_fact_files_parse(arena, &files, objects, &run->diag) && !run->diag.errors;
}

static pq_snapshot *live_snapshot(setting *run)
{
    const pq_options *options = run->options;
    pq_policy_set *policies = pq_setup_policies(&options->policies);
    pq_snapshot *snapshot = NULL;
    pq_values objects = {0};

    if (policies && read_fact_files(run, &objects))
        run->cluster =
            pq_cluster_from_kubeconfig(options->kubeconfig, options->context, &run->diag);
    if (run->cluster)
        run->once = pq_once_open(run->cluster, &run->diag);
    if (run->once) {
        pq_snapshot *listed = pq_once_snapshot(run->once, policies, &run->diag);

        snapshot = pq_snapshot_with_objects(listed, &objects);
        pq_snapshot_release(listed);
    }
    pq_policy_set_release(policies);
    return snapshot;
}

static bool prepare(setting *run)
{
    const pq_options *options = run->options;

    if (options->context && !options->kubeconfig)
        return pq_diag_fail(&run->diag, (pq_place){0},
                            "--context needs --kubeconfig, without which check stays offline");
    if (options->baseline) {
        run->baseline = pq_baseline_at(run->diag.arena, options->baseline);
        if (!pq_baseline_read(&run->baseline, &run->diag))
            return false;
    }
    run->snapshot = options->kubeconfig ? live_snapshot(run) : pq_setup_snapshot(options);
    if (run->snapshot && options->why)
        run->why = pq_policy_argument(run->snapshot->policies, pq_str_of(options->why));
    return run->snapshot && (run->why || !options->why);
}

static int check(setting *run)
{
    const pq_options *options = run->options;
    pq_tree *tree = pq_tree_new(options);
    pq_pool *pool = pq_pool_new(options->threads);

    pq_kustomize_load(tree);

    pq_snapshot *snapshot = pq_tree_facts(run->snapshot, tree, pool);
    pq_context context = {.now = time(NULL),
                          .oracle = run->once ? pq_once_oracle(run->once) : NULL,
                          .applies_unbound = true,
                          .traces = run->why != NULL};
    pq_pool_run(pool, tree, "checking files", pq_judge_file,
                &(pq_judge){options, snapshot, context, run->why});

    int status = pq_settle(options, snapshot->policies, tree, pq_pool_tally(pool),
                           options->baseline ? &run->baseline : NULL);
    pq_snapshot_release(snapshot);
    pq_pool_free(pool);
    pq_tree_free(tree);
    return status;
}

int pq_command_check(const pq_options *options)
{
    setting run = {options, {.arena = pq_arena_new(0)}};
    bool ready = prepare(&run);

    pq_diag_print(&run.diag, stderr);

    int status = ready ? check(&run) : PQ_EXIT_TROUBLE;
    pq_snapshot_release(run.snapshot);
    pq_once_close(run.once);
    pq_cluster_free(run.cluster);
    pq_arena_free(run.diag.arena);
    return status;
}
