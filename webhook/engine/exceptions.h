/* The exceptions that teams keep in labelled ConfigMaps. */
#pragma once

#include "engine/snapshot.h"

/* Those in force in one namespace, or in all if it is empty. They live in the arena, and borrow
 * from the snapshot. */
pq_exceptions pq_team_exceptions(const pq_snapshot *snapshot, pq_str namespace, int64_t now,
                                 pq_arena *arena);
