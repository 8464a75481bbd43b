/* Static types. Variables are dyn, so this finds errors among literals and functions' results.
 * It knows no more than the API server's checker, so it refuses nothing that the server accepts.
 * Mixing types in a literal, a comparison or a condition is refused only for Kubernetes' policies.
 */
#include "cel/lib/libraries.h"
#include "cel/tree.h"

#define DEEPEST_TYPE 8

typedef struct {
    cel_compiler *compiler;
    const cel_type **locals;
    bool *dyn_locals; /* see is_dyn_everywhere */
    bool strict;
    int format_depth; /* the arguments of format() may mix types */
} checker;

static bool check(checker *c, cel_node *node);

static const cel_type *plain(pq_type base)
{
    static const cel_type types[] = {
        {PQ_NULL},     {PQ_BOOL},  {PQ_INT},      {PQ_UINT},   {PQ_DOUBLE},
        {PQ_STRING},   {PQ_BYTES}, {PQ_LIST},     {PQ_MAP},    {PQ_TIMESTAMP},
        {PQ_DURATION}, {PQ_TYPE},  {PQ_OPTIONAL}, {PQ_OPAQUE},
    };
    return &types[base];
}

/* Drops the parameters of a key's type and of a deep item's, as each macro can double a type. */
static const cel_type *compound(checker *c, pq_type base, const cel_type *key, const cel_type *item)
{
    cel_type *type = PQ_NEW(c->compiler->arena, cel_type);
    *type = (cel_type){base, .key = key ? plain(key->base) : NULL};
    if (item && item->depth < DEEPEST_TYPE) {
        type->item = item;
        type->depth = item->depth + 1;
    }
    return type;
}

static bool is(const cel_type *type, pq_type base)
{
    return type && type->base == base;
}

/* The types that a value of this type may be passed for. */
static unsigned type_bits(const cel_type *type)
{
    if (is(type, PQ_NULL))
        return CEL_TYPE_BIT(PQ_NULL) | CEL_TIMESTAMP | CEL_DURATION | CEL_OPTIONAL | CEL_OPAQUE;
    return type ? CEL_TYPE_BIT(type->base) : CEL_ANY;
}

static const cel_type *item_of(const cel_type *type)
{
    return type ? type->item : NULL;
}

static const char *name_of(checker *c, const cel_type *type)
{
    if (!type)
        return "dyn";
    if (type->base == PQ_OPAQUE)
        return "object";
    const char *name = pq_type_name(&(pq_value){.type = (uint8_t)type->base});
    pq_arena *arena = c->compiler->arena;
    if (type->base == PQ_MAP && (type->key || type->item))
        return pq_str_format(arena, "map(%s, %s)", name_of(c, type->key), name_of(c, type->item))
            .ptr;
    return type->item ? pq_str_format(arena, "%s(%s)", name, name_of(c, type->item)).ptr : name;
}

static bool compatible(const cel_type *a, const cel_type *b)
{
    if (!a || !b || a == b)
        return true;
    if (a->base != b->base)
        return type_bits(a) & type_bits(b);
    return compatible(a->item, b->item) && compatible(a->key, b->key);
}

/* What is known of a value that has either type. */
static const cel_type *either(checker *c, const cel_type *a, const cel_type *b)
{
    if (a == b)
        return a;
    if (!a || !b || a->base != b->base)
        return NULL;
    return compound(c, a->base, either(c, a->key, b->key), either(c, a->item, b->item));
}

static bool require(checker *c, const cel_node *node, unsigned type_mask, const char *wanted)
{
    return type_bits(node->type) & type_mask ||
           cel_compile_fail(c->compiler, node->offset, "expected %s here, but this is %s", wanted,
                            name_of(c, node->type));
}

static bool not_alike(checker *c, const cel_node *where, const cel_type *a, const cel_type *b)
{
    return cel_compile_fail(
        c->compiler, where->offset,
        "Kubernetes needs one type here, but found %s and %s; convert one, or wrap "
        "both in dyn()",
        name_of(c, a), name_of(c, b));
}

static bool require_alike(checker *c, const cel_node *where, const cel_type *a, const cel_type *b)
{
    return !c->strict || compatible(a, b) || not_alike(c, where, a, b);
}

