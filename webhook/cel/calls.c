/* Lists the calls in an expression, for a host that must know of them before it compiles. */
#include "cel/tree.h"

static void collect(pq_arena *arena, const cel_node *node, cel_calls *calls)
{
    if (node->op == CEL_OP_CALL && (!node->method || node->args[0]->op == CEL_OP_NAME)) {
        cel_call call = {node->name, node->offset, node->count - node->method};
        if (node->method) {
            call.name =
                pq_str_format(arena, "%.*s.%.*s", PQ_FMT(node->args[0]->name), PQ_FMT(node->name));
            call.offset = node->args[0]->offset;
        }
        call.literals = PQ_NEW_ARRAY(arena, const pq_value *, call.count);
        for (size_t i = 0; i < call.count; i++) {
            const cel_node *argument = node->args[i + node->method];
            call.literals[i] = argument->op == CEL_OP_CONSTANT ? argument->value : NULL;
        }
        PQ_PUSH(arena, *calls, call);
    }
    for (size_t i = 0; i < node->count; i++)
        collect(arena, node->args[i], calls);
}

cel_calls cel_find_calls(pq_arena *arena, pq_str source)
{
    cel_compile_error ignored;
    cel_compiler compiler = {.arena = arena, .source = source, .error = &ignored};
    const cel_node *root = cel_check_source(&compiler) ? cel_parse(&compiler) : NULL;
    cel_calls calls = {0};

    if (root)
        collect(arena, root, &calls);
    return calls;
}
