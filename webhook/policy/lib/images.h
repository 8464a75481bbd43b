/* Images as CEL values, for libraries that add methods to them. */
#pragma once

#include "api/image.h"
#include "doc/value.h"

/* The type that image(x) returns. Its data is a pq_image. */
extern const pq_opaque_type pq_image_type;
