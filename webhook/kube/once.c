#include "kube/once.h"

#include "base/clock.h"
#include "kube/backoff.h"
#include "kube/question.h"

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

struct pq_once {
    pq_oracle oracle;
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

static void forget(pq_once *once)
{
    tdestroy(once->memories, leave_to_arena);
    once->memories = NULL;
    pq_arena_reset(once->arena);
}

typedef struct {
    pq_arena *arena;
    memory *answered;
} waiting;

static void on_answer(pq_query *query, pq_answer answer)
{
    waiting *wait = query->owner;

    wait->answered = PQ_NEW(wait->arena, memory);
    wait->answered->answer = (pq_answer){answer.state, pq_str_copy(wait->arena, answer.text)};
}

/* Failures are remembered too, or a dead server would cost a timeout for each object. */
static pq_answer recall(pq_once *once, const pq_question *question)
{
    memory **known = tfind(&(memory){.key = question->key}, &once->memories, compare);

    if (known)
        return (*known)->answer;
    if (pq_arena_size(once->arena) > MEMORY_LIMIT)
        forget(once);

    waiting wait = {.arena = once->arena};
    pq_query *query = pq_query_new(question, TIMEOUT_MS);
    query->owner = &wait;
    query->done = on_answer;
    pq_query_start(query, once->client, NULL);
    while (!wait.answered)
        pq_client_run(once->client, INT64_MAX);
    pq_query_free(query);

    wait.answered->key = pq_str_copy(once->arena, question->key);
    tsearch(wait.answered, &once->memories, compare);
    return wait.answered->answer;
}

static pq_answer ask(void *context, const pq_question *question, pq_arena *arena)
{
    pq_once *once = context;
    /* The caller's arena may run out and jump away, so it is not touched under the lock. */
    pq_arena *own = pq_arena_new_owned(arena, 0);

    pthread_mutex_lock(&once->lock);
    pq_answer answer = recall(once, question);
    answer.text = pq_str_copy(own, answer.text);
    pthread_mutex_unlock(&once->lock);
    return answer;
}

pq_once *pq_once_open(pq_cluster *cluster, pq_diag *diag)
{
    pq_once *once = pq_alloc(sizeof *once);

    once->oracle = (pq_oracle){ask, once};
    once->client = pq_client_new(cluster);
    once->arena = pq_arena_new(0);
    pthread_mutex_init(&once->lock, NULL);

    pq_call_options options = {.path = PQ_STR("/api"), .timeout_ms = TIMEOUT_MS};
    pq_reply reply = pq_client_fetch(once->client, options, once->arena);
    if (!reply.error.len)
        return once;
    pq_diag_fail(diag, (pq_place){0}, "cannot use the cluster at %s: %.*s",
                 pq_cluster_server(cluster), PQ_FMT(reply.error));
    pq_once_close(once);
    return NULL;
}

void pq_once_close(pq_once *once)
{
    if (!once)
        return;
    forget(once);
    pq_arena_free(once->arena);
    pq_client_free(once->client);
    pthread_mutex_destroy(&once->lock);
    free(once);
}

static void list_all(pq_client *client, pq_mirror **mirrors, size_t count)
{
    int64_t patience_ends = pq_clock_ms() + PATIENCE_MS;

    for (;;) {
        int64_t due = INT64_MAX;
        bool busy = false;
        for (size_t i = 0; i < count; i++) {
            const pq_mirror_view *view = pq_mirror_look(mirrors[i]);
            bool given_up = view->failed && !(view->retrying && pq_clock_ms() < patience_ends);
            if (view->state == PQ_FACTS_UNKNOWN && !given_up) {
                busy = true;
                due = pq_earlier(due, pq_mirror_tick(mirrors[i]));
            }
        }
        if (!busy)
            return;
        pq_client_run(client, due);
    }
}

pq_snapshot *pq_once_snapshot(pq_once *once, pq_policy_set *policies, pq_diag *diag)
{
    size_t count = policies->sources.count;
    pq_mirror **mirrors = pq_alloc(count * sizeof *mirrors);
    pq_fact_table **tables = pq_alloc(count * sizeof *tables);

    for (size_t i = 0; i < count; i++)
        mirrors[i] = pq_mirror_new(once->client, &policies->sources.items[i], 0);
    list_all(once->client, mirrors, count);
    for (size_t i = 0; i < count; i++) {
        tables[i] = pq_mirror_table(mirrors[i]);
        if (pq_fact_table_state(tables[i]) == PQ_FACTS_UNKNOWN)
            pq_diag_warn(diag, (pq_place){0}, "cannot read %.*s, which policies need: %.*s",
                         PQ_FMT(policies->sources.items[i].label),
                         PQ_FMT(pq_fact_table_reason(tables[i])));
    }
    pq_snapshot *snapshot = pq_snapshot_new(policies, tables);
    for (size_t i = 0; i < count; i++)
        pq_mirror_free(mirrors[i]);
    free(tables);
    free(mirrors);
    return snapshot;
}

const pq_oracle *pq_once_oracle(pq_once *once)
{
    return &once->oracle;
}

pq_client *pq_once_client(pq_once *once)
{
    return once->client;
}
