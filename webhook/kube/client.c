#include "kube/client.h"

#include "base/clock.h"
#include "doc/json.h"
#include "kube/connection.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/queue.h>

#define CREDENTIALS_POLL_MS 20
#define LONGEST_WAIT_MS 1000
#define FETCH_ATTEMPTS 6
#define MESSAGE_LIMIT 600

struct pq_call {
    TAILQ_ENTRY(pq_call) link;
    pq_client *client;
    pq_arena *arena;
    pq_call_options options;
    int64_t made_ms;
    CURL *handle; /* NULL while it waits to be sent */
    uint64_t generation;
    bool resent, too_large;
    FILE *sink; /* writes to `received` */
    char *received;
    size_t size, written;
    char error[CURL_ERROR_SIZE];
};

struct pq_client {
    pq_cluster *cluster;
    CURLM *multi;
    TAILQ_HEAD(, pq_call) waiting;
    size_t urgent; /* being sent */
    atomic_bool interrupted;
};

pq_client *pq_client_new(pq_cluster *cluster)
{
    pq_client *client = pq_alloc(sizeof *client);

    client->cluster = cluster;
    client->multi = curl_multi_init();
    TAILQ_INIT(&client->waiting);
    return client;
}

void pq_client_free(pq_client *client)
{
    curl_multi_cleanup(client->multi);
    free(client);
}

pq_call *pq_client_send(pq_client *client, const pq_call_options *options)
{
    pq_arena *arena = pq_arena_new(0);
    pq_call *call = PQ_NEW(arena, pq_call);

    *call = (pq_call){.client = client, .arena = arena, .options = *options};
    call->made_ms = pq_clock_ms();
    call->options.path = pq_str_copy(arena, options->path);
    call->options.body = pq_str_copy(arena, options->body);
    TAILQ_INSERT_TAIL(&client->waiting, call, link);
    return call;
}

/* Takes the call off the queue or the wire. What it received stays. */
static void withdraw(pq_call *call)
{
    pq_client *client = call->client;

    if (!call->handle) {
        TAILQ_REMOVE(&client->waiting, call, link);
        return;
    }
    curl_multi_remove_handle(client->multi, call->handle);
    curl_easy_cleanup(call->handle);
    call->handle = NULL;
    client->urgent -= call->options.urgent;
    if (call->sink)
        fclose(call->sink);
    call->sink = NULL;
}

static void discard(pq_call *call)
{
    free(call->received);
    pq_arena_free(call->arena);
}

void pq_call_cancel(pq_call *call)
{
    if (!call)
        return;
    withdraw(call);
    discard(call);
}

static void deliver(pq_call *call, pq_reply reply)
{
    reply.arena = call->arena;
    call->options.done(call->options.context, &reply);
    discard(call);
}

static long status_of(CURL *handle)
{
    long status = 0;

    curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static size_t on_bytes(char *bytes, size_t one, size_t count, void *context)
{
    pq_call *call = context;

    if (call->options.stream && status_of(call->handle) == 200)
        return call->options.stream(call->options.context, (pq_str){bytes, count}) ? count : 0;
    call->written += count;
    call->too_large = call->written > PQ_REPLY_LIMIT;
    if (!call->sink)
        call->sink = open_memstream(&call->received, &call->size);
    return call->too_large || !call->sink ? 0 : fwrite(bytes, one, count, call->sink);
}

static void set_request(pq_call *call, pq_strs *headers)
{
    const pq_call_options *options = &call->options;

    PQ_PUSH(call->arena, *headers, PQ_STR("Accept: application/json"));
    if (!options->method)
        return;
    curl_easy_setopt(call->handle, CURLOPT_CUSTOMREQUEST, options->method);
    curl_easy_setopt(call->handle, CURLOPT_POSTFIELDS, options->body.ptr);
    curl_easy_setopt(call->handle, CURLOPT_POSTFIELDSIZE, (long)options->body.len);
    PQ_PUSH(call->arena, *headers,
            pq_str_format(call->arena, "Content-Type: %s",
                          options->content_type ? options->content_type : "application/json"));
}

static bool transmit(pq_call *call, const pq_identity *identity, int64_t timeout_ms)
{
    pq_client *client = call->client;
    pq_strs headers = {0};

    call->handle = curl_easy_init();
    if (!call->handle)
        return false;
    TAILQ_REMOVE(&client->waiting, call, link);
    client->urgent += call->options.urgent;
    call->generation = identity->generation;
    pq_connection_aim(client->cluster, identity, call->options.path, call->arena, call->handle,
                      &headers);
    set_request(call, &headers);
    curl_easy_setopt(call->handle, CURLOPT_HTTPHEADER, pq_connection_list(call->arena, &headers));
    curl_easy_setopt(call->handle, CURLOPT_TIMEOUT_MS, (long)timeout_ms);
    curl_easy_setopt(call->handle, CURLOPT_WRITEFUNCTION, on_bytes);
    curl_easy_setopt(call->handle, CURLOPT_WRITEDATA, call);
    curl_easy_setopt(call->handle, CURLOPT_ERRORBUFFER, call->error);
    curl_easy_setopt(call->handle, CURLOPT_PRIVATE, call);
    return curl_multi_add_handle(client->multi, call->handle) == CURLM_OK;
}

/* Sends a waiting call if it can go now. Returns why it never will, or an empty string. */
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
    return transmit(call, &identity, left) ? PQ_STR("") : PQ_STR("out of memory");
}

