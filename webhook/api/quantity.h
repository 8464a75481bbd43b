/* The notation of resource quantities such as 500m, 1.5Gi and 2e3. */
#pragma once

#include "base/str.h"

/* In rising order, from 10^-9 and from 2^0. A space stands for no suffix. */
#define PQ_DECIMAL_SUFFIXES "num kMGTPE"
#define PQ_BINARY_SUFFIXES " KMGTPE"

typedef enum { PQ_DECIMAL_SUFFIX, PQ_BINARY_SUFFIX, PQ_EXPONENT } pq_quantity_style;

/* WHOLE.FRACTION x 10^exponent x 2^bits. It borrows the text. */
typedef struct {
    pq_str whole, fraction; /* digits; `whole` has no leading zero */
    bool negative, has_digits;
    pq_quantity_style style;
    unsigned bits;
    int64_t exponent;
} pq_quantity_notation;

bool pq_quantity_split(pq_str text, pq_quantity_notation *notation);
