/* Computes at load what depends on no variable. An error is left for run time, where || or && may
 * discard it.
 */
#include "cel/eval.h"
#include "cel/lib/libraries.h"

/* Past this, the rest of an expression stays unfolded. It bounds the memory of its constants. */
#define FOLDING_BUDGET 200000

typedef struct {
    cel_compiler *compiler;
    cel_run run;
} folder;

static bool is_foldable(const cel_node *node)
{
    if (node->op == CEL_OP_CONSTANT || node->op == CEL_OP_VARIABLE || node->op == CEL_OP_LOCAL ||
        cel_binds(node))
        return false;
    for (size_t i = 0; i < node->count; i++) {
        if (node->args[i]->op != CEL_OP_CONSTANT)
            return false;
    }
    return true;
}

/* Threads will share the value, so a function's lazily read JSON must be read now. */
static bool parse_members(cel_run *run, const pq_value *value)
{
    if (value->type == PQ_OPTIONAL && value->optional.value)
        return parse_members(run, value->optional.value);
    size_t count = pq_count(value);
    for (size_t i = 0; i < count && cel_charge(run, 1); i++)
        parse_members(run, value->type == PQ_MAP ? pq_entries(value)[i].value : pq_items(value)[i]);
    return run->budget >= 0;
}

static bool converts_a_literal(const cel_node *node)
{
    if (node->op != CEL_OP_CALL || node->count != 1 || !node->args[0]->literal)
        return false;
    return cel_is_type_name(node->name) || pq_str_is(node->name, "dyn") ||
           pq_str_is(node->name, "duration") || pq_str_is(node->name, "timestamp");
}

/* The API server converts literals when it accepts a policy, so int('x') never gets to run. */
static bool may_fail_later(folder *f, const cel_node *node, const pq_value *error)
{
    if (!f->compiler->scope->kubernetes_only || error->error_class != PQ_ERROR_PLAIN ||
        !converts_a_literal(node))
        return true;
    return cel_compile_fail(f->compiler, node->args[0]->offset, "%.*s", PQ_FMT(error->string));
}

/* Where the pool keeps the result for these inputs. Constants are shared, so their addresses stand
 * for their values. */
static const pq_value **result_slot(folder *f, const cel_node *node, bool is_prepared)
{
    pq_buf key = {.arena = f->compiler->arena};
    const void *parts[] = {
        node->value,
        node->op == CEL_OP_CALL ? cel_share_overloads(f->compiler->pool, node->overloads) : NULL};

    pq_buf_format(&key, "%d %d %d ", is_prepared, node->op, node->optional);
    pq_buf_add(&key, PQ_KEY_OF(parts));
    for (size_t i = is_prepared; i < (is_prepared ? 2 : node->count); i++) {
        pq_buf_add(&key, PQ_KEY_OF(node->args[i]->value));
        pq_buf_add_byte(&key, node->args[i]->if_present ? '?' : ',');
    }
    return (const pq_value **)pq_table_slot(&f->compiler->pool->computed, pq_buf_text(&key));
}

static bool prepare_argument(folder *f, cel_node *call)
{
    if (call->count < 2 || call->args[1]->op != CEL_OP_CONSTANT || !call->overloads[0]->prepare)
        return true;
    cel_node *argument = call->args[1];
    const pq_value **known = result_slot(f, call, true);
    if (!*known)
        *known = call->overloads[0]->prepare(f->run.arena, argument->value);
    const pq_value *prepared = *known;
    argument->name = pq_text(argument->value);
    if (prepared->type != PQ_ERROR)
        argument->value = prepared;
    else if (argument->literal)
        return cel_compile_fail(f->compiler, argument->offset, "%.*s", PQ_FMT(prepared->string));
    return true;
}

static void become_constant(cel_node *node, const pq_value *value)
{
    node->literal = converts_a_literal(node);
    node->op = CEL_OP_CONSTANT;
    node->value = value;
    node->count = 0;
}

/* The API server takes x in [] for false without evaluating x, which may have failed. */
static bool searches_nothing(const cel_node *node)
{
    return node->op == CEL_OP_CALL && pq_str_is(node->name, "in") &&
           node->args[1]->op == CEL_OP_LIST && node->args[1]->count == 0;
}

static bool fold(folder *f, cel_node *node)
{
    bool is_false = searches_nothing(node);
    if (node->op == CEL_OP_CONSTANT || node->op == CEL_OP_SELECT)
        node->value = cel_share_scalar(f->compiler->pool, node->value);
    for (size_t i = 0; i < node->count; i++) {
        if (!fold(f, node->args[i]))
            return false;
    }
    if (is_false)
        become_constant(node, &pq_false_value);
    if (node->op == CEL_OP_CALL && !prepare_argument(f, node))
        return false;
    if (!is_foldable(node) || f->run.budget < 0)
        return true;

    const pq_value **known = result_slot(f, node, false);
    if (!*known) {
        const pq_value *value = cel_eval_node(&(cel_frame){&f->run}, node);
        if (value->type == PQ_ERROR)
            return may_fail_later(f, node, value);
        /* As a constant, a selected optional would start a chain of its own. */
        if ((cel_selects(node) && value->type == PQ_OPTIONAL) || !parse_members(&f->run, value))
            return true;
        *known = value;
    }
    become_constant(node, *known);
    return true;
}

bool cel_fold(cel_compiler *compiler, cel_node *root)
{
    folder f = {compiler, {.arena = compiler->pool->shared.arena, .budget = FOLDING_BUDGET}};
    return fold(&f, root);
}
