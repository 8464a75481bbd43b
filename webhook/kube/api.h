/* The API server's paths, and the pages of its lists. */
#pragma once

#include "kube/client.h"

#define PQ_PAGE_SIZE 250
#define PQ_LIST_TIMEOUT_MS 65000 /* the API server itself gives up after a minute */

/* The objects of a resource; `namespace`, `name` and `labels` narrow them unless they are empty. */
typedef struct {
    pq_str group, version, resource, namespace, name;
    pq_str labels; /* a label selector */
} pq_collection;

/* /api/v1 or /apis/GROUP/VERSION; with no version, the group's own path. */
pq_str pq_group_path(pq_arena *arena, pq_str group, pq_str version);

/* The path of the named object, or of the collection if it has no name. */
pq_str pq_object_path(pq_arena *arena, const pq_collection *collection);

/* A name becomes a field selector in these two, which RBAC by name allows. */
pq_str pq_page_path(pq_arena *arena, const pq_collection *collection, size_t size, pq_str token);
pq_str pq_watch_path(pq_arena *arena, const pq_collection *collection, pq_str version, int seconds);

/* Appends the items of a page, with their kind. False if the document is no list. */
bool pq_page_items(pq_arena *arena, const pq_value *page, pq_values *objects);

/* The size to try after `reply` to a page of `size`, or 0 if a smaller page would not help. */
size_t pq_page_shrink(const pq_reply *reply, size_t size);
