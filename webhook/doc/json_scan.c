#include "doc/json_scan.h"

#include <ctype.h>
#include <unistr.h>

#define LONGEST_NUMBER 63 /* cJSON reads no more of one */
#define NO_SPAN UINT32_MAX
#define FAILED SIZE_MAX
#define LIKELY(condition) __builtin_expect((condition), 1)

/* Each step takes an offset and returns the next, or FAILED with the error filled in. */
__attribute__((cold)) static size_t fail(pq_json_error *error, pq_str text, size_t at,
                                         const char *reason)
{
    *error = (pq_json_error){at, at < text.len ? reason : "the text ends too early"};
    return FAILED;
}

static size_t fail_at_limit(pq_json_error *error, size_t at, const char *reason)
{
    *error = (pq_json_error){at, reason, true};
    return FAILED;
}

static inline int byte_at(pq_str text, size_t at)
{
    return at < text.len ? (unsigned char)text.ptr[at] : 0;
}

static inline bool byte_is(pq_str text, size_t at, char wanted)
{
    return at < text.len && text.ptr[at] == wanted;
}

/* Moves `*at` past any space, of which the API server sends none, and returns the byte there. */
static inline int next_byte(pq_str text, size_t *at)
{
    if (LIKELY(*at < text.len && text.ptr[*at] > ' '))
        return (unsigned char)text.ptr[*at];
    *at = pq_json_skip_space(text, *at);
    return byte_at(text, *at);
}

static size_t scan_escape(pq_str text, size_t at, pq_json_error *error)
{
    int letter = byte_at(text, at + 1);

    if (letter == 'u') {
        for (size_t i = 2; i < 6; i++)
            if (!isxdigit(byte_at(text, at + i)))
                return fail(error, text, at, "\\u needs four hexadecimal digits");
        return at + 6;
    }
    if (letter && strchr("\"\\/bfnrt", letter))
        return at + 2;
    return fail(error, text, at, "unknown escape; write a backslash as \\\\");
}

static size_t scan_special(pq_str text, size_t at, pq_json_error *error)
{
    ucs4_t character;

    if (byte_at(text, at) == '\\')
        return scan_escape(text, at, error);
    if (byte_at(text, at) < ' ')
        return fail(error, text, at, "a string holds a line break or control; is a quote missing?");
    int width = u8_mbtoucr(&character, (const uint8_t *)text.ptr + at, text.len - at);
    return width > 0 ? at + (size_t)width : fail(error, text, at, "a string is not UTF-8");
}

/* Not inlined, so that scan_string, which plain strings never leave, is small enough to be. */
__attribute__((noinline)) static size_t scan_rest_of_string(pq_str text, size_t at,
                                                            pq_json_error *error)
{
    while (byte_at(text, at) != '"') {
        at = scan_special(text, at, error);
        if (at == FAILED)
            return FAILED;
        at = pq_json_skip_plain(text, at);
    }
    return at + 1;
}

static inline size_t scan_string(pq_str text, size_t at, pq_json_error *error)
{
    at = pq_json_skip_plain(text, at + 1);
    return LIKELY(byte_is(text, at, '"')) ? at + 1 : scan_rest_of_string(text, at, error);
}

static size_t scan_digits(pq_str text, size_t at, pq_json_error *error)
{
    if (!isdigit(byte_at(text, at)))
        return fail(error, text, at, "expected a digit");
    while (isdigit(byte_at(text, at)))
        at++;
    return at;
}

static size_t scan_number(pq_str text, size_t start, pq_json_error *error)
{
    size_t at = start + (byte_at(text, start) == '-');

    at = byte_at(text, at) == '0' ? at + 1 : scan_digits(text, at, error);
    if (byte_at(text, at) == '.')
        at = scan_digits(text, at + 1, error);
    if (tolower(byte_at(text, at)) == 'e') {
        int sign = byte_at(text, at + 1);
        at = scan_digits(text, at + 1 + (sign == '+' || sign == '-'), error);
    }
    if (at != FAILED && at - start > LONGEST_NUMBER)
        return fail_at_limit(error, start, "a number is longer than the limit of 63 characters");
    return at;
}

