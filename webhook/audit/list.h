/* Reads a collection page by page, and says what it means if that fails. */
#pragma once

#include "kube/api.h"

/* Takes a page of objects, which end with the call. `remaining` is 0 if the server does not say.
 * It may use the client. */
typedef void pq_page_reader(void *context, const pq_values *objects, size_t remaining);

typedef struct {
    pq_collection collection;
    size_t page_size; /* 0: PQ_PAGE_SIZE */
    pq_page_reader *read;
    void *context;
} pq_listing;

typedef enum {
    PQ_LIST_COMPLETE,
    PQ_LIST_REFUSED, /* RBAC forbids it */
    PQ_LIST_GONE,    /* see pq_api_is_gone */
    PQ_LIST_FAILED,
} pq_list_outcome;

/* Unless the list is complete, `error` gets the reason, in the arena. */
pq_list_outcome pq_list_pages(pq_client *client, const pq_listing *listing, pq_arena *arena,
                              pq_str *error);

/* GETs a discovery document or an object. */
pq_reply pq_fetch_path(pq_client *client, pq_str path, pq_arena *arena);

/* Whether the reply shows an aggregated API that is dead, or a kind that was just removed. Only
 * those may be left out, or an audit would pass on what it never read. */
bool pq_api_is_gone(pq_client *client, pq_str group, const pq_reply *reply);

/* Whether a collection that we may not list is none of the caller's business: the caller is a team
 * that runs workloads in this namespace, and cannot make such objects either. */
bool pq_is_beyond_role(pq_client *client, const pq_collection *collection);

/* "deployments.apps" */
pq_str pq_collection_label(pq_arena *arena, const pq_collection *collection);
