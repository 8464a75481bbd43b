#include "engine/snapshot.h"

#include "api/defaults.h"
#include "api/kinds.h"
#include "doc/edit.h"
#include "policy/set.h"

#include <stdlib.h>

struct pq_fact_object {
    atomic_size_t references;
    pq_arena *arena; /* holds this too */
    const pq_value *key, *value;
};

struct pq_fact_table {
    atomic_size_t references;
    pq_arena *arena; /* holds this too */
    pq_fact_state state;
    pq_scope scope;
    pq_str reason;
    const pq_value *by_key;
    pq_fact_object **objects;
    size_t count;
};

pq_fact_object *pq_fact_object_new(const pq_source *source, const pq_value *object)
{
    pq_arena *arena = pq_arena_new(0);
    pq_fact_object *fact = PQ_NEW(arena, pq_fact_object);

    atomic_init(&fact->references, 1);
    fact->arena = arena;
    fact->value = pq_value_keep(arena, object, &source->keep);

    pq_str key = pq_text(pq_dig(fact->value, "metadata.name"));
    pq_str namespace = pq_text(pq_dig(fact->value, "metadata.namespace"));
    if (namespace.len && source->namespace.len == 0)
        key = pq_str_format(arena, "%.*s/%.*s", PQ_FMT(namespace), PQ_FMT(key));
    fact->key = pq_string(arena, key);
    return fact;
}

pq_fact_object *pq_fact_object_retain(pq_fact_object *object)
{
    atomic_fetch_add(&object->references, 1);
    return object;
}

void pq_fact_object_release(pq_fact_object *object)
{
    if (object && atomic_fetch_sub(&object->references, 1) == 1)
        pq_arena_free(object->arena);
}

const pq_value *pq_fact_object_value(const pq_fact_object *object)
{
    return object->value;
}

pq_str pq_fact_object_key(const pq_fact_object *object)
{
    return object->key->string;
}

pq_fact_table *pq_fact_table_new(pq_fact_object *const *objects, size_t count, pq_scope scope)
{
    pq_arena *arena = pq_arena_new(0);
    pq_fact_table *table = PQ_NEW(arena, pq_fact_table);
    pq_entry *entries = PQ_NEW_ARRAY(arena, pq_entry, count);

    atomic_init(&table->references, 1);
    table->arena = arena;
    table->scope = scope;
    table->count = count;
    table->objects = PQ_NEW_ARRAY(arena, pq_fact_object *, count);
    for (size_t i = 0; i < count; i++) {
        table->objects[i] = pq_fact_object_retain(objects[i]);
        entries[i] = (pq_entry){objects[i]->key, objects[i]->value};
    }
    table->by_key = pq_map(arena, entries, count);
    return table;
}

pq_fact_table *pq_fact_table_not_installed(void)
{
    pq_fact_table *table = pq_fact_table_new(NULL, 0, PQ_ANY_SCOPE);
    table->state = PQ_FACTS_NOT_INSTALLED;
    return table;
}

pq_fact_table *pq_fact_table_unknown(pq_str reason)
{
    pq_fact_table *table = pq_fact_table_new(NULL, 0, PQ_ANY_SCOPE);
    table->state = PQ_FACTS_UNKNOWN;
    table->reason = pq_str_copy(table->arena, reason);
    return table;
}

pq_fact_table *pq_fact_table_retain(pq_fact_table *table)
{
    atomic_fetch_add(&table->references, 1);
    return table;
}

void pq_fact_table_release(pq_fact_table *table)
{
    if (!table || atomic_fetch_sub(&table->references, 1) > 1)
        return;
    for (size_t i = 0; i < table->count; i++)
        pq_fact_object_release(table->objects[i]);
    pq_arena_free(table->arena);
}

pq_fact_state pq_fact_table_state(const pq_fact_table *table)
{
    return table->state;
}

pq_str pq_fact_table_reason(const pq_fact_table *table)
{
    return table->reason;
}

pq_scope pq_fact_table_scope(const pq_fact_table *table)
{
    return table->scope;
}

