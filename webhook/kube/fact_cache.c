#include "kube/fact_cache.h"

#include "base/clock.h"
#include "doc/edit.h"
#include "kube/backoff.h"
#include "kube/lookup_call.h"
#include "policy/set.h"

#include <pthread.h>
#include <stdlib.h>

/* How long a new set waits for its sources before it goes live with some unknown. */
#define FIRST_WAIT_MS 5000
#define EDIT_WAIT_MS 750

/* A policy set with what it reads. */
typedef struct {
    pq_arena *arena;
    pq_policy_set *policies;
    pq_snapshot *from_files;
    pq_informer **informers;  /* one for each source */
    pq_informer_status *seen; /* copies for pq_fact_cache_status, under the lock */
} following;

typedef TAILQ_HEAD(, pq_lookup_call) queries;

/* What a query's `owner` points at. */
typedef struct {
    pq_fact_cache *fact_cache;
    pq_answered *done;
    void *context;
} asker;

struct pq_fact_cache {
    pq_fact_cache_options options;
    pq_client *client;
    pthread_t thread;

    pthread_mutex_t lock; /* guards the next four; only the thread changes `current` */
    following *next, *current;
    queries asked;
    size_t in_flight;

    queries started;
    int64_t debut_ms; /* when `current` goes live at the latest; 0 once it has */
    uint64_t published_changes;
};

static size_t source_count(const following *set)
{
    return set ? set->policies->sources.count : 0;
}

static void following_free(following *set)
{
    if (!set)
        return;
    for (size_t i = 0; i < source_count(set); i++)
        pq_informer_free(set->informers[i]);
    pq_snapshot_release(set->from_files);
    pq_policy_set_release(set->policies);
    pq_arena_free(set->arena);
}

/* The place of the mirror that holds the same data as `source`, or NULL. */
static pq_informer **informer_of(following *set, const pq_source *source)
{
    for (size_t i = 0; i < source_count(set); i++)
        if (set->informers[i] &&
            pq_str_equal(set->policies->sources.items[i].identity, source->identity))
            return &set->informers[i];
    return NULL;
}

static void share_status(following *set)
{
    for (size_t i = 0; i < source_count(set); i++)
        set->seen[i] = *pq_informer_status_of(set->informers[i]);
}

static void adopt(pq_fact_cache *fact_cache, following *next)
{
    following *previous = fact_cache->current;

    for (size_t i = 0; i < source_count(next); i++) {
        const pq_source *source = &next->policies->sources.items[i];
        pq_informer **kept = informer_of(previous, source);
        next->informers[i] =
            kept ? *kept
                 : pq_informer_new(fact_cache->client, source, fact_cache->options.max_age_ms);
        if (kept)
            *kept = NULL;
    }
    share_status(next);
    pthread_mutex_lock(&fact_cache->lock);
    fact_cache->current = next;
    pthread_mutex_unlock(&fact_cache->lock);
    if (!fact_cache->debut_ms)
        fact_cache->debut_ms = pq_clock_ms() + (previous ? EDIT_WAIT_MS : FIRST_WAIT_MS);
    following_free(previous);
}

static void publish(pq_fact_cache *fact_cache)
{
    following *set = fact_cache->current;
    pq_fact_table **tables = pq_alloc(source_count(set) * sizeof *tables);

    for (size_t i = 0; i < source_count(set); i++)
        tables[i] = pq_fact_table_overlaid(pq_informer_table(set->informers[i]),
                                           pq_fact_table_overlay(set->from_files->tables[i]));
    pq_snapshot *snapshot = pq_snapshot_new(set->policies, tables);
    for (size_t i = 0; i < source_count(set); i++)
        pq_fact_table_release(tables[i]);
    free(tables);
    fact_cache->options.publish(fact_cache->options.context, snapshot);
    pq_snapshot_release(snapshot);
}

/* Publishes if that is due, and returns when it next may be. */
static int64_t consider_publishing(pq_fact_cache *fact_cache)
{
    uint64_t changes = 0;
    bool settled = true;

    for (size_t i = 0; i < source_count(fact_cache->current); i++) {
        const pq_informer_status *view = pq_informer_status_of(fact_cache->current->informers[i]);
        changes += view->changes;
        settled &= view->state != PQ_FACTS_UNKNOWN || (view->failed && !view->retrying);
    }
    if (!fact_cache->debut_ms && changes == fact_cache->published_changes)
        return INT64_MAX;
    if (!settled && pq_clock_ms() < fact_cache->debut_ms)
        return fact_cache->debut_ms;
    publish(fact_cache);
    fact_cache->debut_ms = 0;
    fact_cache->published_changes = changes;
    return INT64_MAX;
}

static void on_answer(pq_lookup_call *query, pq_answer answer)
{
    const asker *who = query->owner;
    pq_fact_cache *fact_cache = who->fact_cache;

    TAILQ_REMOVE(&fact_cache->started, query, link);
    pthread_mutex_lock(&fact_cache->lock);
    fact_cache->in_flight--;
    pthread_mutex_unlock(&fact_cache->lock);
    who->done(who->context, answer);
    pq_lookup_call_free(query);
}

/* Moves the oldest new question to those that are started. NULL if there is none. */
static pq_lookup_call *take_lookup(pq_fact_cache *fact_cache)
{
    pthread_mutex_lock(&fact_cache->lock);
    pq_lookup_call *query = TAILQ_FIRST(&fact_cache->asked);
    if (query) {
        TAILQ_REMOVE(&fact_cache->asked, query, link);
        TAILQ_INSERT_TAIL(&fact_cache->started, query, link);
    }
    pthread_mutex_unlock(&fact_cache->lock);
    return query;
}

