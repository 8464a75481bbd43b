#include "kube/live.h"

#include "base/clock.h"
#include "doc/edit.h"
#include "kube/backoff.h"
#include "kube/question.h"
#include "policy/set.h"

#include <pthread.h>
#include <stdlib.h>

/* How long a new set waits for its sources before it goes live with some unknown. */
#define FIRST_WAIT_MS 5000
#define EDIT_WAIT_MS 750
#define BATCH_MS 50 /* between two snapshots of one set */

/* A policy set with what it reads. */
typedef struct {
    pq_arena *arena;
    pq_policy_set *policies;
    pq_values objects;
    pq_mirror **mirrors;  /* one for each source */
    pq_mirror_view *seen; /* copies for pq_live_status, under the lock */
} following;

typedef TAILQ_HEAD(, pq_query) queries;

/* What a query's `owner` points at. */
typedef struct {
    pq_live *live;
    pq_answered *done;
    void *context;
} asker;

struct pq_live {
    pq_live_options options;
    pq_client *client;
    pthread_t thread;

    pthread_mutex_t lock; /* guards the next four; only the thread changes `current` */
    following *next, *current;
    queries asked;
    size_t in_flight;

    queries started;
    int64_t debut_ms; /* when `current` goes live at the latest; 0 once it has */
    int64_t published_ms;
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
        pq_mirror_free(set->mirrors[i]);
    pq_policy_set_release(set->policies);
    pq_arena_free(set->arena);
}

/* The place of the mirror that holds the same data as `source`, or NULL. */
static pq_mirror **mirror_of(following *set, const pq_source *source)
{
    for (size_t i = 0; i < source_count(set); i++)
        if (set->mirrors[i] &&
            pq_str_equal(set->policies->sources.items[i].identity, source->identity))
            return &set->mirrors[i];
    return NULL;
}

static void share_status(following *set)
{
    for (size_t i = 0; i < source_count(set); i++)
        set->seen[i] = *pq_mirror_look(set->mirrors[i]);
}

static void adopt(pq_live *live, following *next)
{
    following *previous = live->current;

    for (size_t i = 0; i < source_count(next); i++) {
        const pq_source *source = &next->policies->sources.items[i];
        pq_mirror **kept = mirror_of(previous, source);
        next->mirrors[i] =
            kept ? *kept : pq_mirror_new(live->client, source, live->options.max_age_ms);
        if (kept)
            *kept = NULL;
    }
    share_status(next);
    pthread_mutex_lock(&live->lock);
    live->current = next;
    pthread_mutex_unlock(&live->lock);
    if (!live->debut_ms)
        live->debut_ms = pq_clock_ms() + (previous ? EDIT_WAIT_MS : FIRST_WAIT_MS);
    following_free(previous);
}

static void publish(pq_live *live)
{
    following *set = live->current;
    pq_fact_table **tables = pq_alloc(source_count(set) * sizeof *tables);

    for (size_t i = 0; i < source_count(set); i++)
        tables[i] = pq_mirror_table(set->mirrors[i]);
    pq_snapshot *snapshot = pq_snapshot_new(set->policies, tables);
    free(tables);
    if (set->objects.count) {
        pq_snapshot *base = snapshot;
        snapshot = pq_snapshot_with_objects(base, &set->objects);
        pq_snapshot_release(base);
    }
    live->options.publish(live->options.context, snapshot);
    pq_snapshot_release(snapshot);
}

/* Publishes if that is due, and returns when it next may be. */
static int64_t consider_publishing(pq_live *live)
{
    uint64_t changes = 0;
    bool settled = true;

    for (size_t i = 0; i < source_count(live->current); i++) {
        const pq_mirror_view *view = pq_mirror_look(live->current->mirrors[i]);
        changes += view->changes;
        settled &= view->state != PQ_FACTS_UNKNOWN || (view->failed && !view->retrying);
    }
    if (!live->debut_ms && changes == live->published_changes)
        return INT64_MAX;
    int64_t due = !live->debut_ms ? live->published_ms + BATCH_MS : settled ? 0 : live->debut_ms;
    if (pq_clock_ms() < due)
        return due;
    publish(live);
    live->debut_ms = 0;
    live->published_ms = pq_clock_ms();
    live->published_changes = changes;
    return INT64_MAX;
}

static void on_answer(pq_query *query, pq_answer answer)
{
    const asker *who = query->owner;
    pq_live *live = who->live;

    TAILQ_REMOVE(&live->started, query, link);
    pthread_mutex_lock(&live->lock);
    live->in_flight--;
    pthread_mutex_unlock(&live->lock);
    who->done(who->context, answer);
    pq_query_free(query);
}

