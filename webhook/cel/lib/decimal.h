/* Exact decimal numbers of any size, as far as quantities need them. */
#pragma once

#include "base/str.h"

/* digits × 10^exponent. The digits have no leading zero, and zero has none at all. */
typedef struct {
    pq_str digits;
    int64_t exponent;
    bool negative;
} cel_decimal;

/* Drops leading zeros, and the sign of zero. */
cel_decimal cel_decimal_of(pq_str digits, int64_t exponent, bool negative);

int cel_decimal_compare(cel_decimal a, cel_decimal b);

/* The same number with another exponent, rounded away from zero where digits are lost. Its memory
 * grows with the drop in the exponent, which the caller must bound. */
cel_decimal cel_decimal_rescale(pq_arena *arena, cel_decimal number, int64_t exponent);

/* Both must have the same exponent. */
cel_decimal cel_decimal_add(pq_arena *arena, cel_decimal a, cel_decimal b);

/* number × 2^bits, for up to 60 bits. */
cel_decimal cel_decimal_shift(pq_arena *arena, cel_decimal number, unsigned bits);

/* The digits and their sign as an int64, whatever the exponent. False if they do not fit. */
bool cel_decimal_unscaled(cel_decimal number, int64_t *value);
