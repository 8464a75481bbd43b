/* Searching a tree that has no schema, such as Helm values, for a key at any depth. */
#include "policy/lib/libraries.h"

/* Appends the maps that have `key`, in document order. Returns false once the budget is spent. */
static bool collect_maps(cel_run *run, const pq_value *node, const pq_value *key, pq_values *found)
{
    size_t count = pq_count(node);

    if (!cel_charge(run, count))
        return false;
    if (pq_present(pq_map_find(node, key)))
        PQ_PUSH(run->arena, *found, node);
    for (size_t i = 0; i < count; i++) {
        const pq_value *member =
            node->type == PQ_MAP ? pq_entries(node)[i].value : pq_items(node)[i];
        if (pq_count(member) &&
            !(cel_charge_bytes(run, key->string.len) && collect_maps(run, member, key, found)))
            return false;
    }
    return true;
}

static const pq_value *maps_with(cel_run *run, const pq_value *const args[])
{
    pq_values found = {0};

    if (!collect_maps(run, pq_present(args[0]), args[1], &found))
        return cel_over_budget(run);
    return pq_list(run->arena, found.items, found.count);
}

static const pq_value *key_of(cel_run *run, const pq_value *const args[])
{
    const pq_value *node = pq_present(args[0]);

    while (node && pq_is(node->parent, PQ_LIST)) {
        if (!cel_charge(run, 1))
            return cel_over_budget(run);
        node = node->parent;
    }
    if (!node || !pq_is(node->parent, PQ_MAP))
        return cel_string(run, PQ_STR(""));
    return pq_entries(node->parent)[node->slot].key;
}

const cel_overload pq_tree_library[] = {
    {"mapsWith", CEL_METHOD, {CEL_ANY, CEL_STRING}, CEL_LIST, maps_with, NULL},
    {"keyOf", CEL_GLOBAL, {CEL_ANY}, CEL_STRING, key_of, NULL},
    {0},
};
