/* A pod spec, as it is both in a Pod and in a template. */
#include "api/defaults/shapes.h"
#include "api/image.h"
#include "doc/edit.h"

#define FILE_MODE 0644

static void fill_pull_policy(pq_arena *arena, pq_value *map, const char *key,
                             const pq_value *reference)
{
    if (pq_get(map, key))
        return;
    pq_image image = pq_image_parse(pq_text(reference));
    bool is_latest = pq_image_is_untagged(&image) ||
                     (pq_image_is_valid(&image) && pq_str_is(image.tag, "latest"));

    pq_fill_text(arena, map, key, is_latest ? "Always" : "IfNotPresent");
}

static const pq_shape name_and_value = {PQ_FIELDS(PQ_TEXT_OR("value", ""))};

static const pq_shape http_get = {PQ_FIELDS(PQ_TEXT_OR("path", "/"), PQ_TEXT_OR("scheme", "HTTP"),
                                            PQ_NESTED("httpHeaders", &name_and_value))};

static const pq_shape probe = {PQ_FIELDS(
    PQ_NESTED("httpGet", &http_get), PQ_NESTED("grpc", PQ_SHAPE(PQ_TEXT_OR("service", ""))),
    PQ_OMIT_ZERO("initialDelaySeconds"), PQ_NONZERO_OR("timeoutSeconds", 1),
    PQ_NONZERO_OR("periodSeconds", 10), PQ_NONZERO_OR("successThreshold", 1),
    PQ_NONZERO_OR("failureThreshold", 3))};

static const pq_shape hook = {PQ_FIELDS(PQ_NESTED("httpGet", &http_get),
                                        PQ_NESTED("sleep", PQ_SHAPE(PQ_INT_OR("seconds", 0))))};

/* The source of an environment variable, or of a downward API file. */
static const pq_shape field_source = {PQ_FIELDS(
    PQ_NESTED("fieldRef", PQ_SHAPE(PQ_TEXT_OR("apiVersion", "v1"))),
    PQ_NESTED("resourceFieldRef",
              PQ_SHAPE({PQ_KEY("divisor"), PQ_FORM_QUANTITY, NULL, PQ_TEXT_VALUE("0")})))};

static const pq_shape resources = {PQ_FIELDS(PQ_QUANTITIES("limits"), PQ_QUANTITIES("requests"))};

static const pq_shape security_context = {PQ_FIELDS(PQ_NESTED("sysctls", &name_and_value))};

static void finish_container(pq_arena *arena, pq_value *container)
{
    fill_pull_policy(arena, container, "imagePullPolicy", pq_get(container, "image"));
}

/* An empty image stays, so that its finding can point at its line. */
static const pq_shape container = {
    PQ_FIELDS(PQ_VERBATIM("image"),
              PQ_NESTED("ports", PQ_SHAPE(PQ_OMIT_ZERO("hostPort"), PQ_TEXT_OR("protocol", "TCP"))),
              PQ_NESTED("env", PQ_SHAPE(PQ_NESTED("valueFrom", &field_source))),
              PQ_STRUCT("resources", &resources), PQ_NESTED("livenessProbe", &probe),
              PQ_NESTED("readinessProbe", &probe), PQ_NESTED("startupProbe", &probe),
              PQ_NESTED("lifecycle",
                        PQ_SHAPE(PQ_NESTED("postStart", &hook), PQ_NESTED("preStop", &hook))),
              PQ_TEXT_OR("terminationMessagePath", "/dev/termination-log"),
              PQ_TEXT_OR("terminationMessagePolicy", "File"), PQ_OMIT_ZERO("stdin"),
              PQ_OMIT_ZERO("stdinOnce"), PQ_OMIT_ZERO("tty")),
    finish_container};

const pq_shape pq_claim_spec_shape = {
    PQ_FIELDS(PQ_STRUCT("resources", &resources), PQ_KEEP_EMPTY("storageClassName"),
              PQ_KEEP_EMPTY("volumeAttributesClassName"), PQ_TEXT_OR("volumeMode", "Filesystem"))};

static void finish_image_volume(pq_arena *arena, pq_value *source)
{
    fill_pull_policy(arena, source, "pullPolicy", pq_get(source, "reference"));
}

static void finish_volume(pq_arena *arena, pq_value *volume)
{
    if (pq_count(volume) == (pq_get(volume, "name") ? 1 : 0))
        pq_fill_map(arena, volume, "emptyDir");
}

static const pq_shape files = {
    PQ_FIELDS(PQ_INT_OR("defaultMode", FILE_MODE), PQ_NESTED("items", &field_source))};

