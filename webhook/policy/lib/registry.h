/* CEL's `registry`, through which a policy asks about the images that its registryImages name.
 *
 * A query's `image` is a valid, normalized reference with either a tag or a digest. A missing image
 * is PQ_ANSWER_NOT_FOUND.
 *
 *   {image}                   gives {digest}
 *   {image, platforms: true}  gives {platforms: ["linux/arm64", ...]}, by digest only
 *   {image, keys: [PEM, ...]} gives {verified, hasSignatures}, by digest only
 */
#pragma once

#include "cel/function.h"

#define PQ_REGISTRY_PROVIDER "registry"

/* Gives the answer to a query, NULL if there is no such image, or a string that says why there is
 * no answer. */
typedef const pq_value *pq_registry_asker(cel_run *run, const pq_value *query);

/* The value of the variable. It borrows the globs. */
const pq_value *pq_registry_variable(pq_arena *arena, pq_registry_asker *ask, const pq_strs *globs);
