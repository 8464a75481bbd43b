/* The images that Skaffold, Flux and Argo CD complete after the merge. */
#pragma once

#include "check/image_rule.h"

typedef struct {
    pq_strs built;                       /* Skaffold's artifacts */
    PQ_VECTOR(pq_image_rules) overrides; /* each list that Flux or Argo CD hands to kustomize */
} pq_image_overrides;

/* Adds what `document`, of the file `name`, says. It is copied into `arena`. */
void pq_image_overrides_read(pq_arena *arena, const char *name, const pq_value *document,
                             pq_image_overrides *image_overrides);

/* Whether one of the lists leaves this untagged image a tag or a digest, or a variable for one. */
bool pq_image_overrides_tag(const pq_image_overrides *image_overrides, pq_arena *scratch,
                            pq_str image);
