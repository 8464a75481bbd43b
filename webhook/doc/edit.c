#include "doc/edit.h"

#include "doc/members.h"

/* A container lists its members as const, but whoever may write to it may write to them. */
static pq_value *writable(const pq_value *member)
{
    return (pq_value *)member;
}

static void adopt(pq_value *container, const pq_value *member, size_t slot)
{
    pq_value *node = writable(member);
    node->parent = container;
    node->slot = (uint32_t)slot;
}

void pq_adopt_members(pq_value *container)
{
    size_t count = pq_count(container);
    const pq_value *const *items = pq_items(container);
    const pq_entry *entries = pq_entries(container);

    for (size_t i = 0; items && i < count; i++)
        adopt(container, items[i], i);
    for (size_t i = 0; entries && i < count; i++) {
        adopt(container, entries[i].key, i);
        adopt(container, entries[i].value, i);
    }
}

/* The paths that still lead somewhere, after `depth` keys. No paths means everything. */
typedef struct {
    const pq_value *const *paths;
    size_t count, depth;
    bool borrows;
} selection;

/* Narrows a selection to what lies below `key`; false if nothing does. */
static bool select_below(pq_arena *arena, selection outer, const pq_value *key, selection *inner)
{
    pq_values paths = {0};

    *inner = (selection){.borrows = outer.borrows};
    for (size_t i = 0; i < outer.count; i++) {
        if (!pq_equal(pq_items(outer.paths[i])[outer.depth], key))
            continue;
        if (pq_count(outer.paths[i]) == outer.depth + 1)
            return true;
        PQ_PUSH(arena, paths, outer.paths[i]);
    }
    *inner = (selection){paths.items, paths.count, outer.depth + 1, outer.borrows};
    return outer.count == 0 || paths.count > 0;
}

static pq_value *copy_selected(pq_arena *arena, const pq_value *value, selection wanted);

static pq_value *copy_list(pq_arena *arena, const pq_value *list, selection wanted)
{
    size_t count = pq_count(list);
    const pq_value **items = PQ_NEW_ARRAY(arena, const pq_value *, count);

    for (size_t i = 0; i < count; i++)
        items[i] = copy_selected(arena, pq_items(list)[i], wanted);
    return pq_list(arena, items, count);
}

static pq_value *copy_map(pq_arena *arena, const pq_value *map, selection wanted)
{
    size_t count = pq_count(map), kept = 0;
    size_t most = wanted.count && wanted.count < count ? wanted.count : count;
    pq_entry *entries = PQ_NEW_ARRAY(arena, pq_entry, most);

    for (size_t i = 0; i < count; i++) {
        pq_entry entry = pq_entries(map)[i];
        selection below;
        if (select_below(arena, wanted, entry.key, &below))
            entries[kept++] = (pq_entry){copy_selected(arena, entry.key, below),
                                         copy_selected(arena, entry.value, below)};
    }
    return pq_map(arena, entries, kept);
}

static pq_value *copy_selected(pq_arena *arena, const pq_value *value, selection wanted)
{
    pq_value *copy;

    if ((value->type == PQ_LIST || value->type == PQ_MAP) && !(wanted.borrows && value->unparsed)) {
        copy = (value->type == PQ_LIST ? copy_list : copy_map)(arena, value, wanted);
        copy->line = value->line;
        copy->column = value->column;
        pq_adopt_members(copy);
        return copy;
    }
    copy = pq_value_new(arena, value->type);
    *copy = *value;
    copy->parent = NULL;
    if (!wanted.borrows && (value->type == PQ_STRING || value->type == PQ_BYTES))
        copy->string = pq_str_copy(arena, value->string);
    if (!wanted.borrows && value->is_spelled)
        pq_number_spell(arena, copy, pq_str_of(value->number.spelling));
    return copy;
}

pq_value *pq_value_copy(pq_arena *arena, const pq_value *value)
{
    return copy_selected(arena, value, (selection){0});
}

