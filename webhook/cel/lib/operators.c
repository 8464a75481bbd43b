/* Arithmetic, order and membership. Those of timestamps and durations are in time.c. */
#include "cel/lib/libraries.h"

static const pq_value *overflow(cel_run *run)
{
    return cel_fail(run, "integer overflow");
}

const pq_value *cel_add(cel_run *run, const pq_value *a, const pq_value *b)
{
    int64_t integer = 0;
    uint64_t natural = 0;
    if (a->type != b->type || !(CEL_TYPE_BIT(a->type) & (CEL_NUMBER | CEL_DURATION)))
        return cel_fail(run, "no such overload: %s + %s", pq_type_name(a), pq_type_name(b));
    if (a->type == PQ_DOUBLE)
        return cel_double(run, a->real + b->real);
    if (a->type == PQ_UINT)
        return __builtin_add_overflow(a->natural, b->natural, &natural) ? overflow(run)
                                                                        : cel_uint(run, natural);
    if (__builtin_add_overflow(a->integer, b->integer, &integer))
        return overflow(run);
    return a->type == PQ_INT ? cel_int(run, integer) : cel_duration(run, integer);
}

static const pq_value *add(cel_run *run, const pq_value *const args[])
{
    return cel_add(run, args[0], args[1]);
}

static const pq_value *subtract(cel_run *run, const pq_value *const args[])
{
    const pq_value *a = args[0], *b = args[1];
    int64_t integer = 0;
    if (a->type == PQ_DOUBLE)
        return cel_double(run, a->real - b->real);
    if (a->type == PQ_UINT)
        return a->natural < b->natural ? overflow(run) : cel_uint(run, a->natural - b->natural);
    if (__builtin_sub_overflow(a->integer, b->integer, &integer))
        return overflow(run);
    return a->type == PQ_INT ? cel_int(run, integer) : cel_duration(run, integer);
}

static const pq_value *multiply(cel_run *run, const pq_value *const args[])
{
    const pq_value *a = args[0], *b = args[1];
    int64_t integer = 0;
    uint64_t natural = 0;
    if (a->type == PQ_DOUBLE)
        return cel_double(run, a->real * b->real);
    if (a->type == PQ_UINT)
        return __builtin_mul_overflow(a->natural, b->natural, &natural) ? overflow(run)
                                                                        : cel_uint(run, natural);
    return __builtin_mul_overflow(a->integer, b->integer, &integer) ? overflow(run)
                                                                    : cel_int(run, integer);
}

static const pq_value *divide_whole(cel_run *run, const pq_value *a, const pq_value *b,
                                    bool remainder)
{
    if (b->natural == 0)
        return cel_fail(run, remainder ? "modulus by zero" : "division by zero");
    if (a->type == PQ_UINT)
        return cel_uint(run, remainder ? a->natural % b->natural : a->natural / b->natural);
    if (a->integer == INT64_MIN && b->integer == -1)
        return overflow(run);
    return cel_int(run, remainder ? a->integer % b->integer : a->integer / b->integer);
}

static const pq_value *divide(cel_run *run, const pq_value *const args[])
{
    if (args[0]->type == PQ_DOUBLE)
        return cel_double(run, args[0]->real / args[1]->real);
    return divide_whole(run, args[0], args[1], false);
}

static const pq_value *modulus(cel_run *run, const pq_value *const args[])
{
    return divide_whole(run, args[0], args[1], true);
}

static const pq_value *negate(cel_run *run, const pq_value *const args[])
{
    if (args[0]->type == PQ_DOUBLE)
        return cel_double(run, -args[0]->real);
    const pq_value zero = {.type = args[0]->type};
    return subtract(run, (const pq_value *const[]){&zero, args[0]});
}

static const pq_value *join_text(cel_run *run, const pq_value *const args[])
{
    pq_str a = args[0]->string, b = args[1]->string;
    if (!cel_charge_bytes(run, sizeof(pq_value) + a.len + b.len))
        return cel_over_budget(run);
    char *joined = pq_arena_alloc(run->arena, a.len + b.len + 1);
    if (a.len > 0)
        memcpy(joined, a.ptr, a.len);
    if (b.len > 0)
        memcpy(joined + a.len, b.ptr, b.len);
    joined[a.len + b.len] = '\0';
    pq_value *result = pq_value_new(run->arena, args[0]->type);
    result->string = (pq_str){joined, a.len + b.len};
    return result;
}

static const pq_value *join_lists(cel_run *run, const pq_value *const args[])
{
    size_t first = pq_count(args[0]), second = pq_count(args[1]);
    /* Even then the result is a new list, so that it does not name a field of a document. */
    if (first == 0 || second == 0)
        return cel_list(run, pq_items(args[first == 0]), first + second);
    if (!cel_charge(run, (first + second) / 2))
        return cel_over_budget(run);
    const pq_value **items = pq_arena_alloc(run->arena, (first + second) * sizeof(*items));
    memcpy(items, pq_items(args[0]), first * sizeof(*items));
    memcpy(items + first, pq_items(args[1]), second * sizeof(*items));
    return cel_list(run, items, first + second);
}

