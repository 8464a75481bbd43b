/* Tokens. The source ends in a NUL, so looking one byte past a match is always safe. */
#include "cel/lex.h"

#include "cel/lib/text.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#define DIGITS "0123456789"

typedef struct {
    cel_compiler *compiler;
    const char *at, *end;
    cel_token token;
} lexer;

static bool fail(lexer *lex, const char *where, const char *message)
{
    return cel_compile_fail(lex->compiler, (size_t)(where - lex->compiler->source.ptr), "%s",
                            message);
}

static bool take(lexer *lex, const char *text)
{
    size_t len = strlen(text);
    if (strncmp(lex->at, text, len) != 0)
        return false;
    lex->at += len;
    return true;
}

static bool take_one_of(lexer *lex, const char *bytes)
{
    if (*lex->at == '\0' || !strchr(bytes, *lex->at))
        return false;
    lex->at++;
    return true;
}

static void skip_blanks(lexer *lex)
{
    for (;;) {
        lex->at += strspn(lex->at, " \t\r\n\f");
        if (!take(lex, "//"))
            return;
        while (lex->at < lex->end && *lex->at != '\n')
            lex->at++;
    }
}

static bool set_literal(lexer *lex, const pq_value *value)
{
    lex->token.kind = CEL_TOKEN_LITERAL;
    lex->token.value = value;
    return true;
}

static bool is_double(const char *text)
{
    text += strspn(text, DIGITS);
    if (*text == 'e' || *text == 'E')
        text += text[1] == '+' || text[1] == '-';
    else if (*text != '.')
        return false;
    return isdigit((unsigned char)text[1]);
}

static bool read_number(lexer *lex)
{
    const char *start = lex->at;
    char *end = NULL;
    if (is_double(start)) {
        double number = strtod(start, &end);
        lex->at = end;
        if (isinf(number))
            return fail(lex, start, "this number is too large for a double");
        return set_literal(lex, pq_double(lex->compiler->arena, number));
    }
    bool hex = start[0] == '0' && start[1] == 'x' && isxdigit((unsigned char)start[2]);
    errno = 0;
    lex->token.magnitude = strtoull(start, &end, hex ? 16 : 10);
    lex->at = end;
    if (errno == ERANGE)
        return fail(lex, start, "this number is too large for an integer");
    if (take_one_of(lex, "uU"))
        return set_literal(lex, pq_uint(lex->compiler->arena, lex->token.magnitude));
    lex->token.kind = CEL_TOKEN_INTEGER;
    return true;
}

static bool read_digits(lexer *lex, int count, int base, uint32_t *number)
{
    for (*number = 0; count > 0; count--, lex->at++) {
        int digit = cel_hex_value(*lex->at);
        if (digit < 0 || digit >= base)
            return false;
        *number = *number * (uint32_t)base + (uint32_t)digit;
    }
    return true;
}

/* Reads what follows a backslash. */
static bool read_escape(lexer *lex, bool bytes, uint32_t *code)
{
    static const char letters[] = "abfnrtv\\'\"`?", meanings[] = "\a\b\f\n\r\t\v\\'\"`?";
    if (take_one_of(lex, letters)) {
        *code = (uint32_t)meanings[strchr(letters, lex->at[-1]) - letters];
        return true;
    }
    if (take_one_of(lex, "xX"))
        return read_digits(lex, 2, 16, code);
    if (!bytes && take_one_of(lex, "uU"))
        return read_digits(lex, lex->at[-1] == 'u' ? 4 : 8, 16, code) && *code <= 0x10FFFF &&
               (*code < 0xD800 || *code > 0xDFFF);
    return read_digits(lex, 3, 8, code) && *code <= 0xFF;
}

static bool add_escape(lexer *lex, bool bytes, pq_buf *out)
{
    const char *backslash = lex->at - 1;
    uint32_t code = 0;
    if (!read_escape(lex, bytes, &code))
        return fail(lex, backslash,
                    "invalid escape: write \\\\ for a backslash, or use a raw string, r'...'");
    if (bytes)
        pq_buf_add_byte(out, (char)code);
    else
        pq_buf_add_code_point(out, code);
    return true;
}

