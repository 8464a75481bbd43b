/* A registry for tests. Facts of the kind Image say what it holds, and it lacks any other image. */
#pragma once

#include "doc/reader.h"
#include "engine/resolver.h"

/* Reports the errors of a fact, if it is an Image. */
void pq_check_image_fact(pq_reader *reader, const pq_value *fact);

/* Answers lookups about images from `facts`, which it borrows. Other lookups are offline. */
const pq_resolver *pq_image_facts_resolver(pq_arena *arena, pq_values *facts);
