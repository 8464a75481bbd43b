/* The first pass over JSON text. It checks all of the grammar, which cJSON does not, and notes
 * where each list and map ends, so that reading can step over those that nobody asks for. */
#pragma once

#include "doc/json.h"

#include <endian.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* One list or map. Spans are in the order of their opening brackets. */
typedef struct {
    uint32_t end;  /* the offset after its closing bracket */
    uint32_t next; /* the first span that is not inside it */
} pq_json_span;

struct pq_json_source {
    pq_arena *arena;
    pq_str text;
    PQ_VECTOR(pq_json_span) spans;
    PQ_VECTOR(uint32_t) line_starts; /* empty when positions are not wanted */
    uint32_t lines_before;           /* lines of the file before those */
    bool is_ascii;                   /* so a column is a count of bytes */
};

/* Checks the value at `*offset`, and moves past it. */
bool pq_json_scan(pq_json_source *source, size_t *offset, pq_json_error *error);

/* Builds the members of an unparsed container. */
void pq_json_expand(pq_value *container);

static inline size_t pq_json_skip_space(pq_str text, size_t at)
{
    while (at < text.len && text.ptr[at] <= ' ' &&
           (text.ptr[at] == ' ' || text.ptr[at] == '\n' || text.ptr[at] == '\t' ||
            text.ptr[at] == '\r'))
        at++;
    return at;
}

/* The first offset from `at` of a quote, a backslash, a control or a byte above ASCII, or the
 * text's length. Most of a review is strings, so this tests many bytes at a time. */
static inline size_t pq_json_skip_plain(pq_str text, size_t at)
{
#ifdef __SSE2__
    for (; at + 16 <= text.len; at += 16) {
        __m128i chunk = _mm_loadu_si128((const __m128i *)(text.ptr + at));
        /* Flipping this bit puts the quote just above the controls, so one test finds both. */
        __m128i low = _mm_cmplt_epi8(chunk ^ _mm_set1_epi8(2), _mm_set1_epi8(' ' + 1));
        unsigned special = _mm_movemask_epi8(low | _mm_cmpeq_epi8(chunk, _mm_set1_epi8('\\')));
        if (special)
            return at + (unsigned)__builtin_ctz(special);
    }
#else
    const uint64_t ones = 0x0101010101010101U;

    for (; at + 8 <= text.len; at += 8) {
        uint64_t word;
        memcpy(&word, text.ptr + at, 8);
        word = le64toh(word);
        uint64_t special = (word | (word - ones * ' ') | ((word ^ (ones * '"')) - ones) |
                            ((word ^ (ones * '\\')) - ones)) &
                           (ones * 0x80);
        if (special)
            return at + (size_t)__builtin_ctzll(special) / 8;
    }
#endif
    while (at < text.len && (signed char)text.ptr[at] >= ' ' && text.ptr[at] != '"' &&
           text.ptr[at] != '\\')
        at++;
    return at;
}
