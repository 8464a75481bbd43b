#include "api/defaults.h"

#include "api/defaults/shapes.h"
#include "api/resource.h"
#include "doc/edit.h"

#define RBAC "rbac.authorization.k8s.io"

static void finish_namespace(pq_arena *arena, pq_value *object)
{
    pq_value *metadata = pq_edit_dig(object, "metadata"), *name = pq_edit_dig(metadata, "name");
    pq_value *labels = pq_is(name, PQ_STRING) ? pq_fill_map(arena, metadata, "labels") : NULL;

    if (pq_is(labels, PQ_MAP))
        pq_map_put(arena, labels, PQ_STR("kubernetes.io/metadata.name"), name);
    pq_fill_list(arena, pq_edit_dig(object, "spec"), "finalizers",
                 pq_string(arena, PQ_STR("kubernetes")));
}

static const pq_shape namespace = {
    PQ_FIELDS(PQ_STRUCT("spec", NULL),
              PQ_STRUCT("status", PQ_SHAPE(PQ_TEXT_OR("phase", "Active")))),
    finish_namespace};

/* `stringData` is encoded and merged into `data`, over what is there. */
static void finish_secret(pq_arena *arena, pq_value *secret)
{
    pq_value *plain = pq_edit_dig(secret, "stringData"), *data = pq_edit_dig(secret, "data");

    if (!pq_is(plain, PQ_MAP) || (data && data->type != PQ_MAP))
        return;
    for (size_t i = 0; i < pq_count(plain); i++) {
        pq_value *value = pq_edit_member(plain, i);

        if (value->type == PQ_STRING)
            value->string = pq_base64_encode(arena, value->string);
    }
    pq_fill_from(arena, secret, "stringData", data);
    pq_map_put(arena, secret, PQ_STR("data"), plain);
    pq_map_remove(arena, secret, PQ_STR("stringData"));
}

static const pq_shape secret = {
    PQ_FIELDS(PQ_STRINGS("data"), PQ_STRINGS("stringData"), PQ_TEXT_OR("type", "Opaque")),
    finish_secret};

static void finish_claim(pq_arena *arena, pq_value *claim)
{
    pq_fill_list(arena, pq_edit_dig(claim, "metadata"), "finalizers",
                 pq_string(arena, PQ_STR("kubernetes.io/pvc-protection")));
}

static const pq_shape claim = {
    PQ_FIELDS(PQ_STRUCT("spec", &pq_claim_spec_shape),
              PQ_STRUCT("status", PQ_SHAPE(PQ_TEXT_OR("phase", "Pending")))),
    finish_claim};

static void finish_subject(pq_arena *arena, pq_value *subject)
{
    if (!pq_is_text(pq_get(subject, "kind"), "ServiceAccount"))
        pq_fill_text(arena, subject, "apiGroup", RBAC);
}

static const pq_shape subject = {.finish = finish_subject};

static const pq_shape role_binding = {PQ_FIELDS(
    PQ_NESTED("subjects", &subject), PQ_STRUCT("roleRef", PQ_SHAPE(PQ_TEXT_OR("apiGroup", RBAC))))};

static const pq_shape role = {PQ_FIELDS(PQ_LIST_OR_NULL("rules", NULL))};

static const pq_shape storage_class = {PQ_FIELDS(PQ_STRINGS("parameters"),
                                                 PQ_EMPTY_OR("reclaimPolicy", "Delete"),
                                                 PQ_TEXT_OR("volumeBindingMode", "Immediate"))};

static const pq_shape autoscaler = {
    PQ_FIELDS(PQ_STRUCT("spec", PQ_SHAPE(PQ_INT_OR("minReplicas", 1)))), .leaves_others = true};

static const pq_shape quota = {
    PQ_FIELDS(PQ_STRUCT("spec", PQ_SHAPE(PQ_QUANTITIES("hard"))), PQ_STRUCT("status", NULL))};

typedef struct {
    pq_str group, kind;
    const pq_shape *shape;
    bool has_generation;
} kind_shape;

