#include "doc/reader.h"

#include "doc/path.h"

#define MOST_LISTED 24

bool pq_read_fail(pq_reader *reader, const pq_value *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    pq_diag_add(reader->diag, pq_location_of(reader->file, node), false, format, arguments);
    va_end(arguments);
    return false;
}

bool pq_read_unknown(pq_reader *reader, const pq_value *node, const char *what,
                     const pq_strs *names)
{
    pq_arena *arena = reader->diag->arena;
    pq_str nearest = pq_str_nearest(pq_text(node), names->items, names->count);
    pq_buf remedy = {.arena = arena};

    if (nearest.len)
        pq_buf_format(&remedy, "did you mean %s?", pq_str_quote(arena, nearest));
    else if (names->count == 0)
        pq_buf_add_text(&remedy, "there is none to choose from");
    for (size_t i = 0; !nearest.len && i < names->count && i < MOST_LISTED; i++)
        pq_buf_format(&remedy, "%s%.*s%s", i ? ", " : "write one of: ", PQ_FMT(names->items[i]),
                      i + 1 == MOST_LISTED ? ", ..." : "");
    return pq_read_fail(reader, node, "unknown %s %s; %s", what, pq_str_quote(arena, pq_text(node)),
                        pq_buf_text(&remedy).ptr);
}

const char *pq_type_phrase(pq_type type)
{
    static const char *const phrases[] = {
        [PQ_NULL] = "null",       [PQ_BOOL] = "true or false", [PQ_INT] = "an integer",
        [PQ_UINT] = "an integer", [PQ_DOUBLE] = "a number",    [PQ_STRING] = "a string",
        [PQ_BYTES] = "bytes",     [PQ_LIST] = "a list",        [PQ_MAP] = "a mapping",
    };
    return type < PQ_COUNT(phrases) ? phrases[type] : "another type";
}

bool pq_read_expect(pq_reader *reader, const pq_value *node, pq_type type)
{
    if (node->type == type)
        return true;

    pq_str path = pq_path_of(reader->diag->arena, node);
    bool is_scalar = node->type != PQ_LIST && node->type != PQ_MAP && node->type != PQ_NULL;
    const char *remedy = "";
    if (is_scalar && type == PQ_STRING)
        remedy = "; put it in quotes";
    else if (is_scalar && type == PQ_LIST)
        remedy = "; put it in [brackets]";
    else if (node->type == PQ_STRING && type != PQ_MAP)
        remedy = "; write it without quotes";
    return pq_read_fail(reader, node, "%s must be %s, not %s%s",
                        path.len ? path.ptr : "the document", pq_type_phrase(type),
                        pq_type_phrase(node->type), remedy);
}

int pq_read_one_of(pq_reader *reader, const pq_value *node, const char *what,
                   const char *const choices[])
{
    pq_strs names = {0};

    if (!pq_read_expect(reader, node, PQ_STRING))
        return -1;
    for (int i = 0; choices[i]; i++)
        if (pq_is_text(node, choices[i]))
            return i;
    for (size_t i = 0; choices[i]; i++)
        PQ_PUSH(reader->diag->arena, names, pq_str_of(choices[i]));
    pq_read_unknown(reader, node, what, &names);
    return -1;
}

bool pq_read_keys(pq_reader *reader, const pq_value *node, const char *const keys[])
{
    if (!node || !pq_read_expect(reader, node, PQ_MAP))
        return false;
    for (size_t i = 0; i < pq_count(node); i++)
        pq_read_one_of(reader, pq_entries(node)[i].key, "key", keys);
    return true;
}

const pq_value *pq_read_given(const pq_value *map, const char *key)
{
    const pq_value *value = pq_get(map, key);
    return pq_is(value, PQ_NULL) ? NULL : value;
}

bool pq_read_require(pq_reader *reader, const pq_value *map, const char *key)
{
    if (pq_read_given(map, key))
        return true;
    if (!pq_is(map, PQ_MAP))
        return false; /* already reported */
    pq_str path = pq_path_of(reader->diag->arena, map);
    return pq_read_fail(reader, map, "%s lacks \"%s\"; add it",
                        path.len ? path.ptr : "the document", key);
}

const pq_value *pq_read_field(pq_reader *reader, const pq_value *map, const char *key, pq_type type)
{
    const pq_value *value = pq_read_given(map, key);
    return value && pq_read_expect(reader, value, type) ? value : NULL;
}

pq_str pq_read_text(pq_reader *reader, const pq_value *map, const char *key)
{
    const pq_value *value = pq_read_field(reader, map, key, PQ_STRING);
    return value ? pq_str_copy(reader->arena, value->string) : PQ_STR("");
}

pq_strs pq_read_texts(pq_reader *reader, const pq_value *map, const char *key)
{
    const pq_value *list = pq_read_field(reader, map, key, PQ_LIST);
    pq_strs texts = {PQ_NEW_ARRAY(reader->arena, pq_str, pq_count(list)), 0, pq_count(list)};

    for (size_t i = 0; i < pq_count(list); i++)
        if (pq_read_expect(reader, pq_items(list)[i], PQ_STRING))
            PQ_PUSH(reader->arena, texts, pq_str_copy(reader->arena, pq_items(list)[i]->string));
    return texts;
}

int pq_read_choice(pq_reader *reader, const pq_value *map, const char *key,
                   const char *const choices[], int fallback)
{
    const pq_value *value = pq_read_given(map, key);
    int choice = value ? pq_read_one_of(reader, value, key, choices) : -1;
    return choice < 0 ? fallback : choice;
}
