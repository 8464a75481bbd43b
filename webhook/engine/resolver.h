/* Questions that only a live cluster can answer. The engine does no I/O, so its caller does. */
#pragma once

#include "policy/model.h"

typedef enum {
    /* GET the object `name`, or list if it is empty: it may be too new for the watch. */
    PQ_LOOKUP_OBJECTS,
    /* POST the SubjectAccessReview in `body`. */
    PQ_LOOKUP_ACCESS,
} pq_lookup_kind;

/* Borrowed for the length of the call. */
typedef struct {
    pq_lookup_kind kind;
    pq_str key; /* equal for equal questions */
    const pq_source *source;
    pq_str namespace, name;
    pq_str body;
} pq_lookup;

typedef enum {
    PQ_ANSWERED,
    PQ_ANSWER_NOT_FOUND,
    PQ_ANSWER_FAILED,
    PQ_ANSWER_PENDING, /* the caller drops this verdict, and decides again with the answer */
} pq_answer_state;

typedef struct {
    pq_answer_state state;
    pq_str text; /* the API server's JSON, or why it failed; valid until the verdict is dropped */
} pq_answer;

typedef struct {
    pq_answer (*ask)(void *context, const pq_lookup *lookup, pq_arena *arena);
    void *context;
} pq_resolver;
