#include "kube/lookup_call.h"

#include "base/clock.h"
#include "kube/api.h"

#define ACCESS_REVIEWS "/apis/authorization.k8s.io/v1/subjectaccessreviews"

pq_lookup_call *pq_lookup_call_new(const pq_lookup *lookup, int64_t timeout_ms)
{
    pq_arena *arena = pq_arena_new(0);
    pq_lookup_call *query = PQ_NEW(arena, pq_lookup_call);
    pq_source *source = PQ_NEW(arena, pq_source);

    if (lookup->source)
        *source = pq_source_copy(arena, lookup->source);
    query->arena = arena;
    query->deadline_ms = pq_clock_ms() + timeout_ms;
    query->lookup = (pq_lookup){.kind = lookup->kind,
                                .source = source,
                                .namespace = pq_str_copy(arena, lookup->namespace),
                                .name = pq_str_copy(arena, lookup->name),
                                .body = pq_str_copy(arena, lookup->body)};
    return query;
}

void pq_lookup_call_free(pq_lookup_call *query)
{
    pq_call_cancel(query->call);
    pq_discovery_cancel(query->discovery);
    pq_arena_free(query->arena);
}

static void on_reply(void *context, const pq_reply *reply)
{
    pq_lookup_call *query = context;
    pq_answer answer = {PQ_ANSWERED, reply->body};

    query->call = NULL;
    if (reply->status == 404 && query->lookup.kind == PQ_LOOKUP_OBJECTS)
        answer = (pq_answer){PQ_ANSWER_NOT_FOUND, reply->error};
    else if (reply->error.len)
        answer = (pq_answer){PQ_ANSWER_FAILED, reply->error};
    query->done(query, answer);
}

static void call(pq_lookup_call *query, const char *method, pq_str path)
{
    pq_call_options options = {.method = method,
                               .path = path,
                               .body = query->lookup.body,
                               .timeout_ms = query->deadline_ms - pq_clock_ms(),
                               .urgent = true,
                               .done = on_reply,
                               .context = query};

    query->call = pq_client_send(query->client, &options);
}

/* The API server unescapes a path before it routes, so such a name would lead somewhere else. */
static bool is_impossible(pq_str name)
{
    return pq_str_is(name, ".") || pq_str_is(name, "..") ||
           pq_str_find_byte(name, '/') != PQ_NOT_FOUND;
}

static void get(pq_lookup_call *query, pq_str resource, pq_scope scope)
{
    const pq_lookup *lookup = &query->lookup;
    pq_collection collection = {lookup->source->group, lookup->source->version, resource,
                                scope == PQ_CLUSTER_SCOPE ? PQ_STR("") : lookup->namespace,
                                lookup->name};

    if (is_impossible(collection.namespace) || is_impossible(collection.name))
        query->done(query, (pq_answer){PQ_ANSWER_NOT_FOUND, PQ_STR("no object has such a name")});
    else
        call(query, NULL, pq_object_path(query->arena, &collection));
}

static void on_discovery(void *context, const pq_discovery_result *result)
{
    pq_lookup_call *query = context;
    pq_answer_state state =
        result->service == PQ_NOT_SERVED ? PQ_ANSWER_NOT_FOUND : PQ_ANSWER_FAILED;

    query->discovery = NULL;
    if (result->service == PQ_SERVED)
        get(query, result->served.resource, result->served.scope);
    else
        query->done(query, (pq_answer){state, result->reply.error});
}

void pq_lookup_call_start(pq_lookup_call *query, pq_client *client, const pq_informer *known)
{
    const pq_source *source = query->lookup.source;
    const pq_informer_status *view = known ? pq_informer_status_of(known) : NULL;

    query->client = client;
    if (query->lookup.kind == PQ_LOOKUP_ACCESS)
        call(query, "POST", PQ_STR(ACCESS_REVIEWS));
    else if (view && view->state == PQ_FACTS_LISTED)
        get(query, view->served.resource, view->served.scope);
    else if (source->resource.len)
        get(query, source->resource, PQ_ANY_SCOPE);
    else
        query->discovery =
            pq_discovery_start(client, source, query->deadline_ms, on_discovery, query);
}
