#include "cel/lib/decimal.h"

#include "cel/lib/text.h"

cel_decimal cel_decimal_of(pq_str digits, int64_t exponent, bool negative)
{
    pq_str_span(&digits, "0");
    return (cel_decimal){digits, exponent, negative && digits.len > 0};
}

/* Place 0 is the last digit. */
static int digit_at(cel_decimal number, size_t place)
{
    return place < number.digits.len ? number.digits.ptr[number.digits.len - 1 - place] - '0' : 0;
}

static int compare_magnitudes(cel_decimal a, cel_decimal b)
{
    if (a.digits.len == 0 || b.digits.len == 0)
        return (a.digits.len > 0) - (b.digits.len > 0);
    int64_t a_order = (int64_t)a.digits.len + a.exponent,
            b_order = (int64_t)b.digits.len + b.exponent;
    if (a_order != b_order)
        return a_order < b_order ? -1 : 1;
    for (size_t i = 0; i < a.digits.len || i < b.digits.len; i++) {
        int left = i < a.digits.len ? a.digits.ptr[i] : '0';
        int right = i < b.digits.len ? b.digits.ptr[i] : '0';
        if (left != right)
            return left < right ? -1 : 1;
    }
    return 0;
}

int cel_decimal_compare(cel_decimal a, cel_decimal b)
{
    if (a.negative != b.negative)
        return a.negative ? -1 : 1;
    return a.negative ? compare_magnitudes(b, a) : compare_magnitudes(a, b);
}

cel_decimal cel_decimal_add(pq_arena *arena, cel_decimal a, cel_decimal b)
{
    bool swap = compare_magnitudes(a, b) < 0;
    cel_decimal large = swap ? b : a, small = swap ? a : b;
    int sign = a.negative == b.negative ? 1 : -1, carry = 0;
    size_t len = large.digits.len + 1;
    char *digits = pq_arena_alloc(arena, len);
    for (size_t place = 0; place < len; place++) {
        int sum = digit_at(large, place) + sign * digit_at(small, place) + carry;
        carry = (sum > 9) - (sum < 0);
        digits[len - 1 - place] = (char)('0' + sum - 10 * carry);
    }
    return cel_decimal_of((pq_str){digits, len}, a.exponent, large.negative);
}

cel_decimal cel_decimal_rescale(pq_arena *arena, cel_decimal number, int64_t exponent)
{
    pq_str old = number.digits;
    if (old.len == 0 || exponent == number.exponent)
        return cel_decimal_of(old, exponent, number.negative);
    if (exponent < number.exponent) {
        size_t len = old.len + (size_t)(number.exponent - exponent);
        // NOLINTNEXTLINE(bugprone-suspicious-memset-usage): the digit is meant.
        char *digits = memset(pq_arena_alloc(arena, len), '0', len);
        return cel_decimal_of((pq_str){memcpy(digits, old.ptr, old.len), len}, exponent,
                              number.negative);
    }
    size_t lost = (size_t)(exponent - number.exponent), kept = lost < old.len ? old.len - lost : 0;
    cel_decimal cut = cel_decimal_of(pq_str_slice(old, 0, kept), exponent, number.negative);
    if (pq_str_only(pq_str_slice(old, kept, old.len), "0"))
        return cut;
    return cel_decimal_add(arena, cut, cel_decimal_of(PQ_STR("1"), exponent, number.negative));
}

cel_decimal cel_decimal_shift(pq_arena *arena, cel_decimal number, unsigned bits)
{
    size_t len = number.digits.len + 19;
    char *digits = pq_arena_alloc(arena, len);
    uint64_t carry = 0;
    for (size_t place = 0; place < len; place++) {
        carry += (uint64_t)digit_at(number, place) << bits;
        digits[len - 1 - place] = (char)('0' + carry % 10);
        carry /= 10;
    }
    return cel_decimal_of((pq_str){digits, len}, number.exponent, number.negative);
}

bool cel_decimal_unscaled(cel_decimal number, int64_t *value)
{
    uint64_t magnitude = 0;
    if (number.digits.len > 0 && !pq_parse_uint(number.digits, &magnitude))
        return false;
    *value = (int64_t)(number.negative ? 0 - magnitude : magnitude);
    return magnitude <= (uint64_t)INT64_MAX + number.negative;
}
