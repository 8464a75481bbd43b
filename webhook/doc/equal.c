/* Equality and numeric order, as CEL defines them. */
#include "doc/value.h"

#include <math.h>

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static bool is_number(const pq_value *value)
{
    return value->type == PQ_INT || value->type == PQ_UINT || value->type == PQ_DOUBLE;
}

static double as_double(const pq_value *number)
{
    if (number->type == PQ_DOUBLE)
        return number->real;
    return number->type == PQ_INT ? (double)number->integer : (double)number->natural;
}

int pq_compare_numbers(const pq_value *a, const pq_value *b)
{
    /* An integer beside a double is rounded to one, as the API server does it. */
    if (a->type == PQ_DOUBLE || b->type == PQ_DOUBLE) {
        double left = as_double(a), right = as_double(b);
        return isnan(left) || isnan(right) ? PQ_UNORDERED : ORDER(left, right);
    }
    bool a_negative = a->type == PQ_INT && a->integer < 0;
    bool b_negative = b->type == PQ_INT && b->integer < 0;
    if (a_negative != b_negative)
        return a_negative ? -1 : 1;
    return ORDER(a->natural, b->natural);
}

static bool lists_equal(const pq_value *a, const pq_value *b, int64_t *budget)
{
    size_t count = pq_count(a);
    if (count != pq_count(b))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!pq_equal_within(pq_items(a)[i], pq_items(b)[i], budget))
            return false;
    return true;
}

static bool maps_equal(const pq_value *a, const pq_value *b, int64_t *budget)
{
    size_t count = pq_count(a);
    if (count != pq_count(b))
        return false;
    for (size_t i = 0; i < count; i++) {
        pq_entry entry = pq_entries(a)[i];
        const pq_value *other = pq_map_find(b, entry.key);
        *budget -= (int64_t)(pq_text(entry.key).len / 64);
        if (!other || !pq_equal_within(entry.value, other, budget))
            return false;
    }
    return true;
}

bool pq_equal_within(const pq_value *a, const pq_value *b, int64_t *budget)
{
    if (--*budget < 0)
        return false;
    if (is_number(a) && is_number(b))
        return pq_compare_numbers(a, b) == 0;
    if (a->type != b->type)
        return false;

    switch (a->type) {
    case PQ_NULL:
        return true;
    case PQ_BOOL:
        return a->boolean == b->boolean;
    case PQ_STRING:
    case PQ_BYTES:
    case PQ_TYPE:
        if (a->string.len == b->string.len)
            *budget -= (int64_t)(a->string.len / 64);
        return pq_str_equal(a->string, b->string);
    case PQ_LIST:
        return lists_equal(a, b, budget);
    case PQ_MAP:
        return maps_equal(a, b, budget);
    case PQ_TIMESTAMP:
        return a->timestamp.seconds == b->timestamp.seconds &&
               a->timestamp.nanos == b->timestamp.nanos;
    case PQ_DURATION:
        return a->integer == b->integer;
    case PQ_OPTIONAL:
        if (!a->optional.value || !b->optional.value)
            return a->optional.value == b->optional.value;
        return pq_equal_within(a->optional.value, b->optional.value, budget);
    case PQ_OPAQUE:
        if (a->opaque.type != b->opaque.type)
            return false;
        return a->opaque.type->equal ? a->opaque.type->equal(a->opaque.data, b->opaque.data)
                                     : a->opaque.data == b->opaque.data;
    default:
        return false;
    }
}

bool pq_equal(const pq_value *a, const pq_value *b)
{
    int64_t budget = INT64_MAX;
    return pq_equal_within(a, b, &budget);
}
