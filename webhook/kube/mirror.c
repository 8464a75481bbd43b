/* A round lists the source and then watches it for as long as that goes well. Discovery comes in
 * only to find a kind's resource, or to learn why a list was not found or was refused. */
#include "kube/mirror.h"

#include "base/clock.h"
#include "base/log.h"
#include "kube/api.h"
#include "kube/backoff.h"
#include "kube/discovery.h"
#include "kube/events.h"

/* A watch that the server does not end on time has gone silent. */
#define WATCH_MS 30000
#define WATCH_GRACE_MS 5000
#define POLL_MS 8000        /* for a kind that is not installed */
#define REDISCOVER_MS 30000 /* for whether it came at another version */
#define FIRST_PAGE_TIMEOUT_MS 20000
/* A starting API server answers 403 and 404 for a moment, which must not throw known objects away.
 */
#define DOUBT_MS 3000
#define NEVER INT64_MAX

struct pq_mirror {
    pq_mirror_view view;
    pq_arena *arena;
    pq_client *client;
    pq_source source;
    int64_t max_age_ms;

    pq_store store, incoming;
    pq_events events; /* with a version, the next step is a watch; without, a list */
    pq_fact_table *table;
    char reason[768]; /* of the last failure */
    char resource[256];

    pq_call *call;
    pq_finder *finder;
    int64_t due_ms, backoff_ms;
    size_t page_size;
    bool discovered; /* in this round */
    int64_t discovered_ms, doubted_ms, watch_began_ms, watch_ms;
};

static void list_page(pq_mirror *mirror, pq_str token);

static void note_change(pq_mirror *mirror)
{
    pq_fact_table_release(mirror->table);
    mirror->table = NULL;
    mirror->view.changes++;
    mirror->view.objects = mirror->store.count;
}

static void become(pq_mirror *mirror, pq_fact_state state)
{
    if (state == mirror->view.state)
        return;
    if (state != PQ_FACTS_LISTED) {
        pq_store_clear(&mirror->store);
        mirror->events.version[0] = '\0';
    }
    if (state == PQ_FACTS_UNKNOWN && mirror->max_age_ms)
        PQ_LOG("warn", "source is unknown now", {"source", mirror->source.label},
               {"error", pq_str_of(mirror->reason)});
    mirror->view.state = state;
    note_change(mirror);
}

static void confirm(pq_mirror *mirror)
{
    mirror->view.confirmed_ms = pq_clock_ms();
    mirror->doubted_ms = 0;
}

static void recover(pq_mirror *mirror)
{
    if (mirror->view.failed && mirror->max_age_ms)
        PQ_LOG("info", "source is followed again", {"source", mirror->source.label});
    mirror->view.failed = mirror->view.retrying = false;
    mirror->backoff_ms = 0;
}

/* Whether bad news has lasted long enough to be believed. */
static bool is_beyond_doubt(pq_mirror *mirror)
{
    if (!mirror->doubted_ms)
        mirror->doubted_ms = pq_clock_ms();
    return mirror->view.state != PQ_FACTS_LISTED || pq_clock_ms() - mirror->doubted_ms >= DOUBT_MS;
}

static void retry(pq_mirror *mirror, int64_t retry_after_ms)
{
    mirror->due_ms = pq_clock_ms() + pq_backoff(&mirror->backoff_ms, retry_after_ms);
}

static void fail(pq_mirror *mirror, const pq_reply *reply)
{
    bool is_news = !mirror->view.failed;

    snprintf(mirror->reason, sizeof mirror->reason, "%.*s", PQ_FMT(reply->error));
    if (is_news && mirror->max_age_ms)
        PQ_LOG("warn", "cannot follow source", {"source", mirror->source.label},
               {"error", reply->error});
    if (mirror->view.state == PQ_FACTS_UNKNOWN)
        note_change(mirror); /* its table gives the reason */
    mirror->view.failed = true;
    mirror->view.retrying = reply->retry_after_ms || reply->status == 429 || reply->status == 410;
    pq_store_clear(&mirror->incoming);
    retry(mirror, reply->retry_after_ms);
}

