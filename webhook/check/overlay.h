/* What the overlays make of one object's images. */
#pragma once

#include "check/images.h"
#include "check/kustomize.h"

typedef struct {
    pq_str text;
    bool may_be_replaced; /* by a patch, a replacement or a transformer on its way */
} pq_built_image;

/* One way in which the object comes out. */
typedef struct {
    const pq_kustomization *overlay; /* the first by path that gives it; NULL: as written */
    const pq_built_image *images;    /* one for each of the object's; NULL: as written */
    bool is_patch;
} pq_build;

typedef PQ_VECTOR(pq_build) pq_builds;

/* Every distinct build of an object of `file`, in the order of their overlays' paths. There is at
 * least one. Builds that agree share their work, so the arena's cap bounds the time too. */
pq_builds pq_overlay_builds(pq_arena *arena, const pq_tree_file *file,
                            const pq_image_fields *images);
