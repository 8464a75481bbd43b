#include "registry/client.h"

#include "base/clock.h"
#include "registry/auth.h"

#include <stdlib.h>

#define REQUEST_TIMEOUT_MS 5000
#define REDIRECT_LIMIT 5
#define SESSION_LIMIT 128
#define ANONYMOUS_SESSION_MS 60000
#define ACCEPT_MANIFESTS                                                                           \
    "Accept: application/vnd.oci.image.index.v1+json, "                                            \
    "application/vnd.oci.image.manifest.v1+json, "                                                 \
    "application/vnd.docker.distribution.manifest.list.v2+json, "                                  \
    "application/vnd.docker.distribution.manifest.v2+json, */*"

/* How we are authorized for one repository. */
typedef struct {
    char *name;   /* HOST/REPOSITORY, or NULL if this slot is free */
    char *header; /* empty where the registry has asked for nothing */
    int64_t expires_ms;
} session;

struct pq_registry_client {
    pq_http *http;
    pq_trust *trust;
    pq_logins *logins;
    session sessions[SESSION_LIMIT];
};

typedef enum { AT_REGISTRY, WAITING_FOR_LOGIN, AT_REALM } fetch_step;

struct pq_fetch {
    pq_registry_client *client;
    pq_arena *arena;
    pq_fetch_request request;
    fetch_step step;

    /* The HTTP request of this step, which a redirect changes. */
    pq_http_request current;
    pq_url url;
    pq_transfer *transfer;
    size_t redirects;
    bool has_left_origin;

    pq_challenge challenge; /* a fetch answers only one */
    pq_registry_login login;
};

pq_registry_client *pq_registry_client_new(pq_http *http, pq_trust *trust, pq_logins *logins)
{
    pq_registry_client *client = pq_alloc(sizeof *client);

    client->http = http;
    client->trust = trust;
    client->logins = logins;
    return client;
}

static void end_session(session *ended)
{
    free(ended->name);
    free(ended->header);
    *ended = (session){0};
}

void pq_registry_client_free(pq_registry_client *client)
{
    for (size_t i = 0; i < SESSION_LIMIT; i++)
        end_session(&client->sessions[i]);
    free(client);
}

static session *find_session(pq_registry_client *client, pq_str host, pq_str repository)
{
    for (size_t i = 0; i < SESSION_LIMIT; i++) {
        pq_str its_host, its_repository;
        pq_str_cut(pq_str_of(client->sessions[i].name), '/', &its_host, &its_repository);
        if (pq_str_equal(its_host, host) && pq_str_equal(its_repository, repository) &&
            pq_clock_ms() < client->sessions[i].expires_ms)
            return &client->sessions[i];
    }
    return NULL;
}

bool pq_registry_client_has_session(pq_registry_client *client, pq_str host, pq_str repository)
{
    return find_session(client, host, repository) != NULL;
}

static session *session_of(const pq_fetch *fetch)
{
    return find_session(fetch->client, fetch->request.host, fetch->request.repository);
}

static char *heap_copy(pq_str text)
{
    return memcpy(pq_alloc(text.len + 1), text.ptr, text.len);
}

/* Replaces the repository's session, or else the one that expires first. */
static void keep_session(const pq_fetch *fetch, pq_authorization authorization)
{
    session *sessions = fetch->client->sessions, *oldest = sessions, *slot = session_of(fetch);

    for (size_t i = 1; i < SESSION_LIMIT; i++)
        if (sessions[i].expires_ms < oldest->expires_ms)
            oldest = &sessions[i];
    slot = slot ? slot : oldest;
    end_session(slot);
    slot->name = heap_copy(pq_str_format(fetch->arena, "%.*s/%.*s", PQ_FMT(fetch->request.host),
                                         PQ_FMT(fetch->request.repository)));
    slot->header = heap_copy(authorization.header);
    slot->expires_ms = pq_clock_ms() + authorization.lifetime_ms;
}

void pq_fetch_cancel(pq_fetch *fetch)
{
    if (!fetch)
        return;
    pq_transfer_cancel(fetch->transfer);
    pq_arena_free(fetch->arena);
}

static void finish(pq_fetch *fetch, pq_fetch_result result)
{
    fetch->request.done(fetch->request.context, &result);
    pq_fetch_cancel(fetch);
}

/* Who is being asked. It never gives the whole URL, because a redirect's may hold a secret. */
static pq_str party(const pq_fetch *fetch)
{
    if (fetch->step == AT_REALM)
        return pq_str_format(fetch->arena, "its token service at %s", fetch->url.host.ptr);
    if (fetch->has_left_origin)
        return pq_str_format(fetch->arena, "its storage at %s", fetch->url.host.ptr);
    return PQ_STR("the registry");
}