static int order(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

int cel_compare(cel_run *run, const pq_value *a, const pq_value *b)
{
    if (CEL_TYPE_BIT(a->type) & CEL_NUMBER && CEL_TYPE_BIT(b->type) & CEL_NUMBER)
        return pq_compare_numbers(a, b);
    if (a->type != b->type)
        return PQ_UNORDERED;
    switch (a->type) {
    case PQ_BOOL:
        return order(a->boolean, b->boolean);
    case PQ_STRING:
    case PQ_BYTES:
        cel_charge_bytes(run, a->string.len < b->string.len ? a->string.len : b->string.len);
        return order(pq_str_compare(a->string, b->string), 0);
    case PQ_DURATION:
        return order(a->integer, b->integer);
    case PQ_TIMESTAMP:
        if (a->timestamp.seconds != b->timestamp.seconds)
            return order(a->timestamp.seconds, b->timestamp.seconds);
        return order(a->timestamp.nanos, b->timestamp.nanos);
    default:
        return PQ_UNORDERED;
    }
}

static const pq_value *ordered(cel_run *run, const pq_value *const args[], int least, int most)
{
    int found = cel_compare(run, args[0], args[1]);
    if (found == PQ_UNORDERED)
        return cel_fail(run, "NaN values cannot be ordered");
    return pq_bool(found >= least && found <= most);
}

static const pq_value *less(cel_run *run, const pq_value *const args[])
{
    return ordered(run, args, -1, -1);
}

static const pq_value *at_most(cel_run *run, const pq_value *const args[])
{
    return ordered(run, args, -1, 0);
}

static const pq_value *at_least(cel_run *run, const pq_value *const args[])
{
    return ordered(run, args, 0, 1);
}

static const pq_value *greater(cel_run *run, const pq_value *const args[])
{
    return ordered(run, args, 1, 1);
}

size_t cel_find_item(cel_run *run, const pq_value *const *items, size_t count,
                     const pq_value *wanted)
{
    for (size_t i = 0; i < count && run->budget >= 0; i++) {
        if (pq_equal_within(wanted, items[i], &run->budget))
            return i;
    }
    return PQ_NOT_FOUND;
}

static const pq_value *in_list(cel_run *run, const pq_value *const args[])
{
    size_t index = cel_find_item(run, pq_items(args[1]), pq_count(args[1]), args[0]);
    return run->budget < 0 ? cel_over_budget(run) : pq_bool(index != PQ_NOT_FOUND);
}

static const pq_value *in_map(cel_run *run, const pq_value *const args[])
{
    if (!cel_charge_bytes(run, pq_text(args[0]).len))
        return cel_over_budget(run);
    bool is_key = CEL_TYPE_BIT(args[0]->type) & (CEL_STRING | CEL_NUMBER | CEL_BOOL);
    return pq_bool(is_key && pq_map_find(args[1], args[0]));
}

/* clang-format off */
#define CLOSED(name, type, function) {name, CEL_GLOBAL, {type, type}, type, function}
#define COMPARES(name, type_mask, function) {name, CEL_GLOBAL, {type_mask, type_mask}, CEL_BOOL, function}
#define ARITHMETIC(name, function) \
    CLOSED(name, CEL_INT, function), CLOSED(name, CEL_UINT, function), \
    CLOSED(name, CEL_DOUBLE, function)
#define ORDERING(name, function) \
    COMPARES(name, CEL_NUMBER, function), COMPARES(name, CEL_STRING, function), \
    COMPARES(name, CEL_BYTES, function), COMPARES(name, CEL_BOOL, function), \
    COMPARES(name, CEL_TIMESTAMP, function), COMPARES(name, CEL_DURATION, function)
/* clang-format on */

const cel_overload cel_operator_library[] = {
    CLOSED("+", CEL_STRING, join_text),
    CLOSED("+", CEL_LIST, join_lists),
    ARITHMETIC("+", add),
    CLOSED("+", CEL_BYTES, join_text),
    CLOSED("+", CEL_DURATION, add),
    ARITHMETIC("-", subtract),
    CLOSED("-", CEL_DURATION, subtract),
    ARITHMETIC("*", multiply),
    ARITHMETIC("/", divide),
    CLOSED("%", CEL_INT, modulus),
    CLOSED("%", CEL_UINT, modulus),
    {"-", CEL_GLOBAL, {CEL_INT}, CEL_INT, negate},
    {"-", CEL_GLOBAL, {CEL_DOUBLE}, CEL_DOUBLE, negate},
    {"-", CEL_GLOBAL, {CEL_DURATION}, CEL_DURATION, negate},
    ORDERING("<", less),
    ORDERING("<=", at_most),
    ORDERING(">=", at_least),
    ORDERING(">", greater),
    {"in", CEL_GLOBAL, {CEL_ANY, CEL_LIST}, CEL_BOOL, in_list},
    {"in", CEL_GLOBAL, {CEL_ANY, CEL_MAP}, CEL_BOOL, in_map},
    {0},
};
