/* What the overloads of matchesGlob share. */
#pragma once

#include "cel/function.h"

/* Whether args[0] matches the glob in args[1], or any of a list there. Each attempt is charged for
 * the glob and `subject_bytes`. */
const pq_value *pq_match_globs(cel_run *run, const pq_value *const args[], size_t subject_bytes,
                               bool (*matches)(cel_run *run, const pq_value *subject, pq_str glob));
