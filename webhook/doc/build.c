#include "doc/build.h"

const pq_value *pq_map_of(pq_arena *arena, const pq_field_value *fields, size_t count)
{
    pq_map_builder map = {arena, {PQ_NEW_ARRAY(arena, pq_entry, count), 0, count}};

    for (size_t i = 0; i < count; i++)
        pq_map_add(&map, pq_str_of(fields[i].key), fields[i].value);
    return pq_map_finish(&map);
}

const pq_value *pq_list_of(pq_arena *arena, const pq_value *const *items, size_t count)
{
    const pq_value **kept = PQ_NEW_ARRAY(arena, const pq_value *, count);
    size_t length = 0;

    for (size_t i = 0; i < count; i++)
        if (items[i])
            kept[length++] = items[i];
    return pq_list(arena, kept, length);
}

const pq_value *pq_cstring(pq_arena *arena, const char *text)
{
    return text ? pq_string(arena, pq_str_of(text)) : NULL;
}

const pq_value *pq_string_if_any(pq_arena *arena, pq_str text)
{
    return text.len ? pq_string(arena, text) : NULL;
}

const pq_value *pq_string_list(pq_arena *arena, const pq_strs *texts)
{
    const pq_value **items = PQ_NEW_ARRAY(arena, const pq_value *, texts->count);

    for (size_t i = 0; i < texts->count; i++)
        items[i] = pq_string(arena, texts->items[i]);
    return pq_list(arena, items, texts->count);
}

void pq_map_add(pq_map_builder *map, pq_str key, const pq_value *value)
{
    if (value)
        PQ_PUSH(map->arena, map->entries, (pq_entry){pq_string(map->arena, key), value});
}

const pq_value *pq_map_finish(const pq_map_builder *map)
{
    return pq_map(map->arena, map->entries.items, map->entries.count);
}
