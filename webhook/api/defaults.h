/* What the API server fills in before admission, so that a manifest gets the cluster's verdict. */
#pragma once

#include "doc/value.h"

/* A copy of `object` with its defaults, which borrows the original's texts. Added nodes have no
 * position, and fields of the wrong type are left as they are. */
pq_value *pq_with_defaults(pq_arena *arena, const pq_value *object);

/* A fact or parameter as a cluster would hold it: itself if it has a uid, else a copy with
 * defaults. */
const pq_value *pq_as_stored(pq_arena *arena, const pq_value *object);
