/* A watch stream, which must give the same objects however it is cut, or a page of a list. */
#include "support/fuzz.h"

#include "doc/json.h"
#include "engine/fact_table.h"
#include "kube/api.h"
#include "kube/events.h"

#include <stdlib.h>

static const pq_source whole_objects;

static pq_fact_table *follow(pq_str stream, size_t chunk)
{
    pq_fact_tree *tree = NULL;
    pq_events events = {.source = &whole_objects, .objects = &tree};

    for (size_t at = 0; at < stream.len; at += chunk)
        if (!pq_events_feed(&events, pq_str_slice(stream, at, at + chunk)))
            break;
    pq_events_end(&events);
    pq_fact_table *table = pq_fact_table_new(tree, (pq_served_as){0});
    pq_fact_tree_release(tree);
    return table;
}

static void list(pq_str page)
{
    pq_arena *arena = pq_arena_new(0);
    pq_values objects = {0};
    pq_fact_tree *tree = NULL;
    pq_json_error error;

    pq_page_items(arena, pq_json_read(arena, page, &error), &objects);
    for (size_t i = 0; i < objects.count; i++)
        pq_fact_tree_put(&tree, &whole_objects, objects.items[i]);
    pq_fact_tree_release(tree);
    pq_arena_free(arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pq_str text = {(const char *)data, size};
    pq_fact_table *whole = follow(text, size), *cut = follow(text, 1 + size % 13);
    pq_arena *arena = pq_arena_new(0);

    if (!pq_equal(pq_fact_table_objects(whole, arena), pq_fact_table_objects(cut, arena)))
        abort();
    pq_arena_free(arena);
    pq_fact_table_release(whole);
    pq_fact_table_release(cut);
    list(text);
    return 0;
}