const pq_value *pq_fact_table_objects(const pq_fact_table *table)
{
    return table->by_key;
}

bool pq_source_holds(const pq_source *source, const pq_value *object)
{
    pq_str kind = pq_text(pq_get(object, "kind")), group, version;
    pq_str namespace = pq_text(pq_dig(object, "metadata.namespace"));

    pq_split_api_version(pq_text(pq_get(object, "apiVersion")), &group, &version);
    return pq_str_equal(group, source->group) &&
           (source->kind.len ? pq_str_equal(kind, source->kind)
                             : pq_kind_may_be(kind, source->resource)) &&
           (!source->namespace.len || !namespace.len ||
            pq_str_equal(namespace, source->namespace)) &&
           (!source->name.len ||
            pq_str_equal(pq_text(pq_dig(object, "metadata.name")), source->name));
}

static pq_fact_object *fact_from_file(const pq_source *source, const pq_value *object)
{
    pq_arena *scratch = pq_arena_new(0);
    pq_fact_object *fact = pq_fact_object_new(source, pq_as_stored(scratch, object));

    pq_arena_free(scratch);
    return fact;
}

/* The objects of `base`, which may be NULL, then those of `added` that the source holds. */
static pq_fact_table *extend(pq_fact_table *base, const pq_source *source, const pq_values *added)
{
    size_t kept = base ? base->count : 0, count = kept, offered = added ? added->count : 0;
    pq_fact_object **objects = pq_alloc((kept + offered) * sizeof *objects);

    for (size_t i = 0; i < kept; i++)
        objects[i] = base->objects[i];
    for (size_t i = 0; i < offered; i++)
        if (pq_source_holds(source, added->items[i]))
            objects[count++] = fact_from_file(source, added->items[i]);

    pq_fact_table *table =
        base && count == kept
            ? pq_fact_table_retain(base)
            : pq_fact_table_new(objects, count, base ? base->scope : PQ_ANY_SCOPE);
    for (size_t i = kept; i < count; i++)
        pq_fact_object_release(objects[i]);
    free(objects);
    return table;
}

static pq_snapshot *snapshot_without_tables(pq_policy_set *policies)
{
    pq_snapshot *snapshot =
        pq_alloc(sizeof *snapshot + policies->sources.count * sizeof(pq_fact_table *));
    atomic_init(&snapshot->references, 1);
    snapshot->policies = pq_policy_set_retain(policies);
    return snapshot;
}

pq_snapshot *pq_snapshot_new(pq_policy_set *policies, pq_fact_table *const *tables)
{
    pq_snapshot *snapshot = snapshot_without_tables(policies);
    for (size_t i = 0; i < policies->sources.count; i++)
        snapshot->tables[i] = pq_fact_table_retain(tables[i]);
    return snapshot;
}

pq_snapshot *pq_snapshot_of_objects(pq_policy_set *policies, const pq_values *objects)
{
    pq_snapshot *snapshot = snapshot_without_tables(policies);
    for (size_t i = 0; i < policies->sources.count; i++)
        snapshot->tables[i] = extend(NULL, &policies->sources.items[i], objects);
    return snapshot;
}

pq_snapshot *pq_snapshot_with_objects(const pq_snapshot *base, const pq_values *objects)
{
    pq_snapshot *snapshot = snapshot_without_tables(base->policies);
    for (size_t i = 0; i < base->policies->sources.count; i++)
        snapshot->tables[i] = extend(base->tables[i], &base->policies->sources.items[i], objects);
    return snapshot;
}

pq_snapshot *pq_snapshot_retain(pq_snapshot *snapshot)
{
    atomic_fetch_add(&snapshot->references, 1);
    return snapshot;
}

void pq_snapshot_release(pq_snapshot *snapshot)
{
    if (!snapshot || atomic_fetch_sub(&snapshot->references, 1) > 1)
        return;
    for (size_t i = 0; i < snapshot->policies->sources.count; i++)
        pq_fact_table_release(snapshot->tables[i]);
    pq_policy_set_release(snapshot->policies);
    free(snapshot);
}
