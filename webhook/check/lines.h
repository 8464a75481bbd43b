/* What a finding needs from the source around it: an excerpt, and ignore comments. */
#pragma once

#include "report/report.h"

/* Start with `pq_lines lines = {.arena = arena, .text = text};`. It is split when first asked. */
typedef struct {
    pq_arena *arena;
    pq_str text;
    pq_strs rows;
} pq_lines;

/* Gives the finding a piece of line `line` around its column, copied into `arena`. */
void pq_lines_excerpt(pq_lines *lines, uint32_t line, pq_report_finding *finding, pq_arena *arena);

/* Whether `# pratique: ignore POLICY` names the finding, at the end of line `line` or among the
 * comment lines right above it. */
bool pq_lines_ignore(pq_lines *lines, uint32_t line, const pq_report_finding *finding);
