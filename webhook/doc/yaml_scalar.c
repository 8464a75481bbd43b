#include "doc/yaml_scalar.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#define DIGITS "0123456789"

/* Whether the text is `word` in lower case, capitalised, or in capitals. */
static bool is_spelled(pq_str text, const char *word)
{
    if (!pq_str_equal_fold(text, pq_str_of(word)))
        return false;
    if (strcmp(text.ptr + 1, word + 1) == 0)
        return true;
    return !strpbrk(text.ptr, "abcdefghijklmnopqrstuvwxyz");
}

static pq_value *read_word(pq_arena *arena, pq_str text)
{
    static const char *const words[] = {"true", "false", "yes", "no", "on", "off", "y", "n"};

    if (text.len == 0 || pq_str_is(text, "~") || is_spelled(text, "null"))
        return pq_value_new(arena, PQ_NULL);
    for (size_t i = 0; i < PQ_COUNT(words); i++) {
        if (is_spelled(text, words[i])) {
            pq_value *value = pq_value_new(arena, PQ_BOOL);
            value->boolean = i % 2 == 0;
            return value;
        }
    }
    return NULL;
}

/* An integer as Go writes one, in base 2, 8, 10 or 16. */
static pq_value *read_integer(pq_arena *arena, const char *text)
{
    bool negative = *text == '-';
    const char *digits = text + (negative || *text == '+');
    int base = 10;

    if (digits[0] == '0' && digits[1]) {
        int marker = tolower((unsigned char)digits[1]);
        base = marker == 'x' ? 16 : marker == 'b' ? 2 : 8;
        digits += marker == 'x' || marker == 'b' || marker == 'o' ? 2 : 1;
    }
    if (!*digits || digits[strspn(digits, base == 16 ? DIGITS "abcdefABCDEF" : DIGITS)])
        return NULL;

    char *end;
    errno = 0;
    uint64_t size = strtoull(digits, &end, base);
    if (*end || errno)
        return NULL;
    if (size > INT64_MAX)
        return pq_document_number(arena, negative ? -(double)size : (double)size);
    return pq_int(arena, negative ? -(int64_t)size : (int64_t)size);
}

static pq_value *read_decimal(pq_arena *arena, const char *text)
{
    char *end;

    if (text[strspn(text, DIGITS "+-.eE")])
        return NULL;
    double number = strtod(text, &end);
    return end > text && !*end && isfinite(number) ? pq_document_number(arena, number) : NULL;
}

static pq_value *read_number(pq_arena *arena, pq_str text)
{
    const char *unsigned_text = text.ptr + (text.ptr[0] == '-' || text.ptr[0] == '+');

    if (unsigned_text[0] == '.' && is_spelled(pq_str_of(unsigned_text + 1), "inf"))
        return pq_document_number(arena, text.ptr[0] == '-' ? -INFINITY : INFINITY);
    if (pq_str_is(text, ".nan") || pq_str_is(text, ".NaN") || pq_str_is(text, ".NAN"))
        return pq_document_number(arena, NAN);

    const char *digits = text.ptr;
    if (text.ptr[0] != '.' && strchr(digits, '_')) {
        pq_buf bare = {.arena = arena};
        for (size_t i = 0; i < text.len; i++)
            if (text.ptr[i] != '_')
                pq_buf_add_byte(&bare, text.ptr[i]);
        digits = pq_buf_text(&bare).ptr;
    }
    pq_value *integer = read_integer(arena, digits);
    return integer ? integer : read_decimal(arena, digits);
}

pq_value *pq_yaml_plain_scalar(pq_arena *arena, pq_str text)
{
    pq_value *value = NULL;

    if (text.len && strchr(DIGITS "+-.", text.ptr[0]))
        value = read_number(arena, text);
    else if (text.len <= 5)
        value = read_word(arena, text);
    if (pq_is(value, PQ_INT) || pq_is(value, PQ_DOUBLE))
        pq_number_spell(arena, value, text);
    return value ? value : pq_string(arena, text);
}
