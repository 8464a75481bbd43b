/* The report of `check` and `audit`, written as it goes in the format of `--output`. It belongs to
 * one thread, and borrows what it is given only for the length of the call. */
#pragma once

#include "cli/options.h"
#include "engine/decide.h"

typedef struct pq_report pq_report;

/* Texts are raw: each format escapes them. */
typedef struct {
    pq_action action; /* PQ_DENY, PQ_WARN or PQ_AUDIT */
    pq_str policy, rule, field, message, hint;
    pq_str kind, namespace, name;
    pq_location location; /* optional */
    pq_str excerpt;       /* optional: the source line, or a part of it */
    size_t caret;         /* characters of `excerpt` before the field */
    pq_str overlay;       /* optional: the folder of the overlay that earns it */
} pq_report_finding;

/* What the report cannot count by itself. */
typedef struct {
    size_t objects;  /* all that were judged, with findings or without */
    size_t excepted; /* findings that an exception in the settings removed */

    /* Of `check`. */
    size_t files, skipped; /* files read, and files passed over */
    size_t broken;         /* those of the skipped that do not parse: they fail `--strict` */
    size_t ignored, baselined;
    pq_str advice; /* optional: what else the reader should check, and how */
} pq_report_totals;

/* Starts a report on `out`. Problems and notes go to `errors` too, whatever the format. It reads
 * `output`, `strict` and `verbose`; `policies` describe the rules and must outlive it. */
pq_report *pq_report_begin(const pq_options *options, const pq_policy_set *policies, FILE *out,
                           FILE *errors);

/* A finding of a verdict on `request`, without a place. It borrows from both. */
pq_report_finding pq_report_finding_of(const pq_finding *finding, const pq_request *request);

/* Adds all findings of one object. */
void pq_report_add(pq_report *report, const pq_report_finding *findings, size_t count);

/* Adds something that could not be judged. An error makes the exit status 2; a warning fails
 * only `--strict`. */
void pq_report_diagnostic(pq_report *report, const pq_diagnostic *problem);

/* Adds a remark for the reader, which changes no exit status. */
void pq_report_note(pq_report *report, pq_location location, pq_str text);

/* Writes the summary, frees the report and returns the exit status. Having judged no object at all
 * is an error that it reports. */
int pq_report_end(pq_report *report, const pq_report_totals *totals);
