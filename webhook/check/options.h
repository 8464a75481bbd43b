/* What one run of `check` is asked to do. */
#pragma once

#include "report/report.h"

typedef struct {
    pq_strs paths; /* files, folders, or "-" for standard input */
    pq_strs excludes;
    pq_str namespace;     /* for objects that name none; may be empty */
    const pq_policy *why; /* say for each object why this policy did or did not apply; or NULL */
    size_t threads;       /* 0 for one on each core */
    pq_report_options report;
} pq_check_options;