/* Returns when the next step is due. */
static int64_t step(pq_fact_cache *fact_cache)
{
    int64_t due = INT64_MAX;

    pthread_mutex_lock(&fact_cache->lock);
    following *next = fact_cache->next;
    fact_cache->next = NULL;
    pthread_mutex_unlock(&fact_cache->lock);
    if (next)
        adopt(fact_cache, next);

    for (pq_lookup_call *query; (query = take_lookup(fact_cache));) {
        pq_informer **known = informer_of(fact_cache->current, query->lookup.source);
        pq_lookup_call_start(query, fact_cache->client, known ? *known : NULL);
    }
    for (size_t i = 0; i < source_count(fact_cache->current); i++)
        due = pq_earlier(due, pq_informer_tick(fact_cache->current->informers[i]));
    due = pq_earlier(due, consider_publishing(fact_cache));

    pthread_mutex_lock(&fact_cache->lock);
    share_status(fact_cache->current);
    pthread_mutex_unlock(&fact_cache->lock);
    return due;
}

static void *run(void *context)
{
    pq_fact_cache *fact_cache = context;

    while (!pq_client_interrupted(fact_cache->client))
        pq_client_run(fact_cache->client, step(fact_cache));
    /* An answer's callback may ask again, so look for new questions until none is left. */
    for (pq_lookup_call *open;
         (open = TAILQ_FIRST(&fact_cache->started)) || (open = take_lookup(fact_cache));)
        open->done(open, (pq_answer){PQ_ANSWER_FAILED, PQ_STR("the server is shutting down")});
    return NULL;
}

pq_fact_cache *pq_fact_cache_start(const pq_fact_cache_options *options)
{
    pq_fact_cache *fact_cache = pq_alloc(sizeof *fact_cache);

    fact_cache->options = *options;
    if (!options->max_age_ms)
        fact_cache->options.max_age_ms = PQ_FACT_MAX_AGE_MS;
    fact_cache->client = pq_client_new(options->cluster);
    pthread_mutex_init(&fact_cache->lock, NULL);
    TAILQ_INIT(&fact_cache->asked);
    TAILQ_INIT(&fact_cache->started);
    if (pthread_create(&fact_cache->thread, NULL, run, fact_cache) != 0)
        abort();
    return fact_cache;
}

void pq_fact_cache_follow(pq_fact_cache *fact_cache, pq_policy_set *policies,
                          const pq_values *objects)
{
    pq_arena *arena = pq_arena_new(0);
    following *set = PQ_NEW(arena, following);

    set->arena = arena;
    set->policies = pq_policy_set_retain(policies);
    set->informers = PQ_NEW_ARRAY(arena, pq_informer *, policies->sources.count);
    set->seen = PQ_NEW_ARRAY(arena, pq_informer_status, policies->sources.count);
    set->from_files = pq_snapshot_of_objects(policies, objects);

    pthread_mutex_lock(&fact_cache->lock);
    following *overtaken = fact_cache->next;
    fact_cache->next = set;
    pthread_mutex_unlock(&fact_cache->lock);
    following_free(overtaken);
    pq_client_wake(fact_cache->client);
}

bool pq_fact_cache_look_up(pq_fact_cache *fact_cache, const pq_lookup *lookup, pq_answered *done,
                           void *context)
{
    pq_lookup_call *query = pq_lookup_call_new(lookup, PQ_LOOKUP_TIMEOUT_MS);
    asker *who = PQ_NEW(query->arena, asker);

    *who = (asker){fact_cache, done, context};
    query->owner = who;
    query->done = on_answer;

    pthread_mutex_lock(&fact_cache->lock);
    bool has_room = fact_cache->in_flight < PQ_LOOKUP_LIMIT;
    if (has_room) {
        fact_cache->in_flight++;
        TAILQ_INSERT_TAIL(&fact_cache->asked, query, link);
    }
    pthread_mutex_unlock(&fact_cache->lock);

    if (has_room)
        pq_client_wake(fact_cache->client);
    else
        pq_lookup_call_free(query);
    return has_room;
}

/* Sources that differ only in the fields they keep share a label, and show as the older of them. */
static void add_status(pq_arena *arena, pq_source_statuses *rows, pq_source_status row)
{
    for (size_t i = 0; i < rows->count; i++) {
        if (pq_str_equal(rows->items[i].label, row.label)) {
            if (row.age_ms > rows->items[i].age_ms)
                rows->items[i] = row;
            return;
        }
    }
    PQ_PUSH(arena, *rows, row);
}

pq_source_statuses pq_fact_cache_status(pq_fact_cache *fact_cache, pq_arena *arena)
{
    /* The caller's arena may run out and jump away, so it is not touched under the lock. */
    pq_arena *own = pq_arena_new_owned(arena, 0);
    pq_source_statuses rows = {0};

    pthread_mutex_lock(&fact_cache->lock);
    for (size_t i = 0; i < source_count(fact_cache->current); i++) {
        const pq_informer_status *seen = &fact_cache->current->seen[i];
        pq_str label = pq_str_copy(own, fact_cache->current->policies->sources.items[i].label);
        add_status(own, &rows,
                   (pq_source_status){label, seen->state, seen->objects,
                                      pq_clock_ms() - seen->confirmed_ms});
    }
    pthread_mutex_unlock(&fact_cache->lock);
    return rows;
}

void pq_fact_cache_stop(pq_fact_cache *fact_cache)
{
    if (!fact_cache)
        return;
    pq_client_interrupt(fact_cache->client);
    pthread_join(fact_cache->thread, NULL);
    following_free(fact_cache->next);
    following_free(fact_cache->current);
    pq_client_free(fact_cache->client);
    pthread_mutex_destroy(&fact_cache->lock);
    free(fact_cache);
}
