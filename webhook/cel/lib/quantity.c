/* Resource quantities such as 500m and 1.5Gi.
 * Kubernetes keeps a quantity as a scaled int64 where that is easy, and otherwise as a big decimal.
 * isInteger() answers by that form, not by the value, so the form is tracked here too. */
#include "api/quantity.h"
#include "cel/lib/decimal.h"
#include "cel/lib/libraries.h"
#include "cel/lib/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define NANO (-9)

typedef struct {
    cel_decimal value;
    bool is_big;
    pq_str text; /* as written; empty for a computed one */
} quantity;

static bool is_small(const pq_quantity_notation *n)
{
    size_t whole = n->whole.len > 0 ? n->whole.len : 1;
    if (n->bits > 0)
        return n->fraction.len == 0 && whole + n->bits * 3 / 10 <= 14;
    return whole + n->fraction.len <= 18 && n->exponent - (int64_t)n->fraction.len >= NANO;
}

/* The number may be left out, as in "Mi", but only where the result is small. */
static bool read_notation(pq_str text, pq_quantity_notation *out)
{
    return pq_quantity_split(text, out) && (out->has_digits || is_small(out));
}

static bool quantities_equal(const void *a, const void *b)
{
    return cel_decimal_compare(((const quantity *)a)->value, ((const quantity *)b)->value) == 0;
}

static void write_quantity(pq_buf *out, const void *data)
{
    const quantity *q = data;
    pq_buf_add(out, q->text);
    if (q->text.len > 0)
        return;
    pq_str digits = q->value.digits.len > 0 ? q->value.digits : PQ_STR("0");
    pq_buf_format(out, "%s%.*s", q->value.negative ? "-" : "", PQ_FMT(digits));
    if (q->value.exponent != 0)
        pq_buf_format(out, "e%" PRId64, q->value.exponent);
}

static const pq_opaque_type quantity_type = {"kubernetes.Quantity", quantities_equal,
                                             write_quantity};

static const pq_value *wrap(cel_run *run, quantity value)
{
    quantity *copy = PQ_NEW(run->arena, quantity);
    *copy = value;
    return cel_opaque(run, &quantity_type, copy);
}

/* False when the budget is spent: an exponent can ask for billions of zeros. */
static bool rescale(cel_run *run, cel_decimal *number, int64_t exponent)
{
    size_t zeros = number->digits.len > 0 && exponent < number->exponent
                       ? (size_t)(number->exponent - exponent)
                       : 0;
    if (!cel_charge(run, (number->digits.len + zeros) / 2))
        return false;
    *number = cel_decimal_rescale(run->arena, *number, exponent);
    return true;
}

static const pq_value *is_quantity(cel_run *run, const pq_value *const args[])
{
    if (!cel_charge(run, 4 + args[0]->string.len))
        return cel_over_budget(run);
    return pq_bool(read_notation(args[0]->string, &(pq_quantity_notation){0}));
}

static const pq_value *to_quantity(cel_run *run, const pq_value *const args[])
{
    static const cel_decimal largest = {{"9223372036854775807", 19}, 0, false};
    pq_quantity_notation n = {0};
    if (!cel_charge(run, 10 + args[0]->string.len))
        return cel_over_budget(run);
    if (!read_notation(args[0]->string, &n))
        return cel_fail(run, "%s is no quantity: write one such as 500m, 2 or 1.5Gi",
                        pq_str_quote(run->arena, args[0]->string));

    pq_buf digits = {.arena = run->arena};
    pq_buf_add(&digits, n.whole);
    pq_buf_add(&digits, n.fraction);
    cel_decimal value =
        cel_decimal_of(pq_buf_text(&digits), n.exponent - (int64_t)n.fraction.len, false);
    if (n.bits > 0)
        value = cel_decimal_shift(run->arena, value, n.bits);
    /* A big decimal is rounded up to whole nanos. With a binary suffix it is also capped. */
    if (!is_small(&n) && value.digits.len > 0 && !rescale(run, &value, NANO))
        return cel_over_budget(run);
    if (n.bits > 0 && cel_decimal_compare(value, largest) > 0)
        value = largest;
    value = cel_decimal_of(value.digits, value.exponent, n.negative);
    return wrap(run, (quantity){value, !is_small(&n), args[0]->string});
}

static const quantity *quantity_of(const pq_value *value)
{
    return value->opaque.data;
}

static bool fits(cel_decimal number)
{
    return cel_decimal_unscaled(number, &(int64_t){0});
}

static bool as_int64(const quantity *q, int64_t *value)
{
    if (q->is_big || q->value.exponent < 0 || !cel_decimal_unscaled(q->value, value))
        return false;
    for (int64_t i = 0; i < q->value.exponent && *value != 0; i++) {
        if (__builtin_mul_overflow(*value, 10, value))
            return false;
    }
    return true;
}

static const pq_value *is_integer(cel_run *run, const pq_value *const args[])
{
    (void)run;
    return pq_bool(as_int64(quantity_of(args[0]), &(int64_t){0}));
}

static const pq_value *as_integer(cel_run *run, const pq_value *const args[])
{
    int64_t value = 0;
    if (!as_int64(quantity_of(args[0]), &value))
        return cel_fail(run, "asInteger() of a quantity for which isInteger() is false; "
                             "use asApproximateFloat() or compareTo()");
    return cel_int(run, value);
}

