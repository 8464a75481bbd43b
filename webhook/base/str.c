#include "base/str.h"

#include "base/buf.h"

#include <ctype.h>
#include <unistr.h>

#define LONGEST_QUOTE 400
#define LONGEST_SUGGESTION 64

pq_str pq_str_slice(pq_str text, size_t from, size_t to)
{
    if (to > text.len)
        to = text.len;
    if (from > to)
        from = to;
    return (pq_str){text.ptr ? text.ptr + from : "", to - from};
}

int pq_str_compare(pq_str a, pq_str b)
{
    size_t shared = a.len < b.len ? a.len : b.len;
    int order = shared ? memcmp(a.ptr, b.ptr, shared) : 0;
    if (order)
        return order < 0 ? -1 : 1;
    return (a.len > b.len) - (a.len < b.len);
}

static char lower(char byte)
{
    return (char)tolower((unsigned char)byte);
}

bool pq_str_equal_fold(pq_str a, pq_str b)
{
    if (a.len != b.len)
        return false;
    for (size_t i = 0; i < a.len; i++)
        if (lower(a.ptr[i]) != lower(b.ptr[i]))
            return false;
    return true;
}

bool pq_str_has_prefix(pq_str text, pq_str prefix)
{
    return pq_str_equal(pq_str_slice(text, 0, prefix.len), prefix);
}

bool pq_str_has_suffix(pq_str text, pq_str suffix)
{
    return text.len >= suffix.len &&
           pq_str_equal(pq_str_slice(text, text.len - suffix.len, text.len), suffix);
}

static size_t offset_in(pq_str text, const char *found)
{
    return found ? (size_t)(found - text.ptr) : PQ_NOT_FOUND;
}

size_t pq_str_find(pq_str text, pq_str needle)
{
    if (needle.len == 0)
        return 0;
    if (needle.len > text.len)
        return PQ_NOT_FOUND;
    return offset_in(text, memmem(text.ptr, text.len, needle.ptr, needle.len));
}

size_t pq_str_find_byte(pq_str text, char byte)
{
    return text.len ? offset_in(text, memchr(text.ptr, byte, text.len)) : PQ_NOT_FOUND;
}

size_t pq_str_find_last_byte(pq_str text, char byte)
{
    return text.len ? offset_in(text, memrchr(text.ptr, byte, text.len)) : PQ_NOT_FOUND;
}

pq_str pq_str_trim(pq_str text)
{
    size_t from = 0, to = text.len;
    while (from < to && isspace((unsigned char)text.ptr[from]))
        from++;
    while (from < to && isspace((unsigned char)text.ptr[to - 1]))
        to--;
    return pq_str_slice(text, from, to);
}

bool pq_str_cut(pq_str text, char separator, pq_str *before, pq_str *after)
{
    size_t at = pq_str_find_byte(text, separator);
    *before = pq_str_slice(text, 0, at);
    *after = pq_str_slice(text, before->len + 1, text.len);
    return at != PQ_NOT_FOUND;
}

bool pq_str_glob(pq_str pattern, pq_str text)
{
    pq_str part;
    if (!pq_str_cut(pattern, '*', &part, &pattern))
        return pq_str_equal(part, text);
    if (!pq_str_has_prefix(text, part))
        return false;
    text = pq_str_slice(text, part.len, text.len);

    /* The earliest place for each middle part leaves the most for the rest. */
    while (pq_str_cut(pattern, '*', &part, &pattern)) {
        size_t at = pq_str_find(text, part);
        if (at == PQ_NOT_FOUND)
            return false;
        text = pq_str_slice(text, at + part.len, text.len);
    }
    return pq_str_has_suffix(text, part);
}

bool pq_str_is_utf8(pq_str text)
{
    return text.len == 0 || !u8_check((const uint8_t *)text.ptr, text.len);
}

pq_str pq_str_copy(pq_arena *arena, pq_str text)
{
    char *copy = pq_arena_alloc(arena, text.len + 1);
    if (text.len)
        memcpy(copy, text.ptr, text.len);
    copy[text.len] = '\0';
    return (pq_str){copy, text.len};
}

pq_str pq_str_lower(pq_arena *arena, pq_str text)
{
    char *copy = (char *)pq_str_copy(arena, text).ptr;
    for (size_t i = 0; i < text.len; i++)
        copy[i] = lower(copy[i]);
    return (pq_str){copy, text.len};
}

