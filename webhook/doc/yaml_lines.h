/* libyaml starts a new line at U+0085, U+2028 and U+2029 too. Editors and Git do not. */
#pragma once

#include "base/str.h"

typedef struct {
    uint32_t line, column; /* from 0 */
} pq_yaml_line_start;

typedef PQ_VECTOR(pq_yaml_line_start) pq_yaml_lines;

/* Where each of libyaml's lines starts in an editor. Empty if the two agree. */
pq_yaml_lines pq_yaml_lines_of(pq_arena *arena, pq_str text);