static const pq_shape projection = {
    PQ_FIELDS(PQ_NESTED("downwardAPI", PQ_SHAPE(PQ_NESTED("items", &field_source))),
              PQ_NESTED("serviceAccountToken", PQ_SHAPE(PQ_INT_OR("expirationSeconds", 3600))))};

static const pq_shape claim_template = {
    PQ_FIELDS(PQ_STRUCT("metadata", NULL), PQ_STRUCT("spec", &pq_claim_spec_shape))};

static const pq_shape image_volume = {PQ_FIELDS(PQ_VERBATIM("reference")), finish_image_volume};

static const pq_shape volume = {
    PQ_FIELDS(
        PQ_NESTED("configMap", &files), PQ_NESTED("secret", &files),
        PQ_NESTED("downwardAPI", &files), PQ_NESTED("image", &image_volume),
        PQ_NESTED("emptyDir", PQ_SHAPE(PQ_QUANTITY("sizeLimit"))),
        PQ_NESTED("hostPath", PQ_SHAPE(PQ_TEXT_OR("type", ""))),
        PQ_NESTED("projected", PQ_SHAPE(PQ_INT_OR("defaultMode", FILE_MODE),
                                        PQ_LIST_OR_NULL("sources", &projection))),
        PQ_NESTED("ephemeral", PQ_SHAPE(PQ_NESTED("volumeClaimTemplate", &claim_template))),
        PQ_NESTED("csi", PQ_SHAPE(PQ_NESTED("readOnly", NULL), PQ_KEEP_EMPTY("fsType"),
                                  PQ_STRINGS("volumeAttributes"))),
        PQ_NESTED("iscsi",
                  PQ_SHAPE(PQ_TEXT_OR("iscsiInterface", "default"), PQ_INT_OR("lun", 0),
                           PQ_OMIT_ZERO("chapAuthDiscovery"), PQ_OMIT_ZERO("chapAuthSession"))),
        PQ_NESTED("rbd", PQ_SHAPE(PQ_TEXT_OR("pool", "rbd"), PQ_TEXT_OR("user", "admin"),
                                  PQ_TEXT_OR("keyring", "/etc/ceph/keyring"))),
        PQ_NESTED("azureDisk",
                  PQ_SHAPE(PQ_TEXT_OR("cachingMode", "ReadWrite"), PQ_EMPTY_OR("fsType", "ext4"),
                           PQ_BOOL_OR("readOnly", false), PQ_TEXT_OR("kind", "Shared")))),
    finish_volume};

static const pq_shape node_affinity = {PQ_FIELDS(PQ_NESTED(
    "preferredDuringSchedulingIgnoredDuringExecution", PQ_SHAPE(PQ_STRUCT("preference", NULL))))};

/* `serviceAccount` is the old name of `serviceAccountName`, and the two are kept equal. */
static void finish_pod_spec(pq_arena *arena, pq_value *spec)
{
    const pq_value *name = pq_get(spec, "serviceAccountName");

    name = name ? name : pq_get(spec, "serviceAccount");
    if (pq_is(name, PQ_STRING)) {
        pq_fill(arena, spec, "serviceAccountName", name);
        pq_map_put(arena, spec, PQ_STR("serviceAccount"), name);
    }
}

const pq_shape pq_pod_spec_shape = {
    PQ_FIELDS(
        PQ_NESTED("containers", &container), PQ_NESTED("initContainers", &container),
        PQ_NESTED("ephemeralContainers", &container), PQ_NESTED("volumes", &volume),
        PQ_TEXT_OR("restartPolicy", "Always"), PQ_INT_OR("terminationGracePeriodSeconds", 30),
        PQ_TEXT_OR("dnsPolicy", "ClusterFirst"), PQ_STRUCT("securityContext", &security_context),
        PQ_TEXT_OR("schedulerName", "default-scheduler"), PQ_STRINGS("nodeSelector"),
        PQ_OMIT_ZERO("hostNetwork"), PQ_OMIT_ZERO("hostPID"), PQ_OMIT_ZERO("hostIPC"),
        PQ_NESTED("resources", &resources), PQ_QUANTITIES("overhead"),
        PQ_NESTED("affinity", PQ_SHAPE(PQ_NESTED("nodeAffinity", &node_affinity))),
        PQ_NESTED("dnsConfig", PQ_SHAPE(PQ_NESTED("options", PQ_SHAPE(PQ_KEEP_EMPTY("value")))))),
    finish_pod_spec};

const pq_shape pq_pod_template_shape = {
    PQ_FIELDS(PQ_STRUCT("metadata", NULL), PQ_STRUCT("spec", &pq_pod_spec_shape))};