pq_value *pq_value_keep(pq_arena *arena, const pq_value *value, const pq_values *paths)
{
    return copy_selected(arena, value, (selection){paths->items, paths->count, 0});
}

pq_value *pq_value_clone(pq_arena *arena, const pq_value *value)
{
    return copy_selected(arena, value, (selection){.borrows = true});
}

pq_value *pq_edit_member(pq_value *container, size_t index)
{
    return index < pq_count(container) ? writable(pq_member(container, index)) : NULL;
}

pq_value *pq_edit_dig(pq_value *map, const char *dotted_path)
{
    return writable(pq_dig(map, dotted_path));
}

pq_value *pq_edit_counterpart(pq_value *copy, const pq_value *node)
{
    return node->parent ? pq_edit_member(pq_edit_counterpart(copy, node->parent), node->slot)
                        : copy;
}

void pq_map_set_entries(pq_arena *arena, pq_value *map, const pq_entry *entries, size_t count)
{
    map->container = pq_map(arena, entries, count)->container;
    map->unparsed = false;
    pq_adopt_members(map);
}

/* A copy of the map's entries, with room for one more. */
static pq_entry *entries_to_edit(pq_arena *arena, const pq_value *map)
{
    size_t count = pq_count(map);
    pq_entry *entries = pq_arena_alloc(arena, (count + 1) * sizeof *entries);
    return count ? memcpy(entries, pq_entries(map), count * sizeof *entries) : entries;
}

pq_value *pq_map_put(pq_arena *arena, pq_value *map, pq_str key, const pq_value *value)
{
    pq_value *stored = pq_value_copy(arena, value), *old = writable(pq_map_get(map, key));

    if (old) {
        stored->line = old->line;
        stored->column = old->column;
        adopt(map, stored, old->slot);
        *old = *stored;
        pq_adopt_members(old);
        return old;
    }
    pq_entry *entries = entries_to_edit(arena, map);
    entries[pq_count(map)] = (pq_entry){pq_string(arena, key), stored};
    pq_map_set_entries(arena, map, entries, pq_count(map) + 1);
    return stored;
}

void pq_map_remove(pq_arena *arena, pq_value *map, pq_str key)
{
    const pq_value *old = pq_map_get(map, key);
    if (!old)
        return;
    size_t count = pq_count(map) - 1;
    pq_entry *entries = entries_to_edit(arena, map);
    memmove(entries + old->slot, entries + old->slot + 1, (count - old->slot) * sizeof *entries);
    pq_map_set_entries(arena, map, entries, count);
}

static void set_item(pq_arena *arena, pq_value *list, size_t index, const pq_value *value)
{
    pq_values items = {0};

    for (size_t i = 0; i < pq_count(list); i++)
        if (i != index || value->type != PQ_NULL)
            PQ_PUSH(arena, items, i == index ? pq_value_copy(arena, value) : pq_items(list)[i]);
    list->container = pq_list(arena, items.items, items.count)->container;
    pq_adopt_members(list);
}

bool pq_edit_set(pq_arena *arena, pq_value *root, const pq_value *path, const pq_value *value)
{
    pq_value *node = root;

    for (size_t i = 0; i < pq_count(path); i++) {
        const pq_value *step = pq_items(path)[i];
        bool is_last = i + 1 == pq_count(path);

        if (node->type == PQ_LIST && step->type == PQ_INT && step->natural < pq_count(node)) {
            if (is_last)
                set_item(arena, node, step->natural, value);
            node = pq_edit_member(node, step->natural);
        } else if (node->type != PQ_MAP || step->type != PQ_STRING) {
            return false;
        } else if (is_last && value->type == PQ_NULL) {
            pq_map_remove(arena, node, step->string);
        } else {
            pq_value *member = writable(pq_map_find(node, step));
            bool is_absent = !member || member->type == PQ_NULL;

            if (is_absent && value->type == PQ_NULL)
                return true;
            node = is_last || is_absent
                       ? pq_map_put(arena, node, step->string, is_last ? value : &pq_empty_map)
                       : member;
        }
    }
    return pq_count(path) > 0;
}
