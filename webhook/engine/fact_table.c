#include "engine/fact_table.h"

#include "base/table.h"

#include <stdatomic.h>

struct pq_fact_table {
    atomic_size_t references;
    pq_arena *arena; /* holds the table too */
    pq_fact_state state;
    pq_str reason;
    pq_served_as served;
    pq_fact_tree *objects, *overlay;
};

pq_fact_table *pq_fact_table_new(pq_fact_tree *objects, pq_served_as served)
{
    pq_arena *arena = pq_arena_new(0);
    pq_fact_table *table = PQ_NEW(arena, pq_fact_table);

    atomic_init(&table->references, 1);
    table->arena = arena;
    table->served = (pq_served_as){pq_str_copy(arena, served.version),
                                   pq_str_copy(arena, served.resource), served.scope};
    table->objects = pq_fact_tree_retain(objects);
    return table;
}

pq_fact_table *pq_fact_table_not_installed(void)
{
    pq_fact_table *table = pq_fact_table_new(NULL, (pq_served_as){0});
    table->state = PQ_FACTS_NOT_INSTALLED;
    return table;
}

pq_fact_table *pq_fact_table_unknown(pq_str reason)
{
    pq_fact_table *table = pq_fact_table_new(NULL, (pq_served_as){0});
    table->state = PQ_FACTS_UNKNOWN;
    table->reason = pq_str_copy(table->arena, reason);
    return table;
}

pq_fact_table *pq_fact_table_overlaid(pq_fact_table *base, pq_fact_tree *overlay)
{
    if (overlay == base->overlay)
        return pq_fact_table_retain(base);
    pq_fact_table *table = pq_fact_table_new(base->objects, base->served);
    table->overlay = pq_fact_tree_retain(overlay);
    return table;
}

pq_fact_tree *pq_fact_table_overlay(const pq_fact_table *table)
{
    return table->overlay;
}

pq_fact_table *pq_fact_table_retain(pq_fact_table *table)
{
    atomic_fetch_add(&table->references, 1);
    return table;
}

void pq_fact_table_release(pq_fact_table *table)
{
    if (!table || atomic_fetch_sub(&table->references, 1) > 1)
        return;
    pq_fact_tree_release(table->objects);
    pq_fact_tree_release(table->overlay);
    pq_arena_free(table->arena);
}

pq_fact_state pq_fact_table_state(const pq_fact_table *table)
{
    return table->state;
}

pq_str pq_fact_table_reason(const pq_fact_table *table)
{
    return table->reason;
}

pq_served_as pq_fact_table_served_as(const pq_fact_table *table)
{
    return table->served;
}

const pq_value *pq_fact_table_get(const pq_fact_table *table, pq_str key, pq_arena *arena)
{
    const pq_fact_object *object = pq_fact_tree_find(table->overlay, key);

    if (!object)
        object = pq_fact_tree_find(table->objects, key);
    return object ? pq_fact_object_read(object, arena) : NULL;
}

pq_fact_objects pq_fact_table_list(const pq_fact_table *table, pq_str prefix, pq_arena *arena)
{
    pq_fact_objects under = {0}, over = {0}, merged = {0};
    size_t i = 0, j = 0;

    pq_fact_tree_list(table->objects, prefix, arena, &under);
    pq_fact_tree_list(table->overlay, prefix, arena, &over);
    if (!under.count || !over.count)
        return under.count ? under : over;
    while (i < under.count || j < over.count) {
        int order = i == under.count  ? 1
                    : j == over.count ? -1
                                      : pq_str_compare(pq_fact_object_key(under.items[i]),
                                                       pq_fact_object_key(over.items[j]));
        PQ_PUSH(arena, merged, order < 0 ? under.items[i] : over.items[j]);
        i += order <= 0;
        j += order >= 0;
    }
    return merged;
}

pq_values pq_fact_table_in_namespace(const pq_fact_table *table, pq_str namespace, pq_arena *arena)
{
    pq_str prefix = namespace.len ? pq_str_format(arena, "%.*s/", PQ_FMT(namespace)) : namespace;
    pq_fact_objects objects = pq_fact_table_list(table, prefix, arena);
    pq_values values = {0};

    for (size_t i = 0; i < objects.count; i++)
        PQ_PUSH(arena, values, pq_fact_object_read(objects.items[i], arena));
    return values;
}

/* A table as one reader's map. It remembers what it has parsed, as a loop may ask for one object
 * many times. */
typedef struct {
    const pq_fact_table *table;
    pq_arena *arena;
    pq_table found;    /* by key, until there are `entries` */
    pq_entry *entries; /* all, in order; NULL until the map is walked */
    size_t count;
} view;

static const pq_entry *view_entries(void *data)
{
    view *map = data;

    if (map->entries)
        return map->entries;
    pq_fact_objects objects = pq_fact_table_list(map->table, PQ_STR(""), map->arena);
    pq_entry *entries = PQ_NEW_ARRAY(map->arena, pq_entry, objects.count);
    for (size_t i = 0; i < objects.count; i++)
        entries[i] = (pq_entry){pq_string(map->arena, pq_fact_object_key(objects.items[i])),
                                pq_fact_object_read(objects.items[i], map->arena)};
    map->count = objects.count;
    return map->entries = entries;
}

static size_t view_count(void *data)
{
    view *map = data;
    const pq_fact_table *table = map->table;

    if (!table->objects || !table->overlay)
        return pq_fact_tree_count(table->objects) + pq_fact_tree_count(table->overlay);
    view_entries(map);
    return map->count;
}

static const pq_value *search_entries(const view *map, pq_str key)
{
    for (size_t low = 0, high = map->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        int order = pq_str_compare(key, map->entries[middle].key->string);
        if (order == 0)
            return map->entries[middle].value;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}

static const pq_value *view_find(void *data, pq_str key)
{
    view *map = data;

    if (map->entries)
        return search_entries(map, key);
    pq_entry *known = pq_table_get(&map->found, key);
    if (known)
        return known->value;
    const pq_value *value = pq_fact_table_get(map->table, key, map->arena);
    if (value) {
        known = PQ_NEW(map->arena, pq_entry);
        known->value = value;
        *pq_table_slot(&map->found, key) = known;
    }
    return value;
}

const pq_value *pq_fact_table_objects(const pq_fact_table *table, pq_arena *arena)
{
    static const pq_map_view_type type = {view_count, view_entries, view_find};
    view *map = PQ_NEW(arena, view);

    *map = (view){table, arena, {.arena = arena}};
    return pq_map_view(arena, &type, map);
}
