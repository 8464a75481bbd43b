/* From the results of all files to the report: the last softening, ignore comments, the baseline,
 * and what is said of skipped files. */
#pragma once

#include "check/file_result.h"

pq_report_status pq_check_report(const pq_check_options *options, pq_report *report,
                                 const pq_tree *tree, pq_tally tally);
