/* What a Pod gets and a template does not, from defaulting and from the admission plugins that are
 * on in every cluster. */
#include "api/defaults/shapes.h"
#include "api/defaults/stored_quantity.h"
#include "api/pod_spec.h"
#include "doc/edit.h"

#define APPARMOR_PREFIX "container.apparmor.security.beta.kubernetes.io/"
#define TOLERATION_SECONDS 300

static const char *const compute_resources[] = {"cpu", "memory"};

static void fill_apparmor(pq_arena *arena, const pq_value *pod, pq_value *container)
{
    const pq_value *annotations = pq_dig(pod, "metadata.annotations");
    pq_buf key = {.arena = arena};
    pq_str source, name;

    if (!annotations || pq_dig(container, "securityContext.appArmorProfile"))
        return;
    pq_buf_add_text(&key, APPARMOR_PREFIX);
    pq_buf_add(&key, pq_text(pq_get(container, "name")));
    pq_str_cut(pq_text(pq_map_get(annotations, pq_buf_text(&key))), '/', &source, &name);

    pq_value *profile = pq_map(arena, NULL, 0);
    if (pq_str_is(source, "unconfined")) {
        pq_fill_text(arena, profile, "type", "Unconfined");
    } else if (pq_str_is(source, "runtime") && pq_str_is(name, "default")) {
        pq_fill_text(arena, profile, "type", "RuntimeDefault");
    } else if (pq_str_is(source, "localhost") && name.len) {
        pq_fill_text(arena, profile, "type", "Localhost");
        pq_fill(arena, profile, "localhostProfile", pq_string(arena, name));
    }
    const pq_value *inherited = pq_dig(pod, "spec.securityContext.appArmorProfile");
    if (pq_count(profile) && !(inherited && pq_equal(profile, inherited)))
        pq_fill(arena, pq_fill_map(arena, container, "securityContext"), "appArmorProfile",
                profile);
}

static void finish_container(pq_arena *arena, const pq_value *pod, pq_value *container)
{
    pq_value *resources = pq_edit_dig(container, "resources");
    pq_value *ports = pq_edit_dig(container, "ports");

    pq_fill_from(arena, resources, "requests", pq_get(resources, "limits"));
    fill_apparmor(arena, pod, container);
    if (!pq_is_true(pq_dig(pod, "spec.hostNetwork")))
        return;
    PQ_EACH_ITEM (port, ports)
        if (pq_is(pq_get(port, "containerPort"), PQ_INT))
            pq_fill(arena, port, "hostPort", pq_get(port, "containerPort"));
}

/* What a container or a pod spec asks for under "requests" or "limits"; zero if nothing. */
static pq_quantity amount(pq_arena *arena, const pq_value *owner, const char *bound,
                          const char *resource)
{
    pq_quantity quantity;
    const pq_value *value = pq_get(pq_get(pq_get(owner, "resources"), bound), resource);

    return pq_quantity_read(arena, value, &quantity) ? quantity : (pq_quantity){0};
}

static pq_quantity sum(pq_quantity a, pq_quantity b)
{
    pq_quantity total = {.style = a.milli ? a.style : b.style};

    return __builtin_add_overflow(a.milli, b.milli, &total.milli) ? a : total;
}

/* The most that is requested at one time: init containers run in turn, but sidecars stay. */
static pq_quantity peak_request(pq_arena *arena, const pq_value *spec, const char *resource)
{
    pq_quantity running = {0}, peak = {0};

    for (pq_pod_walk walk = {spec, PQ_POD_INIT_CONTAINERS}; pq_pod_next(&walk);) {
        const pq_value *init = walk.item;
        pq_quantity starting = sum(amount(arena, init, "requests", resource), running);

        running = pq_is_text(pq_get(init, "restartPolicy"), "Always") ? starting : running;
        peak = starting.milli > peak.milli ? starting : peak;
    }
    for (pq_pod_walk walk = {spec, PQ_POD_CONTAINERS}; pq_pod_next(&walk);)
        running = sum(running, amount(arena, walk.item, "requests", resource));
    return peak.milli > running.milli ? peak : running;
}

static void fill_pod_requests(pq_arena *arena, pq_value *spec)
{
    pq_value *resources = pq_edit_dig(spec, "resources"),
             *limits = pq_edit_dig(resources, "limits");

    for (size_t i = 0; limits && i < PQ_COUNT(compute_resources); i++) {
        pq_quantity peak = peak_request(arena, spec, compute_resources[i]);

        if (peak.milli > 0)
            pq_fill(arena, pq_fill_map(arena, resources, "requests"), compute_resources[i],
                    pq_string(arena, pq_quantity_text(arena, &peak)));
    }
    pq_fill_from(arena, resources, "requests", limits);
}

typedef struct {
    bool asks, is_loose;
} demands;

static void note_demands(pq_arena *arena, const pq_value *owner, demands *seen)
{
    for (size_t i = 0; i < PQ_COUNT(compute_resources); i++) {
        pq_quantity request = amount(arena, owner, "requests", compute_resources[i]);
        pq_quantity limit = amount(arena, owner, "limits", compute_resources[i]);

        seen->asks |= request.milli || limit.milli;
        seen->is_loose |= !limit.milli || request.milli != limit.milli;
    }
}

