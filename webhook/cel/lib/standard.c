/* The functions that every CEL has, conversions and patterns aside. */
#include "cel/lib/libraries.h"

static const pq_value *size(cel_run *run, const pq_value *const args[])
{
    const pq_value *value = args[0];
    if (value->type == PQ_LIST || value->type == PQ_MAP)
        return cel_int(run, (int64_t)pq_count(value));
    if (value->type == PQ_BYTES)
        return cel_int(run, (int64_t)value->string.len);
    if (!cel_charge_bytes(run, value->string.len))
        return cel_over_budget(run);
    return cel_int(run, (int64_t)pq_str_characters(value->string));
}

static const pq_value *contains(cel_run *run, const pq_value *const args[])
{
    if (!cel_charge_bytes(run, args[0]->string.len))
        return cel_over_budget(run);
    return pq_bool(pq_str_find(args[0]->string, args[1]->string) != PQ_NOT_FOUND);
}

static const pq_value *starts_with(cel_run *run, const pq_value *const args[])
{
    if (!cel_charge_bytes(run, args[1]->string.len))
        return cel_over_budget(run);
    return pq_bool(pq_str_has_prefix(args[0]->string, args[1]->string));
}

static const pq_value *ends_with(cel_run *run, const pq_value *const args[])
{
    if (!cel_charge_bytes(run, args[1]->string.len))
        return cel_over_budget(run);
    return pq_bool(pq_str_has_suffix(args[0]->string, args[1]->string));
}

#define SIZED (CEL_STRING | CEL_BYTES | CEL_LIST | CEL_MAP)

const cel_overload cel_standard_library[] = {
    {"size", CEL_GLOBAL, {SIZED}, CEL_INT, size},
    {"size", CEL_METHOD, {SIZED}, CEL_INT, size},
    {"contains", CEL_METHOD, {CEL_STRING, CEL_STRING}, CEL_BOOL, contains},
    {"startsWith", CEL_METHOD, {CEL_STRING, CEL_STRING}, CEL_BOOL, starts_with},
    {"endsWith", CEL_METHOD, {CEL_STRING, CEL_STRING}, CEL_BOOL, ends_with},
    {0},
};