static size_t scan_word(pq_str text, size_t at, pq_json_error *error)
{
    static const pq_str words[] = {{"null", 4}, {"true", 4}, {"false", 5}};

    if (byte_at(text, at) == '-' || isdigit(byte_at(text, at)))
        return scan_number(text, at, error);
    for (size_t i = 0; i < PQ_COUNT(words); i++)
        if (pq_str_has_prefix(pq_str_slice(text, at, text.len), words[i]))
            return at + words[i].len;
    return fail(error, text, at, "expected a value; JSON has no comments or trailing commas");
}

static inline size_t scan_key(pq_str text, size_t at, pq_json_error *error)
{
    if (next_byte(text, &at) != '"')
        return fail(error, text, at,
                    "expected a key in double quotes; JSON has no comments or trailing commas");
    at = scan_string(text, at, error);
    if (at == FAILED)
        return FAILED;
    if (!LIKELY(byte_is(text, at, ':')) && next_byte(text, &at) != ':')
        return fail(error, text, at, "expected ':' after the key");
    return at + 1;
}

/* The containers that are open. Until one closes, its span's `end` holds its closing bracket, and
 * `next` the span around it. */
typedef struct {
    pq_json_source *source;
    uint32_t innermost, depth;
    int closer;
} nesting;

static inline void open_container(nesting *open, int closer)
{
    pq_json_source *source = open->source;
    pq_json_span span = {(uint32_t)closer, open->innermost};

    if (source->spans.count < source->spans.capacity)
        source->spans.items[source->spans.count++] = span;
    else
        PQ_PUSH(source->arena, source->spans, span);
    *open = (nesting){source, (uint32_t)source->spans.count - 1, open->depth + 1, closer};
}

static inline void close_container(nesting *open, size_t end)
{
    pq_json_span *spans = open->source->spans.items;
    uint32_t outer = spans[open->innermost].next;

    spans[open->innermost] = (pq_json_span){(uint32_t)end, (uint32_t)open->source->spans.count};
    *open = (nesting){open->source, outer, open->depth - 1,
                      outer == NO_SPAN ? 0 : (int)spans[outer].end};
}

/* From the end of a value to after the next comma, or to the end of the outermost. */
static inline size_t scan_after_value(nesting *open, pq_str text, size_t at, pq_json_error *error)
{
    while (open->depth) {
        int next = next_byte(text, &at);
        if (next == ',')
            return at + 1;
        if (next != open->closer)
            return fail(error, text, at,
                        open->closer == '}' ? "expected ',' or '}'" : "expected ',' or ']'");
        close_container(open, ++at);
    }
    return at;
}

static size_t scan_value(pq_json_source *source, size_t at, pq_json_error *error)
{
    nesting open = {source, NO_SPAN};
    pq_str text = source->text;

    do {
        if (open.closer == '}' && (at = scan_key(text, at, error)) == FAILED)
            return FAILED;
        int first = next_byte(text, &at);
        if (first == '{' || first == '[') {
            if (open.depth == PQ_JSON_DEPTH_LIMIT)
                return fail_at_limit(error, at, "nested deeper than the limit of 10016 levels");
            open_container(&open, first == '{' ? '}' : ']');
            at++;
            if (next_byte(text, &at) != open.closer)
                continue;
        } else {
            at = first == '"' ? scan_string(text, at, error) : scan_word(text, at, error);
        }
        if (at != FAILED)
            at = scan_after_value(&open, text, at, error);
    } while (at != FAILED && open.depth);
    return at;
}

bool pq_json_scan(pq_json_source *source, size_t *offset, pq_json_error *error)
{
    if (source->text.len >= UINT32_MAX)
        *offset = fail_at_limit(error, 0, "the text is over the limit of 4 GiB");
    else
        *offset = scan_value(source, *offset, error);
    return *offset != FAILED;
}
