/* Gives every name its meaning: a local, a variable's slot, a type or a function. */
#include "cel/lib/libraries.h"
#include "cel/tree.h"

/* The most parts that the dotted name of a variable, type or function has. */
#define MOST_PARTS 4

static size_t find_last(const pq_str *names, size_t count, pq_str name)
{
    while (count-- > 0) {
        if (pq_str_equal(names[count], name))
            return count;
    }
    return PQ_NOT_FOUND;
}

static size_t find_local(const cel_compiler *compiler, pq_str name)
{
    return find_last(compiler->locals.items, compiler->locals.count, name);
}

static size_t find_variable(const cel_compiler *compiler, pq_str name)
{
    return find_last(compiler->scope->names, compiler->scope->name_count, name);
}

static pq_str join(pq_arena *arena, pq_str prefix, pq_str member)
{
    pq_buf out = {.arena = arena};
    pq_buf_add(&out, prefix);
    pq_buf_add_byte(&out, '.');
    pq_buf_add(&out, member);
    return pq_buf_text(&out);
}

/* The field that a selection names in the source, or NULL. */
static const pq_value *written_key(const cel_node *node)
{
    if (node->op == CEL_OP_INDEX && pq_is(node->args[1]->value, PQ_STRING) &&
        node->args[1]->op == CEL_OP_CONSTANT)
        return node->args[1]->value;
    return node->op == CEL_OP_SELECT ? node->value : NULL;
}

/* The name at the start of a.b.c, if the node is such a chain of at most MOST_PARTS; else NULL. */
static const cel_node *root_name(const cel_node *node)
{
    for (int parts = 1; parts < MOST_PARTS && written_key(node); parts++) {
        node = node->args[0];
        if (node->optional)
            return NULL;
    }
    return node->op == CEL_OP_NAME ? node : NULL;
}

static pq_str dotted_name(pq_arena *arena, const cel_node *node)
{
    if (node->op == CEL_OP_NAME)
        return node->name;
    return join(arena, dotted_name(arena, node->args[0]), written_key(node)->string);
}

/* The variables whose names start with `prefix` and a dot. */
static pq_strs members_of(const cel_compiler *compiler, pq_str prefix)
{
    pq_strs members = {0};
    for (size_t i = 0; i < compiler->scope->name_count; i++) {
        pq_str name = compiler->scope->names[i];
        if (name.len > prefix.len && name.ptr[prefix.len] == '.' && pq_str_has_prefix(name, prefix))
            PQ_PUSH(compiler->arena, members, pq_str_slice(name, prefix.len + 1, name.len));
    }
    return members;
}

static bool become_variable(cel_compiler *compiler, cel_node *node, size_t slot)
{
    if (!cel_reads_slot(compiler->program, slot)) {
        PQ_PUSH(compiler->arena, compiler->slots_read, slot);
        compiler->program->slots_read = compiler->slots_read.items;
        compiler->program->slot_count = compiler->slots_read.count;
    }
    if (node->optional) {
        /* variables.?x is optional.of(variables.x). */
        node->args[0] = cel_node_new(compiler->arena, CEL_OP_VARIABLE, node->offset, NULL, 0);
        node->args[0]->slot = slot;
        node->op = CEL_OP_CALL;
        node->name = PQ_STR("optional.of");
        node->count = 1;
        return cel_find_overloads(compiler, node);
    }
    node->is_field = node->op != CEL_OP_NAME &&
                     (compiler->scope->kubernetes_only || compiler->scope->has_variable_fields);
    node->op = CEL_OP_VARIABLE;
    node->slot = slot;
    node->count = 0;
    return true;
}

static bool become_type(cel_compiler *compiler, cel_node *node, pq_str name)
{
    pq_value *type = pq_value_new(compiler->arena, PQ_TYPE);
    type->string = name;
    node->op = CEL_OP_CONSTANT;
    node->value = type;
    node->count = 0;
    return true;
}

static bool unknown_name(cel_compiler *compiler, const cel_node *node)
{
    pq_arena *arena = compiler->arena;
    const char *name = pq_str_quote(arena, node->name);
    pq_strs members = members_of(compiler, node->name);
    if (members.count > 0)
        return cel_compile_fail(compiler, node->offset, "%s needs a member, as in %.*s.%.*s", name,
                                PQ_FMT(node->name), PQ_FMT(members.items[0]));

    pq_strs known = {0};
    for (size_t i = 0; i < compiler->locals.count; i++)
        PQ_PUSH(arena, known, compiler->locals.items[i]);
    for (size_t i = 0; i < compiler->scope->name_count; i++) {
        pq_str full = compiler->scope->names[i], first, rest;
        if (pq_str_cut(full, '.', &first, &rest) && pq_str_equal(rest, node->name))
            return cel_compile_fail(compiler, node->offset,
                                    "unknown name %s; did you mean \"%.*s\"?", name, PQ_FMT(full));
        if (first.len > 0)
            PQ_PUSH(arena, known, first);
    }
    pq_str nearest = pq_str_nearest(node->name, known.items, known.count);
    if (nearest.len == 0)
        return cel_compile_fail(compiler, node->offset, "unknown name %s", name);
    return cel_compile_fail(compiler, node->offset, "unknown name %s; did you mean \"%.*s\"?", name,
                            PQ_FMT(nearest));
}

