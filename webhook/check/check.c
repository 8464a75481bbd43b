#include "check/check.h"

#include "check/check_file.h"
#include "check/kustomize.h"
#include "check/results.h"
#include "check/tree_facts.h"

#include <time.h>

static pq_report_status check_tree(const pq_check_options *options, pq_snapshot *base,
                                   const pq_resolver *resolver, pq_report *report)
{
    pq_tree *tree = pq_tree_new(options);
    pq_pool *pool = pq_pool_new(options->threads);

    pq_kustomize_load(tree);

    pq_snapshot *snapshot = pq_tree_facts(base, tree, pool);
    pq_context context = {.now = time(NULL),
                          .resolver = resolver,
                          .applies_unbound = true,
                          .traces = options->why != NULL};
    pq_pool_run(pool, tree, "checking files", pq_check_file,
                &(pq_checker){options, snapshot, context});

    pq_report_status status = pq_check_report(options, report, tree, pq_pool_tally(pool));
    pq_snapshot_release(snapshot);
    pq_pool_free(pool);
    pq_tree_free(tree);
    return status;
}

pq_report_status pq_check(const pq_check_options *options, pq_snapshot *snapshot,
                          const pq_resolver *resolver)
{
    pq_diag diag = {.arena = pq_arena_new(0)};
    pq_report *report =
        pq_report_begin(&options->report, snapshot->policies, stdout, stderr, &diag);

    pq_diag_print(&diag, stderr);
    pq_arena_free(diag.arena);
    return report ? check_tree(options, snapshot, resolver, report) : PQ_REPORT_INCOMPLETE;
}
