/* Walks a compiled tree. It writes to nothing but the run, its arena and the frame. */
#include "cel/eval.h"

#include "doc/path.h"

const pq_value cel_cost_exceeded = {
    .type = PQ_ERROR, .error_class = PQ_ERROR_LIMIT, .string = {"", 0}};

static const pq_value *read_variable(cel_run *run, size_t slot)
{
    return run->slots[slot] ? run->slots[slot] : run->resolve(run, slot);
}

/* Most arguments are leaves, which need no call. */
static inline const pq_value *operand(cel_frame *frame, const cel_node *node)
{
    if (node->op == CEL_OP_CONSTANT)
        return node->value;
    if (node->op == CEL_OP_LOCAL)
        return frame->locals[node->slot];
    return cel_eval_node(frame, node);
}

/* Evaluates all of a node's arguments. Returns the worst error among them, or NULL. */
static inline const pq_value *operands(cel_frame *frame, const cel_node *node,
                                       const pq_value **values)
{
    const pq_value *error = NULL;
    uint64_t cost = 0;
    for (size_t i = 0; i < node->count; i++) {
        values[i] = operand(frame, node->args[i]);
        if (values[i]->type == PQ_ERROR) {
            cost = error ? cost : frame->run->cost;
            error = cel_worse(error, values[i]);
        }
    }
    /* The API server may stop at the first. */
    if (error && error != &cel_cost_exceeded)
        frame->run->cost = cost;
    return error;
}

static const pq_value *no_overload(cel_run *run, const cel_node *node, const pq_value *const args[])
{
    const char *types[CEL_MAX_ARGS] = {0};
    pq_str path = {0};
    for (size_t i = 0; i < node->count; i++) {
        types[i] = pq_type_name(args[i]);
        if (path.len == 0)
            path = pq_path_of(run->arena, args[i]);
    }
    return cel_fail(run, "no such overload: %s%s%.*s",
                    cel_describe_call(run->arena, node, types).ptr, path.len > 0 ? ", at " : "",
                    PQ_FMT(path));
}

static inline bool accepts(const cel_overload *overload, const pq_value *const args[], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!(overload->args[i] & CEL_TYPE_BIT(args[i]->type)))
            return false;
    }
    return !overload->opaque || count == 0 || args[0]->type != PQ_OPAQUE ||
           args[0]->opaque.type == overload->opaque;
}

static inline bool is_within_cost(cel_frame *frame, const cel_node *node,
                                  const pq_value *const args[])
{
    if (!node->meter)
        return true;
    uint64_t cost = node->meter(node, args);
    frame->run->cost += cost;
    if (frame->run->cost > frame->max_cost)
        return false;
    cel_charge(frame->run, cost / 2); /* for measuring */
    return true;
}

static const pq_value *call(cel_frame *frame, const cel_node *node)
{
    const pq_value *args[CEL_MAX_ARGS + 1] = {0};
    const pq_value *error = operands(frame, node, args);
    if (error)
        return error;
    if (!cel_charge(frame->run, node->count))
        return cel_over_budget(frame->run);
    for (const cel_overload *const *overload = node->overloads; *overload; overload++) {
        if (accepts(*overload, args, node->count))
            return is_within_cost(frame, node, args) ? (*overload)->call(frame->run, args)
                                                     : &cel_cost_exceeded;
    }
    return no_overload(frame->run, node, args);
}

static const pq_value *equality(cel_frame *frame, const cel_node *node)
{
    const pq_value *left = operand(frame, node->args[0]), *right = operand(frame, node->args[1]);
    if (right->type == PQ_ERROR)
        return cel_worse(left->type == PQ_ERROR ? left : NULL, right);
    if (left->type == PQ_ERROR)
        return left;

    const pq_value *const sides[CEL_MAX_ARGS] = {left, right};
    bool wanted = node->op == CEL_OP_EQUAL;
    /* Kubernetes' own types fail on ==, and only there, when the other side has another type. */
    if (left->type == PQ_OPAQUE && wanted && right->type != PQ_NULL &&
        !(right->type == PQ_OPAQUE && right->opaque.type == left->opaque.type))
        return no_overload(frame->run, node, sides);
    if (!is_within_cost(frame, node, sides))
        return &cel_cost_exceeded;
    bool equal = pq_equal_within(left, right, &frame->run->budget);
    return frame->run->budget < 0 ? cel_over_budget(frame->run) : pq_bool(equal == wanted);
}

static const pq_value *logic(cel_frame *frame, const cel_node *node, bool decisive)
{
    const pq_value *result = NULL;
    for (size_t i = 0; i < node->count; i++) {
        if (cel_short_circuits(frame->run, cel_eval_node(frame, node->args[i]), decisive, &result))
            break;
    }
    return result ? result : pq_bool(!decisive);
}

static const pq_value *negation(cel_frame *frame, const cel_node *node)
{
    const pq_value *value = cel_eval_node(frame, node->args[0]);
    if (value->type != PQ_BOOL)
        return cel_wrong_type(frame->run, value, "a bool");
    return pq_bool(!value->boolean);
}

static const pq_value *choice(cel_frame *frame, const cel_node *node)
{
    const pq_value *condition = cel_eval_node(frame, node->args[0]);
    if (condition->type != PQ_BOOL)
        return cel_wrong_type(frame->run, condition, "a bool");
    return cel_eval_node(frame, node->args[condition->boolean ? 1 : 2]);
}

