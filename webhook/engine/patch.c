#include "engine/patch.h"

#include "doc/build.h"
#include "doc/edit.h"
#include "doc/members.h"

#include <stdlib.h>

static int compare_steps(const pq_value *a, const pq_value *b)
{
    if (a->type != b->type)
        return a->type - b->type;
    return a->type == PQ_STRING ? pq_str_compare(a->string, b->string) : pq_compare_numbers(a, b);
}

static int by_path(const void *left, const void *right)
{
    const pq_edit *a = *(pq_edit *const *)left, *b = *(pq_edit *const *)right;
    size_t a_steps = pq_count(a->path), b_steps = pq_count(b->path);

    for (size_t i = 0; i < a_steps && i < b_steps; i++) {
        int order = compare_steps(pq_items(a->path)[i], pq_items(b->path)[i]);
        if (order)
            return order;
    }
    if (a_steps != b_steps)
        return a_steps < b_steps ? -1 : 1;
    return (a > b) - (a < b);
}

/* Sorted edits whose paths share their first `depth` steps. */
typedef struct {
    pq_edit **edits;
    size_t count, depth;
} edit_group;

static const pq_value *next_step(edit_group group)
{
    return pq_items(group.edits[0]->path)[group.depth];
}

/* Takes off the leading edits that share their next step too. */
static edit_group take_group(edit_group *rest)
{
    const pq_value *step = next_step(*rest);
    edit_group group = {rest->edits, 0, rest->depth + 1};

    for (; rest->count && compare_steps(step, next_step(*rest)) == 0; rest->count--, rest->edits++)
        group.count++;
    return group;
}

static const pq_value *edited(pq_arena *arena, const pq_value *value, edit_group group);

static const pq_value *edited_list(pq_arena *arena, const pq_value *list, edit_group rest)
{
    pq_values items = {0};

    for (size_t i = 0; i < pq_count(list); i++) {
        const pq_value *item = pq_items(list)[i];
        if (rest.count && next_step(rest)->type == PQ_INT && next_step(rest)->natural == i)
            item = edited(arena, item, take_group(&rest));
        if (item)
            PQ_PUSH(arena, items, item);
    }
    return pq_list(arena, items.items, items.count);
}

static const pq_value *edited_map(pq_arena *arena, const pq_value *map, edit_group rest)
{
    static const pq_value removed;
    PQ_VECTOR(pq_entry) entries = {0};
    pq_map_builder result = {arena};

    for (size_t i = 0; i < pq_count(map); i++)
        PQ_PUSH(arena, entries, pq_entries(map)[i]);
    while (rest.count) {
        const pq_value *key = next_step(rest);
        edit_group group = take_group(&rest);
        const pq_value *member =
            key->type == PQ_STRING ? edited(arena, pq_map_find(map, key), group) : NULL;
        PQ_PUSH(arena, entries, (pq_entry){key, member ? member : &removed});
    }

    const pq_value *merged = pq_map(arena, entries.items, entries.count);
    for (size_t i = 0; i < pq_count(merged); i++)
        if (pq_entries(merged)[i].value != &removed)
            PQ_PUSH(arena, result.entries, pq_entries(merged)[i]);
    return pq_is(map, PQ_MAP) || result.entries.count ? pq_map_finish(&result) : map;
}

/* `value` and the result are NULL for a field that is absent. */
static const pq_value *edited(pq_arena *arena, const pq_value *value, edit_group group)
{
    pq_edit *first = group.edits[0];

    if (pq_count(first->path) == group.depth) {
        first->was_applied = true;
        return first->value->type == PQ_NULL ? NULL : first->value;
    }
    if (pq_is(value, PQ_LIST))
        return edited_list(arena, value, group);
    if (!value || value->type == PQ_NULL || value->type == PQ_MAP)
        return edited_map(arena, value, group);
    return value;
}

const pq_value *pq_apply_edits(pq_arena *arena, const pq_value *root, pq_edit *edits, size_t count)
{
    pq_edit **sorted = PQ_NEW_ARRAY(arena, pq_edit *, count);

    if (count == 0)
        return root;
    for (size_t i = 0; i < count; i++)
        sorted[i] = &edits[i];
    qsort(sorted, count, sizeof *sorted, by_path);
    return pq_value_clone(arena, edited(arena, root, (edit_group){sorted, count}));
}

typedef struct {
    pq_arena *arena;
    pq_buf pointer; /* the JSON Pointer of the values that are being compared */
    pq_values operations;
} patch_builder;

static void add_operation(patch_builder *patch, const char *name, const pq_value *value)
{
    pq_arena *arena = patch->arena;
    pq_str pointer = pq_str_copy(arena, (pq_str){patch->pointer.ptr, patch->pointer.len});

    PQ_PUSH(arena, patch->operations,
            PQ_MAP_OF(arena, {"op", pq_cstring(arena, name)}, {"path", pq_string(arena, pointer)},
                      {"value", value}));
}

static void compare(patch_builder *patch, const pq_value *from, const pq_value *to);

static void compare_at_key(patch_builder *patch, pq_str key, const pq_value *from,
                           const pq_value *to)
{
    size_t length = patch->pointer.len;

    pq_buf_add_byte(&patch->pointer, '/');
    for (size_t i = 0; i < key.len; i++) {
        if (key.ptr[i] == '~' || key.ptr[i] == '/')
            pq_buf_add_text(&patch->pointer, key.ptr[i] == '~' ? "~0" : "~1");
        else
            pq_buf_add_byte(&patch->pointer, key.ptr[i]);
    }
    compare(patch, from, to);
    patch->pointer.len = length;
}

static void compare(patch_builder *patch, const pq_value *from, const pq_value *to)
{
    if (pq_is(from, PQ_MAP) && pq_is(to, PQ_MAP)) {
        for (size_t i = 0; i < pq_count(from); i++) {
            pq_entry entry = pq_entries(from)[i];
            compare_at_key(patch, pq_text(entry.key), entry.value, pq_map_find(to, entry.key));
        }
        for (size_t i = 0; i < pq_count(to); i++)
            if (!pq_map_find(from, pq_entries(to)[i].key))
                compare_at_key(patch, pq_text(pq_entries(to)[i].key), NULL, pq_member(to, i));
    } else if (pq_is(from, PQ_LIST) && pq_is(to, PQ_LIST) && pq_count(from) == pq_count(to)) {
        for (size_t i = 0; i < pq_count(to); i++)
            compare_at_key(patch, pq_str_format(patch->arena, "%zu", i), pq_items(from)[i],
                           pq_items(to)[i]);
    } else if (!from || !to || !pq_equal(from, to)) {
        add_operation(patch, !to ? "remove" : from ? "replace" : "add", to);
    }
}

const pq_value *pq_json_patch(pq_arena *arena, const pq_value *from, const pq_value *to)
{
    patch_builder patch = {arena, {.arena = arena}};

    compare(&patch, from, to);
    return pq_list(arena, patch.operations.items, patch.operations.count);
}