/* Returns whether a call has ended. */
static bool send_waiting(pq_client *client)
{
    for (pq_call *call = TAILQ_FIRST(&client->waiting), *next; call; call = next) {
        next = TAILQ_NEXT(call, link);
        pq_str error = try_sending(call);
        if (error.len) {
            /* Its callback may cancel any other call, so the rest wait for the next run. */
            withdraw(call);
            deliver(call, (pq_reply){.error = error});
            return true;
        }
    }
    return false;
}

static pq_str describe_failure(const pq_call *call, CURLcode result, const pq_reply *reply)
{
    if (call->too_large)
        return pq_str_format(call->arena, "the answer is larger than the limit of %zu MiB",
                             PQ_REPLY_LIMIT / PQ_MIB);
    if (result != CURLE_OK)
        return pq_str_of(call->error[0] ? call->error : curl_easy_strerror(result));
    if (reply->status / 100 == 2)
        return call->options.stream || pq_is(reply->document, PQ_MAP)
                   ? PQ_STR("")
                   : PQ_STR("the answer is no JSON object");
    pq_str message = reply->document ? pq_text(pq_get(reply->document, "message")) : reply->body;
    message = pq_str_printable(call->arena, pq_str_trim(pq_str_slice(message, 0, MESSAGE_LIMIT)));
    return pq_str_format(call->arena, "HTTP %ld%s%s", reply->status, message.len ? ": " : "",
                         message.ptr);
}

static void queue_again(pq_call *call)
{
    free(call->received);
    call->received = NULL;
    call->size = call->written = 0;
    call->resent = true;
    TAILQ_INSERT_TAIL(&call->client->waiting, call, link);
}

static void conclude(pq_call *call, CURLcode result)
{
    pq_reply reply = {.status = result == CURLE_OK ? status_of(call->handle) : 0,
                      .timed_out = result == CURLE_OPERATION_TIMEDOUT,
                      .too_large = call->too_large};
    curl_off_t pause = 0;
    pq_json_error unused;

    curl_easy_getinfo(call->handle, CURLINFO_RETRY_AFTER, &pause);
    reply.retry_after_ms = pause > PQ_RETRY_AFTER_LIMIT_MS / 1000 ? PQ_RETRY_AFTER_LIMIT_MS
                                                                  : (pause > 0) * pause * 1000;
    withdraw(call);
    if (reply.status == 401 && !call->resent &&
        pq_login_rejected(call->client->cluster->login, call->generation)) {
        queue_again(call);
        return;
    }
    if (reply.status && call->size) {
        reply.body = (pq_str){call->received, call->size};
        reply.document = pq_json_read(call->arena, reply.body, &unused);
    }
    reply.error = describe_failure(call, result, &reply);
    deliver(call, reply);
}

static void advance(pq_client *client)
{
    int count;

    curl_multi_perform(client->multi, &count);
    for (CURLMsg *message; (message = curl_multi_info_read(client->multi, &count));) {
        char *call = NULL;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &call);
        conclude((pq_call *)call, message->data.result);
    }
}

void pq_client_run(pq_client *client, int64_t until_ms)
{
    int64_t longest = LONGEST_WAIT_MS;

    if (send_waiting(client))
        longest = 0;
    else if (!TAILQ_EMPTY(&client->waiting))
        longest = CREDENTIALS_POLL_MS;
    int64_t wait = until_ms - pq_clock_ms();
    wait = wait < 0 ? 0 : wait;
    curl_multi_poll(client->multi, NULL, 0, (int)(wait < longest ? wait : longest), NULL);
    advance(client);
}

typedef struct {
    pq_reply reply;
    bool ended;
} fetching;

static void on_fetched(void *context, const pq_reply *reply)
{
    fetching *fetch = context;
    pq_arena *arena = fetch->reply.arena;
    pq_json_error unused;

    fetch->ended = true;
    fetch->reply = *reply;
    fetch->reply.arena = arena;
    fetch->reply.error = pq_str_copy(arena, reply->error);
    fetch->reply.body = pq_str_copy(arena, reply->body);
    if (reply->document)
        fetch->reply.document = pq_json_read(arena, fetch->reply.body, &unused);
}

static bool fetch_once(pq_client *client, const pq_call_options *options, int64_t start_ms)
{
    fetching *fetch = options->context;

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
    fetching fetch = {.reply.arena = arena};
    int64_t pause = 0;

    options.done = on_fetched;
    options.context = &fetch;
    for (int attempt = 0; attempt < FETCH_ATTEMPTS; attempt++) {
        if (!fetch_once(client, &options, pq_clock_ms() + pause))
            return (pq_reply){.arena = arena, .error = PQ_STR("shutting down")};
        pause = fetch.reply.retry_after_ms;
        if (fetch.reply.status == 429 && !pause)
            pause = LONGEST_WAIT_MS;
        if (!pause || !fetch.reply.error.len)
            break;
    }
    return fetch.reply;
}

void pq_client_wake(pq_client *client)
{
    curl_multi_wakeup(client->multi);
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