static bool read_quoted(lexer *lex, bool bytes, bool raw)
{
    const char *start = lex->at;
    const char triple[] = {*start, *start, *start, '\0'};
    bool multiline = take(lex, triple);
    if (!multiline)
        lex->at++;

    pq_buf out = {.arena = lex->compiler->arena};
    while (!take(lex, multiline ? triple : triple + 2)) {
        if (lex->at == lex->end || (!multiline && (*lex->at == '\n' || *lex->at == '\r')))
            return fail(lex, start, "this string has no closing quote");
        if (take(lex, "\r\n") || take(lex, "\r"))
            pq_buf_add_byte(&out, '\n');
        else if (raw || !take(lex, "\\"))
            pq_buf_add_byte(&out, *lex->at++);
        else if (!add_escape(lex, bytes, &out))
            return false;
    }
    return set_literal(lex, (bytes ? pq_bytes : pq_string)(out.arena, pq_buf_text(&out)));
}

/* Reads a name, a keyword, or a string with or without its prefixes. */
static bool read_word(lexer *lex)
{
    const char *start = lex->at;
    bool bytes = take_one_of(lex, "bB");
    bool raw = take_one_of(lex, "rR");
    if (*lex->at == '"' || *lex->at == '\'')
        return read_quoted(lex, bytes, raw);

    while (isalnum((unsigned char)*lex->at) || *lex->at == '_')
        lex->at++;
    pq_str word = {start, (size_t)(lex->at - start)};
    if (pq_str_is(word, "true") || pq_str_is(word, "false"))
        return set_literal(lex, pq_bool(*start == 't'));
    if (pq_str_is(word, "null"))
        return set_literal(lex, &pq_null_value);
    lex->token.kind = pq_str_is(word, "in") ? CEL_TOKEN_SYMBOL : CEL_TOKEN_NAME;
    return true;
}

static bool read_symbol(lexer *lex)
{
    static const char *const pairs[] = {"==", "!=", "<=", ">=", "&&", "||"};
    lex->token.kind = CEL_TOKEN_SYMBOL;
    for (size_t i = 0; i < PQ_COUNT(pairs); i++) {
        if (take(lex, pairs[i]))
            return true;
    }
    if (take_one_of(lex, "()[]{}.,?:+-*/%!<>"))
        return true;

    char byte = *lex->at;
    size_t offset = lex->token.offset;
    if (byte == '=' || byte == '&' || byte == '|')
        return cel_compile_fail(lex->compiler, offset, "write %c%c, not %c", byte, byte, byte);
    pq_str rest = {lex->at, (size_t)(lex->end - lex->at)};
    pq_str character = pq_str_slice(rest, 0, cel_text_offset(rest, 1));
    return cel_compile_fail(lex->compiler, offset, "unexpected character %s",
                            pq_str_quote(lex->compiler->arena, character));
}

static bool read_token(lexer *lex)
{
    unsigned char first = (unsigned char)*lex->at;
    if (isdigit(first) || (first == '.' && is_double(lex->at)))
        return read_number(lex);
    if (isalpha(first) || first == '_' || first == '"' || first == '\'')
        return read_word(lex);
    return read_symbol(lex);
}

cel_token cel_lex(cel_compiler *compiler, size_t offset)
{
    pq_str source = compiler->source;
    lexer lex = {compiler, source.ptr + offset, source.ptr + source.len};
    skip_blanks(&lex);
    const char *start = lex.at;
    lex.token.offset = (size_t)(start - source.ptr);
    if (start == lex.end || !read_token(&lex))
        return (cel_token){.kind = CEL_TOKEN_END, .offset = lex.token.offset};
    lex.token.text = (pq_str){start, (size_t)(lex.at - start)};
    return lex.token;
}
