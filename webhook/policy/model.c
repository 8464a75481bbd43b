#include "policy/model.h"

const char *pq_action_name(pq_action action)
{
    static const char *const names[] = {"disabled", "audit", "warn", "deny"};
    return names[action];
}

pq_strs pq_fixed_slot_names(pq_arena *arena)
{
    static const char *const fixed[PQ_FIXED_SLOTS] = {
        [PQ_SLOT_OBJECT] = "object",
        [PQ_SLOT_OLD_OBJECT] = "oldObject",
        [PQ_SLOT_REQUEST] = "request",
        [PQ_SLOT_NAMESPACE] = "namespaceObject",
        [PQ_SLOT_PARAMS] = "",
        [PQ_SLOT_AUTHORIZER] = "authorizer",
        [PQ_SLOT_REQUEST_RESOURCE] = "authorizer.requestResource",
    };
    pq_strs names = {0};

    for (size_t i = 0; i < PQ_FIXED_SLOTS; i++)
        PQ_PUSH(arena, names, pq_str_of(fixed[i]));
    return names;
}
