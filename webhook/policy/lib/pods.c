/* Where a workload keeps its pod spec, and the containers and images in one. */
#include "policy/lib/libraries.h"

/* In the order in which they are tried for a kind that is not listed. */
static const struct {
    const char *path;
    const char *kinds[8];
} homes[] = {
    {"spec.jobTemplate.spec.template.spec", {"CronJob"}},
    {"spec.template.spec",
     {"Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Job", "ReplicationController",
      "Rollout"}},
    {"template.spec", {"PodTemplate"}},
    {"spec", {"Pod"}},
};

/* The lists of a pod spec that name images. Those that hold containers come first. */
static const pq_value lists[] = {PQ_KEY("containers"), PQ_KEY("initContainers"),
                                 PQ_KEY("ephemeralContainers"), PQ_KEY("volumes")};
enum { CONTAINER_LISTS = 3 };

/* The kind decides where it can, so that a stray field is never read in place of the real spec. */
static const pq_value *find_pod_spec(const pq_value *object)
{
    const pq_value *kind = pq_get(object, "kind");

    for (size_t i = 0; kind && i < PQ_COUNT(homes); i++)
        for (const char *const *name = homes[i].kinds; *name; name++)
            if (pq_is_text(kind, *name))
                return pq_dig(object, homes[i].path);
    for (size_t i = 0; i < PQ_COUNT(homes); i++)
        if (pq_is(pq_dig(object, homes[i].path), PQ_MAP))
            return pq_dig(object, homes[i].path);
    return kind ? NULL : object;
}

static const pq_value *list_in(const pq_value *spec, size_t which)
{
    const pq_value *list = pq_map_find(spec, &lists[which]);

    return pq_is(list, PQ_LIST) ? list : &pq_empty_list;
}

static const pq_value *pod_spec(cel_run *run, const pq_value *const args[])
{
    const pq_value *spec = find_pod_spec(pq_present(args[0]));

    return pq_is(spec, PQ_MAP) ? pq_some(run->arena, spec) : &pq_none_value;
}

static const pq_value *containers(cel_run *run, const pq_value *const args[])
{
    const pq_value *spec = find_pod_spec(pq_present(args[0]));
    pq_values found = {0};

    for (size_t which = 0; which < CONTAINER_LISTS; which++) {
        const pq_value *list = list_in(spec, which);

        if (!cel_charge(run, pq_count(list)))
            return cel_over_budget(run);
        for (size_t i = 0; i < pq_count(list); i++)
            if (pq_is(pq_items(list)[i], PQ_MAP))
                PQ_PUSH(run->arena, found, pq_items(list)[i]);
    }
    return pq_list(run->arena, found.items, found.count);
}

/* Describes the image of one container or volume; NULL if it names none. */
static const pq_value *image_use(pq_arena *arena, const pq_value *owner, size_t which, size_t index)
{
    static const pq_value image_key = PQ_KEY("image"), name_key = PQ_KEY("name"),
                          list_key = PQ_KEY("list"), index_key = PQ_KEY("index"),
                          unnamed = PQ_KEY("");
    const pq_value *image = pq_present(pq_map_find(owner, &image_key));

    if (which >= CONTAINER_LISTS) {
        image = pq_present(pq_get(image, "reference"));
        /* Kubernetes lets a template leave a volume's reference empty. */
        if (pq_is_text(image, ""))
            return NULL;
    }
    if (!image)
        return NULL;

    const pq_value *name = pq_map_find(owner, &name_key);
    const pq_entry entries[] = {
        {&image_key, image},
        {&name_key, pq_is(name, PQ_STRING) ? name : &unnamed},
        {&list_key, &lists[which]},
        {&index_key, pq_int(arena, (int64_t)index)},
    };
    return pq_map(arena, entries, PQ_COUNT(entries));
}

static const pq_value *pod_images(cel_run *run, const pq_value *const args[])
{
    const pq_value *spec = find_pod_spec(pq_present(args[0]));
    pq_values found = {0};

    for (size_t which = 0; which < PQ_COUNT(lists); which++) {
        const pq_value *list = list_in(spec, which);

        if (!cel_charge(run, 4 * pq_count(list)))
            return cel_over_budget(run);
        for (size_t i = 0; i < pq_count(list); i++) {
            const pq_value *use = image_use(run->arena, pq_items(list)[i], which, i);
            if (use)
                PQ_PUSH(run->arena, found, use);
        }
    }
    return pq_list(run->arena, found.items, found.count);
}

const cel_overload pq_pod_library[] = {
    {"podSpec", CEL_GLOBAL, {CEL_ANY}, CEL_OPTIONAL, pod_spec, NULL},
    {"containers", CEL_GLOBAL, {CEL_ANY}, CEL_LIST, containers, NULL},
    {"podImages", CEL_GLOBAL, {CEL_ANY}, CEL_LIST, pod_images, NULL},
    {0},
};
