/* The grammar, as a Pratt parser. Every function returns NULL after an error. */
#include "cel/lex.h"

typedef struct {
    cel_compiler *compiler;
    pq_arena *arena;
    cel_token next;
    int depth;
} parser;

typedef PQ_VECTOR(cel_node *) nodes;

typedef struct {
    const char *symbol;
    int power; /* the higher binds tighter */
    cel_op op;
} infix;

static const infix infixes[] = {
    {"||", 1, CEL_OP_OR},        {"&&", 2, CEL_OP_AND},  {"==", 3, CEL_OP_EQUAL},
    {"!=", 3, CEL_OP_NOT_EQUAL}, {"<", 3, CEL_OP_CALL},  {"<=", 3, CEL_OP_CALL},
    {">", 3, CEL_OP_CALL},       {">=", 3, CEL_OP_CALL}, {"in", 3, CEL_OP_CALL},
    {"+", 4, CEL_OP_CALL},       {"-", 4, CEL_OP_CALL},  {"*", 5, CEL_OP_CALL},
    {"/", 5, CEL_OP_CALL},       {"%", 5, CEL_OP_CALL},
};

static cel_node *expression(parser *p);

static cel_token advance(parser *p)
{
    cel_token token = p->next;
    p->next = cel_lex(p->compiler, token.offset + token.text.len);
    return token;
}

static bool at(const parser *p, const char *symbol)
{
    return p->next.kind == CEL_TOKEN_SYMBOL && pq_str_is(p->next.text, symbol);
}

static bool take(parser *p, const char *symbol)
{
    if (!at(p, symbol))
        return false;
    advance(p);
    return true;
}

static cel_node *unexpected(parser *p, const char *wanted)
{
    const char *found = p->next.kind == CEL_TOKEN_END ? "the end of the expression"
                                                      : pq_str_quote(p->arena, p->next.text);
    cel_compile_fail(p->compiler, p->next.offset, "expected %s, but found %s", wanted, found);
    return NULL;
}

static bool expect(parser *p, const char *symbol)
{
    if (take(p, symbol))
        return true;
    unexpected(p, pq_str_format(p->arena, "\"%s\"", symbol).ptr);
    return false;
}

static cel_node *too_deep(parser *p, size_t offset)
{
    cel_compile_fail(p->compiler, offset, "the expression is nested past the depth limit of %d",
                     CEL_DEPTH_LIMIT);
    return NULL;
}

/* A chain such as a + b + c grows the tree without recursion here, but later stages recurse. */
static cel_node *build(parser *p, cel_op op, cel_token token, cel_node *const *args, size_t count)
{
    cel_node *node = cel_node_new(p->arena, op, token.offset, args, count);
    node->name = token.text;
    return node->height > CEL_DEPTH_LIMIT ? too_deep(p, token.offset) : node;
}

static cel_node *constant(parser *p, size_t offset, const pq_value *value)
{
    cel_node *node = cel_node_new(p->arena, CEL_OP_CONSTANT, offset, NULL, 0);
    node->value = value;
    node->literal = true;
    return node;
}

static cel_node *integer(parser *p, bool negative)
{
    cel_token token = advance(p);
    if (token.magnitude > (uint64_t)INT64_MAX + negative) {
        cel_compile_fail(p->compiler, token.offset, "this number is too large for an int");
        return NULL;
    }
    uint64_t bits = negative ? 0 - token.magnitude : token.magnitude;
    return constant(p, token.offset, pq_int(p->arena, (int64_t)bits));
}

static bool append_expression(parser *p, nodes *list, bool if_present)
{
    cel_node *node = expression(p);
    if (!node)
        return false;
    node->if_present = if_present;
    PQ_PUSH(p->arena, *list, node);
    return true;
}

/* Reads the arguments after "(". */
static cel_node *call(parser *p, cel_token name, cel_node *receiver)
{
    nodes args = {0};
    if (receiver)
        PQ_PUSH(p->arena, args, receiver);
    for (bool more = !at(p, ")"); more; more = take(p, ",")) {
        if (!append_expression(p, &args, false))
            return NULL;
    }
    cel_node *node = expect(p, ")") ? build(p, CEL_OP_CALL, name, args.items, args.count) : NULL;
    if (node)
        node->method = receiver != NULL;
    return node;
}

/* A list or a map, which may end in a comma even when it is empty. */
static cel_node *collection(parser *p, cel_op op, const char *closer)
{
    cel_token opener = advance(p);
    nodes members = {0};
    for (bool more = !take(p, ","); more && !at(p, closer); more = take(p, ",")) {
        bool if_present = take(p, "?");
        if (op == CEL_OP_MAP && !(append_expression(p, &members, false) && expect(p, ":")))
            return NULL;
        if (!append_expression(p, &members, if_present))
            return NULL;
    }
    return expect(p, closer) ? build(p, op, opener, members.items, members.count) : NULL;
}

static bool is_reserved(pq_str name)
{
    static const char *const words[] = {
        "as",  "break", "const",   "continue",  "else",   "for", "function", "if",   "import",
        "let", "loop",  "package", "namespace", "return", "var", "void",     "while"};
    for (size_t i = 0; i < PQ_COUNT(words); i++) {
        if (pq_str_is(name, words[i]))
            return true;
    }
    return false;
}

static cel_node *name_or_call(parser *p)
{
    cel_token name = advance(p);
    if (is_reserved(name.text)) {
        cel_compile_fail(p->compiler, name.offset, "\"%.*s\" is a reserved word, not a name",
                         PQ_FMT(name.text));
        return NULL;
    }
    return take(p, "(") ? call(p, name, NULL) : build(p, CEL_OP_NAME, name, NULL, 0);
}