/* Whether the node's type is dyn to the API server too. That is not so for `request` and
 * `variables`, whose types only the server knows. */
static bool is_dyn_everywhere(const checker *c, const cel_node *node)
{
    switch (node->op) {
    case CEL_OP_VARIABLE: {
        pq_str name = c->compiler->scope->names[node->slot];
        return pq_str_is(name, "object") || pq_str_is(name, "oldObject") ||
               pq_str_is(name, "params");
    }
    case CEL_OP_CALL:
        return pq_str_is(node->name, "dyn");
    case CEL_OP_LOCAL:
        return c->dyn_locals[node->slot];
    case CEL_OP_SELECT:
        return !node->optional && is_dyn_everywhere(c, node->args[0]);
    default:
        return false;
    }
}

/* In a literal, and only there, Kubernetes counts dyn as a type of its own. */
static bool require_uniform(checker *c, const cel_node *member, const cel_type *type,
                            const cel_type *known, bool has_dyn)
{
    if (!c->strict || c->format_depth > 0)
        return true;
    if (has_dyn && (known || type))
        return not_alike(c, member, known, known ? NULL : type);
    return require_alike(c, member, known, type);
}

/* The common type of every `step`th member from `first`. */
static bool check_members(checker *c, const cel_node *node, size_t first, size_t step,
                          const cel_type **common)
{
    const cel_type *known = NULL;
    bool has_dyn = false;
    *common = NULL;
    for (size_t i = first; i < node->count; i += step) {
        const cel_node *member = node->args[i];
        if (member->if_present && !require(c, member, CEL_OPTIONAL, "an optional"))
            return false;
        const cel_type *type = member->if_present ? item_of(member->type) : member->type;
        has_dyn = has_dyn || (!member->if_present && is_dyn_everywhere(c, member));
        if (!require_uniform(c, member, type, known, has_dyn))
            return false;
        known = known ? known : type;
        *common = i == first ? type : either(c, *common, type);
    }
    return true;
}

static bool check_collection(checker *c, cel_node *node)
{
    const cel_type *key = NULL, *item = NULL;
    bool is_map = node->op == CEL_OP_MAP;
    if (is_map && !check_members(c, node, 0, 2, &key))
        return false;
    if (!check_members(c, node, is_map, is_map ? 2 : 1, &item))
        return false;
    node->type = compound(c, is_map ? PQ_MAP : PQ_LIST, key, item);
    return true;
}

static bool check_selection(checker *c, cel_node *node)
{
    const cel_type *operand = node->args[0]->type;
    bool optional = node->optional || is(operand, PQ_OPTIONAL);
    if (is(operand, PQ_OPTIONAL) || (is(operand, PQ_NULL) && node->op == CEL_OP_INDEX))
        operand = operand->item;

    bool indexed = node->op == CEL_OP_INDEX;
    if (!(type_bits(operand) & (indexed ? CEL_MAP | CEL_LIST : CEL_MAP)))
        return cel_compile_fail(c->compiler, node->offset, "%s has no %s", name_of(c, operand),
                                indexed ? "items" : "fields");
    if (is(operand, PQ_LIST) && !require(c, node->args[1], CEL_NUMBER, "an int"))
        return false;
    if (indexed && is(operand, PQ_MAP) &&
        !require_alike(c, node, operand->key, node->args[1]->type))
        return false;
    /* To the API server x[?k] is dyn when x is, since several of its overloads apply. */
    if (indexed && !operand)
        return true;
    node->type = optional ? compound(c, PQ_OPTIONAL, NULL, item_of(operand)) : item_of(operand);
    return true;
}

static bool may_apply(const cel_overload *overload, const cel_node *call)
{
    for (size_t i = 0; i < call->count; i++) {
        if (!(overload->args[i] & type_bits(call->args[i]->type)))
            return false;
    }
    return true;
}

static bool no_overload(checker *c, const cel_node *call)
{
    const char *types[CEL_MAX_ARGS] = {0};
    for (size_t i = 0; i < call->count; i++)
        types[i] = name_of(c, call->args[i]->type);
    return cel_compile_fail(c->compiler, call->offset, "no such overload: %s",
                            cel_describe_call(c->compiler->arena, call, types).ptr);
}

