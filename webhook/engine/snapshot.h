/* Policies and the cluster objects that they read, frozen together. A snapshot is immutable,
 * reference-counted and safe on any thread. */
#pragma once

#include "engine/fact_table.h"
#include "policy/model.h"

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

/* Whether the source with that index is unknown. If so, a warning says why. */
bool pq_snapshot_warn_if_unknown(const pq_snapshot *snapshot, size_t source, pq_diag *diag);

pq_snapshot *pq_snapshot_retain(pq_snapshot *snapshot);
void pq_snapshot_release(pq_snapshot *snapshot); /* accepts NULL */

/* Whether an object from a file belongs to the source. One with no namespace fits any. */
bool pq_source_holds(const pq_source *source, const pq_value *object);
bool pq_source_is_of_kind(const pq_source *source, pq_str kind);
