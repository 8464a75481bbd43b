/* Resource amounts as the API server stores them: rounded up to a thousandth, in canonical form. */
#pragma once

#include "api/quantity.h"
#include "doc/value.h"

typedef struct {
    __int128 milli;
    pq_quantity_style style;
    pq_str written; /* set where the API server keeps the user's spelling */
} pq_quantity;

/* Reads a string, a number or null. False for what is no quantity, or is beyond 10^30. */
bool pq_quantity_read(pq_arena *arena, const pq_value *value, pq_quantity *quantity);

pq_str pq_quantity_text(pq_arena *arena, const pq_quantity *quantity);
