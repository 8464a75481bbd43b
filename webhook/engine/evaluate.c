/* One expression, on the same variables that a policy's rules have. */
#include "engine/run.h"
#include "policy/authorizer.h"

typedef struct {
    pq_run run;
    pq_expression expression;
    const pq_value *result;
} evaluation;

static void evaluate(void *context)
{
    evaluation *work = context;
    pq_run_begin(&work->run);
    work->result = pq_run_eval(&work->run, work->expression);
}

const pq_value *pq_evaluate(const pq_snapshot *snapshot, const pq_policy *policy,
                            const pq_request *request, pq_str source, pq_arena *arena,
                            cel_compile_error *error)
{
    static const pq_policy no_policy = {.format = &pq_own_format, .slot_count = PQ_FIXED_SLOTS};
    static const pq_request no_request = {.operation = PQ_CREATE};
    static const pq_context offline = {0};
    static const pq_value out_of_memory = {
        .type = PQ_ERROR,
        .error_class = PQ_ERROR_LIMIT,
        .string = {"out of memory, or past the limit of 96 MiB", 42},
    };
    pq_decision decision = {snapshot, request ? request : &no_request, &offline, arena};
    evaluation work = {pq_run_new(&decision, policy ? policy : &no_policy, decision.request)};

    pq_strs names = policy ? policy->slot_names : pq_fixed_slot_names(arena);
    cel_scope scope = {names.items, names.count, pq_libraries_for(PQ_DIALECT_PRATIQUE)};
    work.expression.program = cel_compile(arena, source, &scope, error);
    if (!work.expression.program)
        return NULL;
    return pq_arena_guard(arena, evaluate, &work) ? work.result : &out_of_memory;
}
