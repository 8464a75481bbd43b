/* What a report's formats implement, and what they share. */
#pragma once

#include "report/report.h"

/* Something other than a finding that the reader is told. */
typedef struct {
    enum { PQ_REMARK_NOTE, PQ_REMARK_WARNING, PQ_REMARK_ERROR } level;
    pq_location location;
    pq_str message;
} pq_remark;

/* Each call appends to `out`, whose arena it may use too. Any may be NULL. */
typedef struct {
    void (*begin)(pq_report *report, pq_buf *out);
    void (*finding)(pq_report *report, pq_buf *out, const pq_report_finding *finding);
    void (*remark)(pq_report *report, pq_buf *out, const pq_remark *remark);
    void (*end)(pq_report *report, pq_buf *out, const pq_report_totals *totals);
} pq_format;

extern const pq_format pq_format_text, pq_format_json, pq_format_sarif, pq_format_junit,
    pq_format_github;

struct pq_report {
    const pq_format *format;
    const pq_policy_set *policies;
    FILE *out, *errors;
    bool strict, verbose, coloured;
    pq_arena *arena, *scratch;
    pq_buf held, held_notes; /* what a format can write only at the end */

    /* These do not yet count the finding or remark that a format is being given. */
    size_t findings, denials, warnings;
    size_t denied, warned; /* objects, each under its strongest finding */
    size_t remarks[PQ_REMARK_ERROR + 1];
};

/* "POLICY/RULE", or as much of it as the finding has. */
pq_str pq_format_rule(pq_arena *arena, const pq_report_finding *finding);

/* "KIND NAMESPACE/NAME: FIELD", likewise. */
pq_str pq_format_subject(pq_arena *arena, const pq_report_finding *finding);

/* "FILE:LINE:COLUMN", likewise. */
pq_str pq_format_location(pq_arena *arena, pq_location location);

/* The subject, the message and the hint in one printable text. */
pq_str pq_format_description(pq_arena *arena, const pq_report_finding *finding);

/* The summary as one sentence. */
pq_str pq_format_summary(pq_arena *arena, const pq_report *report, const pq_report_totals *totals);

const char *pq_remark_level_name(const pq_remark *remark); /* "note", "warning" or "error" */
