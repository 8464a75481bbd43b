#include "api/resource.h"

static const char *const operation_names[] = {"CREATE", "UPDATE", "DELETE", "CONNECT"};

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
