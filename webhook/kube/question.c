#include "kube/question.h"

#include "base/clock.h"
#include "kube/api.h"
#include "kube/store.h"

#define ACCESS_REVIEWS "/apis/authorization.k8s.io/v1/subjectaccessreviews"

pq_query *pq_query_new(const pq_question *question, int64_t timeout_ms)
{
    pq_arena *arena = pq_arena_new(0);
    pq_query *query = PQ_NEW(arena, pq_query);
    pq_source *source = PQ_NEW(arena, pq_source);

    if (question->source)
        *source = pq_source_copy(arena, question->source);
    query->arena = arena;
    query->deadline_ms = pq_clock_ms() + timeout_ms;
    query->question = (pq_question){.kind = question->kind,
                                    .source = source,
                                    .namespace = pq_str_copy(arena, question->namespace),
                                    .name = pq_str_copy(arena, question->name),
                                    .body = pq_str_copy(arena, question->body)};
    return query;
}

void pq_query_free(pq_query *query)
{
    pq_call_cancel(query->call);
    pq_finder_cancel(query->finder);
    pq_arena_free(query->arena);
}

static void on_reply(void *context, const pq_reply *reply)
{
    pq_query *query = context;
    pq_answer answer = {PQ_ANSWERED, reply->body};

    query->call = NULL;
    if (reply->status == 404 && query->question.kind == PQ_ASK_OBJECTS)
        answer = (pq_answer){PQ_ANSWER_NOT_FOUND, reply->error};
    else if (reply->error.len)
        answer = (pq_answer){PQ_ANSWER_FAILED, reply->error};
    query->done(query, answer);
}

static void call(pq_query *query, const char *method, pq_str path)
{
    pq_call_options options = {.method = method,
                               .path = path,
                               .body = query->question.body,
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

static void get(pq_query *query, pq_str resource, pq_scope scope)
{
    const pq_question *question = &query->question;
    pq_collection collection = {question->source->group, question->source->version, resource,
                                scope == PQ_CLUSTER_SCOPE ? PQ_STR("") : question->namespace,
                                question->name};

    if (is_impossible(collection.namespace) || is_impossible(collection.name))
        query->done(query, (pq_answer){PQ_ANSWER_NOT_FOUND, PQ_STR("no object has such a name")});
    else
        call(query, NULL, pq_object_path(query->arena, &collection));
}

static void on_discovery(void *context, const pq_discovery *discovery)
{
    pq_query *query = context;
    pq_answer_state state =
        discovery->service == PQ_NOT_SERVED ? PQ_ANSWER_NOT_FOUND : PQ_ANSWER_FAILED;

    query->finder = NULL;
    if (discovery->service == PQ_SERVED)
        get(query, discovery->resource, discovery->scope);
    else
        query->done(query, (pq_answer){state, discovery->reply.error});
}

void pq_query_start(pq_query *query, pq_client *client, const pq_mirror *known)
{
    const pq_source *source = query->question.source;
    const pq_mirror_view *view = known ? pq_mirror_look(known) : NULL;

    query->client = client;
    if (query->question.kind == PQ_ASK_ACCESS)
        call(query, "POST", PQ_STR(ACCESS_REVIEWS));
    else if (view && view->state == PQ_FACTS_LISTED)
        get(query, view->resource, view->scope);
    else if (source->resource.len)
        get(query, source->resource, PQ_ANY_SCOPE);
    else
        query->finder = pq_finder_start(client, source, query->deadline_ms, on_discovery, query);
}
