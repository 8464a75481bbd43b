#include "kube/sync_client.h"

#include "base/clock.h"
#include "kube/backoff.h"
#include "kube/lookup_call.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

#define TIMEOUT_MS 15000  /* of the first call and of a question */
#define PATIENCE_MS 30000 /* with a server that asks us to come back */
#define MEMORY_LIMIT (8 * PQ_MIB)

typedef struct {
    pq_str key;
    pq_answer answer;
} memory;

struct pq_sync_client {
    pq_resolver resolver;
    pthread_mutex_t lock; /* held while the oracle uses what follows */
    pq_client *client;
    pq_arena *arena; /* of the memories */
    void *memories;
};

static int compare(const void *a, const void *b)
{
    return pq_str_compare(((const memory *)a)->key, ((const memory *)b)->key);
}

static void leave_to_arena(void *node)
{
    (void)node;
}

static void forget(pq_sync_client *sync)
{
    tdestroy(sync->memories, leave_to_arena);
    sync->memories = NULL;
    pq_arena_reset(sync->arena);
}

typedef struct {
    pq_arena *arena;
    memory *answered;
} waiting;

static void on_answer(pq_lookup_call *query, pq_answer answer)
{
    waiting *wait = query->owner;

    wait->answered = PQ_NEW(wait->arena, memory);
    wait->answered->answer = (pq_answer){answer.state, pq_str_copy(wait->arena, answer.text)};
}

/* Failures are remembered too, or a dead server would cost a timeout for each object. */
static pq_answer recall(pq_sync_client *sync, const pq_lookup *lookup)
{
    memory **known = tfind(&(memory){.key = lookup->key}, &sync->memories, compare);

    if (known)
        return (*known)->answer;
    if (pq_arena_size(sync->arena) > MEMORY_LIMIT)
        forget(sync);

    waiting wait = {.arena = sync->arena};
    pq_lookup_call *query = pq_lookup_call_new(lookup, TIMEOUT_MS);
    query->owner = &wait;
    query->done = on_answer;
    pq_lookup_call_start(query, sync->client, NULL);
    while (!wait.answered)
        pq_client_run(sync->client, INT64_MAX);
    pq_lookup_call_free(query);

    wait.answered->key = pq_str_copy(sync->arena, lookup->key);
    tsearch(wait.answered, &sync->memories, compare);
    return wait.answered->answer;
}

static pq_answer ask(void *context, const pq_lookup *lookup, pq_arena *arena)
{
    pq_sync_client *sync = context;
    /* The caller's arena may run out and jump away, so it is not touched under the lock. */
    pq_arena *own = pq_arena_new_owned(arena, 0);

    pthread_mutex_lock(&sync->lock);
    pq_answer answer = recall(sync, lookup);
    answer.text = pq_str_copy(own, answer.text);
    pthread_mutex_unlock(&sync->lock);
    return answer;
}

pq_sync_client *pq_sync_client_open(pq_cluster *cluster, pq_diag *diag)
{
    pq_sync_client *sync = pq_alloc(sizeof *sync);

    sync->resolver = (pq_resolver){ask, sync};
    sync->client = pq_client_new(cluster);
    sync->arena = pq_arena_new(0);
    pthread_mutex_init(&sync->lock, NULL);

    pq_call_options options = {.path = PQ_STR("/api"), .timeout_ms = TIMEOUT_MS};
    pq_reply reply = pq_client_fetch(sync->client, options, sync->arena);
    if (!reply.error.len)
        return sync;
    pq_diag_fail(diag, (pq_location){0}, "cannot use the cluster at %s: %.*s",
                 pq_cluster_server(cluster), PQ_FMT(reply.error));
    pq_sync_client_close(sync);
    return NULL;
}

void pq_sync_client_close(pq_sync_client *sync)
{
    if (!sync)
        return;
    forget(sync);
    pq_arena_free(sync->arena);
    pq_client_free(sync->client);
    pthread_mutex_destroy(&sync->lock);
    free(sync);
}

static void list_all(pq_client *client, pq_informer **informers, size_t count)
{
    int64_t patience_ends = pq_clock_ms() + PATIENCE_MS;

    for (;;) {
        int64_t due = INT64_MAX;
        bool busy = false;
        for (size_t i = 0; i < count; i++) {
            const pq_informer_status *view = pq_informer_status_of(informers[i]);
            bool given_up = view->failed && !(view->retrying && pq_clock_ms() < patience_ends);
            if (view->state == PQ_FACTS_UNKNOWN && !given_up) {
                busy = true;
                due = pq_earlier(due, pq_informer_tick(informers[i]));
            }
        }
        if (!busy)
            return;
        pq_client_run(client, due);
    }
}

pq_snapshot *pq_sync_client_snapshot(pq_sync_client *sync, pq_policy_set *policies, pq_diag *diag)
{
    size_t count = policies->sources.count;
    pq_informer **informers = pq_alloc(count * sizeof *informers);
    pq_fact_table **tables = pq_alloc(count * sizeof *tables);

    for (size_t i = 0; i < count; i++)
        informers[i] = pq_informer_new(sync->client, &policies->sources.items[i], 0);
    list_all(sync->client, informers, count);
    for (size_t i = 0; i < count; i++) {
        tables[i] = pq_informer_table(informers[i]);
        if (pq_fact_table_state(tables[i]) == PQ_FACTS_UNKNOWN)
            pq_diag_warn(diag, (pq_location){0}, "cannot read %.*s, which policies need: %.*s",
                         PQ_FMT(policies->sources.items[i].label),
                         PQ_FMT(pq_fact_table_reason(tables[i])));
    }
    pq_snapshot *snapshot = pq_snapshot_new(policies, tables);
    for (size_t i = 0; i < count; i++)
        pq_informer_free(informers[i]);
    free(tables);
    free(informers);
    return snapshot;
}

const pq_resolver *pq_sync_client_resolver(pq_sync_client *sync)
{
    return &sync->resolver;
}

pq_client *pq_sync_client_calls(pq_sync_client *sync)
{
    return sync->client;
}