/* What we hold outlives an outage, but not an answer that contradicts it. */
static void fail_to_list(pq_mirror *mirror, const pq_reply *reply)
{
    long status = reply->status;
    bool is_refusal = status == 401 || status == 403 || status == 404 || status == 200;
    bool may_be_installed = mirror->view.state == PQ_FACTS_NOT_INSTALLED && status >= 500;

    fail(mirror, reply);
    if (!status) /* the server that answers next may be starting, too */
        mirror->doubted_ms = 0;
    if ((is_refusal || (may_be_installed && !reply->retry_after_ms)) && is_beyond_doubt(mirror))
        become(mirror, PQ_FACTS_UNKNOWN);
}

/* Ends a round that went well and has nothing to watch. */
static void poll_later(pq_mirror *mirror)
{
    int64_t pause = pq_jitter(pq_earlier(POLL_MS, mirror->max_age_ms / 3));

    recover(mirror);
    mirror->due_ms = mirror->max_age_ms ? pq_clock_ms() + pause : NEVER;
}

static void find_not_installed(pq_mirror *mirror)
{
    if (!is_beyond_doubt(mirror)) {
        retry(mirror, 0);
        return;
    }
    if (mirror->view.state != PQ_FACTS_NOT_INSTALLED && mirror->max_age_ms)
        PQ_LOG("info", "source's kind is not installed", {"source", mirror->source.label});
    become(mirror, PQ_FACTS_NOT_INSTALLED);
    confirm(mirror);
    poll_later(mirror);
}

static void on_discovery(void *context, const pq_discovery *discovery)
{
    pq_mirror *mirror = context;

    mirror->finder = NULL;
    mirror->discovered = true;
    mirror->discovered_ms = pq_clock_ms();
    if (discovery->service == PQ_SERVED) {
        snprintf(mirror->resource, sizeof mirror->resource, "%.*s", PQ_FMT(discovery->resource));
        mirror->view.resource = pq_str_of(mirror->resource);
        mirror->view.scope = discovery->scope;
        list_page(mirror, PQ_STR(""));
    } else if (discovery->service == PQ_NOT_SERVED) {
        find_not_installed(mirror);
    } else {
        fail_to_list(mirror, &discovery->reply);
    }
}

static void discover(pq_mirror *mirror)
{
    mirror->finder = pq_finder_start(mirror->client, &mirror->source, 0, on_discovery, mirror);
}

static pq_collection collection_of(const pq_mirror *mirror)
{
    const pq_source *source = &mirror->source;
    pq_str namespace = mirror->view.scope == PQ_CLUSTER_SCOPE ? PQ_STR("") : source->namespace;

    return (pq_collection){source->group, source->version, mirror->view.resource, namespace,
                           source->name};
}

static void on_list_failure(pq_mirror *mirror, const pq_reply *reply)
{
    size_t smaller = pq_page_shrink(reply, mirror->page_size);
    bool still_missing = reply->status == 404 && mirror->view.state == PQ_FACTS_NOT_INSTALLED &&
                         pq_clock_ms() - mirror->discovered_ms < REDISCOVER_MS;

    pq_store_clear(&mirror->incoming);
    if (smaller) {
        mirror->page_size = smaller;
        list_page(mirror, PQ_STR(""));
    } else if (still_missing && !mirror->discovered) {
        find_not_installed(mirror);
    } else if ((reply->status == 403 || reply->status == 404) && !mirror->discovered) {
        /* RBAC also refuses a kind that is not installed. */
        discover(mirror);
    } else {
        fail_to_list(mirror, reply);
    }
}

static void finish_list(pq_mirror *mirror, const pq_value *last_page)
{
    pq_store_clear(&mirror->store);
    mirror->store = mirror->incoming;
    mirror->incoming = (pq_store){0};
    mirror->view.state = PQ_FACTS_LISTED;
    note_change(mirror);
    confirm(mirror);
    pq_events_mark(&mirror->events, last_page);
    mirror->due_ms = 0;
    if (!mirror->max_age_ms || !mirror->events.version[0]) /* some APIs cannot be watched */
        poll_later(mirror);
}