static const char *quality_of_service(pq_arena *arena, const pq_value *spec)
{
    demands seen = {0};

    if (pq_get(spec, "resources"))
        note_demands(arena, spec, &seen);
    else
        for (pq_pod_walk walk = {spec, PQ_POD_NON_EPHEMERAL}; pq_pod_next(&walk);)
            note_demands(arena, walk.item, &seen);
    return !seen.asks ? "BestEffort" : seen.is_loose ? "Burstable" : "Guaranteed";
}

static void tolerate_briefly(pq_arena *arena, pq_value *spec, const char *taint)
{
    pq_value *tolerations = pq_edit_dig(spec, "tolerations");

    PQ_EACH_ITEM (toleration, tolerations) {
        const pq_value *key = pq_get(toleration, "key"), *effect = pq_get(toleration, "effect");

        if ((!key || pq_is_text(key, taint)) && (!effect || pq_is_text(effect, "NoExecute")))
            return;
    }
    pq_value *added = pq_map(arena, NULL, 0);
    pq_fill_text(arena, added, "key", taint);
    pq_fill_text(arena, added, "operator", "Exists");
    pq_fill_text(arena, added, "effect", "NoExecute");
    pq_fill_int(arena, added, "tolerationSeconds", TOLERATION_SECONDS);
    pq_append(arena, spec, "tolerations", added);
}

/* The value of any other class is only known to the cluster. */
static void fill_priority(pq_arena *arena, pq_value *spec)
{
    const pq_value *name = pq_get(spec, "priorityClassName");

    if (!name)
        pq_fill_int(arena, spec, "priority", 0);
    else if (pq_is_text(name, "system-cluster-critical"))
        pq_fill_int(arena, spec, "priority", 2000000000);
    else if (pq_is_text(name, "system-node-critical"))
        pq_fill_int(arena, spec, "priority", 2000001000);
    pq_fill_text(arena, spec, "preemptionPolicy", "PreemptLowerPriority");
}

/* Turns the label keys that a scheduling term names into requirements on the Pod's own values. */
static void select_own_labels(pq_arena *arena, pq_value *term, const pq_value *labels,
                              const char *list, const char *test)
{
    pq_value *keys = pq_edit_dig(term, list), *selector = pq_edit_dig(term, "labelSelector");
    pq_value *old = pq_edit_dig(selector, "matchExpressions");
    pq_values added = {0};

    PQ_EACH_ITEM (key, keys) {
        const pq_value *value = pq_map_get(labels, pq_text(key));
        pq_value *requirement = pq_map(arena, NULL, 0);

        if (!pq_is(value, PQ_STRING))
            continue;
        pq_fill(arena, requirement, "key", key);
        pq_fill_text(arena, requirement, "operator", test);
        pq_fill_list(arena, requirement, "values", value);
        PQ_PUSH(arena, added, requirement);
    }
    /* A stored Pod has them already. */
    PQ_EACH_ITEM (requirement, old)
        if (added.count && pq_equal(requirement, added.items[0]))
            return;
    pq_append_all(arena, selector, "matchExpressions", &added);
}

static void finish_terms(pq_arena *arena, pq_value *terms, const pq_value *labels)
{
    PQ_EACH_ITEM (item, terms) {
        pq_value *weighted = pq_edit_dig(item, "podAffinityTerm");

        select_own_labels(arena, weighted ? weighted : item, labels, "matchLabelKeys", "In");
        select_own_labels(arena, weighted ? weighted : item, labels, "mismatchLabelKeys", "NotIn");
    }
}

static void finish_scheduling(pq_arena *arena, pq_value *spec, const pq_value *labels)
{
    static const char *const paths[] = {
        "topologySpreadConstraints",
        "affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution",
        "affinity.podAffinity.preferredDuringSchedulingIgnoredDuringExecution",
        "affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution",
        "affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution",
    };

    for (size_t i = 0; i < PQ_COUNT(paths); i++)
        finish_terms(arena, pq_edit_dig(spec, paths[i]), labels);
}

static void finish_pod(pq_arena *arena, pq_value *pod)
{
    pq_value *spec = pq_edit_dig(pod, "spec"), *status = pq_edit_dig(pod, "status");

    for (pq_pod_walk walk = {spec, PQ_POD_NON_EPHEMERAL}; pq_pod_next(&walk);)
        finish_container(arena, pod, pq_edit_counterpart(pod, walk.item));
    fill_pod_requests(arena, spec);
    pq_fill(arena, spec, "enableServiceLinks", &pq_true_value);
    tolerate_briefly(arena, spec, "node.kubernetes.io/not-ready");
    tolerate_briefly(arena, spec, "node.kubernetes.io/unreachable");
    fill_priority(arena, spec);
    finish_scheduling(arena, spec, pq_dig(pod, "metadata.labels"));
    pq_fill_text(arena, status, "qosClass", quality_of_service(arena, spec));
}

const pq_shape pq_pod_shape = {
    PQ_FIELDS(PQ_STRUCT("spec", &pq_pod_spec_shape),
              PQ_STRUCT("status", PQ_SHAPE(PQ_TEXT_OR("phase", "Pending")))),
    finish_pod};
