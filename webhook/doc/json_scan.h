/* The first pass over JSON text. It checks all of the grammar, which cJSON does not, and notes
 * where each list and map ends, so that reading can step over those that nobody asks for. */
#pragma once

#include "doc/json.h"

#include <endian.h>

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
 * text's length. Most of a review is strings, so this tests sixteen bytes at a time. */
static inline size_t pq_json_skip_plain(pq_str text, size_t at)
{
    typedef signed char bytes __attribute__((vector_size(16)));

    for (; at + sizeof(bytes) <= text.len; at += sizeof(bytes)) {
        bytes chunk;
        uint64_t halves[2];
        memcpy(&chunk, text.ptr + at, sizeof chunk);
        bytes special = (chunk < ' ') | (chunk == '"') | (chunk == '\\');
        memcpy(halves, &special, sizeof halves);
        if (halves[0])
            return at + (size_t)__builtin_ctzll(le64toh(halves[0])) / 8;
        if (halves[1])
            return at + 8 + (size_t)__builtin_ctzll(le64toh(halves[1])) / 8;
    }
    while (at < text.len && (signed char)text.ptr[at] >= ' ' && text.ptr[at] != '"' &&
           text.ptr[at] != '\\')
        at++;
    return at;
}