static void on_page(void *context, const pq_reply *reply)
{
    pq_mirror *mirror = context;
    pq_values objects = {0};

    mirror->call = NULL;
    if (reply->error.len) {
        on_list_failure(mirror, reply);
        return;
    }
    if (!pq_page_items(reply->arena, reply->document, &objects)) {
        fail(mirror, &(pq_reply){.error = PQ_STR("the answer is no list")});
        return;
    }
    for (size_t i = 0; i < objects.count; i++)
        pq_store_put(&mirror->incoming, &mirror->source, objects.items[i]);
    pq_str token = pq_text(pq_dig(reply->document, "metadata.continue"));
    if (token.len)
        list_page(mirror, token);
    else
        finish_list(mirror, reply->document);
}

static void list_page(pq_mirror *mirror, pq_str token)
{
    pq_arena *scratch = pq_arena_new(0);
    pq_collection collection = collection_of(mirror);
    pq_call_options options = {
        .path = pq_page_path(scratch, &collection, mirror->page_size, token),
        .timeout_ms = token.len ? PQ_LIST_TIMEOUT_MS : FIRST_PAGE_TIMEOUT_MS,
        .done = on_page,
        .context = mirror,
    };

    mirror->call = pq_client_send(mirror->client, &options);
    pq_arena_free(scratch);
}

static bool on_events(void *context, pq_str bytes)
{
    pq_mirror *mirror = context;
    pq_events *events = &mirror->events;
    size_t before = events->count;
    char version_before[PQ_VERSION_SIZE];

    /* It grew too old while this watch was silent, and events alone cannot refill it. */
    if (mirror->view.state != PQ_FACTS_LISTED)
        return false;
    memcpy(version_before, events->version, sizeof version_before);
    bool going = pq_events_feed(events, bytes);
    if (events->changed)
        note_change(mirror);
    events->changed = false;
    if (strcmp(version_before, events->version) != 0)
        confirm(mirror);
    if (events->count > before)
        recover(mirror);
    return going;
}

static void on_watch_end(void *context, const pq_reply *reply)
{
    pq_mirror *mirror = context;
    pq_events *events = &mirror->events;
    int64_t lasted = pq_clock_ms() - mirror->watch_began_ms;
    bool ran_its_time = !reply->error.len && lasted >= mirror->watch_ms / 2;
    pq_reply failure = *reply;

    mirror->call = NULL;
    pq_events_end(events);
    if (ran_its_time) {
        recover(mirror);
        mirror->due_ms = 0;
        return;
    }
    if (events->expired || reply->status == 410) {
        events->version[0] = '\0';
        retry(mirror, 0);
        return;
    }
    /* A watch that was only cut off goes on where it was. After anything worse we list again: the
     * server may have come back with an older etcd, and would never reach our version. */
    bool was_cut =
        !events->error[0] && !reply->timed_out && (reply->status == 200 || !reply->status);
    if (was_cut && (events->count || !mirror->backoff_ms)) {
        retry(mirror, 0);
        return;
    }
    if (reply->status != 429)
        events->version[0] = '\0';
    if (events->error[0])
        failure.error = pq_str_of(events->error);
    else if (reply->timed_out)
        failure.error = PQ_STR("the watch went silent");
    else if (!reply->error.len)
        failure.error = PQ_STR("the watch keeps ending early");
    fail(mirror, &failure);
}

