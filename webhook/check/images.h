/* The images of an object that kustomize's `images` rewrites. */
#pragma once

#include "doc/value.h"

/* The string nodes that are images of containers, init containers and volumes, at any depth. */
pq_values pq_images_of(pq_arena *arena, const pq_value *object);

/* A part of a kustomize or Flux `images` entry; empty if it is absent or null. A number or a bool
 * counts as text, since the entry itself is denied for it. */
pq_str pq_image_entry_part(pq_arena *arena, const pq_value *entry, const char *key);