const pq_value *cel_map(cel_run *run, const pq_entry *entries, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!cel_is_key(entries[i].key))
            return cel_wrong_type(run, entries[i].key, "a string, a number or a bool as a key");
        cel_charge_bytes(run, pq_text(entries[i].key).len);
    }
    if (!cel_charge(run, 3 + 4 * count))
        return cel_over_budget(run);
    return pq_map(run->arena, entries, count);
}

/* A list, or a map as a list of keys and values in turn. */
static const pq_value *collection(cel_frame *frame, const cel_node *node)
{
    cel_run *run = frame->run;
    if (!cel_charge(run, node->count))
        return cel_over_budget(run);
    const pq_value **values = PQ_NEW_ARRAY(run->arena, const pq_value *, node->count);
    const pq_value *error = operands(frame, node, values);
    if (error)
        return error;

    bool is_map = node->op == CEL_OP_MAP;
    pq_entry *entries = is_map ? PQ_NEW_ARRAY(run->arena, pq_entry, node->count / 2) : NULL;
    size_t kept = 0;
    for (size_t i = is_map; i < node->count; i += is_map ? 2 : 1) {
        const pq_value *value = values[i];
        if (node->args[i]->if_present) {
            if (value->type != PQ_OPTIONAL)
                return cel_wrong_type(run, value, "an optional");
            value = value->optional.value;
        }
        if (value && is_map)
            entries[kept++] = (pq_entry){values[i - 1], value};
        else if (value)
            values[kept++] = value;
    }
    return is_map ? cel_map(run, entries, kept) : cel_list(run, values, kept);
}

/* An error is bound like any value, so it counts only if the body uses it. */
static const pq_value *bind(cel_frame *frame, const cel_node *node)
{
    const pq_value *value = cel_eval_node(frame, node->args[0]);
    if (value->type == PQ_ERROR && value->error_class == PQ_ERROR_LIMIT)
        return value;
    frame->locals[node->slot] = value;
    return cel_eval_node(frame, node->args[1]);
}

const pq_value *cel_eval_node(cel_frame *frame, const cel_node *node)
{
    /* Only loops and functions can run long, and they look at what is left. */
    frame->run->budget--;
    frame->run->cost += node->cost;
    switch (node->op) {
    case CEL_OP_CONSTANT:
        return node->value;
    case CEL_OP_VARIABLE:
        return read_variable(frame->run, node->slot);
    case CEL_OP_LOCAL:
        return frame->locals[node->slot];
    case CEL_OP_SELECT:
    case CEL_OP_INDEX:
        return cel_eval_selection(frame, node);
    case CEL_OP_CALL:
        return call(frame, node);
    case CEL_OP_LIST:
    case CEL_OP_MAP:
        return collection(frame, node);
    case CEL_OP_AND:
        return logic(frame, node, false);
    case CEL_OP_OR:
        return logic(frame, node, true);
    case CEL_OP_NOT:
        return negation(frame, node);
    case CEL_OP_EQUAL:
    case CEL_OP_NOT_EQUAL:
        return equality(frame, node);
    case CEL_OP_CHOICE:
        return choice(frame, node);
    case CEL_OP_HAS_VALUE:
        return cel_eval_has_value(frame, node);
    case CEL_OP_OR_VALUE:
        return cel_eval_or_value(frame, node);
    case CEL_OP_OR_OPTIONAL:
        return cel_eval_or_optional(frame, node);
    case CEL_OP_BIND:
        return bind(frame, node);
    case CEL_OP_OPT_MAP:
    case CEL_OP_OPT_FLAT_MAP:
        return cel_eval_opt_map(frame, node);
    case CEL_OP_ALL:
    case CEL_OP_EXISTS:
        return cel_eval_quantifier(frame, node);
    case CEL_OP_EXISTS_ONE:
    case CEL_OP_TO_LIST:
    case CEL_OP_TO_MAP:
    case CEL_OP_MERGE_MAPS:
    case CEL_OP_SORT_BY:
        return cel_eval_transform(frame, node);
    case CEL_OP_NAME:
        break;
    }
    return cel_fail(frame->run, "internal error: an unresolved name");
}

const pq_value *cel_eval(cel_run *run, const cel_program *program)
{
    const pq_value *few_locals[16];
    cel_frame frame = {run, few_locals, program->max_cost};
    if (program->local_count > PQ_COUNT(few_locals))
        frame.locals = PQ_NEW_ARRAY(run->arena, const pq_value *, program->local_count);

    /* A variable is an expression of its own, with its own limit. */
    uint64_t outer_cost = run->cost;
    run->cost = 0;
    const pq_value *result = cel_eval_node(&frame, program->root);
    bool is_cost_exceeded = result == &cel_cost_exceeded || run->cost > frame.max_cost;
    run->earlier_cost += is_cost_exceeded ? frame.max_cost : run->cost;
    run->cost = outer_cost;

    if (run->budget < 0)
        return cel_over_budget(run);
    if (is_cost_exceeded)
        return cel_fail(run, "it is over Kubernetes' cost limit of %d for one expression",
                        CEL_COST_LIMIT);
    return result->type == PQ_ERROR ? cel_finish_error(run->arena, result) : result;
}
