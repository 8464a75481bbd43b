/* Images in documents: those that kustomize rewrites, and those that stand in for a real one. */
#pragma once

#include "doc/value.h"

typedef struct {
    const pq_value *node; /* a string */
    pq_str owner;         /* the name of its container or volume */
} pq_image_field;

typedef PQ_VECTOR(pq_image_field) pq_image_fields;

/* The images of containers, init containers and volumes at any depth, in document order. */
pq_image_fields pq_images_of(pq_arena *arena, const pq_value *object);

/* Changes an image in a document that nothing else reads. It borrows `image`. */
void pq_image_field_set(const pq_image_field *field, pq_str image);

/* A part of a kustomize or Flux `images` entry; empty if it is absent or null. A number or a bool
 * counts as text, since the entry itself is denied for it. */
pq_str pq_image_entry_part(pq_arena *arena, const pq_value *entry, const char *key);

/* "NAME:TAG@DIGEST", without the parts that are empty. */
pq_str pq_image_join(pq_arena *arena, pq_str name, pq_str tag, pq_str digest);

/* Whether a script or a person has yet to fill in this value. */
bool pq_is_placeholder(pq_arena *arena, const pq_value *node);
