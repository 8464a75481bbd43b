/* The images that Skaffold, Flux and Argo CD complete after the merge. */
#pragma once

#include "doc/value.h"

typedef struct {
    pq_strs built;  /* Skaffold's artifacts */
    pq_strs tagged; /* names that Flux or Argo CD give a tag or a digest */
} pq_finishers;

/* Adds what `document`, of the file `name`, says. The texts are copied into `arena`. */
void pq_finishers_read(pq_arena *arena, const char *name, const pq_value *document,
                       pq_finishers *finishers);