pq_str pq_str_format(pq_arena *arena, const char *format, ...)
{
    pq_buf out = {.arena = arena};
    va_list arguments;

    va_start(arguments, format);
    pq_buf_vformat(&out, format, arguments);
    va_end(arguments);
    return pq_buf_text(&out);
}

/* Controls, line separators, and the marks that reorder the text around them. */
static bool is_unprintable(ucs4_t character)
{
    return character < 0x20 || (character >= 0x7f && character < 0xa0) ||
           (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069) || character == 0xfffe ||
           character == 0xffff;
}

static void add_printable(pq_buf *out, pq_str text, bool escape_quotes)
{
    for (size_t at = 0; at < text.len;) {
        ucs4_t character = (unsigned char)text.ptr[at];
        int width = character < 0x80
                        ? 1
                        : u8_mbtoucr(&character, (const uint8_t *)text.ptr + at, text.len - at);
        if (width < 0) {
            pq_buf_format(out, "\\x%02x", (unsigned char)text.ptr[at++]);
            continue;
        }
        if (character == '\n' || character == '\t' || character == '\r')
            pq_buf_format(out, "\\%c", character == '\n' ? 'n' : character == '\t' ? 't' : 'r');
        else if (is_unprintable(character))
            pq_buf_format(out, "\\u%04x", character);
        else if (escape_quotes && (character == '"' || character == '\\'))
            pq_buf_format(out, "\\%c", (char)character);
        else
            pq_buf_add(out, (pq_str){text.ptr + at, (size_t)width});
        at += (size_t)width;
    }
}

pq_str pq_str_printable(pq_arena *arena, pq_str text)
{
    pq_buf out = {.arena = arena};
    add_printable(&out, text, false);
    return pq_buf_text(&out);
}

pq_str pq_str_shorten(pq_str text, size_t most)
{
    while (most > 0 && most < text.len && (text.ptr[most] & 0xc0) == 0x80)
        most--;
    return pq_str_slice(text, 0, most);
}

size_t pq_str_characters(pq_str text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.len; i++)
        count += (text.ptr[i] & 0xc0) != 0x80;
    return count;
}

pq_str pq_str_first_characters(pq_str text, size_t count)
{
    size_t end = 0;

    for (ucs4_t ignored; count && end < text.len; count--)
        end += (size_t)u8_mbtouc(&ignored, (const uint8_t *)text.ptr + end, text.len - end);
    return pq_str_slice(text, 0, end);
}

const char *pq_str_quote(pq_arena *arena, pq_str text)
{
    pq_buf out = {.arena = arena};
    pq_buf_add_byte(&out, '"');
    add_printable(&out, pq_str_shorten(text, LONGEST_QUOTE), true);
    pq_buf_add_text(&out, text.len > LONGEST_QUOTE ? "\"..." : "\"");
    return pq_buf_text(&out).ptr;
}

bool pq_strs_contain(const pq_strs *list, pq_str text)
{
    for (size_t i = 0; i < list->count; i++)
        if (pq_str_equal(list->items[i], text))
            return true;
    return false;
}

bool pq_strs_glob(const pq_strs *patterns, pq_str text)
{
    for (size_t i = 0; i < patterns->count; i++)
        if (pq_str_glob(patterns->items[i], text))
            return true;
    return false;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Edits between two short names, where letter case is free and a swap is one edit. */
static size_t edit_distance(pq_str a, pq_str b)
{
    uint8_t cost[LONGEST_SUGGESTION + 1][LONGEST_SUGGESTION + 1];

    for (size_t i = 0; i <= a.len; i++) {
        for (size_t j = 0; j <= b.len; j++) {
            size_t best = i + j;
            if (i && j) {
                best = cost[i - 1][j - 1] + (size_t)(lower(a.ptr[i - 1]) != lower(b.ptr[j - 1]));
                best = smaller(best, smaller(cost[i - 1][j], cost[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a.ptr[i - 1] == b.ptr[j - 2] && a.ptr[i - 2] == b.ptr[j - 1])
                best = smaller(best, (size_t)cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[a.len][b.len];
}

pq_str pq_str_nearest(pq_str name, const pq_str *candidates, size_t count)
{
    pq_str nearest = PQ_STR("");
    size_t too_far = name.len / 3 + 2;

    for (size_t i = 0; i < count && name.len <= LONGEST_SUGGESTION; i++) {
        if (candidates[i].len == 0 || candidates[i].len > LONGEST_SUGGESTION)
            continue;
        size_t distance = edit_distance(name, candidates[i]);
        if (distance < too_far && distance < name.len) {
            too_far = distance;
            nearest = candidates[i];
        }
    }
    return nearest;
}
