/* math.*, which Kubernetes' CEL lacks. */
#include "cel/lib/libraries.h"

#include <math.h>

/* Several arguments arrive as one list. One wins when comparing the best with it gives `worse`. */
static const pq_value *extreme(cel_run *run, const pq_value *numbers, int worse)
{
    if (numbers->type != PQ_LIST)
        return numbers;
    if (!cel_charge(run, pq_count(numbers)))
        return cel_over_budget(run);
    const pq_value *best = NULL;
    for (size_t i = 0; i < pq_count(numbers); i++) {
        const pq_value *item = pq_items(numbers)[i];
        if (!(CEL_TYPE_BIT(item->type) & CEL_NUMBER))
            return cel_wrong_type(run, item, "a number");
        int order = best ? pq_compare_numbers(best, item) : worse;
        if (order == PQ_UNORDERED)
            return cel_fail(run, "NaN values cannot be ordered");
        if (order == worse)
            best = item;
    }
    return best ? best
                : cel_fail(run, "an empty list has no %s", worse == 1 ? "least" : "greatest");
}

static const pq_value *greatest(cel_run *run, const pq_value *const args[])
{
    return extreme(run, args[0], -1);
}

static const pq_value *least(cel_run *run, const pq_value *const args[])
{
    return extreme(run, args[0], 1);
}

static const pq_value *absolute(cel_run *run, const pq_value *const args[])
{
    const pq_value *number = args[0];
    if (number->type == PQ_DOUBLE)
        return cel_double(run, fabs(number->real));
    if (number->type == PQ_UINT || number->integer >= 0)
        return number;
    if (number->integer == INT64_MIN)
        return cel_fail(run, "integer overflow");
    return cel_int(run, -number->integer);
}

static const pq_value *sign(cel_run *run, const pq_value *const args[])
{
    int order = pq_compare_numbers(args[0], cel_int(run, 0));
    if (order == PQ_UNORDERED)
        return args[0];
    if (args[0]->type == PQ_DOUBLE)
        return cel_double(run, order);
    return args[0]->type == PQ_UINT ? cel_uint(run, (uint64_t)order) : cel_int(run, order);
}

static const pq_value *square_root(cel_run *run, const pq_value *const args[])
{
    const pq_value *number = args[0];
    if (number->type == PQ_DOUBLE)
        return cel_double(run, sqrt(number->real));
    return cel_double(
        run, sqrt(number->type == PQ_INT ? (double)number->integer : (double)number->natural));
}

static const pq_value *round_up(cel_run *run, const pq_value *const args[])
{
    return cel_double(run, ceil(args[0]->real));
}

static const pq_value *round_down(cel_run *run, const pq_value *const args[])
{
    return cel_double(run, floor(args[0]->real));
}

static const pq_value *round_nearest(cel_run *run, const pq_value *const args[])
{
    return cel_double(run, round(args[0]->real));
}

static const pq_value *round_inward(cel_run *run, const pq_value *const args[])
{
    return cel_double(run, trunc(args[0]->real));
}

static const pq_value *is_nan(cel_run *run, const pq_value *const args[])
{
    (void)run;
    return pq_bool(isnan(args[0]->real));
}

static const pq_value *is_infinite(cel_run *run, const pq_value *const args[])
{
    (void)run;
    return pq_bool(isinf(args[0]->real));
}

static const pq_value *is_finite(cel_run *run, const pq_value *const args[])
{
    (void)run;
    return pq_bool(isfinite(args[0]->real));
}

const cel_overload cel_math_library[] = {
    {"math.greatest", CEL_GLOBAL, {CEL_NUMBER | CEL_LIST}, CEL_NUMBER, greatest},
    {"math.least", CEL_GLOBAL, {CEL_NUMBER | CEL_LIST}, CEL_NUMBER, least},
    {"math.abs", CEL_GLOBAL, {CEL_NUMBER}, CEL_NUMBER, absolute},
    {"math.sign", CEL_GLOBAL, {CEL_NUMBER}, CEL_NUMBER, sign},
    {"math.sqrt", CEL_GLOBAL, {CEL_NUMBER}, CEL_DOUBLE, square_root},
    {"math.ceil", CEL_GLOBAL, {CEL_DOUBLE}, CEL_DOUBLE, round_up},
    {"math.floor", CEL_GLOBAL, {CEL_DOUBLE}, CEL_DOUBLE, round_down},
    {"math.round", CEL_GLOBAL, {CEL_DOUBLE}, CEL_DOUBLE, round_nearest},
    {"math.trunc", CEL_GLOBAL, {CEL_DOUBLE}, CEL_DOUBLE, round_inward},
    {"math.isNaN", CEL_GLOBAL, {CEL_DOUBLE}, CEL_BOOL, is_nan},
    {"math.isInf", CEL_GLOBAL, {CEL_DOUBLE}, CEL_BOOL, is_infinite},
    {"math.isFinite", CEL_GLOBAL, {CEL_DOUBLE}, CEL_BOOL, is_finite},
    {0},
};
