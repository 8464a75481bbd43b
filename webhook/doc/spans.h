/* The bytes that each node of a YAML or JSON file takes up, as it was written: aliases and merge
 * keys are not expanded. */
#pragma once

#include "doc/value.h"

typedef enum {
    PQ_SPAN_PLAIN,
    PQ_SPAN_SINGLE_QUOTED,
    PQ_SPAN_DOUBLE_QUOTED,
    PQ_SPAN_BLOCK_SCALAR,
    PQ_SPAN_ALIAS,
    PQ_SPAN_LIST,
    PQ_SPAN_MAP,
} pq_span_form;

typedef struct pq_span pq_span;
typedef PQ_VECTOR(const pq_span *) pq_spans;

struct pq_span {
    size_t start, end; /* it starts at its anchor or tag, and ends in no white space */
    pq_span_form form;
    bool is_flow;     /* a list or map in brackets */
    pq_str text;      /* a scalar's */
    pq_spans members; /* a list's items, or a map's keys and values in turn */
};

/* One span for each document of decoded text, up to the first that cannot be read. */
pq_spans pq_spans_read(pq_arena *arena, pq_str text, bool *is_json);
