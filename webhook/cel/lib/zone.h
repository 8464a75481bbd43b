/* Named time zones, from the system's TZif files. libc has one zone per process, so it cannot help.
 */
#pragma once

#include "base/str.h"

typedef struct cel_zone cel_zone;

/* NULL if there is no such zone. */
const cel_zone *cel_zone_load(pq_arena *arena, pq_str name);

/* Seconds east of UTC at that moment. */
int64_t cel_zone_offset(const cel_zone *zone, int64_t seconds);
