#include "kube/question.h"

#include "base/clock.h"
#include "kube/api.h"
#include "kube/store.h"

#define ACCESS_REVIEWS "/apis/authorization.k8s.io/v1/subjectaccessreviews"

pq_inquiry *pq_inquiry_new(const pq_question *question, int64_t timeout_ms)
{
    pq_arena *arena = pq_arena_new(0);
    pq_inquiry *inquiry = PQ_NEW(arena, pq_inquiry);
    pq_source *source = PQ_NEW(arena, pq_source);

    if (question->source)
        *source = pq_source_copy(arena, question->source);
    inquiry->arena = arena;
    inquiry->deadline_ms = pq_clock_ms() + timeout_ms;
    inquiry->question = (pq_question){.kind = question->kind,
                                      .source = source,
                                      .namespace = pq_str_copy(arena, question->namespace),
                                      .name = pq_str_copy(arena, question->name),
                                      .body = pq_str_copy(arena, question->body)};
    return inquiry;
}

void pq_inquiry_free(pq_inquiry *inquiry)
{
    pq_call_cancel(inquiry->call);
    pq_lookup_cancel(inquiry->lookup);
    pq_arena_free(inquiry->arena);
}

static void on_reply(void *context, const pq_reply *reply)
{
    pq_inquiry *inquiry = context;
    pq_answer answer = {PQ_ANSWERED, reply->body};

    inquiry->call = NULL;
    if (reply->status == 404 && inquiry->question.kind == PQ_ASK_OBJECTS)
        answer = (pq_answer){PQ_ANSWER_NOT_FOUND, reply->error};
    else if (reply->error.len)
        answer = (pq_answer){PQ_ANSWER_FAILED, reply->error};
    inquiry->done(inquiry, answer);
}

static void call(pq_inquiry *inquiry, const char *method, pq_str path)
{
    pq_call_options options = {.method = method,
                               .path = path,
                               .body = inquiry->question.body,
                               .timeout_ms = inquiry->deadline_ms - pq_clock_ms(),
                               .urgent = true,
                               .done = on_reply,
                               .context = inquiry};

    inquiry->call = pq_client_send(inquiry->client, &options);
}

/* The API server unescapes a path before it routes, so such a name would lead somewhere else. */
static bool is_impossible(pq_str name)
{
    return pq_str_is(name, ".") || pq_str_is(name, "..") ||
           pq_str_find_byte(name, '/') != PQ_NOT_FOUND;
}

static void get(pq_inquiry *inquiry, pq_str resource, pq_scope scope)
{
    const pq_question *question = &inquiry->question;
    pq_collection collection = {question->source->group, question->source->version, resource,
                                scope == PQ_CLUSTER_SCOPE ? PQ_STR("") : question->namespace,
                                question->name};

    if (is_impossible(collection.namespace) || is_impossible(collection.name))
        inquiry->done(inquiry,
                      (pq_answer){PQ_ANSWER_NOT_FOUND, PQ_STR("no object has such a name")});
    else
        call(inquiry, NULL, pq_object_path(inquiry->arena, &collection));
}

static void on_discovery(void *context, const pq_discovery *discovery)
{
    pq_inquiry *inquiry = context;
    pq_answer_state state =
        discovery->service == PQ_NOT_SERVED ? PQ_ANSWER_NOT_FOUND : PQ_ANSWER_FAILED;

    inquiry->lookup = NULL;
    if (discovery->service == PQ_SERVED)
        get(inquiry, discovery->resource, discovery->scope);
    else
        inquiry->done(inquiry, (pq_answer){state, discovery->reply.error});
}

void pq_inquiry_start(pq_inquiry *inquiry, pq_client *client, const pq_mirror *known)
{
    const pq_source *source = inquiry->question.source;
    const pq_mirror_view *view = known ? pq_mirror_look(known) : NULL;

    inquiry->client = client;
    if (inquiry->question.kind == PQ_ASK_ACCESS)
        call(inquiry, "POST", PQ_STR(ACCESS_REVIEWS));
    else if (view && view->state == PQ_FACTS_LISTED)
        get(inquiry, view->resource, view->scope);
    else if (source->resource.len)
        get(inquiry, source->resource, PQ_ANY_SCOPE);
    else
        inquiry->lookup =
            pq_lookup_start(client, source, inquiry->deadline_ms, on_discovery, inquiry);
}