static bool check_format(checker *c, const cel_node *call)
{
    const cel_node *text = call->args[0], *list = call->args[1];
    if (!text->literal || list->op != CEL_OP_LIST)
        return true;
    size_t clauses = cel_printf_clause_count(text->value->string);
    return clauses == list->count ||
           cel_compile_fail(c->compiler, list->offset, "the format takes %zu value%s, not %u",
                            clauses, clauses == 1 ? "" : "s", list->count);
}

/* The type if it is a scalar's. Null is left out, since the API server lets it stand for others. */
static const cel_type *scalar(const cel_type *type)
{
    return type && CEL_TYPE_BIT(type->base) & CEL_ORDERED ? type : NULL;
}

static bool is_named(const cel_node *call, const char *one, const char *other)
{
    return pq_str_is(call->name, one) || pq_str_is(call->name, other);
}

/* These types decide whether the sum of no items is 0 or 0.0. */
static void pass_on_items(checker *c, cel_node *call, const cel_type *first)
{
    const cel_type *item = scalar(item_of(first));
    if (is_named(call, "optional.of", "optional.ofNonZeroValue"))
        call->type = compound(c, PQ_OPTIONAL, NULL, scalar(first));
    else if (is_named(call, "first", "last"))
        call->type = compound(c, PQ_OPTIONAL, NULL, item);
    else if (is_named(call, "optional.unwrap", "unwrapOpt"))
        call->type = compound(c, PQ_LIST, NULL, scalar(item_of(item_of(first))));
    else if (item && (is_named(call, "min", "max") || is_named(call, "sum", "value")))
        call->type = item;
}

/* The functions whose types depend on what their lists and maps hold. */
static bool refine_call(checker *c, cel_node *call)
{
    const cel_type *first = call->count > 0 ? call->args[0]->type : NULL;
    const cel_type *second = call->count > 1 ? call->args[1]->type : NULL;
    if (pq_str_is(call->name, "+") && is(call->type, PQ_LIST)) {
        call->type = compound(c, PQ_LIST, NULL, either(c, item_of(first), item_of(second)));
        return require_alike(c, call, first, second);
    }
    if (pq_str_is(call->name, "in") && second)
        return require_alike(c, call, first, is(second, PQ_MAP) ? second->key : second->item);
    if (pq_str_is(call->name, "format") && is(first, PQ_STRING) && call->count == 2)
        return check_format(c, call);
    if (pq_str_is(call->name, "sum") && is(first, PQ_LIST) && item_of(first))
        call->overloads = cel_sum_overloads(item_of(first)->base);
    pass_on_items(c, call, first);
    return true;
}

static bool check_call(checker *c, cel_node *call)
{
    unsigned results = 0;
    for (const cel_overload *const *overload = call->overloads; *overload; overload++) {
        if (may_apply(*overload, call))
            results |= (*overload)->result;
    }
    if (results == 0)
        return no_overload(c, call);
    bool is_one_type = (results & (results - 1)) == 0;
    call->type = is_one_type ? plain((pq_type)__builtin_ctz(results)) : NULL;
    return refine_call(c, call);
}

static bool check_logic(checker *c, cel_node *node)
{
    node->type = plain(PQ_BOOL);
    for (size_t i = 0; i < node->count; i++) {
        if (!require(c, node->args[i], CEL_BOOL, "a bool"))
            return false;
    }
    return true;
}

static bool check_alternatives(checker *c, cel_node *node, const cel_type *a, const cel_type *b)
{
    node->type = either(c, a, b);
    return require_alike(c, node, a, b);
}

static bool bind_locals(checker *c, const cel_node *node)
{
    const cel_node *subject = node->args[0];
    const cel_type *type = subject->type, **locals = c->locals + node->slot;
    c->dyn_locals[node->slot] = false;
    if (node->op == CEL_OP_BIND) {
        locals[0] = type;
        return true;
    }
    if (node->op == CEL_OP_OPT_MAP || node->op == CEL_OP_OPT_FLAT_MAP) {
        locals[0] = item_of(type);
        return require(c, subject, CEL_OPTIONAL, "an optional");
    }
    locals[node->pair] = item_of(type);
    c->dyn_locals[node->slot + node->pair] = is_dyn_everywhere(c, subject);
    if (is(type, PQ_MAP))
        locals[0] = type->key;
    else if (node->pair)
        locals[0] = type ? plain(PQ_INT) : NULL;
    return require(c, subject, CEL_LIST | CEL_MAP, "a list or a map");
}

