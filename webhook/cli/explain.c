/* `pratique explain`: the loaded policies, or all that there is to know about one. */
#include "policy/explain.h"
#include "cli/commands.h"
#include "cli/policy_argument.h"
#include "cli/setup.h"
#include "policy/set.h"

int pq_command_explain(const pq_options *options)
{
    pq_policy_set *set = pq_setup_load(options, (pq_load_options){.compiles_all = true});
    const pq_policy *policy = NULL;

    if (!set)
        return PQ_EXIT_TROUBLE;
    pq_arena *arena = pq_arena_new(0);
    if (!options->arguments.count)
        pq_explain_list(arena, set);
    else if ((policy = pq_policy_argument(set, options->arguments.items[0])))
        pq_explain_policy(arena, set, policy);
    pq_arena_free(arena);
    pq_policy_set_release(set);
    return policy || !options->arguments.count ? PQ_EXIT_CLEAN : PQ_EXIT_TROUBLE;
}
