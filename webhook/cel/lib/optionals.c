/* Making and opening optionals. The lazy forms, such as orValue(), are part of the evaluator. */
#include "cel/lib/libraries.h"

/* The first second of year 1, which is Go's zero time. */
#define ZERO_TIMESTAMP (-62135596800)

static const pq_value *some(cel_run *run, const pq_value *value)
{
    cel_charge_bytes(run, sizeof(pq_value));
    return pq_some(run->arena, value);
}

static const pq_value *of(cel_run *run, const pq_value *const args[])
{
    return some(run, args[0]);
}

static const pq_value *none(cel_run *run, const pq_value *const args[])
{
    (void)run;
    (void)args;
    return &pq_none_value;
}

static bool is_zero(const pq_value *value)
{
    switch (value->type) {
    case PQ_NULL:
        return true;
    case PQ_BOOL:
        return !value->boolean;
    case PQ_INT:
    case PQ_UINT:
    case PQ_DURATION:
        return value->integer == 0;
    case PQ_DOUBLE:
        return value->real == 0;
    case PQ_STRING:
    case PQ_BYTES:
        return value->string.len == 0;
    case PQ_LIST:
    case PQ_MAP:
        return pq_count(value) == 0;
    case PQ_TIMESTAMP:
        return value->timestamp.seconds == ZERO_TIMESTAMP && value->timestamp.nanos == 0;
    default:
        return false;
    }
}

static const pq_value *of_non_zero(cel_run *run, const pq_value *const args[])
{
    return is_zero(args[0]) ? &pq_none_value : some(run, args[0]);
}

static const pq_value *content(cel_run *run, const pq_value *const args[])
{
    const pq_value *value = args[0]->optional.value;
    return value ? value : cel_fail(run, "value() of an optional that has none");
}

static const pq_value *unwrap(cel_run *run, const pq_value *const args[])
{
    size_t count = pq_count(args[0]);
    if (!cel_charge(run, count))
        return cel_over_budget(run);
    pq_values present = {0};
    for (size_t i = 0; i < count; i++) {
        const pq_value *item = pq_items(args[0])[i];
        if (item->type != PQ_OPTIONAL)
            return cel_wrong_type(run, item, "an optional");
        if (item->optional.value)
            PQ_PUSH(run->arena, present, item->optional.value);
    }
    return cel_list(run, present.items, present.count);
}

static const pq_value *first(cel_run *run, const pq_value *const args[])
{
    return pq_count(args[0]) > 0 ? some(run, pq_items(args[0])[0]) : &pq_none_value;
}

static const pq_value *last(cel_run *run, const pq_value *const args[])
{
    size_t count = pq_count(args[0]);
    return count > 0 ? some(run, pq_items(args[0])[count - 1]) : &pq_none_value;
}

const cel_overload cel_optional_library[] = {
    {"optional.of", CEL_GLOBAL, {CEL_ANY}, CEL_OPTIONAL, of},
    {"optional.ofNonZeroValue", CEL_GLOBAL, {CEL_ANY}, CEL_OPTIONAL, of_non_zero},
    {"optional.none", CEL_GLOBAL, {0}, CEL_OPTIONAL, none},
    {"optional.unwrap", CEL_GLOBAL, {CEL_LIST}, CEL_LIST, unwrap},
    {"unwrapOpt", CEL_METHOD, {CEL_LIST}, CEL_LIST, unwrap},
    {"value", CEL_METHOD, {CEL_OPTIONAL}, CEL_ANY, content},
    {"first", CEL_METHOD, {CEL_LIST}, CEL_OPTIONAL, first},
    {"last", CEL_METHOD, {CEL_LIST}, CEL_OPTIONAL, last},
    {0},
};
