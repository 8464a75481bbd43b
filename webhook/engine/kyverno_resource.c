/* Answers Kyverno's resource.Get and resource.List from the policy's facts. As for a Namespace, the
 * API server is asked for an object that the watch lacks, since it may have been made a moment ago.
 */
#include "engine/lookup.h"
#include "policy/kyverno.h"
#include "policy/lib/kyverno.h"

/* The steps that one object costs. It is parsed again for each call. */
#define OBJECT_STEPS 200

typedef struct {
    pq_run *run;
    const pq_resource_call *call;
    const pq_fact *fact;
    const pq_source *source;
    const pq_fact_table *table;
} reading;

static bool holds(const pq_source *source, const pq_resource_call *call)
{
    return pq_str_equal(source->group, call->group) &&
           pq_str_equal(source->version, call->version) &&
           pq_str_equal(source->resource, call->resource) &&
           (!source->namespace.len || pq_str_equal(source->namespace, call->namespace)) &&
           (!source->name.len || pq_str_equal(source->name, call->name));
}

static const pq_value *as_shown(const reading *read, const pq_value *object)
{
    if (!read->run->masks_secrets)
        return object;
    return pq_masked_fact(read->run, read->fact, pq_some(read->run->cel.arena, object))
        ->optional.value;
}

static pq_found ask_cluster(const reading *read)
{
    pq_decision *decision = read->run->decision;
    pq_found found = pq_look_up(decision, PQ_OBJECTS_PROVIDER,
                                pq_object_query(decision->arena, read->source,
                                                pq_fact_table_served_as(read->table),
                                                read->call->namespace, read->call->name));

    if (found.state != PQ_ANSWER_OFFLINE)
        return found;
    return pq_fact_table_state(read->table) == PQ_FACTS_UNKNOWN
               ? (pq_found){PQ_ANSWER_FAILED, NULL, pq_fact_table_reason(read->table)}
               : (pq_found){PQ_ANSWER_NOT_FOUND};
}

static const pq_value *unknown(const reading *read, pq_str reason)
{
    pq_arena *arena = read->run->cel.arena;

    return pq_error(
        arena, PQ_ERROR_UNKNOWN,
        pq_str_format(arena, "%s is not known: %.*s", read->source->label.ptr, PQ_FMT(reason)));
}

static const pq_value *get(const reading *read)
{
    cel_run *cel = &read->run->cel;
    const pq_resource_call *call = read->call;
    pq_str path = pq_str_format(cel->arena, "%.*s%s%.*s", PQ_FMT(call->namespace),
                                call->namespace.len ? "/" : "", PQ_FMT(call->name));

    if (call->name.len == 0)
        return cel_fail(cel, "resource.Get() needs a name");
    if (!cel_charge(cel, OBJECT_STEPS))
        return cel_over_budget(cel);
    /* The key has no namespace if the source has one, or if the object has none. */
    const pq_value *object = pq_fact_table_get(read->table, path, cel->arena);
    if (!object)
        object = pq_fact_table_get(read->table, call->name, cel->arena);
    if (object)
        return as_shown(read, object);

    /* Each lookup is a call to the API server, so a loop of them must run out of budget soon. */
    if (!cel_charge(cel, CEL_STEP_LIMIT / 64))
        return cel_over_budget(cel);
    pq_found fresh = ask_cluster(read);
    if (fresh.state == PQ_ANSWER_NOT_FOUND)
        return cel_fail(cel, "%s %s not found", read->source->resource.ptr,
                        pq_str_quote(cel->arena, path));
    return fresh.value ? as_shown(read, fresh.value) : unknown(read, fresh.reason);
}

static bool has_labels(const pq_value *object, const pq_value *wanted)
{
    for (size_t i = 0; i < pq_count(wanted); i++) {
        pq_entry entry = pq_entries(wanted)[i];
        const pq_value *label = pq_map_find(pq_dig(object, "metadata.labels"), entry.key);
        if (!label || !pq_equal(label, entry.value))
            return false;
    }
    return true;
}

static const pq_value *list(const reading *read)
{
    cel_run *cel = &read->run->cel;
    bool is_whole = read->source->namespace.len ||
                    pq_fact_table_served_as(read->table).scope == PQ_CLUSTER_SCOPE;
    pq_values selected = {0};

    if (pq_fact_table_state(read->table) == PQ_FACTS_UNKNOWN)
        return unknown(read, pq_fact_table_reason(read->table));

    pq_values all = pq_fact_table_in_namespace(
        read->table, is_whole ? PQ_STR("") : read->call->namespace, cel->arena);
    if (!cel_charge(cel, (all.count + 1) * OBJECT_STEPS))
        return cel_over_budget(cel);
    for (size_t i = 0; i < all.count; i++)
        if (has_labels(all.items[i], read->call->labels))
            PQ_PUSH(cel->arena, selected, as_shown(read, all.items[i]));
    return pq_list(cel->arena, selected.items, selected.count);
}

static const pq_value *read_resource(cel_run *cel, const pq_resource_call *call)
{
    pq_run *run = cel->host;
    const pq_snapshot *snapshot = run->decision->snapshot;

    for (size_t i = 0; i < run->policy->facts.count; i++) {
        const pq_fact *fact = &run->policy->facts.items[i];
        if (fact->source == PQ_NO_SOURCE)
            continue;
        reading read = {run, call, fact, &snapshot->policies->sources.items[fact->source],
                        snapshot->tables[fact->source]};
        if (holds(read.source, call))
            return call->is_list ? list(&read) : get(&read);
    }
    return cel_fail(cel, "these objects are not watched; write the call as resource.%s(...)",
                    call->is_list ? "List" : "Get");
}

const pq_value *pq_kyverno_resource(const pq_run *run)
{
    return pq_resource_variable(run->cel.arena, read_resource, run->policy->kyverno->namespace);
}
