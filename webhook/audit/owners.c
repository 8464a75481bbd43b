#include "audit/owners.h"

#include "audit/digests.h"
#include "audit/list.h"
#include "base/parse.h"
#include "doc/members.h"

/* The kinds that stand between a workload and its Pods. */
static const struct {
    const char *group, *resource, *kind;
} middle_kinds[] = {
    {"apps", "replicasets", "ReplicaSet"},
    {"batch", "jobs", "Job"},
    {"", "replicationcontrollers", "ReplicationController"},
};

#define MIDDLE_KINDS PQ_COUNT(middle_kinds)

struct pq_owners {
    pq_arena *arena;
    pq_client *client;
    pq_str namespace;
    bool is_read[MIDDLE_KINDS], is_incomplete;
    pq_digests controllers; /* of the objects of those kinds, each as `pack` writes it */
    pq_digests shown;       /* the keys of the findings that were shown */
};

pq_owners *pq_owners_new(pq_client *client, pq_str namespace)
{
    pq_arena *arena = pq_arena_new(0);
    pq_owners *owners = PQ_NEW(arena, pq_owners);

    *owners = (pq_owners){arena, client, namespace};
    return owners;
}

void pq_owners_free(pq_owners *owners)
{
    if (!owners)
        return;
    pq_digests_free(&owners->controllers);
    pq_digests_free(&owners->shown);
    pq_arena_free(owners->arena);
}

bool pq_owners_are_incomplete(const pq_owners *owners)
{
    return owners->is_incomplete;
}

/* These two give an index into middle_kinds, or else MIDDLE_KINDS. */
static size_t middle_kind_of(const pq_object_ref *ref)
{
    pq_str group, version;
    size_t i = 0;

    pq_split_api_version(ref->api_version, &group, &version);
    while (i < MIDDLE_KINDS &&
           !(pq_str_is(group, middle_kinds[i].group) && pq_str_is(ref->kind, middle_kinds[i].kind)))
        i++;
    return i;
}

static size_t middle_kind_in(const pq_collection *collection)
{
    size_t i = 0;

    while (i < MIDDLE_KINDS && !(pq_str_is(collection->group, middle_kinds[i].group) &&
                                 pq_str_is(collection->resource, middle_kinds[i].resource)))
        i++;
    return i;
}

int pq_owners_rank(const pq_collection *collection)
{
    if (collection->group.len == 0 && pq_str_is(collection->resource, "pods"))
        return 2;
    return middle_kind_in(collection) < MIDDLE_KINDS;
}

void pq_owners_expect(pq_owners *owners, const pq_collection *collection)
{
    size_t kind = middle_kind_in(collection);

    if (kind < MIDDLE_KINDS)
        owners->is_read[kind] = true;
}

/* `typed` has apiVersion and kind, and `named` has name and uid. */
static pq_object_ref ref_of(const pq_value *typed, const pq_value *named, pq_str namespace)
{
    return (pq_object_ref){pq_text(pq_get(typed, "apiVersion")), pq_text(pq_get(typed, "kind")),
                           namespace, pq_text(pq_get(named, "name")),
                           pq_text(pq_get(named, "uid"))};
}

static pq_object_ref ref_to(const pq_value *object)
{
    const pq_value *metadata = pq_get(object, "metadata");
    return ref_of(object, metadata, pq_text(pq_get(metadata, "namespace")));
}

/* A static Pod names its Node as its controller, but it was made from a file. */
static bool find_controller(const pq_value *object, pq_object_ref *controller)
{
    const pq_value *references = pq_dig(object, "metadata.ownerReferences");

    for (size_t i = 0; i < pq_list_length(references); i++) {
        const pq_value *each = pq_items(references)[i];
        if (pq_is_true(pq_get(each, "controller")) && !pq_is_text(pq_get(each, "kind"), "Node")) {
            *controller = ref_of(each, each, ref_to(object).namespace);
            return true;
        }
    }
    return false;
}

static uint64_t key_of_object(const pq_object_ref *ref)
{
    return PQ_DIGEST(ref->namespace, ref->kind, ref->name);
}

/* Four texts, each ended by a NUL. */
static const char *pack(pq_arena *arena, const pq_object_ref *ref)
{
    return pq_str_format(arena, "%.*s%c%.*s%c%.*s%c%.*s", PQ_FMT(ref->api_version), 0,
                         PQ_FMT(ref->kind), 0, PQ_FMT(ref->name), 0, PQ_FMT(ref->uid))
        .ptr;
}

static void unpack(const char *packed, pq_object_ref *ref)
{
    pq_str *texts[] = {&ref->api_version, &ref->kind, &ref->name, &ref->uid};

    for (size_t i = 0; i < PQ_COUNT(texts); i++) {
        *texts[i] = pq_str_of(packed);
        packed += texts[i]->len + 1;
    }
}

static void remember_controller(pq_owners *owners, const pq_value *object)
{
    pq_object_ref self = ref_to(object), controller;

    if (middle_kind_of(&self) < MIDDLE_KINDS && find_controller(object, &controller))
        pq_digests_put(&owners->controllers, key_of_object(&self),
                       pack(owners->arena, &controller));
}

