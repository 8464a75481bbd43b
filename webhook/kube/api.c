#include "kube/api.h"

#include "doc/edit.h"

static void add_part(pq_buf *out, const char *prefix, pq_str text)
{
    if (!text.len)
        return;
    pq_buf_add_text(out, prefix);
    pq_url_add(out, text);
}

static pq_buf start_group(pq_arena *arena, pq_str group, pq_str version)
{
    pq_buf out = {.arena = arena};

    pq_buf_add_text(&out, "/api");
    add_part(&out, "s/", group);
    add_part(&out, "/", version);
    return out;
}

static pq_buf start_collection(pq_arena *arena, const pq_collection *collection)
{
    pq_buf out = start_group(arena, collection->group, collection->version);

    add_part(&out, "/namespaces/", collection->namespace);
    add_part(&out, "/", collection->resource);
    return out;
}

static pq_str end_with_selectors(pq_buf *out, const pq_collection *collection)
{
    pq_str name = collection->name;
    pq_buf escaped = {.arena = out->arena};

    for (size_t i = 0; i < name.len; i++) {
        if (name.ptr[i] && strchr("\\,=", name.ptr[i]))
            pq_buf_add_byte(&escaped, '\\');
        pq_buf_add_byte(&escaped, name.ptr[i]);
    }
    add_part(out, "&fieldSelector=metadata.name%3D", pq_buf_text(&escaped));
    add_part(out, "&labelSelector=", collection->labels);
    return pq_buf_text(out);
}

pq_str pq_group_path(pq_arena *arena, pq_str group, pq_str version)
{
    pq_buf out = start_group(arena, group, version);
    return pq_buf_text(&out);
}

pq_str pq_object_path(pq_arena *arena, const pq_collection *collection)
{
    pq_buf out = start_collection(arena, collection);

    add_part(&out, "/", collection->name);
    return pq_buf_text(&out);
}

/* With no resourceVersion the list is the newest, never a lagging server's copy. */
pq_str pq_page_path(pq_arena *arena, const pq_collection *collection, size_t size, pq_str token)
{
    pq_buf out = start_collection(arena, collection);

    pq_buf_format(&out, "?limit=%zu", size);
    add_part(&out, "&continue=", token);
    return end_with_selectors(&out, collection);
}

pq_str pq_watch_path(pq_arena *arena, const pq_collection *collection, pq_str version, int seconds)
{
    pq_buf out = start_collection(arena, collection);

    pq_buf_format(&out, "?watch=true&allowWatchBookmarks=true&timeoutSeconds=%d", seconds);
    add_part(&out, "&resourceVersion=", version);
    return end_with_selectors(&out, collection);
}

/* Not pq_documents_unwrap: a definition may call its list anything. */
bool pq_page_items(pq_arena *arena, const pq_value *page, pq_values *objects)
{
    const pq_value *items = pq_get(page, "items");
    pq_str kind = pq_text(pq_get(page, "kind"));
    pq_str api_version = pq_text(pq_get(page, "apiVersion"));

    if (!pq_is(items, PQ_LIST))
        return pq_is(items, PQ_NULL); /* how some servers write an empty list */
    if (pq_str_has_suffix(kind, PQ_STR("List")))
        kind.len -= strlen("List");
    for (size_t i = 0; i < pq_count(items); i++) {
        pq_value *item = pq_value_clone(arena, pq_items(items)[i]);
        if (!pq_text(pq_dig(item, "metadata.name")).len)
            return false;
        if (!pq_get(item, "kind")) {
            pq_map_put(arena, item, PQ_STR("kind"), pq_string(arena, kind));
            pq_map_put(arena, item, PQ_STR("apiVersion"), pq_string(arena, api_version));
        }
        PQ_PUSH(arena, *objects, item);
    }
    return true;
}

size_t pq_page_shrink(const pq_reply *reply, size_t size)
{
    return reply->too_large && size > 1 ? (size + 7) / 8 : 0;
}
