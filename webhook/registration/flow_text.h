/* Small pieces of YAML in flow style, which are JSON too. The results live in the arena. */
#pragma once

#include "base/str.h"

const char *pq_flow_string(pq_arena *arena, pq_str text);

/* A list of pieces that are flow text already, and one of plain texts. */
const char *pq_flow_list(pq_arena *arena, const pq_strs *pieces);
const char *pq_flow_strings(pq_arena *arena, const pq_strs *texts);
