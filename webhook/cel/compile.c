/* Runs the compiler's stages, and answers questions about the result. */
#include "cel/tree.h"

bool cel_compile_fail(cel_compiler *compiler, size_t offset, const char *format, ...)
{
    if (compiler->failed)
        return false;
    pq_buf message = {.arena = compiler->arena};
    va_list arguments;
    va_start(arguments, format);
    pq_buf_vformat(&message, format, arguments);
    va_end(arguments);
    *compiler->error = (cel_compile_error){offset, pq_buf_text(&message)};
    compiler->failed = true;
    return false;
}

cel_node *cel_node_new(pq_arena *arena, cel_op op, size_t offset, cel_node *const *args,
                       size_t count)
{
    cel_node *node = PQ_NEW(arena, cel_node);
    *node = (cel_node){.op = op, .offset = (uint32_t)offset, .count = count, .height = 1};
    if (count > 0)
        node->args = PQ_NEW_ARRAY(arena, cel_node *, count);
    for (size_t i = 0; i < count; i++) {
        node->args[i] = args[i];
        if (args[i]->height >= node->height)
            node->height = args[i]->height + 1;
    }
    return node;
}

static bool check_source(cel_compiler *compiler, pq_str source)
{
    if (!pq_str_is_utf8(source))
        return cel_compile_fail(compiler, 0, "the expression is not valid UTF-8");
    if (pq_str_characters(source) > CEL_SIZE_LIMIT)
        return cel_compile_fail(
            compiler, 0, "the expression is over the size limit of %d characters", CEL_SIZE_LIMIT);
    return true;
}

const cel_program *cel_compile(pq_arena *arena, pq_str source, const cel_scope *scope,
                               cel_compile_error *error)
{
    cel_compiler compiler = {.arena = arena, .scope = scope, .error = error};
    if (!check_source(&compiler, source))
        return NULL;
    compiler.source = pq_str_copy(arena, source);
    compiler.program = PQ_NEW(arena, cel_program);

    cel_node *root = cel_parse(&compiler);
    if (!root || !cel_resolve(&compiler, root) || !cel_check(&compiler, root) ||
        !cel_fold(&compiler, root))
        return NULL;
    compiler.program->root = root;
    compiler.program->max_cost = scope->kubernetes_only ? CEL_COST_LIMIT : UINT64_MAX;
    if (scope->kubernetes_only)
        cel_set_cost(root);
    return compiler.program;
}

bool cel_reads_slot(const cel_program *program, size_t slot)
{
    for (size_t i = 0; i < program->slots_read.count; i++) {
        if (program->slots_read.items[i] == slot)
            return true;
    }
    return false;
}

bool cel_may_yield(const cel_program *program, pq_type kind)
{
    return !program->root->type || program->root->type->kind == kind;
}
