#include "api/defaults/shape.h"

#include "api/defaults/stored_quantity.h"
#include "doc/edit.h"

/* No built-in struct lies deeper, so what does is not the API server's to change. */
#define DEPTH_LIMIT 16

static const pq_shape anywhere = {PQ_FIELDS(PQ_STRINGS("matchLabels"), PQ_STRINGS("labels"),
                                            PQ_STRINGS("annotations"), PQ_STRINGS("options"),
                                            PQ_OMIT_ZERO("readOnly"), PQ_OMIT_ZERO("partition"),
                                            PQ_OMIT_ZERO("generation"), PQ_OMIT_ZERO("number"))};

static const pq_field plain = {.form = PQ_FORM_PLAIN}, verbatim = {.form = PQ_FORM_VERBATIM};

static void apply(pq_arena *arena, const pq_shape *shape, pq_value *map, int depth);

static const pq_field *field_named(const pq_shape *shape, pq_str name)
{
    for (size_t i = 0; i < shape->count; i++)
        if (pq_str_equal(shape->fields[i].name, name))
            return &shape->fields[i];
    return NULL;
}

static const pq_field *unlisted_field(const pq_shape *shape, pq_str name)
{
    const pq_field *field = shape->leaves_others ? &verbatim : field_named(&anywhere, name);

    return field ? field : &plain;
}

static bool is_dropped(pq_form form, const pq_value *value)
{
    switch (form == PQ_FORM_VERBATIM ? PQ_OPAQUE : value->type) {
    case PQ_NULL:
        return true;
    case PQ_BOOL:
        return form == PQ_FORM_OMIT_ZERO && !value->boolean;
    case PQ_INT:
        return form == PQ_FORM_OMIT_ZERO && !value->integer;
    case PQ_STRING:
        return form != PQ_FORM_KEEP_EMPTY && !value->string.len;
    case PQ_LIST:
        return !pq_count(value);
    case PQ_MAP:
        return (form == PQ_FORM_STRINGS || form == PQ_FORM_QUANTITIES) && !pq_count(value);
    default:
        return false;
    }
}

/* Turns a scalar into a string where it stands. */
static void become_text(pq_value *node, pq_str text)
{
    node->type = PQ_STRING;
    node->string = text;
}

static void apply_quantity(pq_arena *arena, pq_value *value)
{
    pq_quantity quantity;

    if (pq_quantity_read(arena, value, &quantity))
        become_text(value, pq_quantity_text(arena, &quantity));
}

static void apply_free_keys(pq_arena *arena, pq_form form, pq_value *map)
{
    for (size_t i = 0; pq_is(map, PQ_MAP) && i < pq_count(map); i++) {
        pq_value *value = pq_edit_member(map, i);

        if (form == PQ_FORM_QUANTITIES)
            apply_quantity(arena, value);
        else if (value->type == PQ_NULL)
            become_text(value, PQ_STR(""));
    }
}

static void apply_field(pq_arena *arena, const pq_field *field, pq_value *value, int depth)
{
    if (field->form == PQ_FORM_STRINGS || field->form == PQ_FORM_QUANTITIES) {
        apply_free_keys(arena, field->form, value);
    } else if (field->form == PQ_FORM_QUANTITY) {
        apply_quantity(arena, value);
    } else if (field->form != PQ_FORM_VERBATIM && value->type == PQ_LIST) {
        PQ_EACH_ITEM (item, value)
            apply(arena, field->shape, item, depth + 1);
    } else if (field->form != PQ_FORM_VERBATIM) {
        apply(arena, field->shape, value, depth + 1);
    }
}

static pq_entry fresh_entry(pq_arena *arena, pq_str key, const pq_value *scalar)
{
    pq_value *copy = PQ_NEW(arena, pq_value);

    *copy = *scalar;
    return (pq_entry){pq_string(arena, key), copy};
}

/* A map's members are changed all at once: adding or removing each by itself would be quadratic. */
typedef struct {
    pq_entry *entries; /* NULL until the map has to change */
    size_t count;
} members;

/* Copies the map's first `kept` entries, with room for the rest and for `more`. */
static void start_change(pq_arena *arena, members *changed, pq_value *map, size_t kept, size_t more)
{
    if (changed->entries)
        return;
    changed->entries = pq_arena_alloc(arena, (pq_count(map) + more) * sizeof(pq_entry));
    for (; changed->count < kept; changed->count++)
        changed->entries[changed->count] = pq_entries(map)[changed->count];
}