static void remember_page(void *context, const pq_values *objects, size_t remaining)
{
    (void)remaining;
    for (size_t i = 0; i < objects->count; i++)
        remember_controller(context, objects->items[i]);
}

/* A policy that matches only Pods leaves their ReplicaSets unread, so they are listed here. */
static void read_middle_kind(pq_owners *owners, size_t kind)
{
    pq_listing listing = {{pq_str_of(middle_kinds[kind].group), PQ_STR("v1"),
                           pq_str_of(middle_kinds[kind].resource), owners->namespace},
                          .read = remember_page,
                          .context = owners};
    pq_str error;
    pq_list_outcome outcome = pq_list_pages(owners->client, &listing, owners->arena, &error);

    owners->is_read[kind] = true;
    owners->is_incomplete |= outcome == PQ_LIST_FAILED;
}

/* Replaces a ReplicaSet or the like by its own controller, if it has one. */
static void climb(pq_owners *owners, pq_object_ref *owner)
{
    size_t kind = middle_kind_of(owner);
    if (kind == MIDDLE_KINDS)
        return;

    if (!owners->is_read[kind])
        read_middle_kind(owners, kind);
    const char *packed = pq_digests_get(&owners->controllers, key_of_object(owner));
    if (packed)
        unpack(packed, owner);
}

/* The field as it is in a Pod, and without list indexes, which an injected sidecar shifts. */
static pq_str field_in_pod(pq_arena *arena, pq_str field)
{
    pq_buf out = {.arena = arena};

    pq_str_skip(&field, "spec.jobTemplate.");
    pq_str_skip(&field, "spec.template.");
    for (size_t i = 0; i < field.len; i++)
        if (field.ptr[i] < '0' || field.ptr[i] > '9')
            pq_buf_add_byte(&out, field.ptr[i]);
    return pq_buf_text(&out);
}

/* Equal for the same violation in a workload, in its ReplicaSets and in their Pods. The low bits
 * are left for the action. */
static uint64_t key_of_finding(pq_arena *arena, const pq_object_ref *owner,
                               const pq_finding *finding)
{
    return PQ_DIGEST(owner->namespace, owner->kind, owner->name, finding->policy_name,
                     finding->rule_name, finding->container, field_in_pod(arena, finding->field))
           << 2;
}

/* A weaker finding never hides a stronger one. */
static bool is_shown(const pq_owners *owners, uint64_t key, pq_action action)
{
    for (unsigned stronger = action; stronger <= PQ_DENY; stronger++)
        if (pq_digests_has(&owners->shown, key | stronger))
            return true;
    return false;
}

/* An old ReplicaSet is kept for rollbacks. It runs nothing, and its team cannot change it. */
static bool is_scaled_to_zero(const pq_value *object)
{
    const pq_value *replicas = pq_dig(object, "spec.replicas");
    return pq_is(replicas, PQ_INT) && replicas->integer == 0;
}

static pq_findings not_yet_shown(const pq_owners *owners, const pq_object_ref *owner, pq_str kind,
                                 const pq_findings *findings, pq_arena *arena)
{
    pq_findings fresh = {0};

    for (size_t i = 0; i < findings->count; i++) {
        pq_finding finding = findings->items[i];
        if (is_shown(owners, key_of_finding(arena, owner, &finding), finding.action))
            continue;
        pq_buf message = {.arena = arena};
        pq_buf_format(&message, "in its %.*ss: ", PQ_FMT(kind));
        pq_buf_add(&message, finding.message);
        finding.message = pq_buf_text(&message);
        PQ_PUSH(arena, fresh, finding);
    }
    return fresh;
}

pq_object_ref pq_owners_fold(pq_owners *owners, const pq_request *request, pq_findings *findings,
                             const pq_findings *excepted, pq_arena *arena)
{
    const pq_value *object = request->object;
    pq_object_ref shown_on = ref_to(object);
    bool is_pod = request->group.len == 0 && pq_str_is(request->kind, "Pod");
    bool may_fold = is_pod || middle_kind_of(&shown_on) < MIDDLE_KINDS;

    remember_controller(owners, object);
    if (findings->count && may_fold && find_controller(object, &shown_on)) {
        if (is_pod)
            climb(owners, &shown_on);
        *findings = is_scaled_to_zero(object)
                        ? (pq_findings){0}
                        : not_yet_shown(owners, &shown_on, request->kind, findings, arena);
    } else if (is_pod) {
        return shown_on; /* nothing folds into a Pod, so there is nothing to remember */
    }
    for (size_t i = 0; i < findings->count; i++) {
        const pq_finding *finding = &findings->items[i];
        pq_digests_put(&owners->shown, key_of_finding(arena, &shown_on, finding) | finding->action,
                       NULL);
    }
    /* An exception that names a Deployment also silences the warnings on its Pods. */
    for (size_t i = 0; i < excepted->count; i++)
        pq_digests_put(&owners->shown,
                       key_of_finding(arena, &shown_on, &excepted->items[i]) | PQ_WARN, NULL);
    return shown_on;
}