static bool check_binding(checker *c, cel_node *node)
{
    cel_node *body = node->args[1];
    if (!check(c, node->args[0]) || !bind_locals(c, node))
        return false;
    if (node->count == 3 &&
        !(check(c, node->args[2]) && require(c, node->args[2], CEL_BOOL, "a bool")))
        return false;
    if (!check(c, body))
        return false;

    switch (node->op) {
    case CEL_OP_BIND:
        node->type = body->type;
        return true;
    case CEL_OP_OPT_MAP:
        node->type = compound(c, PQ_OPTIONAL, NULL, body->type);
        return true;
    case CEL_OP_OPT_FLAT_MAP:
        node->type = body->type;
        return require(c, body, CEL_OPTIONAL, "an optional");
    case CEL_OP_TO_LIST:
        node->type = compound(c, PQ_LIST, NULL, body->type);
        return true;
    case CEL_OP_TO_MAP:
        node->type = compound(c, PQ_MAP, c->locals[node->slot], body->type);
        return true;
    case CEL_OP_MERGE_MAPS:
        node->type = plain(PQ_MAP);
        return require(c, body, CEL_MAP, "a map");
    case CEL_OP_SORT_BY:
        node->type = compound(c, PQ_LIST, NULL, c->locals[node->slot]);
        return true;
    default:
        node->type = plain(PQ_BOOL);
        return require(c, body, CEL_BOOL, "a bool");
    }
}

static bool check_arguments(checker *c, cel_node *node)
{
    bool is_format = node->op == CEL_OP_CALL && pq_str_is(node->name, "format");
    c->format_depth += is_format;
    for (size_t i = 0; i < node->count; i++) {
        if (!check(c, node->args[i]))
            return false;
    }
    c->format_depth -= is_format;
    return true;
}

static bool check(checker *c, cel_node *node)
{
    if (cel_binds(node))
        return check_binding(c, node);
    if (!check_arguments(c, node))
        return false;

    cel_node **args = node->args;
    switch (node->op) {
    case CEL_OP_CONSTANT:
        node->type = plain(node->value->type);
        return true;
    case CEL_OP_LOCAL:
        node->type = c->locals[node->slot];
        return true;
    case CEL_OP_SELECT:
    case CEL_OP_INDEX:
        return check_selection(c, node);
    case CEL_OP_CALL:
        return check_call(c, node);
    case CEL_OP_LIST:
    case CEL_OP_MAP:
        return check_collection(c, node);
    case CEL_OP_AND:
    case CEL_OP_OR:
    case CEL_OP_NOT:
        return check_logic(c, node);
    case CEL_OP_EQUAL:
    case CEL_OP_NOT_EQUAL:
        node->type = plain(PQ_BOOL);
        return require_alike(c, node, args[0]->type, args[1]->type);
    case CEL_OP_CHOICE:
        return require(c, args[0], CEL_BOOL, "a bool") &&
               check_alternatives(c, node, args[1]->type, args[2]->type);
    case CEL_OP_HAS_VALUE:
        node->type = plain(PQ_BOOL);
        return require(c, args[0], CEL_OPTIONAL, "an optional");
    case CEL_OP_OR_VALUE:
        return require(c, args[0], CEL_OPTIONAL, "an optional") &&
               check_alternatives(c, node, item_of(args[0]->type), args[1]->type);
    case CEL_OP_OR_OPTIONAL:
        return require(c, args[0], CEL_OPTIONAL, "an optional") &&
               require(c, args[1], CEL_OPTIONAL, "an optional") &&
               check_alternatives(c, node, args[0]->type, args[1]->type);
    default:
        return true;
    }
}

bool cel_check(cel_compiler *compiler, cel_node *root)
{
    size_t count = compiler->program->local_count;
    checker c = {compiler, PQ_NEW_ARRAY(compiler->arena, const cel_type *, count + 1),
                 PQ_NEW_ARRAY(compiler->arena, bool, count + 1), compiler->scope->kubernetes_only};
    return check(&c, root);
}
