/* Policies and the cluster objects that they read, frozen together. Everything here is immutable,
 * reference-counted and safe on any thread. Each _release accepts NULL. */
#pragma once

#include "policy/model.h"

/* One object, cut down to its source's `keep` paths, in memory of its own. */
typedef struct pq_fact_object pq_fact_object;

pq_fact_object *pq_fact_object_new(const pq_source *source, const pq_value *object);
pq_fact_object *pq_fact_object_retain(pq_fact_object *object);
void pq_fact_object_release(pq_fact_object *object);
const pq_value *pq_fact_object_value(const pq_fact_object *object);
pq_str pq_fact_object_key(const pq_fact_object *object); /* NAME or NAMESPACE/NAME */

typedef enum {
    PQ_FACTS_LISTED,        /* what the table lacks is absent */
    PQ_FACTS_NOT_INSTALLED, /* the cluster does not serve the kind */
    PQ_FACTS_UNKNOWN,       /* refused, not yet listed or too old: never taken as absent */
} pq_fact_state;

/* All objects of one source. It borrows nothing, so it may outlive a policy set. */
typedef struct pq_fact_table pq_fact_table;

/* Retains the objects; of two with one key the later wins. `scope` may be PQ_ANY_SCOPE. */
pq_fact_table *pq_fact_table_new(pq_fact_object *const *objects, size_t count, pq_scope scope);
pq_fact_table *pq_fact_table_not_installed(void);
pq_fact_table *pq_fact_table_unknown(pq_str reason);
pq_fact_table *pq_fact_table_retain(pq_fact_table *table);
void pq_fact_table_release(pq_fact_table *table);

pq_fact_state pq_fact_table_state(const pq_fact_table *table);
pq_str pq_fact_table_reason(const pq_fact_table *table);
pq_scope pq_fact_table_scope(const pq_fact_table *table);
const pq_value *pq_fact_table_objects(const pq_fact_table *table); /* a map by key */

/* Whether an object from a file belongs to the source. One with no namespace fits any. */
bool pq_source_holds(const pq_source *source, const pq_value *object);

typedef struct {
    atomic_size_t references;
    pq_policy_set *policies;
    pq_fact_table *tables[]; /* one for each of the set's sources */
} pq_snapshot;

/* Retains the set and the tables. */
pq_snapshot *pq_snapshot_new(pq_policy_set *policies, pq_fact_table *const *tables);

/* A snapshot whose facts are `objects`, which it copies. NULL stands for none. */
pq_snapshot *pq_snapshot_of_objects(pq_policy_set *policies, const pq_values *objects);

/* A snapshot like `base` in which `objects` are added, replacing those of the same name. */
pq_snapshot *pq_snapshot_with_objects(const pq_snapshot *base, const pq_values *objects);

pq_snapshot *pq_snapshot_retain(pq_snapshot *snapshot);
void pq_snapshot_release(pq_snapshot *snapshot);
