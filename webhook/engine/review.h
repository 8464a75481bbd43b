/* AdmissionReview v1 on the wire. */
#pragma once

#include "engine/decide.h"

typedef enum {
    PQ_REVIEW_READ,
    PQ_REVIEW_INVALID,    /* no review: answer 400 with `problem` */
    PQ_REVIEW_UNREADABLE, /* past a limit, but `request->uid` is known: answer with `refusal` */
} pq_review_state;

typedef struct {
    pq_review_state state;
    const char *problem;
    pq_verdict refusal;
} pq_review_result;

/* The request borrows `body`. Running out of memory is handled here. */
pq_review_result pq_review_read(pq_arena *arena, pq_str body, pq_request *request);

/* Writes the reply. Its size is bounded, so `out` belongs in an arena with no cap. */
void pq_review_write(pq_buf *out, pq_str uid, const pq_verdict *verdict);

/* "POLICY/RULE: FIELD: message", printable. */
pq_str pq_finding_text(pq_arena *arena, const pq_finding *finding);
