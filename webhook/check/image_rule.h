/* One entry of a kustomization's `images`, applied as kustomize applies it. */
#pragma once

#include "doc/value.h"

typedef struct {
    struct pcre2_real_code_8 *pattern; /* NULL if the name is none, so that nothing matches */
    pq_str new_name, new_tag, digest, tag_suffix;
} pq_image_rule;

typedef PQ_VECTOR(pq_image_rule) pq_image_rules;

/* Borrows nothing from `entry`. A rule may be shared by threads. */
pq_image_rule pq_image_rule_read(pq_arena *arena, const pq_value *entry);

/* The same for one of Argo CD's strings: NAME:TAG, or OLD=NEW with or without a tag. */
pq_image_rule pq_image_rule_read_override(pq_arena *arena, const pq_value *override);

/* What matching needs. Start with `pq_image_matcher matcher = {.arena = arena};`. */
typedef struct {
    pq_arena *arena;
    struct pcre2_real_match_data_8 *data;
    struct pcre2_real_match_context_8 *limits;
} pq_image_matcher;

/* The image as the rules in turn leave it, in the matcher's arena if it is new. */
pq_str pq_image_rules_apply(const pq_image_rules *rules, pq_image_matcher *matcher, pq_str image);
