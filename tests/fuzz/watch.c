/* A watch stream, which must give the same objects however it is cut, or a page of a list. */
#include "support/fuzz.h"

#include "doc/json.h"
#include "kube/api.h"
#include "kube/events.h"

#include <stdlib.h>

static const pq_source whole_objects;

static pq_fact_table *follow(pq_str stream, size_t chunk)
{
    pq_store store = {0};
    pq_events events = {.source = &whole_objects, .store = &store};

    for (size_t at = 0; at < stream.len; at += chunk)
        if (!pq_events_feed(&events, pq_str_slice(stream, at, at + chunk)))
            break;
    pq_events_end(&events);
    pq_fact_table *table = pq_store_table(&store, PQ_ANY_SCOPE);
    pq_store_clear(&store);
    return table;
}

static void list(pq_str page)
{
    pq_arena *arena = pq_arena_new(0);
    pq_values objects = {0};
    pq_store store = {0};
    pq_json_error error;

    pq_page_items(arena, pq_json_read(arena, page, &error), &objects);
    for (size_t i = 0; i < objects.count; i++)
        pq_store_put(&store, &whole_objects, objects.items[i]);
    pq_store_clear(&store);
    pq_arena_free(arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pq_str text = {(const char *)data, size};
    pq_fact_table *whole = follow(text, size), *cut = follow(text, 1 + size % 13);

    if (!pq_equal(pq_fact_table_objects(whole), pq_fact_table_objects(cut)))
        abort();
    pq_fact_table_release(whole);
    pq_fact_table_release(cut);
    list(text);
    return 0;
}
