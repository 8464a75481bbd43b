#include "kube/store.h"

#include "doc/edit.h"

#include <search.h>
#include <stdlib.h>

static int compare(const void *a, const void *b)
{
    return pq_str_compare(pq_fact_object_key(a), pq_fact_object_key(b));
}

bool pq_store_put(pq_store *store, const pq_source *source, const pq_value *object)
{
    pq_fact_object *fresh = pq_fact_object_new(source, object);
    pq_fact_object **slot = tsearch(fresh, &store->tree, compare);

    if (!slot)
        abort(); /* out of memory; going on would take the object as absent */
    if (*slot == fresh) {
        store->count++;
        return true;
    }
    bool changed = !pq_equal(pq_fact_object_value(*slot), pq_fact_object_value(fresh));
    pq_fact_object_release(changed ? *slot : fresh);
    if (changed)
        *slot = fresh;
    return changed;
}

bool pq_store_remove(pq_store *store, const pq_source *source, const pq_value *object)
{
    pq_fact_object *probe = pq_fact_object_new(source, object);
    pq_fact_object **slot = tfind(probe, &store->tree, compare);
    pq_fact_object *stored = slot ? *slot : NULL;
    bool found = stored != NULL;

    if (found) {
        tdelete(probe, &store->tree, compare);
        store->count--;
    }
    pq_fact_object_release(stored);
    pq_fact_object_release(probe);
    return found;
}

static void release(void *object)
{
    pq_fact_object_release(object);
}

void pq_store_clear(pq_store *store)
{
    tdestroy(store->tree, release);
    *store = (pq_store){0};
}

static void gather(const void *node, VISIT visit, void *context)
{
    pq_fact_object ***next = context;

    if (visit == postorder || visit == leaf)
        *(*next)++ = *(pq_fact_object *const *)node;
}

pq_fact_table *pq_store_table(const pq_store *store, pq_scope scope)
{
    pq_fact_object **objects = pq_alloc((store->count + 1) * sizeof *objects);
    pq_fact_object **next = objects;

    twalk_r(store->tree, gather, &next);
    pq_fact_table *table = pq_fact_table_new(objects, store->count, scope);
    free(objects);
    return table;
}

pq_source pq_source_copy(pq_arena *arena, const pq_source *source)
{
    pq_source copy = *source;
    pq_str *texts[] = {&copy.group,     &copy.version, &copy.resource, &copy.kind,
                       &copy.namespace, &copy.name,    &copy.label,    &copy.identity};

    for (size_t i = 0; i < PQ_COUNT(texts); i++)
        *texts[i] = pq_str_copy(arena, *texts[i]);
    copy.keep = (pq_values){0};
    for (size_t i = 0; i < source->keep.count; i++)
        PQ_PUSH(arena, copy.keep, pq_value_copy(arena, source->keep.items[i]));
    return copy;
}