static void fail(pq_fetch *fetch, const char *reason)
{
    finish(fetch, (pq_fetch_result){.reply.error = pq_str_of(reason)});
}

static void on_reply(void *context, const pq_http_reply *reply);

/* Sends the current request. False if its URL is not a valid one with https. */
static bool transmit(pq_fetch *fetch)
{
    pq_http_request *request = &fetch->current;

    request->tls.trust = fetch->client->trust;
    request->timeout_ms = REQUEST_TIMEOUT_MS;
    request->size_limit = PQ_REGISTRY_REPLY_LIMIT;
    request->done = on_reply;
    request->context = fetch;
    if (pq_url_parse(fetch->arena, request->url, &fetch->url) &&
        pq_str_is(fetch->url.scheme, "https"))
        fetch->transfer = pq_http_send(fetch->client->http, request);
    return fetch->transfer != NULL;
}

static bool begin_step(pq_fetch *fetch, fetch_step step, pq_http_request request)
{
    fetch->step = step;
    fetch->current = request;
    fetch->redirects = 0;
    fetch->has_left_origin = false;
    return transmit(fetch);
}

pq_str pq_fetch_url(pq_arena *arena, const pq_fetch_request *request)
{
    pq_str host =
        pq_str_is(request->host, "docker.io") ? PQ_STR("registry-1.docker.io") : request->host;

    return pq_str_format(arena, "https://%.*s/v2/%.*s/%.*s", PQ_FMT(host),
                         PQ_FMT(request->repository), PQ_FMT(request->path));
}

static bool ask_registry(pq_fetch *fetch)
{
    const pq_fetch_request *wanted = &fetch->request;
    const session *known = session_of(fetch);
    pq_http_request request = {
        .method = wanted->is_head ? "HEAD" : NULL,
        .url = pq_fetch_url(fetch->arena, wanted),
    };

    PQ_PUSH(fetch->arena, request.headers, PQ_STR(ACCEPT_MANIFESTS));
    if (known && known->header[0])
        PQ_PUSH(fetch->arena, request.headers,
                pq_str_format(fetch->arena, "Authorization: %s", known->header));
    return begin_step(fetch, AT_REGISTRY, request);
}

pq_fetch *pq_fetch_start(pq_registry_client *client, const pq_fetch_request *request)
{
    pq_arena *arena = pq_arena_new(0);
    pq_fetch *fetch = PQ_NEW(arena, pq_fetch);

    *fetch = (pq_fetch){client, arena, *request};
    if (ask_registry(fetch))
        return fetch;
    pq_fetch_cancel(fetch);
    return NULL;
}

static void drop_credentials(pq_fetch *fetch)
{
    pq_strs kept = {0}, *headers = &fetch->current.headers;

    for (size_t i = 0; i < headers->count; i++)
        if (!pq_str_has_prefix(headers->items[i], PQ_STR("Authorization:")))
            PQ_PUSH(fetch->arena, kept, headers->items[i]);
    *headers = kept;
}

/* Credentials go only to the origin that they were meant for. A POST has them in its body. */
static void follow_redirect(pq_fetch *fetch, pq_str location)
{
    pq_url target;

    fetch->current.url = pq_str_copy(fetch->arena, location);
    if (!pq_url_parse(fetch->arena, location, &target) ||
        !pq_url_same_origin(&target, &fetch->url)) {
        fetch->has_left_origin = true;
        drop_credentials(fetch);
    }
    if (++fetch->redirects > REDIRECT_LIMIT)
        fail(fetch, "the registry redirects more than 5 times");
    else if (fetch->has_left_origin && fetch->current.body.len)
        fail(fetch, "its token service redirects to another host");
    else if (!transmit(fetch))
        fail(fetch, "the registry redirects to an address that is not https");
}

static void retry_with(pq_fetch *fetch, pq_authorization authorization)
{
    keep_session(fetch, authorization);
    if (!ask_registry(fetch))
        fail(fetch, "the request could not be made");
}

static void fail_as_refused(pq_fetch *fetch, long status)
{
    const pq_registry_login *login = &fetch->login;
    bool has_login = login->user.len || login->password.len || login->refresh_token.len ||
                     login->access_token.len;
    const char *cause = login->error.len ? login->error.ptr
                        : has_login ? "the login in --registry-config may not read this repository"
                                    : "a private repository needs a login in --registry-config";
    session *refused = session_of(fetch);

    if (refused)
        end_session(refused);
    finish(fetch, (pq_fetch_result){{status, .error = pq_str_format(
                                                 fetch->arena, "access was refused (HTTP %ld); %s",
                                                 status, cause)}});
}