/* Moves the oldest new question to those that are started. NULL if there is none. */
static pq_query *take_question(pq_live *live)
{
    pthread_mutex_lock(&live->lock);
    pq_query *query = TAILQ_FIRST(&live->asked);
    if (query) {
        TAILQ_REMOVE(&live->asked, query, link);
        TAILQ_INSERT_TAIL(&live->started, query, link);
    }
    pthread_mutex_unlock(&live->lock);
    return query;
}

/* Returns when the next step is due. */
static int64_t step(pq_live *live)
{
    int64_t due = INT64_MAX;

    pthread_mutex_lock(&live->lock);
    following *next = live->next;
    live->next = NULL;
    pthread_mutex_unlock(&live->lock);
    if (next)
        adopt(live, next);

    for (pq_query *query; (query = take_question(live));) {
        pq_mirror **known = mirror_of(live->current, query->question.source);
        pq_query_start(query, live->client, known ? *known : NULL);
    }
    for (size_t i = 0; i < source_count(live->current); i++)
        due = pq_earlier(due, pq_mirror_tick(live->current->mirrors[i]));
    due = pq_earlier(due, consider_publishing(live));

    pthread_mutex_lock(&live->lock);
    share_status(live->current);
    pthread_mutex_unlock(&live->lock);
    return due;
}

static void *run(void *context)
{
    pq_live *live = context;

    while (!pq_client_interrupted(live->client))
        pq_client_run(live->client, step(live));
    /* An answer's callback may ask again, so look for new questions until none is left. */
    for (pq_query *open; (open = TAILQ_FIRST(&live->started)) || (open = take_question(live));)
        open->done(open, (pq_answer){PQ_ANSWER_FAILED, PQ_STR("the server is shutting down")});
    return NULL;
}

pq_live *pq_live_start(const pq_live_options *options)
{
    pq_live *live = pq_alloc(sizeof *live);

    live->options = *options;
    if (!options->max_age_ms)
        live->options.max_age_ms = PQ_FACT_MAX_AGE_MS;
    live->client = pq_client_new(options->cluster);
    pthread_mutex_init(&live->lock, NULL);
    TAILQ_INIT(&live->asked);
    TAILQ_INIT(&live->started);
    if (pthread_create(&live->thread, NULL, run, live) != 0)
        abort();
    return live;
}

void pq_live_follow(pq_live *live, pq_policy_set *policies, const pq_values *objects)
{
    pq_arena *arena = pq_arena_new(0);
    following *set = PQ_NEW(arena, following);

    set->arena = arena;
    set->policies = pq_policy_set_retain(policies);
    set->mirrors = PQ_NEW_ARRAY(arena, pq_mirror *, policies->sources.count);
    set->seen = PQ_NEW_ARRAY(arena, pq_mirror_view, policies->sources.count);
    for (size_t i = 0; objects && i < objects->count; i++)
        PQ_PUSH(arena, set->objects, pq_value_copy(arena, objects->items[i]));

    pthread_mutex_lock(&live->lock);
    following *overtaken = live->next;
    live->next = set;
    pthread_mutex_unlock(&live->lock);
    following_free(overtaken);
    pq_client_wake(live->client);
}

bool pq_live_ask(pq_live *live, const pq_question *question, pq_answered *done, void *context)
{
    pq_query *query = pq_query_new(question, PQ_QUESTION_TIMEOUT_MS);
    asker *who = PQ_NEW(query->arena, asker);

    *who = (asker){live, done, context};
    query->owner = who;
    query->done = on_answer;

    pthread_mutex_lock(&live->lock);
    bool has_room = live->in_flight < PQ_QUESTION_LIMIT;
    if (has_room) {
        live->in_flight++;
        TAILQ_INSERT_TAIL(&live->asked, query, link);
    }
    pthread_mutex_unlock(&live->lock);

    if (has_room)
        pq_client_wake(live->client);
    else
        pq_query_free(query);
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

pq_source_statuses pq_live_status(pq_live *live, pq_arena *arena)
{
    /* The caller's arena may run out and jump away, so it is not touched under the lock. */
    pq_arena *own = pq_arena_new_owned(arena, 0);
    pq_source_statuses rows = {0};

    pthread_mutex_lock(&live->lock);
    for (size_t i = 0; i < source_count(live->current); i++) {
        const pq_mirror_view *seen = &live->current->seen[i];
        pq_str label = pq_str_copy(own, live->current->policies->sources.items[i].label);
        add_status(own, &rows,
                   (pq_source_status){label, seen->state, seen->objects,
                                      pq_clock_ms() - seen->confirmed_ms});
    }
    pthread_mutex_unlock(&live->lock);
    return rows;
}

void pq_live_stop(pq_live *live)
{
    if (!live)
        return;
    pq_client_interrupt(live->client);
    pthread_join(live->thread, NULL);
    following_free(live->next);
    following_free(live->current);
    pq_client_free(live->client);
    pthread_mutex_destroy(&live->lock);
    free(live);
}
