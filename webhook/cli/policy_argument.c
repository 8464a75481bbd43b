#include "cli/policy_argument.h"

#include "policy/set.h"

const pq_policy *pq_policy_argument(const pq_policy_set *set, pq_str name)
{
    const pq_policy *policy = pq_policy_named(set, name);

    if (policy)
        return policy;
    for (size_t i = 0; i < set->off.count; i++) {
        if (pq_str_equal(set->off.items[i].name, name)) {
            fprintf(stderr, "pratique: this policy is off; turn it on with --enable\n");
            return NULL;
        }
    }
    pq_arena *arena = pq_arena_new(0);
    pq_strs names = {0};
    for (size_t i = 0; i < set->policies.count; i++)
        PQ_PUSH(arena, names, set->policies.items[i].name);
    pq_str nearest = pq_str_nearest(name, names.items, names.count);
    fprintf(stderr, "pratique: unknown policy %s; ", pq_str_quote(arena, name));
    if (nearest.len)
        fprintf(stderr, "did you mean %s?\n", pq_str_quote(arena, nearest));
    else
        fputs("\"pratique explain\" lists them\n", stderr);
    pq_arena_free(arena);
    return NULL;
}