bool pq_fetch_waits_for_login(const pq_fetch *fetch)
{
    return fetch->step == WAITING_FOR_LOGIN;
}

/* If the login cannot be had, we go on anonymously, which is enough for a public image. */
void pq_fetch_resume(pq_fetch *fetch)
{
    pq_arena *arena = fetch->arena;
    const pq_fetch_request *wanted = &fetch->request;

    if (!pq_logins_get(fetch->client->logins, arena, wanted->host, wanted->repository,
                       &fetch->login))
        return;
    pq_authorization direct = pq_authorization_direct(arena, &fetch->challenge, &fetch->login);
    if (direct.header.len)
        retry_with(fetch, direct);
    else if (fetch->challenge.type == PQ_BASIC_CHALLENGE)
        fail_as_refused(fetch, 401);
    else if (!begin_step(
                 fetch, AT_REALM,
                 pq_token_request(arena, &fetch->challenge, wanted->repository, &fetch->login)))
        fail(fetch, "the registry names a token service that is not https");
}

/* Only the registry itself may challenge us. Otherwise a host that it redirects to could name a
 * realm of its own, and be sent the registry's password. */
static bool take_challenge(pq_fetch *fetch, const pq_http_reply *reply)
{
    if (reply->status != 401 || fetch->step != AT_REGISTRY || fetch->has_left_origin ||
        fetch->challenge.type != PQ_NO_CHALLENGE)
        return false;
    fetch->challenge =
        pq_challenge_parse(fetch->arena, pq_http_header(fetch->arena, reply, "WWW-Authenticate"));
    return fetch->challenge.type != PQ_NO_CHALLENGE;
}

static void take_token(pq_fetch *fetch, pq_str body)
{
    pq_arena *scratch = pq_arena_new(0);
    pq_authorization token = pq_token_parse(scratch, body);

    if (token.header.len)
        retry_with(fetch, token);
    else
        fail(fetch, "its token service gave no usable token");
    pq_arena_free(scratch);
}

static void deliver(pq_fetch *fetch, const pq_http_reply *reply)
{
    pq_arena *arena = fetch->arena;
    pq_registry_reply whole = {reply->status, reply->status == 200 ? reply->body : PQ_STR(""),
                               pq_http_header(arena, reply, "Docker-Content-Digest"),
                               pq_http_header(arena, reply, "Link")};

    if (!session_of(fetch))
        keep_session(fetch, (pq_authorization){PQ_STR(""), ANONYMOUS_SESSION_MS});
    finish(fetch, (pq_fetch_result){whole});
}

static void deliver_failure(pq_fetch *fetch, const pq_http_reply *reply)
{
    pq_fetch_result result = {.retry_after_ms = reply->retry_after_ms};
    const char *who = party(fetch).ptr;
    long status = reply->status;

    if (status == 429 || reply->retry_after_ms || (!status && !reply->too_large))
        result.health = PQ_HOST_UNAVAILABLE;
    else if (status >= 500 && status != 501)
        result.health = PQ_HOST_ERROR;
    /* The realm's status must not pass for the registry's. */
    result.reply.status = fetch->step == AT_REGISTRY ? status : 0;
    if (status)
        result.reply.error = pq_str_format(fetch->arena, "%s answered HTTP %ld%s", who, status,
                                           status == 429 ? " (too many requests)" : "");
    else if (reply->timed_out)
        result.reply.error = pq_str_format(fetch->arena, "%s did not answer within %d s", who,
                                           REQUEST_TIMEOUT_MS / 1000);
    else
        result.reply.error = pq_str_format(fetch->arena, "the call to %s failed: %s", who,
                                           pq_str_printable(fetch->arena, reply->error).ptr);
    finish(fetch, result);
}

static void on_reply(void *context, const pq_http_reply *reply)
{
    pq_fetch *fetch = context;
    long status = reply->status;

    fetch->transfer = NULL;
    if (reply->redirect.len) {
        follow_redirect(fetch, reply->redirect);
    } else if (take_challenge(fetch, reply)) {
        fetch->step = WAITING_FOR_LOGIN;
        pq_fetch_resume(fetch);
    } else if ((status == 401 || status == 403) && !fetch->has_left_origin) {
        fail_as_refused(fetch, status);
    } else if (fetch->step == AT_REALM && status == 200) {
        take_token(fetch, reply->body);
    } else if (fetch->step == AT_REGISTRY && (status == 200 || status == 404)) {
        deliver(fetch, reply);
    } else {
        deliver_failure(fetch, reply);
    }
}
