#include "kube/client.h"

#include "base/clock.h"
#include "doc/json.h"
#include "kube/connection.h"

#include <stdatomic.h>
#include <stdlib.h>

#define CREDENTIALS_POLL_MS 20
#define THROTTLED_PAUSE_MS 1000 /* after a 429 with no Retry-After */
#define FETCH_ATTEMPTS 6
#define MESSAGE_LIMIT 600

struct pq_call {
    pq_client *client;
    pq_arena *arena;
    pq_call_options options;
    int64_t made_ms;
    pq_transfer *transfer; /* NULL while the call waits in the queue */
    pq_call *next;         /* in the queue */
    uint64_t generation;   /* of the credentials that it was sent with */
    bool resent;
};

struct pq_client {
    pq_cluster *cluster;
    pq_http *http;
    pq_call *queue; /* calls that wait for credentials or for their turn, oldest first */
    size_t urgent;  /* how many urgent calls are under way */
    atomic_bool interrupted;
};

pq_client *pq_client_new(pq_cluster *cluster)
{
    pq_client *client = pq_alloc(sizeof *client);

    client->cluster = cluster;
    client->http = pq_http_new();
    return client;
}

void pq_client_free(pq_client *client)
{
    pq_http_free(client->http);
    free(client);
}

/* The link of the queue that points to `call`. For NULL, that is the queue's end. */
static pq_call **link_to(pq_client *client, const pq_call *call)
{
    pq_call **link = &client->queue;

    while (*link != call)
        link = &(*link)->next;
    return link;
}

static void enqueue(pq_call *call)
{
    call->next = NULL;
    *link_to(call->client, NULL) = call;
}

static void dequeue(pq_call *call)
{
    *link_to(call->client, call) = call->next;
}

pq_call *pq_client_send(pq_client *client, const pq_call_options *options)
{
    pq_arena *arena = pq_arena_new(0);
    pq_call *call = PQ_NEW(arena, pq_call);

    *call = (pq_call){.client = client, .arena = arena, .options = *options};
    call->made_ms = pq_clock_ms();
    call->options.path = pq_str_copy(arena, options->path);
    call->options.body = pq_str_copy(arena, options->body);
    enqueue(call);
    return call;
}

void pq_call_cancel(pq_call *call)
{
    if (!call)
        return;
    if (call->transfer)
        call->client->urgent -= call->options.urgent;
    else
        dequeue(call);
    pq_transfer_cancel(call->transfer);
    pq_arena_free(call->arena);
}

static void deliver(pq_call *call, pq_reply reply)
{
    reply.arena = call->arena;
    call->options.done(call->options.context, &reply);
    pq_arena_free(call->arena);
}

/* Why a whole answer is a failure, or an empty string. */
static pq_str describe_failure(const pq_call *call, const pq_reply *reply)
{
    if (reply->status / 100 == 2)
        return call->options.stream || pq_is(reply->document, PQ_MAP)
                   ? PQ_STR("")
                   : PQ_STR("the answer is no JSON object");
    pq_str message = reply->document ? pq_text(pq_get(reply->document, "message")) : reply->body;
    message = pq_str_printable(call->arena, pq_str_trim(pq_str_slice(message, 0, MESSAGE_LIMIT)));
    return pq_str_format(call->arena, "HTTP %ld%s%s", reply->status, message.len ? ": " : "",
                         message.ptr);
}

static void on_reply(void *context, const pq_http_reply *http)
{
    pq_call *call = context;
    pq_reply reply = {.status = http->status,
                      .body = http->body,
                      .retry_after_ms = http->retry_after_ms,
                      .date = http->date,
                      .timed_out = http->timed_out,
                      .too_large = http->too_large};

    call->transfer = NULL;
    call->client->urgent -= call->options.urgent;
    if (reply.status == 401 && !call->resent &&
        pq_login_rejected(call->client->cluster->login, call->generation)) {
        call->resent = true;
        enqueue(call);
        return;
    }
    if (reply.body.len)
        reply.document = pq_json_read(call->arena, reply.body, NULL);
    reply.error = reply.status ? describe_failure(call, &reply) : http->error;
    deliver(call, reply);
}

static bool on_stream(void *context, pq_str bytes)
{
    const pq_call *call = context;
    return call->options.stream(call->options.context, bytes);
}

