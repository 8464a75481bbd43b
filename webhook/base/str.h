/* Borrowed text with a length. It may hold NULs and need not end in one. */
#pragma once

#include "base/arena.h"

#include <stdint.h>
#include <string.h>

typedef struct {
    const char *ptr; /* may be NULL when len is 0 */
    size_t len;
} pq_str;

typedef PQ_VECTOR(pq_str) pq_strs;

#define PQ_STR(literal) ((pq_str){"" literal, sizeof(literal) - 1})
/* For printf's "%.*s". It stops at a NUL, so users' text goes through pq_str_quote instead. */
#define PQ_FMT(text) (int)(text).len, (text).ptr ? (text).ptr : ""
#define PQ_NOT_FOUND SIZE_MAX

static inline pq_str pq_str_of(const char *text)
{
    return (pq_str){text, text ? strlen(text) : 0};
}

static inline bool pq_str_equal(pq_str a, pq_str b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool pq_str_is(pq_str text, const char *other)
{
    return pq_str_equal(text, pq_str_of(other));
}

/* Bytes [from, to), both clamped to the text. */
pq_str pq_str_slice(pq_str text, size_t from, size_t to);
int pq_str_compare(pq_str a, pq_str b);
bool pq_str_equal_fold(pq_str a, pq_str b); /* ignores ASCII case */
bool pq_str_has_prefix(pq_str text, pq_str prefix);
bool pq_str_has_suffix(pq_str text, pq_str suffix);
size_t pq_str_find(pq_str text, pq_str needle); /* or PQ_NOT_FOUND; linear time */
size_t pq_str_find_byte(pq_str text, char byte);
size_t pq_str_find_last_byte(pq_str text, char byte);
pq_str pq_str_trim(pq_str text); /* ASCII white space */

/* Splits at the first `separator`. Without one: false, with all the text in `before`. */
bool pq_str_cut(pq_str text, char separator, pq_str *before, pq_str *after);

/* `*` matches any run of bytes, and nothing else is special. Linear time. */
bool pq_str_glob(pq_str pattern, pq_str text);
bool pq_str_is_utf8(pq_str text);
size_t pq_str_characters(pq_str text); /* code points of UTF-8 */
pq_str pq_str_first_characters(pq_str text, size_t count);

/* The longest start of the text that has at most that many bytes and splits no character. */
pq_str pq_str_shorten(pq_str text, size_t most);

/* These results live in the arena and end in a NUL that `len` does not count. */
pq_str pq_str_copy(pq_arena *arena, pq_str text);
pq_str pq_str_lower(pq_arena *arena, pq_str text);
pq_str pq_str_format(pq_arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Writes control characters and invalid UTF-8 as escapes, so that a terminal shows them. */
pq_str pq_str_printable(pq_arena *arena, pq_str text);

/* Users' text for a message: printable, in double quotes, and cut short when very long. */
const char *pq_str_quote(pq_arena *arena, pq_str text);

/* Standard base64. Decoding skips line breaks, as Go does, and fails on anything else. */
pq_str pq_base64_encode(pq_arena *arena, pq_str bytes);
bool pq_base64_decode(pq_arena *arena, pq_str text, pq_str *bytes);

bool pq_strs_contain(const pq_strs *list, pq_str text);
bool pq_strs_glob(const pq_strs *patterns, pq_str text);

/* The candidate that `name` most likely misspells, or an empty string if none is close. */
pq_str pq_str_nearest(pq_str name, const pq_str *candidates, size_t count);
