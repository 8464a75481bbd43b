/* A workload's pod template and pod spec, and the containers and images in it. */
#include "api/pod_spec.h"
#include "policy/lib/libraries.h"

static const pq_value *optional_of(cel_run *run, const pq_value *value)
{
    return value ? pq_some(run->arena, value) : &pq_none_value;
}

static const pq_value *pod_template(cel_run *run, const pq_value *const args[])
{
    return optional_of(run, pq_pod_template_of(pq_present(args[0])));
}

static const pq_value *pod_spec(cel_run *run, const pq_value *const args[])
{
    return optional_of(run, pq_pod_spec_of(pq_present(args[0])));
}

/* Charges for every item of the lists, since the walk also steps over those that are no maps. */
static bool charge_walk(cel_run *run, pq_pod_walk walk, size_t steps_per_item)
{
    return cel_charge(run, steps_per_item * pq_pod_length(walk.spec, walk.lists));
}

static const pq_value *containers_in(cel_run *run, const pq_value *workload, unsigned lists)
{
    pq_pod_walk walk = {pq_pod_spec_of(pq_present(workload)), lists};
    pq_values found = {0};

    if (!charge_walk(run, walk, 1))
        return cel_over_budget(run);
    while (pq_pod_next(&walk))
        PQ_PUSH(run->arena, found, walk.item);
    return pq_list(run->arena, found.items, found.count);
}

static const pq_value *containers(cel_run *run, const pq_value *const args[])
{
    return containers_in(run, args[0], PQ_POD_ALL_CONTAINERS);
}

static const pq_value *non_ephemeral_containers(cel_run *run, const pq_value *const args[])
{
    return containers_in(run, args[0], PQ_POD_NON_EPHEMERAL);
}

/* Describes where the current container or volume names its image. */
static const pq_value *image_use(pq_arena *arena, const pq_pod_walk *walk, const pq_value *image)
{
    static const pq_value image_key = PQ_KEY("image"), name_key = PQ_KEY("name"),
                          list_key = PQ_KEY("list"), index_key = PQ_KEY("index"),
                          unnamed = PQ_KEY("");
    const pq_value *name = pq_map_find(walk->item, &name_key);
    const pq_entry entries[] = {
        {&image_key, image},
        {&name_key, pq_is(name, PQ_STRING) ? name : &unnamed},
        {&list_key, walk->list_key},
        {&index_key, pq_int(arena, (int64_t)walk->index)},
    };
    return pq_map(arena, entries, PQ_COUNT(entries));
}

static const pq_value *pod_images(cel_run *run, const pq_value *const args[])
{
    pq_pod_walk walk = {pq_pod_spec_of(pq_present(args[0])), PQ_POD_ALL_LISTS};
    pq_values found = {0};

    if (!charge_walk(run, walk, 4))
        return cel_over_budget(run);
    while (pq_pod_next(&walk)) {
        const pq_value *image = pq_pod_image(&walk);

        if (image)
            PQ_PUSH(run->arena, found, image_use(run->arena, &walk, image));
    }
    return pq_list(run->arena, found.items, found.count);
}

const cel_overload pq_pod_library[] = {
    {"podTemplate", CEL_GLOBAL, {CEL_ANY}, CEL_OPTIONAL, pod_template, NULL},
    {"podSpec", CEL_GLOBAL, {CEL_ANY}, CEL_OPTIONAL, pod_spec, NULL},
    {"containers", CEL_GLOBAL, {CEL_ANY}, CEL_LIST, containers, NULL},
    {"nonEphemeralContainers", CEL_GLOBAL, {CEL_ANY}, CEL_LIST, non_ephemeral_containers, NULL},
    {"podImages", CEL_GLOBAL, {CEL_ANY}, CEL_LIST, pod_images, NULL},
    {0},
};