static bool transmit(pq_call *call, const pq_identity *identity, int64_t timeout_ms)
{
    const pq_call_options *options = &call->options;
    pq_client *client = call->client;
    pq_arena *arena = call->arena;
    pq_http_request request =
        pq_connection_request(arena, client->cluster, identity, options->path);

    request.method = options->method;
    request.body = options->body;
    request.timeout_ms = timeout_ms;
    request.size_limit = PQ_REPLY_LIMIT;
    request.stream = options->stream ? on_stream : NULL;
    request.done = on_reply;
    request.context = call;
    PQ_PUSH(arena, request.headers, PQ_STR("Accept: application/json"));
    if (options->method)
        PQ_PUSH(arena, request.headers,
                pq_str_format(arena, "Content-Type: %s",
                              options->content_type ? options->content_type : "application/json"));
    call->transfer = pq_http_send(client->http, &request);
    if (!call->transfer)
        return false;
    dequeue(call);
    client->urgent += options->urgent;
    call->generation = identity->generation;
    return true;
}

/* Sends a queued call if it can go now. Returns why it never will, or an empty string. */
static pq_str try_sending(pq_call *call)
{
    const pq_call_options *options = &call->options;
    int64_t left = options->timeout_ms - (options->urgent ? pq_clock_ms() - call->made_ms : 0);
    pq_identity identity;

    if (left <= 0)
        return pq_str_format(call->arena, "no answer within the limit of %lld ms",
                             (long long)options->timeout_ms);
    if ((options->urgent && call->client->urgent >= PQ_URGENT_CALL_LIMIT) ||
        !pq_login_get(call->client->cluster->login, call->arena, &identity))
        return PQ_STR("");
    if (identity.error.len)
        return identity.error;
    return transmit(call, &identity, left) ? PQ_STR("") : PQ_STR("the request could not be made");
}

/* Returns whether a call has ended. */
static bool send_queued(pq_client *client)
{
    for (pq_call *call = client->queue, *next; call; call = next) {
        next = call->next;
        pq_str error = try_sending(call);
        if (error.len) {
            /* Its callback may cancel any other call, so the rest wait for the next run. */
            dequeue(call);
            deliver(call, (pq_reply){.error = error});
            return true;
        }
    }
    return false;
}

void pq_client_run(pq_client *client, int64_t until_ms)
{
    int64_t next_poll_ms = pq_clock_ms() + CREDENTIALS_POLL_MS;

    if (send_queued(client))
        until_ms = 0;
    else if (client->queue && next_poll_ms < until_ms)
        until_ms = next_poll_ms;
    pq_http_run(client->http, until_ms);
}

typedef struct {
    pq_reply reply;
    bool ended;
} fetch_state;

static void on_fetched(void *context, const pq_reply *reply)
{
    fetch_state *fetch = context;
    pq_arena *arena = fetch->reply.arena;

    fetch->ended = true;
    fetch->reply = *reply;
    fetch->reply.arena = arena;
    fetch->reply.error = pq_str_copy(arena, reply->error);
    fetch->reply.body = pq_str_copy(arena, reply->body);
    if (reply->document)
        fetch->reply.document = pq_json_read(arena, fetch->reply.body, NULL);
}

static bool fetch_once(pq_client *client, const pq_call_options *options, int64_t start_ms)
{
    fetch_state *fetch = options->context;

    while (pq_clock_ms() < start_ms && !pq_client_interrupted(client))
        pq_client_run(client, start_ms);
    pq_call *call = pq_client_send(client, options);
    fetch->ended = false;
    while (!fetch->ended && !pq_client_interrupted(client))
        pq_client_run(client, INT64_MAX);
    if (!fetch->ended)
        pq_call_cancel(call);
    return fetch->ended;
}

pq_reply pq_client_fetch(pq_client *client, pq_call_options options, pq_arena *arena)
{
    fetch_state fetch = {.reply.arena = arena};
    int64_t pause = 0;

    options.done = on_fetched;
    options.context = &fetch;
    for (int attempt = 0; attempt < FETCH_ATTEMPTS; attempt++) {
        if (!fetch_once(client, &options, pq_clock_ms() + pause))
            return (pq_reply){.arena = arena, .error = PQ_STR("shutting down")};
        pause = fetch.reply.retry_after_ms;
        if (fetch.reply.status == 429 && !pause)
            pause = THROTTLED_PAUSE_MS;
        if (!pause || !fetch.reply.error.len)
            break;
    }
    return fetch.reply;
}

void pq_client_wake(pq_client *client)
{
    pq_http_wake(client->http);
}

void pq_client_interrupt(pq_client *client)
{
    atomic_store(&client->interrupted, true);
    pq_client_wake(client);
}

bool pq_client_interrupted(const pq_client *client)
{
    return atomic_load(&client->interrupted);
}
