#include "audit/list.h"

#include "doc/build.h"
#include "doc/json.h"
#include "kube/discovery.h"

#define EXPIRIES_IN_A_ROW 3
#define SELF_ACCESS_REVIEWS "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"

pq_reply pq_fetch_path(pq_client *client, pq_str path, pq_arena *arena)
{
    pq_call_options options = {.path = path, .timeout_ms = PQ_DISCOVERY_TIMEOUT_MS};
    return pq_client_fetch(client, options, arena);
}

/* Both have a dot in their group, and the API server beside them still answers. */
bool pq_api_is_gone(pq_client *client, pq_str group, const pq_reply *reply)
{
    return (reply->status == 503 || reply->status == 404 || reply->timed_out) &&
           pq_str_find_byte(group, '.') != PQ_NOT_FOUND &&
           !pq_fetch_path(client, PQ_STR("/api"), reply->arena).error.len;
}

static pq_list_outcome outcome_of(pq_client *client, pq_str group, bool has_begun,
                                  const pq_reply *reply)
{
    /* A list may also time out because it is long. */
    if (has_begun || reply->timed_out)
        return PQ_LIST_FAILED;
    if (reply->status == 403)
        return PQ_LIST_REFUSED;
    return pq_api_is_gone(client, group, reply) ? PQ_LIST_GONE : PQ_LIST_FAILED;
}

static void read_page(const pq_listing *listing, pq_reply *reply)
{
    const pq_value *remaining = pq_dig(reply->document, "metadata.remainingItemCount");
    bool is_counted = pq_is(remaining, PQ_INT) && remaining->integer > 0;
    pq_values objects = {0};

    if (pq_page_items(reply->arena, reply->document, &objects))
        listing->read(listing->context, &objects, is_counted ? (size_t)remaining->integer : 0);
    else
        reply->error = PQ_STR("the answer is no list");
}

pq_list_outcome pq_list_pages(pq_client *client, const pq_listing *listing, pq_arena *arena,
                              pq_str *error)
{
    pq_arena *page = pq_arena_new(0), *cursor = pq_arena_new(0);
    size_t size = listing->page_size ? listing->page_size : PQ_PAGE_SIZE;
    pq_list_outcome outcome = PQ_LIST_COMPLETE;
    pq_str token = {0};
    int expiries = 0;

    for (bool more = true; more; pq_arena_reset(page)) {
        pq_call_options options = {.path = pq_page_path(page, &listing->collection, size, token),
                                   .timeout_ms = PQ_LIST_TIMEOUT_MS};
        pq_reply reply = pq_client_fetch(client, options, page);
        if (pq_page_shrink(&reply, size)) {
            size = pq_page_shrink(&reply, size);
            continue;
        }
        if (!reply.error.len)
            read_page(listing, &reply);

        bool has_begun = token.len;
        /* A token that has expired is answered with one that goes on in the newest data. */
        pq_arena_reset(cursor);
        token = pq_str_copy(cursor, pq_text(pq_dig(reply.document, "metadata.continue")));
        expiries = reply.status == 410 ? expiries + 1 : 0;
        bool resumes = token.len && expiries > 0 && expiries <= EXPIRIES_IN_A_ROW;
        if (reply.error.len && !resumes) {
            outcome = outcome_of(client, listing->collection.group, has_begun, &reply);
            *error = pq_str_copy(arena, reply.error);
        }
        more = resumes || (token.len && !reply.error.len);
    }
    pq_arena_free(cursor);
    pq_arena_free(page);
    return outcome;
}

/* Whether the API server says that we may create such objects (`allowed`), or that we may not. */
static bool create_is(bool allowed, pq_client *client, const pq_collection *collection)
{
    pq_arena *arena = pq_arena_new(0);
    const pq_value *attributes = PQ_MAP_OF(arena, {"verb", pq_cstring(arena, "create")},
                                           {"group", pq_string(arena, collection->group)},
                                           {"resource", pq_string(arena, collection->resource)},
                                           {"namespace", pq_string(arena, collection->namespace)});
    const pq_value *review =
        PQ_MAP_OF(arena, {"spec", PQ_MAP_OF(arena, {"resourceAttributes", attributes})});
    pq_call_options options = {.method = "POST",
                               .path = PQ_STR(SELF_ACCESS_REVIEWS),
                               .body = pq_json_text(arena, review),
                               .timeout_ms = PQ_DISCOVERY_TIMEOUT_MS};
    pq_reply reply = pq_client_fetch(client, options, arena);
    bool agrees =
        !reply.error.len && pq_is_true(pq_dig(reply.document, "status.allowed")) == allowed;

    pq_arena_free(arena);
    return agrees;
}

/* An account that only reads is not such a team: what it may not list is a gap in its audit. */
bool pq_is_beyond_role(pq_client *client, const pq_collection *collection)
{
    pq_collection pods = {.resource = PQ_STR("pods"), .namespace = collection->namespace};

    if (collection->namespace.len == 0)
        return false;
    /* None of the built-in roles view, edit and admin has any right on these. */
    if (collection->group.len == 0 && pq_str_is(collection->resource, "podtemplates"))
        return true;
    return create_is(true, client, &pods) && create_is(false, client, collection);
}

pq_str pq_collection_label(pq_arena *arena, const pq_collection *collection)
{
    return pq_str_format(arena, "%.*s%s%.*s", PQ_FMT(collection->resource),
                         collection->group.len ? "." : "", PQ_FMT(collection->group));
}
