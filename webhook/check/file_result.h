/* What is kept of a file until all are read, since any of them can soften another's findings. */
#pragma once

#include "check/image_overrides.h"
#include "check/tree.h"
#include "report/report.h"

/* A finding, as one overlay earns it. */
typedef struct {
    pq_report_finding finding;
    size_t object;                /* its object's number in the file */
    bool repeats;                 /* it is the finding before it, as a later overlay earns it */
    bool ignored;                 /* by a comment */
    pq_str untagged;              /* the image as it is built, if a tag is all that it lacks */
    const char *downgrade_reason; /* why it was turned from a denial into a warning */
} pq_file_finding;

typedef struct pq_file_result {
    PQ_VECTOR(pq_file_finding) faults; /* by object, then by position */
    PQ_VECTOR(pq_diagnostic) notes;    /* warnings, and where `is_warning` is false mere notes */
    pq_diagnostic problem;             /* if it has a message: why the file was not judged */
    pq_image_overrides image_overrides;

    /* From the search for Namespaces and parameters. */
    pq_values facts;
    pq_str bytes; /* of a named file, which may be a pipe that cannot be read again */
} pq_file_result;

typedef struct {
    size_t files, objects, excepted;
    size_t workloads, helm_releases;
} pq_tally;
