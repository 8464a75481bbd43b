/* The kinds that hold a pod template. */
#include "api/defaults/shapes.h"

#define TEMPLATE PQ_STRUCT("template", &pq_pod_template_shape)
#define REVISIONS PQ_INT_OR("revisionHistoryLimit", 10)

/* The strategy's `rollingUpdate`, made if the type calls for one; else NULL. */
static pq_value *rolling_update(pq_arena *arena, pq_value *strategy)
{
    bool rolls = pq_is_text(pq_get(strategy, "type"), "RollingUpdate");

    return rolls ? pq_fill_map(arena, strategy, "rollingUpdate") : NULL;
}

static void finish_deployment_strategy(pq_arena *arena, pq_value *strategy)
{
    pq_value *rolling = rolling_update(arena, strategy);

    pq_fill_text(arena, rolling, "maxUnavailable", "25%");
    pq_fill_text(arena, rolling, "maxSurge", "25%");
}

static const pq_shape deployment_strategy = {PQ_FIELDS(PQ_TEXT_OR("type", "RollingUpdate")),
                                             finish_deployment_strategy};

static const pq_shape deployment_spec = {
    PQ_FIELDS(TEMPLATE, PQ_INT_OR("replicas", 1), PQ_STRUCT("strategy", &deployment_strategy),
              REVISIONS, PQ_INT_OR("progressDeadlineSeconds", 600), PQ_OMIT_ZERO("minReadySeconds"),
              PQ_OMIT_ZERO("paused"))};

const pq_shape pq_deployment_shape = {
    PQ_FIELDS(PQ_STRUCT("spec", &deployment_spec), PQ_STRUCT("status", NULL))};

static const pq_shape replica_status = {PQ_FIELDS(PQ_INT_OR("replicas", 0))};

const pq_shape pq_replica_set_shape = {
    PQ_FIELDS(PQ_STRUCT("spec", PQ_SHAPE(TEMPLATE, PQ_INT_OR("replicas", 1),
                                         PQ_OMIT_ZERO("minReadySeconds"))),
              PQ_STRUCT("status", &replica_status))};

/* An object with no labels takes those of its template. */
static void inherit_labels(pq_arena *arena, pq_value *object)
{
    if (!pq_dig(object, "metadata.labels"))
        pq_fill_from(arena, pq_edit_dig(object, "metadata"), "labels",
                     pq_dig(object, "spec.template.metadata.labels"));
}

static void finish_replication_controller(pq_arena *arena, pq_value *object)
{
    inherit_labels(arena, object);
    if (!pq_dig(object, "spec.selector"))
        pq_fill_from(arena, pq_edit_dig(object, "spec"), "selector",
                     pq_dig(object, "spec.template.metadata.labels"));
}

const pq_shape pq_replication_controller_shape = {
    PQ_FIELDS(PQ_STRUCT("spec", PQ_SHAPE(PQ_NESTED("template", &pq_pod_template_shape),
                                         PQ_INT_OR("replicas", 1), PQ_STRINGS("selector"),
                                         PQ_OMIT_ZERO("minReadySeconds"))),
              PQ_STRUCT("status", &replica_status)),
    finish_replication_controller};

static void finish_daemon_set(pq_arena *arena, pq_value *object)
{
    pq_value *rolling = rolling_update(arena, pq_edit_dig(object, "spec.updateStrategy"));

    pq_fill_int(arena, rolling, "maxUnavailable", 1);
    pq_fill_int(arena, rolling, "maxSurge", 0);
    pq_fill_text(arena, pq_fill_map(arena, pq_edit_dig(object, "metadata"), "annotations"),
                 "deprecated.daemonset.template.generation", "1");
}

static const pq_shape daemon_set_spec = {
    PQ_FIELDS(TEMPLATE, PQ_STRUCT("updateStrategy", PQ_SHAPE(PQ_TEXT_OR("type", "RollingUpdate"))),
              REVISIONS, PQ_OMIT_ZERO("minReadySeconds"))};

static const pq_shape daemon_set_status = {
    PQ_FIELDS(PQ_INT_OR("currentNumberScheduled", 0), PQ_INT_OR("numberMisscheduled", 0),
              PQ_INT_OR("desiredNumberScheduled", 0), PQ_INT_OR("numberReady", 0))};

const pq_shape pq_daemon_set_shape = {
    PQ_FIELDS(PQ_STRUCT("spec", &daemon_set_spec), PQ_STRUCT("status", &daemon_set_status)),
    finish_daemon_set};

/* Unlike the other kinds, one that names RollingUpdate itself gets no `rollingUpdate`. */
static void finish_stateful_strategy(pq_arena *arena, pq_value *strategy)
{
    if (!pq_get(strategy, "type")) {
        pq_fill_text(arena, strategy, "type", "RollingUpdate");
        pq_fill_map(arena, strategy, "rollingUpdate");
    }
    pq_fill_int(arena, pq_edit_dig(strategy, "rollingUpdate"), "partition", 0);
}

