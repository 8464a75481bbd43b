/* What the API server fills in before admission, so that a manifest gets the cluster's verdict. */
#pragma once

#include "doc/value.h"

/* Changes `object` in place. Added nodes have no position; fields of the wrong type are left. */
void pq_apply_defaults(pq_arena *arena, pq_str group, pq_str kind, const pq_value *object);

/* A fact or parameter as a cluster would hold it: itself if it has a uid, else a copy with
 * defaults. */
const pq_value *pq_as_stored(pq_arena *arena, const pq_value *object);
