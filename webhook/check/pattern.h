/* The regular expressions that a kustomization holds: image names and the names in a target. */
#pragma once

#include "base/str.h"

typedef struct pcre2_real_code_8 pq_pattern;

/* Lives in the arena, and may be shared by threads. NULL if the source is no pattern. */
const pq_pattern *pq_pattern_compile(pq_arena *arena, pq_str source);

/* What matching needs. Start with `pq_matcher matcher = {.arena = arena};`. */
typedef struct {
    pq_arena *arena;
    struct pcre2_real_match_data_8 *data;
    struct pcre2_real_match_context_8 *limits;
} pq_matcher;

/* A NULL pattern matches nothing. */
bool pq_pattern_matches(const pq_pattern *pattern, pq_matcher *matcher, pq_str text);

/* Whether the only special character of the source is `.`. */
bool pq_pattern_is_plain(pq_str source);
