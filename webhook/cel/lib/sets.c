/* Lists taken as sets. */
#include "cel/lib/libraries.h"

/* Whether any of `candidates` is in the list, if `present`; else whether any is missing from it. */
static bool any_is(cel_run *run, const pq_value *candidates, bool present, const pq_value *list)
{
    for (size_t i = 0; i < pq_count(candidates) && cel_charge(run, 1); i++) {
        size_t index = cel_find_item(run, pq_items(list), pq_count(list), pq_items(candidates)[i]);
        if ((index != PQ_NOT_FOUND) == present)
            return true;
    }
    return false;
}

static const pq_value *answer(cel_run *run, bool truth)
{
    return run->budget < 0 ? cel_over_budget(run) : pq_bool(truth);
}

static const pq_value *contains(cel_run *run, const pq_value *const args[])
{
    return answer(run, !any_is(run, args[1], false, args[0]));
}

static const pq_value *equivalent(cel_run *run, const pq_value *const args[])
{
    return answer(run,
                  !any_is(run, args[1], false, args[0]) && !any_is(run, args[0], false, args[1]));
}

static const pq_value *intersects(cel_run *run, const pq_value *const args[])
{
    return answer(run, any_is(run, args[0], true, args[1]));
}

const cel_overload cel_set_library[] = {
    {"sets.contains", CEL_GLOBAL, {CEL_LIST, CEL_LIST}, CEL_BOOL, contains},
    {"sets.equivalent", CEL_GLOBAL, {CEL_LIST, CEL_LIST}, CEL_BOOL, equivalent},
    {"sets.intersects", CEL_GLOBAL, {CEL_LIST, CEL_LIST}, CEL_BOOL, intersects},
    {0},
};