static bool resolve_name(cel_compiler *compiler, cel_node *node)
{
    size_t slot = find_local(compiler, node->name);
    if (slot != PQ_NOT_FOUND) {
        node->op = CEL_OP_LOCAL;
        node->slot = slot;
        return true;
    }
    slot = find_variable(compiler, node->name);
    if (slot != PQ_NOT_FOUND)
        return become_variable(compiler, node, slot);
    if (cel_is_type_name(node->name))
        return become_type(compiler, node, node->name);
    return unknown_name(compiler, node);
}

static bool resolve_arguments(cel_compiler *compiler, cel_node *node, size_t first)
{
    for (size_t i = first; i < node->count; i++) {
        if (!cel_resolve(compiler, node->args[i]))
            return false;
    }
    return true;
}

static bool unknown_member(cel_compiler *compiler, const cel_node *node, pq_str prefix,
                           const pq_strs *members)
{
    pq_str member = written_key(node)->string;
    pq_str nearest = pq_str_nearest(member, members->items, members->count);
    pq_buf advice = {.arena = compiler->arena};
    if (nearest.len > 0)
        pq_buf_format(&advice, "did you mean \"%.*s\"?", PQ_FMT(nearest));
    for (size_t i = 0; i < members->count && nearest.len == 0; i++)
        pq_buf_format(&advice, "%s%.*s", i == 0 ? "it has " : ", ", PQ_FMT(members->items[i]));
    return cel_compile_fail(compiler, node->offset, "%.*s has no member %s; %s", PQ_FMT(prefix),
                            pq_str_quote(compiler->arena, member), pq_buf_text(&advice).ptr);
}

/* The walk goes from the outside in, so the longest dotted name is tried first. */
static bool resolve_selection(cel_compiler *compiler, cel_node *node)
{
    const cel_node *root = root_name(node);
    if (!root || find_local(compiler, root->name) != PQ_NOT_FOUND)
        return resolve_arguments(compiler, node, 0);

    pq_str name = dotted_name(compiler->arena, node);
    size_t slot = find_variable(compiler, name);
    if (slot != PQ_NOT_FOUND)
        return become_variable(compiler, node, slot);
    if (!node->optional && cel_is_type_name(name))
        return become_type(compiler, node, name);

    pq_str prefix = pq_str_slice(name, 0, name.len - written_key(node)->string.len - 1);
    pq_strs members = members_of(compiler, prefix);
    if (members.count > 0 && find_variable(compiler, prefix) == PQ_NOT_FOUND)
        return unknown_member(compiler, node, prefix, &members);
    return resolve_arguments(compiler, node, 0);
}

static bool names_a_value(const cel_compiler *compiler, pq_str name)
{
    return find_local(compiler, name) != PQ_NOT_FOUND ||
           find_variable(compiler, name) != PQ_NOT_FOUND;
}

/* sets.contains(a, b) was parsed as a method of `sets`. A function's name wins over a variable's.
 */
static void absorb_namespace(cel_compiler *compiler, cel_node *call)
{
    if (!call->method || call->args[0]->op != CEL_OP_NAME)
        return;
    pq_str prefix = call->args[0]->name;
    pq_str name = join(compiler->arena, prefix, call->name);
    if (!cel_is_dotted_function(compiler, name) &&
        (names_a_value(compiler, prefix) || !cel_is_namespace(compiler, prefix)))
        return;
    call->name = name;
    call->offset = call->args[0]->offset;
    call->method = false;
    call->args++;
    call->count--;
}

static bool resolve_binding(cel_compiler *compiler, cel_node *node, const pq_str bound[2])
{
    if (!cel_resolve(compiler, node->args[0]))
        return false;
    node->slot = compiler->locals.count;
    PQ_PUSH(compiler->arena, compiler->locals, bound[0]);
    if (node->pair)
        PQ_PUSH(compiler->arena, compiler->locals, bound[1]);
    if (compiler->locals.count > compiler->program->local_count)
        compiler->program->local_count = compiler->locals.count;
    bool resolved = resolve_arguments(compiler, node, 1);
    compiler->locals.count = node->slot;
    return resolved;
}

static bool resolve_call(cel_compiler *compiler, cel_node *node)
{
    pq_str bound[2] = {0};
    absorb_namespace(compiler, node);
    if (!cel_expand_macro(compiler, node, bound))
        return false;
    if (cel_binds(node))
        return resolve_binding(compiler, node, bound);
    if (node->op != CEL_OP_CALL)
        return resolve_arguments(compiler, node, 0);
    /* In reading order. A misspelt macro is then reported, not the name that it would bind. */
    return (!node->method || cel_resolve(compiler, node->args[0])) &&
           cel_find_overloads(compiler, node) && resolve_arguments(compiler, node, node->method);
}

bool cel_resolve(cel_compiler *compiler, cel_node *node)
{
    if (node->op == CEL_OP_NAME)
        return resolve_name(compiler, node);
    if (node->op == CEL_OP_CALL)
        return resolve_call(compiler, node);
    if (written_key(node))
        return resolve_selection(compiler, node);
    return resolve_arguments(compiler, node, 0);
}
