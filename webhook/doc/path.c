#include "doc/path.h"

#include "doc/json.h"

#include <ctype.h>

static bool is_name_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

bool pq_is_identifier(pq_str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (!is_name_byte(text.ptr[i]))
            return false;
    return text.len && !isdigit((unsigned char)text.ptr[0]);
}

static void write_key(pq_buf *out, const pq_value *key)
{
    if (key->type != PQ_STRING) {
        pq_buf_add_byte(out, '[');
        pq_json_write(out, key);
        pq_buf_add_byte(out, ']');
    } else if (pq_is_identifier(key->string)) {
        pq_buf_add_text(out, out->len ? "." : "");
        pq_buf_add(out, key->string);
    } else {
        pq_buf_add_text(out, "['");
        for (size_t i = 0; i < key->string.len; i++) {
            if (key->string.ptr[i] == '\'' || key->string.ptr[i] == '\\')
                pq_buf_add_byte(out, '\\');
            pq_buf_add_byte(out, key->string.ptr[i]);
        }
        pq_buf_add_text(out, "']");
    }
}

static void write_path(pq_buf *out, const pq_value *node)
{
    if (!node->parent)
        return;
    write_path(out, node->parent);
    if (node->type == PQ_OPTIONAL)
        write_key(out, node->optional.key);
    else if (node->parent->type == PQ_MAP)
        write_key(out, pq_entries(node->parent)[node->slot].key);
    else
        pq_buf_format(out, "[%u]", node->slot);
}

pq_str pq_path_of(pq_arena *arena, const pq_value *node)
{
    pq_buf out = {.arena = arena};
    write_path(&out, node);
    return pq_buf_text(&out);
}

/* Each of these reads one step at `*at`, and gives NULL if it is malformed. */
static const pq_value *read_name(pq_arena *arena, pq_str text, size_t *at)
{
    size_t start = *at;
    while (*at < text.len && (is_name_byte(text.ptr[*at]) || text.ptr[*at] == '-'))
        ++*at;
    return *at > start ? pq_string(arena, pq_str_copy(arena, pq_str_slice(text, start, *at)))
                       : NULL;
}

static const pq_value *read_quoted(pq_arena *arena, pq_str text, size_t *at)
{
    pq_buf key = {.arena = arena};
    char quote = text.ptr[(*at)++];

    for (; *at < text.len && text.ptr[*at] != quote; ++*at) {
        if (text.ptr[*at] == '\\' && *at + 1 < text.len)
            ++*at;
        pq_buf_add_byte(&key, text.ptr[*at]);
    }
    return (*at)++ < text.len ? pq_string(arena, pq_buf_text(&key)) : NULL;
}

static const pq_value *read_index(pq_arena *arena, pq_str text, size_t *at)
{
    size_t start = *at;
    int64_t index = 0;

    while (*at < text.len && isdigit((unsigned char)text.ptr[*at]) && index < INT32_MAX)
        index = index * 10 + (text.ptr[(*at)++] - '0');
    return *at > start ? pq_int(arena, index) : NULL;
}

static const pq_value *read_step(pq_arena *arena, pq_str text, size_t *at)
{
    if (text.ptr[*at] != '[')
        return *at == 0 || text.ptr[(*at)++] == '.' ? read_name(arena, text, at) : NULL;

    bool quoted = ++*at < text.len && (text.ptr[*at] == '\'' || text.ptr[*at] == '"');
    const pq_value *step = (quoted ? read_quoted : read_index)(arena, text, at);
    return *at < text.len && text.ptr[(*at)++] == ']' ? step : NULL;
}

const pq_value *pq_path_parse(pq_arena *arena, pq_str text)
{
    pq_values steps = {0};

    for (size_t at = 0; at < text.len;) {
        const pq_value *step = read_step(arena, text, &at);
        if (!step)
            return NULL;
        PQ_PUSH(arena, steps, step);
    }
    return steps.count ? pq_list(arena, steps.items, steps.count) : NULL;
}

const pq_value *pq_path_follow(const pq_value *root, const pq_value *path)
{
    const pq_value *node = root;

    for (size_t i = 0; node && i < pq_count(path); i++) {
        const pq_value *step = pq_items(path)[i];
        if (node->type == PQ_LIST && step->type == PQ_INT)
            node = step->natural < pq_count(node) ? pq_items(node)[step->natural] : NULL;
        else
            node = pq_map_find(node, step);
    }
    return node;
}

const pq_value *pq_root_of(const pq_value *node)
{
    while (node && node->parent)
        node = node->parent;
    return node;
}

pq_location pq_location_of(const char *file, const pq_value *node)
{
    while (node && !node->line)
        node = node->parent;
    return node ? (pq_location){file, node->line, node->column} : (pq_location){file};
}
