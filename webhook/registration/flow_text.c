#include "registration/flow_text.h"

#include "base/buf.h"

const char *pq_flow_string(pq_arena *arena, pq_str text)
{
    pq_buf out = {.arena = arena};
    pq_buf_add_json(&out, text);
    return pq_buf_text(&out).ptr;
}

static const char *list_of(pq_arena *arena, const pq_strs *items, void (*add)(pq_buf *, pq_str))
{
    pq_buf out = {.arena = arena};
    pq_buf_add_byte(&out, '[');
    for (size_t i = 0; i < items->count; i++) {
        if (i > 0)
            pq_buf_add_byte(&out, ',');
        add(&out, items->items[i]);
    }
    pq_buf_add_byte(&out, ']');
    return pq_buf_text(&out).ptr;
}

const char *pq_flow_list(pq_arena *arena, const pq_strs *pieces)
{
    return list_of(arena, pieces, pq_buf_add);
}

const char *pq_flow_strings(pq_arena *arena, const pq_strs *texts)
{
    return list_of(arena, texts, pq_buf_add_json);
}