static const pq_shape stateful_strategy = {PQ_FIELDS(PQ_NESTED("rollingUpdate", NULL)),
                                           finish_stateful_strategy};

static const pq_shape claim_template = {
    PQ_FIELDS(PQ_TEXT_OR("apiVersion", "v1"), PQ_TEXT_OR("kind", "PersistentVolumeClaim"),
              PQ_STRUCT("metadata", NULL), PQ_STRUCT("spec", &pq_claim_spec_shape),
              PQ_STRUCT("status", PQ_SHAPE(PQ_TEXT_OR("phase", "Pending"))))};

static const pq_shape stateful_set_spec = {PQ_FIELDS(
    TEMPLATE, PQ_INT_OR("replicas", 1), PQ_NESTED("volumeClaimTemplates", &claim_template),
    PQ_TEXT_OR("serviceName", ""), PQ_TEXT_OR("podManagementPolicy", "OrderedReady"),
    PQ_STRUCT("updateStrategy", &stateful_strategy), REVISIONS, PQ_OMIT_ZERO("minReadySeconds"),
    PQ_NESTED("ordinals", PQ_SHAPE(PQ_INT_OR("start", 0))),
    PQ_STRUCT("persistentVolumeClaimRetentionPolicy",
              PQ_SHAPE(PQ_TEXT_OR("whenDeleted", "Retain"), PQ_TEXT_OR("whenScaled", "Retain"))))};

const pq_shape pq_stateful_set_shape = {PQ_FIELDS(
    PQ_STRUCT("spec", &stateful_set_spec),
    PQ_STRUCT("status", PQ_SHAPE(PQ_INT_OR("replicas", 0), PQ_INT_OR("availableReplicas", 0))))};

static void generate_job_selector(pq_arena *arena, pq_value *job)
{
    const pq_value *name = pq_string(arena, pq_text(pq_dig(job, "metadata.name")));
    const pq_value *uid = pq_string(arena, pq_text(pq_dig(job, "metadata.uid")));
    pq_value *labels = pq_fill_map(arena, pq_edit_dig(job, "spec.template.metadata"), "labels");
    pq_value *selector = pq_fill_map(arena, pq_edit_dig(job, "spec"), "selector");

    pq_fill(arena, labels, "job-name", name);
    pq_fill(arena, labels, "batch.kubernetes.io/job-name", name);
    pq_fill(arena, labels, "controller-uid", uid);
    pq_fill(arena, labels, "batch.kubernetes.io/controller-uid", uid);
    pq_fill(arena, pq_fill_map(arena, selector, "matchLabels"),
            "batch.kubernetes.io/controller-uid", uid);
}

/* None of this reaches the Job inside a CronJob. */
static void finish_job(pq_arena *arena, pq_value *job)
{
    pq_value *spec = pq_edit_dig(job, "spec"), *failure = pq_edit_dig(spec, "podFailurePolicy");
    pq_value *rules = pq_edit_dig(failure, "rules");

    if (!pq_get(spec, "parallelism"))
        pq_fill_int(arena, spec, "completions", 1);
    pq_fill_int(arena, spec, "parallelism", 1);
    pq_fill_int(arena, spec, "backoffLimit", pq_get(spec, "backoffLimitPerIndex") ? INT32_MAX : 6);
    pq_fill_text(arena, spec, "completionMode", "NonIndexed");
    pq_fill(arena, spec, "suspend", &pq_false_value);
    pq_fill_text(arena, spec, "podReplacementPolicy", failure ? "Failed" : "TerminatingOrFailed");
    PQ_EACH_ITEM (rule, rules) {
        pq_value *conditions = pq_edit_dig(rule, "onPodConditions");

        PQ_EACH_ITEM (condition, conditions)
            pq_fill_text(arena, condition, "status", "True");
    }
    if (!pq_is_true(pq_fill(arena, spec, "manualSelector", &pq_false_value)))
        generate_job_selector(arena, job);
    inherit_labels(arena, job);
}

static const pq_shape job_spec = {
    PQ_FIELDS(TEMPLATE, PQ_NESTED("podFailurePolicy", PQ_SHAPE(PQ_LIST_OR_NULL("rules", NULL))))};

const pq_shape pq_job_shape = {PQ_FIELDS(PQ_STRUCT("spec", &job_spec), PQ_STRUCT("status", NULL)),
                               finish_job};

static const pq_shape cron_job_spec = {PQ_FIELDS(
    PQ_STRUCT("jobTemplate", PQ_SHAPE(PQ_STRUCT("metadata", NULL), PQ_STRUCT("spec", &job_spec))),
    PQ_TEXT_OR("concurrencyPolicy", "Allow"), PQ_BOOL_OR("suspend", false),
    PQ_INT_OR("successfulJobsHistoryLimit", 3), PQ_INT_OR("failedJobsHistoryLimit", 1))};

const pq_shape pq_cron_job_shape = {
    PQ_FIELDS(PQ_STRUCT("spec", &cron_job_spec), PQ_STRUCT("status", NULL))};