static pq_entry default_entry(pq_arena *arena, const pq_field *field, int depth)
{
    if (field->fallback)
        return fresh_entry(arena, field->name, field->fallback);
    pq_value *added = pq_map(arena, NULL, 0);
    apply(arena, field->shape, added, depth + 1);
    return (pq_entry){pq_string(arena, field->name), added};
}

static void apply(pq_arena *arena, const pq_shape *shape, pq_value *map, int depth)
{
    if (!pq_is(map, PQ_MAP) || depth > DEPTH_LIMIT)
        return;
    const pq_entry *entries = pq_entries(map);
    size_t count = pq_count(map);
    members changed = {0};
    uint64_t present = 0;

    shape = shape ? shape : &anywhere;
    for (size_t i = 0; i < count; i++) {
        const pq_field *listed = field_named(shape, pq_text(entries[i].key));
        const pq_field *field = listed ? listed : unlisted_field(shape, pq_text(entries[i].key));

        if (is_dropped(field->form, entries[i].value)) {
            start_change(arena, &changed, map, i, shape->count);
            continue;
        }
        present |= listed ? UINT64_C(1) << (listed - shape->fields) : 0;
        apply_field(arena, field, pq_edit_member(map, i), depth);
        if (changed.entries)
            changed.entries[changed.count++] = entries[i];
    }
    for (size_t i = 0; i < shape->count; i++) {
        const pq_field *field = &shape->fields[i];

        if (!(present >> i & 1) && (field->fallback || field->form == PQ_FORM_STRUCT)) {
            start_change(arena, &changed, map, count, shape->count);
            changed.entries[changed.count++] = default_entry(arena, field, depth);
        }
    }
    if (changed.entries)
        pq_map_set_entries(arena, map, changed.entries, changed.count);
    if (shape->finish)
        shape->finish(arena, map);
}

void pq_shape_apply(pq_arena *arena, const pq_shape *shape, pq_value *map)
{
    apply(arena, shape, map, 0);
}

pq_value *pq_fill(pq_arena *arena, pq_value *map, const char *key, const pq_value *value)
{
    const pq_value *member = pq_get(map, key);

    if (member)
        return pq_edit_member(map, member->slot);
    if (!value || !pq_is(map, PQ_MAP))
        return NULL;
    return pq_map_put(arena, map, pq_str_of(key), value);
}

pq_value *pq_fill_text(pq_arena *arena, pq_value *map, const char *key, const char *text)
{
    return pq_fill(arena, map, key, pq_string(arena, pq_str_of(text)));
}

pq_value *pq_fill_int(pq_arena *arena, pq_value *map, const char *key, int64_t number)
{
    return pq_fill(arena, map, key, pq_int(arena, number));
}

pq_value *pq_fill_map(pq_arena *arena, pq_value *map, const char *key)
{
    return pq_fill(arena, map, key, pq_map(arena, NULL, 0));
}

void pq_fill_list(pq_arena *arena, pq_value *map, const char *key, const pq_value *item)
{
    if (item && !pq_get(map, key))
        pq_append(arena, map, key, item);
}

void pq_fill_from(pq_arena *arena, pq_value *map, const char *key, const pq_value *source)
{
    size_t more = pq_is(source, PQ_MAP) ? pq_count(source) : 0;
    pq_value *target = more ? pq_fill_map(arena, map, key) : NULL;
    members changed = {0};

    for (size_t i = 0; pq_is(target, PQ_MAP) && i < more; i++) {
        const pq_entry *entry = &pq_entries(source)[i];

        if (pq_map_find(target, entry->key) || pq_is(entry->value, PQ_MAP) ||
            pq_is(entry->value, PQ_LIST))
            continue;
        start_change(arena, &changed, target, pq_count(target), more);
        changed.entries[changed.count++] = fresh_entry(arena, pq_text(entry->key), entry->value);
    }
    if (changed.entries)
        pq_map_set_entries(arena, target, changed.entries, changed.count);
}

void pq_append_all(pq_arena *arena, pq_value *map, const char *key, const pq_values *added)
{
    pq_value *old = pq_edit_dig(map, key);
    pq_values items = {0};

    if (!added->count || !pq_is(map, PQ_MAP) || (old && old->type != PQ_LIST))
        return;
    PQ_EACH_ITEM (kept, old)
        PQ_PUSH(arena, items, kept);
    for (size_t i = 0; i < added->count; i++)
        PQ_PUSH(arena, items, added->items[i]);
    pq_map_put(arena, map, pq_str_of(key), pq_list(arena, items.items, items.count));
}

void pq_append(pq_arena *arena, pq_value *map, const char *key, const pq_value *item)
{
    pq_append_all(arena, map, key, &(pq_values){&item, 1, 1});
}