static const kind_shape kinds[] = {
    {PQ_KEY("apps"), PQ_KEY("Deployment"), &pq_deployment_shape, true},
    {PQ_KEY("apps"), PQ_KEY("StatefulSet"), &pq_stateful_set_shape, true},
    {PQ_KEY("apps"), PQ_KEY("DaemonSet"), &pq_daemon_set_shape, true},
    {PQ_KEY("apps"), PQ_KEY("ReplicaSet"), &pq_replica_set_shape, true},
    {PQ_KEY("batch"), PQ_KEY("Job"), &pq_job_shape, true},
    {PQ_KEY("batch"), PQ_KEY("CronJob"), &pq_cron_job_shape, true},
    {PQ_KEY(""), PQ_KEY("Pod"), &pq_pod_shape, true},
    {PQ_KEY(""), PQ_KEY("PodTemplate"), PQ_SHAPE(PQ_STRUCT("template", &pq_pod_template_shape)),
     true},
    {PQ_KEY(""), PQ_KEY("ReplicationController"), &pq_replication_controller_shape, true},
    {PQ_KEY(""), PQ_KEY("Service"), &pq_service_shape},
    {PQ_KEY(""), PQ_KEY("Namespace"), &namespace},
    {PQ_KEY(""), PQ_KEY("Secret"), &secret},
    {PQ_KEY(""), PQ_KEY("ConfigMap"), PQ_SHAPE(PQ_STRINGS("data"), PQ_STRINGS("binaryData"))},
    {PQ_KEY(""), PQ_KEY("ServiceAccount"), NULL},
    {PQ_KEY(""), PQ_KEY("PersistentVolumeClaim"), &claim},
    {PQ_KEY(""), PQ_KEY("ResourceQuota"), &quota},
    {PQ_KEY("networking.k8s.io"), PQ_KEY("Ingress"), &pq_ingress_shape, true},
    {PQ_KEY("networking.k8s.io"), PQ_KEY("NetworkPolicy"), &pq_network_policy_shape, true},
    {PQ_KEY(RBAC), PQ_KEY("Role"), &role},
    {PQ_KEY(RBAC), PQ_KEY("ClusterRole"), &role},
    {PQ_KEY(RBAC), PQ_KEY("RoleBinding"), &role_binding},
    {PQ_KEY(RBAC), PQ_KEY("ClusterRoleBinding"), &role_binding},
    {PQ_KEY("storage.k8s.io"), PQ_KEY("StorageClass"), &storage_class},
    {PQ_KEY("autoscaling"), PQ_KEY("HorizontalPodAutoscaler"), &autoscaler},
};

static void fill_metadata(pq_arena *arena, pq_value *metadata, bool has_generation)
{
    pq_shape_apply(arena, NULL, metadata);

    const pq_value *prefix = pq_get(metadata, "generateName");
    if (pq_is(prefix, PQ_STRING))
        pq_fill(arena, metadata, "name",
                pq_string(arena, pq_str_format(arena, "%.*sxxxxx", PQ_FMT(prefix->string))));
    pq_fill_text(arena, metadata, "uid", PQ_STAND_IN_UID);
    if (has_generation)
        pq_fill_int(arena, metadata, "generation", 1);
}

/* Of the kinds outside the table: every custom one does, and the built-in ones but for these. */
static bool counts_generations(pq_str group)
{
    static const char *const others[] = {"",
                                         "apiregistration.k8s.io",
                                         "authentication.k8s.io",
                                         "authorization.k8s.io",
                                         "autoscaling",
                                         "certificates.k8s.io",
                                         "coordination.k8s.io",
                                         "events.k8s.io",
                                         "networking.k8s.io",
                                         "node.k8s.io",
                                         "resource.k8s.io",
                                         "storage.k8s.io"};

    for (size_t i = 0; i < PQ_COUNT(others); i++) {
        if (pq_str_is(group, others[i]))
            return false;
    }
    return true;
}

static const kind_shape *shape_of(pq_str group, pq_str kind)
{
    for (const kind_shape *row = kinds; row < kinds + PQ_COUNT(kinds); row++)
        if (pq_str_equal(row->kind, kind) && pq_str_equal(row->group, group))
            return row;
    return NULL;
}

pq_value *pq_with_defaults(pq_arena *arena, const pq_value *object)
{
    pq_value *copy = pq_value_clone(arena, object);
    pq_str group, version;

    pq_split_api_version(pq_text(pq_get(copy, "apiVersion")), &group, &version);
    const kind_shape *known = shape_of(group, pq_text(pq_get(copy, "kind")));
    fill_metadata(arena, pq_edit_dig(copy, "metadata"),
                  known ? known->has_generation : counts_generations(group));
    if (known)
        pq_shape_apply(arena, known->shape, copy);
    return copy;
}

const pq_value *pq_as_stored(pq_arena *arena, const pq_value *object)
{
    return pq_dig(object, "metadata.uid") ? object : pq_with_defaults(arena, object);
}
