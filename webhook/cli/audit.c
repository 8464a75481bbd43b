/* `pratique audit`: judges what a cluster already stores, one page at a time. */
#include "audit/resources.h"
#include "base/progress.h"
#include "cli/commands.h"
#include "cli/online.h"
#include "report/report.h"

#include <time.h>

typedef struct {
    const pq_snapshot *snapshot;
    pq_context context;
    pq_report *report;
    pq_report_totals totals;
    pq_progress progress;
    pq_arena *request_arena, *scratch;

    const pq_target *target; /* the one being read */
    const char *label;
    size_t judged; /* of it */
} audit;

static void judge(audit *run, const pq_value *object)
{
    const pq_policy_set *set = run->snapshot->policies;
    pq_request request;
    size_t count = 0;

    pq_request_from_store(object, run->target->collection.resource, &request);
    pq_verdict verdict = pq_decide(run->snapshot, &request, &run->context, run->request_arena);
    pq_report_finding *shown =
        PQ_NEW_ARRAY(run->scratch, pq_report_finding, verdict.findings.count);
    for (size_t i = 0; i < verdict.findings.count; i++) {
        const pq_finding *finding = &verdict.findings.items[i];
        if (finding->policy && !run->target->is_for[finding->policy - set->policies.items])
            continue;
        shown[count] = pq_report_finding_of(run->scratch, finding, &request);
        count++;
    }
    if (count) {
        pq_progress_clear(&run->progress);
        pq_report_add(run->report, shown, count);
    }
    if (!run->target->is_repeat) {
        run->totals.objects++;
        run->totals.excepted += verdict.excepted.count;
    }
    pq_arena_reset(run->scratch);
    pq_arena_reset(run->request_arena);
}

static void judge_page(void *context, const pq_values *objects, size_t remaining)
{
    audit *run = context;
    size_t total = remaining ? run->judged + objects->count + remaining : 0;

    for (size_t i = 0; i < objects->count; i++) {
        judge(run, objects->items[i]);
        pq_progress_show(&run->progress, run->label, ++run->judged, total);
    }
}

static void report_problems(audit *run, pq_diag *diag)
{
    if (diag->diagnostics.count)
        pq_progress_clear(&run->progress);
    for (size_t i = 0; i < diag->diagnostics.count; i++)
        pq_report_diagnostic(run->report, &diag->diagnostics.items[i]);
    *diag = (pq_diag){.arena = diag->arena};
}

static int judge_cluster(const pq_options *options, const pq_online *online,
                         const pq_snapshot *snapshot, pq_diag *diag)
{
    pq_client *client = online->client;
    audit run = {
        .snapshot = snapshot,
        .context = {.now = time(NULL), .resolver = online->resolver, .applies_unbound = true},
        .report = pq_report_begin(
            &(pq_report_options){options->output, options->strict, options->verbose},
            snapshot->policies, stdout, stderr, diag),
        .progress = pq_progress_begin(stderr),
        .request_arena = pq_arena_new(PQ_REQUEST_MEMORY_LIMIT),
        .scratch = pq_arena_new(0),
    };
    pq_targets targets = pq_audit_resources(client, snapshot->policies,
                                            pq_str_of(options->namespace), diag->arena, diag);

    report_problems(&run, diag);
    for (size_t i = 0; i < targets.count; i++) {
        const pq_collection *collection = &targets.items[i].collection;
        run.target = &targets.items[i];
        run.label = pq_str_printable(diag->arena, pq_collection_label(diag->arena, collection)).ptr;
        run.judged = 0;
        pq_progress_show(&run.progress, run.label, 0, 0);
        pq_audit_objects(client, collection, judge_page, &run, diag);
        report_problems(&run, diag);
    }
    pq_progress_clear(&run.progress);
    pq_arena_free(run.scratch);
    pq_arena_free(run.request_arena);
    return (int)pq_report_end(run.report, &run.totals);
}

int pq_command_audit(const pq_options *options)
{
    pq_diag diag = {.arena = pq_arena_new(0)};
    pq_online online = pq_online_open(options, true, &diag);
    int status =
        online.snapshot ? judge_cluster(options, &online, online.snapshot, &diag) : PQ_EXIT_TROUBLE;

    pq_diag_print(&diag, stderr);
    pq_online_close(&online);
    pq_arena_free(diag.arena);
    return status;
}
