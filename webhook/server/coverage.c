#include "server/coverage.h"

#include "base/clock.h"
#include "base/log.h"
#include "doc/json.h"
#include "registration/coverage.h"

#include <pthread.h>
#include <stdlib.h>

#define READ_INTERVAL_MS 10000

struct pq_coverage {
    pq_source source;
    int64_t next_read;
    pq_review_lookups reading;
    pq_arena *memory; /* of `reported` */
    pq_strs reported;

    pthread_mutex_t lock;
    char *text; /* the configuration's JSON, or NULL */
    atomic_bool is_fresh;
};

static const pq_value *read_configuration(pq_coverage *coverage, pq_arena *arena)
{
    pq_json_error error;

    /* Not into the arena, whose running out would leave the lock held. */
    pthread_mutex_lock(&coverage->lock);
    char *text = coverage->text ? strdup(coverage->text) : NULL;
    pthread_mutex_unlock(&coverage->lock);
    if (!text)
        return NULL;
    pq_arena_defer(arena, free, text);
    return pq_json_read(arena, pq_str_of(text), &error);
}

const pq_str *pq_coverage_gaps(pq_coverage *coverage, const pq_policy_set *set, pq_arena *arena)
{
    const pq_value *configuration = read_configuration(coverage, arena);
    return configuration ? pq_coverage_find_gaps(arena, set, configuration) : NULL;
}

/* A deleted configuration sends nothing, but one that was never there may be about to be applied.
 */
static void on_configuration(void *context, pq_answer answer)
{
    pq_coverage *coverage = context;

    pthread_mutex_lock(&coverage->lock);
    if (answer.state == PQ_ANSWERED || (answer.state == PQ_ANSWER_NOT_FOUND && coverage->text)) {
        free(coverage->text);
        coverage->text =
            answer.state == PQ_ANSWERED ? strndup(answer.text.ptr, answer.text.len) : strdup("{}");
        atomic_store(&coverage->is_fresh, true);
    }
    pthread_mutex_unlock(&coverage->lock);
}

static void report(pq_coverage *coverage, const pq_policy_set *set)
{
    pq_arena *arena = pq_arena_new(0);
    const pq_str *gaps = pq_coverage_gaps(coverage, set, arena);
    pq_strs uncovered = {0};

    for (size_t i = 0; gaps && i < set->policies.count; i++) {
        pq_str name = set->policies.items[i].name;
        if (!gaps[i].len)
            continue;
        PQ_PUSH(arena, uncovered, pq_str_copy(arena, name));
        if (!pq_strs_contain(&coverage->reported, name))
            PQ_LOG("warn", "policy is not covered by the webhook configuration", {"policy", name},
                   {"configuration", coverage->source.name}, {"missing", gaps[i]},
                   {"hint", PQ_STR("upgrade the chart, or apply `pratique registration` again")});
    }
    pq_arena_free(coverage->memory);
    coverage->memory = arena;
    coverage->reported = uncovered;
}

void pq_coverage_check(pq_coverage *coverage, pq_lookup_cache *lookups, const pq_policy_set *set)
{
    if (pq_clock_ms() < coverage->next_read)
        return;

    pq_arena *arena = pq_arena_new(0);
    const pq_value *query = pq_object_query(arena, &coverage->source, (pq_served_as){0}, PQ_STR(""),
                                            coverage->source.name);
    coverage->reading.cache = lookups;
    pq_answer answer = pq_review_lookups_resolve(
        &coverage->reading, &(pq_lookup){PQ_OBJECTS_PROVIDER, pq_json_text(arena, query)}, arena);
    if (answer.state != PQ_ANSWER_PENDING) {
        on_configuration(coverage, answer);
        pq_review_lookups_end(&coverage->reading);
        coverage->next_read = pq_clock_ms() + READ_INTERVAL_MS;
    }
    pq_arena_free(arena);
    if (atomic_exchange(&coverage->is_fresh, false))
        report(coverage, set);
}

void pq_coverage_hurry(pq_coverage *coverage)
{
    coverage->next_read = 0;
}

pq_coverage *pq_coverage_new(const char *configuration)
{
    pq_coverage *coverage = pq_alloc(sizeof(*coverage));

    coverage->source = (pq_source){.group = PQ_STR("admissionregistration.k8s.io"),
                                   .version = PQ_STR("v1"),
                                   .resource = PQ_STR("validatingwebhookconfigurations"),
                                   .name = pq_str_of(configuration),
                                   .label = PQ_STR("the webhook configuration")};
    pthread_mutex_init(&coverage->lock, NULL);
    return coverage;
}
