/* `pratique audit`: judges what a cluster already stores, one page at a time. */
#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/setup.h"
#include "engine/fact_files.h"
#include "kube/once.h"
#include "kube/survey.h"
#include "policy/set.h"

#include <time.h>

typedef struct {
    const pq_snapshot *snapshot;
    pq_context context;
    pq_report *report;
    pq_report_totals totals;
    pq_progress progress;
    pq_arena *request_arena, *scratch;

    const pq_collection *collection; /* the one being read */
    const char *label;
    size_t judged; /* of it */
} audit;

/* An expression's text or error may quote the object, so a Secret gets only what the policy wrote.
 */
static void withhold_content(pq_report_finding *shown, const pq_finding *finding)
{
    if (!finding->policy)
        return;
    shown->hint = finding->rule ? finding->rule->hint : PQ_STR("");
    if (finding->is_error)
        shown->message = PQ_STR("could not be evaluated (details are withheld for a Secret)");
    else if (finding->rule && finding->rule->message.len)
        shown->message = finding->rule->message;
    else
        shown->message = PQ_STR("breaks this rule (details are withheld for a Secret)");
}

static void judge(audit *run, const pq_value *object)
{
    bool is_secret = !run->collection->group.len && pq_str_is(run->collection->resource, "secrets");
    pq_request request;

    pq_request_from_store(object, run->collection->resource, &request);
    pq_verdict verdict = pq_decide(run->snapshot, &request, &run->context, run->request_arena);
    size_t count = verdict.findings.count;
    pq_report_finding *shown = PQ_NEW_ARRAY(run->scratch, pq_report_finding, count);
    for (size_t i = 0; i < count; i++) {
        shown[i] = pq_report_finding_of(&verdict.findings.items[i], &request);
        if (is_secret)
            withhold_content(&shown[i], &verdict.findings.items[i]);
    }
    if (count) {
        pq_progress_clear(&run->progress);
        pq_report_add(run->report, shown, count);
    }
    run->totals.objects++;
    run->totals.excepted += verdict.excepted;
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
    if (diag->problems.count)
        pq_progress_clear(&run->progress);
    for (size_t i = 0; i < diag->problems.count; i++)
        pq_report_problem(run->report, &diag->problems.items[i]);
    *diag = (pq_diag){.arena = diag->arena};
}

static int judge_cluster(const pq_options *options, pq_once *once, const pq_snapshot *snapshot,
                         pq_diag *diag)
{
    pq_client *client = pq_once_client(once);
    audit run = {
        .snapshot = snapshot,
        .context = {.now = time(NULL), .oracle = pq_once_oracle(once), .applies_unbound = true},
        .report = pq_report_begin(options, snapshot->policies, stdout, stderr),
        .progress = pq_progress_begin(stderr),
        .request_arena = pq_arena_new(PQ_REQUEST_MEMORY_LIMIT),
        .scratch = pq_arena_new(0),
    };
    pq_collections collections = pq_survey_resources(
        client, snapshot->policies, pq_str_of(options->namespace), diag->arena, diag);

    report_problems(&run, diag);
    for (size_t i = 0; i < collections.count; i++) {
        run.collection = &collections.items[i];
        run.label =
            pq_str_printable(diag->arena, pq_collection_label(diag->arena, run.collection)).ptr;
        run.judged = 0;
        pq_progress_show(&run.progress, run.label, 0, 0);
        pq_survey_objects(client, run.collection, judge_page, &run, diag);
        report_problems(&run, diag);
    }
    pq_progress_clear(&run.progress);
    pq_arena_free(run.scratch);
    pq_arena_free(run.request_arena);
    return pq_report_end(run.report, &run.totals);
}

static bool read_fact_files(const pq_strs *paths, pq_values *objects, pq_diag *diag)
{
    pq_files files = {0};

    for (size_t i = 0; i < paths->count; i++)
        pq_files_add(diag->arena, &files, paths->items[i].ptr, diag);
    return pq_fact_files_parse(diag->arena, &files, objects, diag) && !diag->errors;
}

static int audit_with(const pq_options *options, pq_policy_set *policies, pq_diag *diag)
{
    pq_values objects = {0};
    pq_cluster *cluster = NULL;
    int status = PQ_EXIT_TROUBLE;

    if (read_fact_files(&options->facts, &objects, diag))
        cluster = pq_cluster_from_kubeconfig(options->kubeconfig, options->context, diag);
    pq_once *once = cluster ? pq_once_open(cluster, diag) : NULL;
    if (once) {
        pq_snapshot *listed = pq_once_snapshot(once, policies, diag);
        pq_snapshot *snapshot = pq_snapshot_with_objects(listed, &objects);
        pq_snapshot_release(listed);
        status = judge_cluster(options, once, snapshot, diag);
        pq_snapshot_release(snapshot);
    }
    pq_once_close(once);
    pq_cluster_free(cluster);
    return status;
}

int pq_command_audit(const pq_options *options)
{
    pq_policy_set *policies = pq_setup_policies(&options->policies);

    if (!policies)
        return PQ_EXIT_TROUBLE;
    pq_diag diag = {.arena = pq_arena_new(0)};
    int status = audit_with(options, policies, &diag);
    pq_diag_print(&diag, stderr);
    pq_arena_free(diag.arena);
    pq_policy_set_release(policies);
    return status;
}
