/* `pratique check`: walk the arguments, load their kustomizations, judge each file on every core,
 * then settle the findings and report them. */
#include "check/check_file.h"
#include "check/kustomize.h"
#include "check/results.h"
#include "check/tree_facts.h"
#include "cli/commands.h"
#include "cli/online.h"
#include "cli/policy_argument.h"

#include <time.h>

typedef struct {
    const pq_options *options;
    pq_diag diag;
    pq_online facts;
    const pq_policy *why;
    pq_baseline baseline;
} setting;

static bool prepare(setting *run)
{
    const pq_options *options = run->options;

    if (options->context && !options->kubeconfig)
        return pq_diag_fail(&run->diag, (pq_location){0},
                            "--context needs --kubeconfig, without which check stays offline");
    if (pq_str_is(pq_str_of(options->write_baseline), "-"))
        return pq_diag_fail(&run->diag, (pq_location){0},
                            "--write-baseline needs a file, as the report takes standard output");
    if (options->baseline) {
        run->baseline = pq_baseline_at(run->diag.arena, options->baseline);
        if (!pq_baseline_read(&run->baseline, &run->diag))
            return false;
    }
    run->facts = pq_online_open(options, options->kubeconfig != NULL, &run->diag);
    if (run->facts.snapshot && options->why)
        run->why = pq_policy_argument(run->facts.snapshot->policies, pq_str_of(options->why));
    return run->facts.snapshot && (run->why || !options->why);
}

static int check(setting *run)
{
    const pq_options *options = run->options;
    pq_tree *tree = pq_tree_new(options);
    pq_pool *pool = pq_pool_new(options->threads);

    pq_kustomize_load(tree);

    pq_snapshot *snapshot = pq_tree_facts(run->facts.snapshot, tree, pool);
    pq_context context = {.now = time(NULL),
                          .resolver = run->facts.resolver,
                          .applies_unbound = true,
                          .traces = run->why != NULL};
    pq_pool_run(pool, tree, "checking files", pq_check_file,
                &(pq_checker){options, snapshot, context, run->why});

    int status = pq_check_report(options, snapshot->policies, tree, pq_pool_tally(pool),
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
    pq_online_close(&run.facts);
    pq_arena_free(run.diag.arena);
    return status;
}
