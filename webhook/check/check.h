/* Judges the manifests in files and folders. */
#pragma once

#include "check/options.h"

/* Writes the report to standard output. `resolver` answers the policies' lookups, and may be NULL.
 */
pq_report_status pq_check(const pq_check_options *options, pq_snapshot *snapshot,
                          const pq_resolver *resolver);
