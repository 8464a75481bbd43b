/* Each lookup is a job that makes one request at a time. A job runs its query against the replies
 * that it has so far. If the query asks for one that it lacks, the job discards the answer, fetches
 * that reply and runs the query again, so query.c can be plain sequential code. */
#include "registry/provider.h"

#include "api/image.h"
#include "base/clock.h"
#include "policy/lib/registry.h"
#include "registry/backoff.h"
#include "registry/query.h"

#include <stdatomic.h>
#include <stdlib.h>

#define RUNNING_JOB_LIMIT 16
#define RUNNING_JOB_LIMIT_PER_HOST 6
#define REQUEST_LIMIT_PER_JOB 64
#define JOB_TIMEOUT_MS 30000
#define QUERY_MEMORY_LIMIT (16 * PQ_MIB)
#define PROBE_WAIT_MS 1000 /* how long others wait to hear whether a failing host is back */
#define LOGIN_POLL_MS 20

typedef struct provider provider;

typedef struct {
    bool is_head;
    pq_str path;
    pq_registry_reply reply;
} exchange;

typedef struct job {
    struct job *next;
    provider *owner;
    pq_arena *arena;
    pq_lookup_call *call; /* NULL once it is finished */
    const pq_value *query;
    pq_image image;
    int64_t started_ms; /* 0 while it is queued */
    pq_fetch *fetch;
    PQ_VECTOR(exchange) exchanges; /* the last is under way while there is a fetch */
} job;

struct provider {
    pq_trust *trust;
    pq_logins *logins;
    _Atomic(pq_http *) http; /* NULL until the first lookup */
    pq_registry_client *client;
    job *queued;  /* the newest first: behind a backlog, only its review is still waiting */
    job *running; /* the oldest first */
    pq_failing_hosts failing;
};

/* One run of a job's query. */
typedef struct {
    const job *job;
    pq_arena *arena;
    exchange wanted; /* the first request that has no reply yet; its path is empty if none */
    pq_registry_answer result;
    size_t bytes_read;
} attempt;

/* A body counts each time that it is read. Otherwise an index that lists one large manifest
 * thousands of times would keep this thread hashing for minutes. */
static pq_registry_reply replay(void *context, bool is_head, pq_str path)
{
    attempt *run = context;

    for (size_t i = 0; i < run->job->exchanges.count; i++) {
        const exchange *past = &run->job->exchanges.items[i];
        if (past->is_head != is_head || !pq_str_equal(past->path, path))
            continue;
        run->bytes_read += past->reply.body.len;
        if (run->bytes_read <= PQ_REGISTRY_REPLY_LIMIT)
            return past->reply;
    }
    if (run->bytes_read > PQ_REGISTRY_REPLY_LIMIT)
        return (pq_registry_reply){.error =
                                       PQ_STR("the answers are larger than the limit of 4 MiB")};
    if (!run->wanted.path.len)
        run->wanted = (exchange){is_head, path};
    return (pq_registry_reply){.error = PQ_STR("not fetched yet")};
}

static void run_query(void *context)
{
    attempt *run = context;
    pq_repository repository = {run->arena, replay, run};

    run->result = pq_registry_query(&repository, run->job->query);
}

static void finish(job *self, pq_registry_answer result)
{
    pq_lookup_finish(self->call, result.answer, result.lifetime_ms);
    self->call = NULL;
}

static void on_fetched(void *context, const pq_fetch_result *result)
{
    job *self = context;
    const pq_registry_reply *reply = &result->reply;
    pq_arena *arena = self->arena;

    self->fetch = NULL;
    pq_failing_hosts_record(&self->owner->failing, self->image.host, result, pq_clock_ms());
    if (result->health != PQ_HOST_HEALTHY)
        finish(self, pq_registry_failure(reply->error));
    else
        self->exchanges.items[self->exchanges.count - 1].reply = (pq_registry_reply){
            reply->status, pq_str_copy(arena, reply->body), pq_str_copy(arena, reply->digest),
            pq_str_copy(arena, reply->link), pq_str_copy(arena, reply->error)};
}

/* Starts the job's next request. Returns why it cannot, or an empty string. */
static pq_str start_fetch(job *self, exchange wanted)
{
    const pq_failing_host *failing = pq_failing_hosts_find(&self->owner->failing, self->image.host);
    pq_fetch_request request = {
        self->image.host, self->image.path, pq_str_copy(self->arena, wanted.path),
        wanted.is_head,   on_fetched,       self};

    if (failing && pq_clock_ms() < failing->resumes_ms)
        return pq_str_of(failing->reason);
    if (self->exchanges.count == REQUEST_LIMIT_PER_JOB)
        return PQ_STR("the answer would take more than 64 requests");
    if (pq_clock_ms() - self->started_ms > JOB_TIMEOUT_MS)
        return PQ_STR("the answer would take more than 30 s");
    PQ_PUSH(self->arena, self->exchanges, (exchange){request.is_head, request.path});
    self->fetch = pq_fetch_start(self->owner->client, &request);
    return self->fetch ? PQ_STR("") : PQ_STR("no URL can be made of the image's name");
}