static void watch(pq_mirror *mirror)
{
    pq_arena *scratch = pq_arena_new(0);
    pq_collection collection = collection_of(mirror);
    int64_t quarter = mirror->max_age_ms / 4 < 1000 ? 1000 : mirror->max_age_ms / 4;
    int seconds = (int)((pq_jitter(pq_earlier(WATCH_MS, quarter)) + 500) / 1000);

    mirror->watch_ms = (int64_t)seconds * 1000;
    mirror->watch_began_ms = pq_clock_ms();
    mirror->events.count = 0;
    mirror->events.error[0] = '\0';
    mirror->events.expired = false;
    pq_call_options options = {
        .path = pq_watch_path(scratch, &collection, pq_str_of(mirror->events.version), seconds),
        .timeout_ms = mirror->watch_ms + pq_earlier(WATCH_GRACE_MS, quarter),
        .stream = on_events,
        .done = on_watch_end,
        .context = mirror,
    };
    mirror->call = pq_client_send(mirror->client, &options);
    pq_arena_free(scratch);
}

/* Returns when the objects will be too old. */
static int64_t check_age(pq_mirror *mirror)
{
    if (!mirror->max_age_ms || mirror->view.state == PQ_FACTS_UNKNOWN)
        return NEVER;
    int64_t expiry = mirror->view.confirmed_ms + mirror->max_age_ms;
    if (pq_clock_ms() < expiry)
        return expiry;
    snprintf(mirror->reason, sizeof mirror->reason, "the cluster has not confirmed it for %lld s",
             (long long)(mirror->max_age_ms / 1000));
    become(mirror, PQ_FACTS_UNKNOWN);
    return NEVER;
}

int64_t pq_mirror_tick(pq_mirror *mirror)
{
    int64_t expiry = check_age(mirror);

    if (mirror->call || mirror->finder)
        return expiry;
    if (pq_clock_ms() < mirror->due_ms)
        return pq_earlier(expiry, mirror->due_ms);
    mirror->discovered = false;
    /* A server whose cache has lost touch with etcd still ends its watches on time, so only a list
     * can tell quiet from stale. */
    if (pq_clock_ms() - mirror->view.confirmed_ms >= mirror->max_age_ms / 2)
        mirror->events.version[0] = '\0';
    if (mirror->events.version[0])
        watch(mirror);
    else if (mirror->source.resource.len)
        list_page(mirror, PQ_STR(""));
    else
        discover(mirror);
    return expiry;
}

pq_mirror *pq_mirror_new(pq_client *client, const pq_source *source, int64_t max_age_ms)
{
    pq_arena *arena = pq_arena_new(0);
    pq_mirror *mirror = PQ_NEW(arena, pq_mirror);

    mirror->arena = arena;
    mirror->client = client;
    mirror->source = pq_source_copy(arena, source);
    mirror->max_age_ms = max_age_ms;
    mirror->page_size = PQ_PAGE_SIZE;
    mirror->events = (pq_events){.source = &mirror->source, .store = &mirror->store};
    mirror->view = (pq_mirror_view){.source = &mirror->source,
                                    .resource = mirror->source.resource,
                                    .state = PQ_FACTS_UNKNOWN,
                                    .confirmed_ms = pq_clock_ms()};
    snprintf(mirror->reason, sizeof mirror->reason, "it has not been listed yet");
    return mirror;
}

void pq_mirror_free(pq_mirror *mirror)
{
    if (!mirror)
        return;
    pq_call_cancel(mirror->call);
    pq_finder_cancel(mirror->finder);
    pq_events_end(&mirror->events);
    pq_store_clear(&mirror->store);
    pq_store_clear(&mirror->incoming);
    pq_fact_table_release(mirror->table);
    pq_arena_free(mirror->arena);
}

const pq_mirror_view *pq_mirror_look(const pq_mirror *mirror)
{
    return &mirror->view;
}

pq_fact_table *pq_mirror_table(pq_mirror *mirror)
{
    if (mirror->table)
        return mirror->table;
    if (mirror->view.state == PQ_FACTS_LISTED)
        mirror->table = pq_store_table(&mirror->store, mirror->view.scope);
    else if (mirror->view.state == PQ_FACTS_NOT_INSTALLED)
        mirror->table = pq_fact_table_not_installed();
    else
        mirror->table = pq_fact_table_unknown(pq_str_of(mirror->reason));
    return mirror->table;
}
