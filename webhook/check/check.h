/* Judges the manifests in files and folders. */
#pragma once

#include "check/options.h"
#include "lookup/cache.h"

/* Writes the report to standard output. */
pq_report_status pq_check(const pq_check_options *options, pq_snapshot *snapshot,
                          pq_lookup_cache *lookups);