/* Finishes the job, or starts its next request. */
static void advance(job *self)
{
    attempt run = {self, pq_arena_new(QUERY_MEMORY_LIMIT)};
    pq_str error = PQ_STR("");

    if (!pq_arena_guard(run.arena, run_query, &run))
        error = PQ_STR("the answer is too large to read");
    else if (run.wanted.path.len)
        error = start_fetch(self, run.wanted);
    if (!self->fetch)
        finish(self, error.len ? pq_registry_failure(error) : run.result);
    pq_arena_free(run.arena);
}

static void append(job **list, job *added)
{
    while (*list)
        list = &(*list)->next;
    added->next = NULL;
    *list = added;
}

/* Advances each running job that has its reply, and frees the finished ones. */
static void advance_running(provider *self)
{
    for (job **link = &self->running, *each; (each = *link);) {
        if (each->fetch && pq_fetch_waits_for_login(each->fetch))
            pq_fetch_resume(each->fetch);
        if (each->call && !each->fetch)
            advance(each);
        if (each->call) {
            link = &each->next;
        } else {
            *link = each->next;
            pq_arena_free(each->arena);
        }
    }
}

typedef enum { START, WAIT, REFUSE } admission;

static admission admit(provider *self, const pq_image *image)
{
    const pq_failing_host *failing = pq_failing_hosts_find(&self->failing, image->host);
    const job *oldest_on_host = NULL;
    size_t total = 0, on_host = 0, in_repository = 0;
    int64_t now = pq_clock_ms();

    for (const job *other = self->running; other; other = other->next, total++) {
        if (!pq_str_equal(other->image.host, image->host))
            continue;
        oldest_on_host = on_host++ ? oldest_on_host : other;
        in_repository += pq_str_equal(other->image.path, image->path);
    }
    if (failing && now < failing->resumes_ms)
        return REFUSE;
    /* A failing host gets one job at a time, which finds out whether it is back. */
    if (failing && oldest_on_host)
        return failing->pause_ms && now - oldest_on_host->started_ms > PROBE_WAIT_MS ? REFUSE
                                                                                     : WAIT;
    if (total >= RUNNING_JOB_LIMIT || on_host >= RUNNING_JOB_LIMIT_PER_HOST)
        return WAIT;
    /* The first job in a repository gets the token for those that follow. */
    return in_repository && !pq_registry_client_has_session(self->client, image->host, image->path)
               ? WAIT
               : START;
}

static void admit_queued(provider *self)
{
    for (job **link = &self->queued, *each; (each = *link);) {
        admission verdict = admit(self, &each->image);
        if (verdict == WAIT) {
            link = &each->next;
            continue;
        }
        *link = each->next;
        if (verdict == START) {
            each->started_ms = pq_clock_ms();
            advance(each);
        } else {
            const char *reason = pq_failing_hosts_find(&self->failing, each->image.host)->reason;
            finish(each, pq_registry_failure(pq_str_format(
                             each->arena, "it is left alone for now, because %s", reason)));
        }
        if (each->call)
            append(&self->running, each);
        else
            pq_arena_free(each->arena);
    }
}

static int64_t next_wake_ms(const provider *self)
{
    for (const job *each = self->running; each; each = each->next)
        if (pq_fetch_waits_for_login(each->fetch))
            return pq_clock_ms() + LOGIN_POLL_MS;
    return INT64_MAX;
}

/* Most runs never look an image up, so they should not pay for starting libcurl. */
static pq_http *http_of(provider *self)
{
    if (!self->client) {
        pq_http *http = pq_http_new();
        self->client = pq_registry_client_new(http, self->trust, self->logins);
        atomic_store(&self->http, http);
        pq_http_wake(http); /* in place of any call of `wake` that came too early */
    }
    return atomic_load(&self->http);
}

static void run(void *context)
{
    provider *self = context;
    pq_http *http = http_of(self);

    advance_running(self);
    admit_queued(self);
    pq_http_run(http, next_wake_ms(self));
}

static void wake(void *context)
{
    pq_http *http = atomic_load(&((provider *)context)->http);

    if (http)
        pq_http_wake(http);
}

static void start(void *context, pq_lookup_call *call, const pq_value *query)
{
    pq_arena *arena = pq_arena_new(0);
    job *added = PQ_NEW(arena, job);
    provider *self = context;

    *added = (job){.owner = self, .arena = arena, .call = call, .query = query};
    added->image = pq_image_parse(pq_text(pq_get(query, "image")));
    added->next = self->queued;
    self->queued = added;
}

static void cancel_all(job *list)
{
    for (job *next; list; list = next) {
        next = list->next;
        pq_fetch_cancel(list->fetch);
        pq_arena_free(list->arena);
    }
}

static void close_provider(void *context)
{
    provider *self = context;

    cancel_all(self->queued);
    cancel_all(self->running);
    if (self->client) {
        pq_registry_client_free(self->client);
        pq_http_free(atomic_load(&self->http));
    }
    pq_logins_free(self->logins);
    pq_trust_free(self->trust);
    free(self);
}

bool pq_add_registry_provider(pq_lookup_cache *cache, const pq_registry_options *options,
                              pq_diag *diag)
{
    provider *self = pq_alloc(sizeof *self);

    self->trust = pq_trust_new(options->ca_file, diag);
    self->logins = pq_logins_new(&options->configs, diag);
    if (!self->trust || !self->logins) {
        close_provider(self);
        return false;
    }
    pq_lookup_cache_add(
        cache, (pq_provider){PQ_REGISTRY_PROVIDER, self, start, run, wake, close_provider});
    return true;
}