static const pq_value *as_float(cel_run *run, const pq_value *const args[])
{
    cel_decimal value = quantity_of(args[0])->value;
    if (!cel_charge(run, 20 + value.digits.len))
        return cel_over_budget(run);
    double unscaled = strtod(pq_str_copy(run->arena, value.digits).ptr, NULL);
    /* Go's Pow10 multiplies two table entries, which rounds differently from pow(). */
    int64_t power = llabs(value.exponent), low = power % 32;
    double high = pow(10, (double)(value.exponent < 0 ? low - power : power - low));
    double scale = value.exponent < 0 ? high / pow(10, (double)low) : high * pow(10, (double)low);
    return cel_double(run, (value.negative ? -unscaled : unscaled) * scale);
}

static const pq_value *sign(cel_run *run, const pq_value *const args[])
{
    return cel_int(run, cel_decimal_compare(quantity_of(args[0])->value, (cel_decimal){0}));
}

static const pq_value *compare_to(cel_run *run, const pq_value *const args[])
{
    const quantity *a = quantity_of(args[0]), *b = cel_data_of(args[1], &quantity_type);
    if (!b)
        return cel_wrong_type(run, args[1], "a quantity");
    cel_charge_bytes(run, a->value.digits.len + b->value.digits.len);
    return cel_int(run, cel_decimal_compare(a->value, b->value));
}

static const pq_value *is_less_than(cel_run *run, const pq_value *const args[])
{
    const pq_value *order = compare_to(run, args);
    return order->type == PQ_ERROR ? order : pq_bool(order->integer < 0);
}

static const pq_value *is_greater_than(cel_run *run, const pq_value *const args[])
{
    const pq_value *order = compare_to(run, args);
    return order->type == PQ_ERROR ? order : pq_bool(order->integer > 0);
}

static const pq_value *sum(cel_run *run, quantity a, quantity b)
{
    bool small = !a.is_big && !b.is_big;
    if (small && (a.value.digits.len == 0 || b.value.digits.len == 0))
        return wrap(run, (quantity){b.value.digits.len == 0 ? a.value : b.value});
    int64_t exponent = a.value.exponent < b.value.exponent ? a.value.exponent : b.value.exponent;
    if (!rescale(run, &a.value, exponent) || !rescale(run, &b.value, exponent))
        return cel_over_budget(run);
    cel_decimal total = cel_decimal_add(run->arena, a.value, b.value);
    return wrap(run, (quantity){total, !(small && fits(a.value) && fits(b.value) && fits(total))});
}

static const pq_value *combine(cel_run *run, const pq_value *const args[], bool subtract)
{
    quantity other = {0};
    if (args[1]->type == PQ_INT) {
        pq_str digits = cel_to_string(run, args[1])->string;
        bool negative = pq_str_skip(&digits, "-");
        other.value = cel_decimal_of(digits, 0, negative);
    } else if (cel_data_of(args[1], &quantity_type)) {
        other = *quantity_of(args[1]);
    } else {
        return cel_wrong_type(run, args[1], "a quantity or an int");
    }
    other.value =
        cel_decimal_of(other.value.digits, other.value.exponent, other.value.negative != subtract);
    return sum(run, *quantity_of(args[0]), other);
}

static const pq_value *add(cel_run *run, const pq_value *const args[])
{
    return combine(run, args, false);
}

static const pq_value *sub(cel_run *run, const pq_value *const args[])
{
    return combine(run, args, true);
}

const cel_overload cel_quantity_library[] = {
    {"isQuantity", CEL_GLOBAL, {CEL_STRING}, CEL_BOOL, is_quantity},
    {"quantity", CEL_GLOBAL, {CEL_STRING}, CEL_OPAQUE, to_quantity},
    {"sign", CEL_GLOBAL, {CEL_OPAQUE}, CEL_INT, sign, &quantity_type},
    {"isInteger", CEL_METHOD, {CEL_OPAQUE}, CEL_BOOL, is_integer, &quantity_type},
    {"asInteger", CEL_METHOD, {CEL_OPAQUE}, CEL_INT, as_integer, &quantity_type},
    {"asApproximateFloat", CEL_METHOD, {CEL_OPAQUE}, CEL_DOUBLE, as_float, &quantity_type},
    {"compareTo", CEL_METHOD, {CEL_OPAQUE, CEL_OPAQUE}, CEL_INT, compare_to, &quantity_type},
    {"isLessThan", CEL_METHOD, {CEL_OPAQUE, CEL_OPAQUE}, CEL_BOOL, is_less_than, &quantity_type},
    {"isGreaterThan",
     CEL_METHOD,
     {CEL_OPAQUE, CEL_OPAQUE},
     CEL_BOOL,
     is_greater_than,
     &quantity_type},
    {"add", CEL_METHOD, {CEL_OPAQUE, CEL_OPAQUE | CEL_INT}, CEL_OPAQUE, add, &quantity_type},
    {"sub", CEL_METHOD, {CEL_OPAQUE, CEL_OPAQUE | CEL_INT}, CEL_OPAQUE, sub, &quantity_type},
    {0},
};
