/* Moves a compiled tree out of the compiler's memory. Equal subtrees, of any programs of a pool,
 * become one, so a large library of policies takes little more memory than its distinct parts. */
#include "cel/tree.h"

cel_pool cel_pool_new(pq_arena *arena, pq_arena *scratch)
{
    return (cel_pool){{arena, scratch}, {.arena = scratch}, pq_arena_new_owned(scratch, 0)};
}

const pq_value *cel_share_scalar(cel_pool *pool, const pq_value *value)
{
    pq_value copy;

    memset(&copy, 0, sizeof copy);
    copy.type = value->type;
    if (value->type == PQ_STRING || value->type == PQ_BYTES || value->type == PQ_TYPE)
        copy.string = pq_intern_text(&pool->shared, value->string);
    else if (value->type == PQ_BOOL)
        copy.boolean = value->boolean;
    else if (value->type != PQ_NULL)
        copy.natural = value->natural;
    return pq_intern(&pool->shared, &copy, sizeof copy);
}

const void *cel_share_overloads(cel_pool *pool, const cel_overload *const *overloads)
{
    size_t count = 0;

    while (overloads[count])
        count++;
    return pq_intern(&pool->shared, overloads, (count + 1) * sizeof *overloads);
}

static const cel_node *share_node(cel_pool *pool, const cel_node *node)
{
    const cel_node **args = PQ_NEW_ARRAY(pool->compiling, const cel_node *, node->count);
    cel_node copy;

    for (size_t i = 0; i < node->count; i++)
        args[i] = share_node(pool, node->args[i]);

    /* Only what the evaluator reads is kept, so that a node is the same wherever it was written. */
    memset(&copy, 0, sizeof copy);
    copy.op = node->op;
    copy.optional = node->optional;
    copy.if_present = node->if_present;
    copy.method = node->method;
    copy.is_field = node->is_field;
    copy.pair = node->pair;
    copy.count = node->count;
    copy.slot = node->slot;
    copy.cost = node->cost;
    copy.meter = node->meter;
    if (node->count)
        copy.shared_args = pq_intern(&pool->shared, args, node->count * sizeof *args);
    if (node->op == CEL_OP_CONSTANT || node->op == CEL_OP_SELECT)
        copy.value = node->value;
    if (node->op == CEL_OP_CALL)
        copy.overloads = cel_share_overloads(pool, node->overloads);
    if (node->op != CEL_OP_VARIABLE && node->op != CEL_OP_LOCAL && !cel_selects(node))
        copy.name = pq_intern_text(&pool->shared, node->name);
    return pq_intern(&pool->shared, &copy, sizeof copy);
}

const cel_program *cel_share(cel_pool *pool, const cel_program *program)
{
    cel_program copy;

    memset(&copy, 0, sizeof copy);
    copy.root = share_node(pool, program->root);
    copy.max_cost = program->max_cost;
    copy.local_count = program->local_count;
    copy.result_types = program->result_types;
    copy.slot_count = program->slot_count;
    copy.slots_read =
        pq_intern(&pool->shared, program->slots_read, copy.slot_count * sizeof(size_t));
    return pq_intern(&pool->shared, &copy, sizeof copy);
}
