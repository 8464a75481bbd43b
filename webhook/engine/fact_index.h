/* A fact with `indexBy`, as a policy sees it: a map from each text at that path to the objects that
 * have it. A rule such as "hosts are unique" then reads a few objects, and not all. */
#pragma once

#include "engine/fact_table.h"

/* It lives in the arena, borrows from the table and the source, and is for one thread. */
const pq_value *pq_fact_index(const pq_fact_table *table, const pq_source *source, pq_arena *arena);