static cel_node *primary(parser *p)
{
    if (p->next.kind == CEL_TOKEN_INTEGER)
        return integer(p, false);
    if (p->next.kind == CEL_TOKEN_LITERAL) {
        cel_token token = advance(p);
        return constant(p, token.offset, token.value);
    }
    if (take(p, "(")) {
        cel_node *inner = expression(p);
        return inner && expect(p, ")") ? inner : NULL;
    }
    if (at(p, "["))
        return collection(p, CEL_OP_LIST, "]");
    if (at(p, "{"))
        return collection(p, CEL_OP_MAP, "}");
    /* A leading dot means the root namespace, and there is no other. */
    take(p, ".");
    return p->next.kind == CEL_TOKEN_NAME ? name_or_call(p) : unexpected(p, "a value");
}

static cel_node *field_or_method(parser *p, cel_node *operand)
{
    bool optional = take(p, "?");
    if (p->next.kind != CEL_TOKEN_NAME)
        return unexpected(p, "a field's name (any other key is written ['key'])");
    cel_token name = advance(p);
    if (!optional && take(p, "("))
        return call(p, name, operand);
    cel_node *node = build(p, CEL_OP_SELECT, name, &operand, 1);
    if (node) {
        node->optional = optional;
        node->value = pq_string(p->arena, name.text);
    }
    return node;
}

static cel_node *subscript(parser *p, cel_node *operand)
{
    cel_token bracket = advance(p);
    bool optional = take(p, "?");
    cel_node *args[] = {operand, expression(p)};
    cel_node *node = args[1] && expect(p, "]") ? build(p, CEL_OP_INDEX, bracket, args, 2) : NULL;
    if (node)
        node->optional = optional;
    return node;
}

static cel_node *suffixes(parser *p, cel_node *node)
{
    while (node && (at(p, ".") || at(p, "[")))
        node = take(p, ".") ? field_or_method(p, node) : subscript(p, node);
    if (node && at(p, "{") && (node->op == CEL_OP_NAME || node->op == CEL_OP_SELECT)) {
        cel_compile_fail(p->compiler, node->offset,
                         "message literals, Name{field: value}, are not supported; write the value "
                         "itself, or a map");
        return NULL;
    }
    return node;
}

static cel_node *negation(parser *p)
{
    cel_token sign = p->next;
    bool odd = false;
    while (take(p, "-"))
        odd = !odd;
    if (odd && p->next.kind == CEL_TOKEN_INTEGER)
        return suffixes(p, integer(p, true));
    if (odd && pq_is(p->next.value, PQ_DOUBLE))
        return suffixes(p, constant(p, sign.offset, pq_double(p->arena, -advance(p).value->real)));
    cel_node *operand = suffixes(p, primary(p));
    return operand && odd ? build(p, CEL_OP_CALL, sign, &operand, 1) : operand;
}

/* Pairs of one prefix operator cancel out, whatever the operand's type. */
static cel_node *unary(parser *p)
{
    cel_token bang = p->next;
    bool odd = false;
    while (take(p, "!"))
        odd = !odd;
    cel_node *operand = negation(p);
    return operand && odd ? build(p, CEL_OP_NOT, bang, &operand, 1) : operand;
}

static const infix *next_infix(const parser *p, int least_power)
{
    for (size_t i = 0; i < PQ_COUNT(infixes); i++) {
        if (infixes[i].power >= least_power && at(p, infixes[i].symbol))
            return &infixes[i];
    }
    return NULL;
}

/* A run of && or || is one node, so that a long one is not a deep one. */
static cel_node *binary(parser *p, int least_power)
{
    cel_node *left = unary(p);
    const infix *rule = NULL;
    while (left && (rule = next_infix(p, least_power))) {
        cel_token symbol = advance(p);
        bool runs_on = rule->op == CEL_OP_AND || rule->op == CEL_OP_OR;
        nodes operands = {0};
        PQ_PUSH(p->arena, operands, left);
        do {
            cel_node *right = binary(p, rule->power + 1);
            if (!right)
                return NULL;
            PQ_PUSH(p->arena, operands, right);
        } while (runs_on && take(p, rule->symbol));
        left = build(p, rule->op, symbol, operands.items, operands.count);
    }
    return left;
}

static cel_node *conditional(parser *p)
{
    cel_node *args[3] = {binary(p, 0)};
    if (!args[0] || !at(p, "?"))
        return args[0];
    cel_token mark = advance(p);
    args[1] = binary(p, 0);
    if (args[1] && at(p, "?"))
        return unexpected(p, "\":\" (a condition between ? and : needs parentheses)");
    args[2] = args[1] && expect(p, ":") ? expression(p) : NULL;
    return args[2] ? build(p, CEL_OP_CHOICE, mark, args, 3) : NULL;
}

static cel_node *expression(parser *p)
{
    if (p->depth == CEL_DEPTH_LIMIT)
        return too_deep(p, p->next.offset);
    p->depth++;
    cel_node *node = conditional(p);
    p->depth--;
    return node;
}

cel_node *cel_parse(cel_compiler *compiler)
{
    parser p = {compiler, compiler->arena, cel_lex(compiler, 0)};
    cel_node *root = expression(&p);
    if (root && p.next.kind != CEL_TOKEN_END)
        return unexpected(&p, "an operator or the end of the expression");
    return compiler->failed ? NULL : root;
}
