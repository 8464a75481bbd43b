#include "policy/model.h"

static const char *const operation_names[] = {"CREATE", "UPDATE", "DELETE", "CONNECT"};

const char *pq_action_name(pq_action action)
{
    static const char *const names[] = {"disabled", "audit", "warn", "deny"};
    return names[action];
}

const char *pq_operation_name(pq_operation operation)
{
    return operation ? operation_names[__builtin_ctz(operation)] : "";
}

pq_operation pq_operation_named(pq_str name)
{
    for (size_t i = 0; i < PQ_COUNT(operation_names); i++)
        if (pq_str_is(name, operation_names[i]))
            return (pq_operation)(1U << i);
    return 0;
}

void pq_split_api_version(pq_str api_version, pq_str *group, pq_str *version)
{
    if (!pq_str_cut(api_version, '/', group, version)) {
        *version = *group;
        *group = PQ_STR("");
    }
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
