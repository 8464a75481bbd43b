/* Container image references: [host[:port]/]path[:tag][@digest]. */
#pragma once

#include "base/str.h"

/* Borrows the text. A malformed reference is split too: the digest follows the first `@`, and the
 * tag follows the first `:` after the last `/` of what precedes the digest. */
typedef struct {
    pq_str text;
    pq_str repository;        /* host and path as written; nothing is filled in */
    pq_str host;              /* with its port; empty if the reference names none */
    pq_str path, tag, digest; /* without their separators */
    bool has_tag, has_digest; /* the separator is there, perhaps with nothing after it */
    const char *problem;      /* static, such as "the tag is empty"; NULL if valid */
} pq_image;

pq_image pq_image_parse(pq_str text);

static inline bool pq_image_is_valid(const pq_image *image)
{
    return !image->problem;
}

/* Valid, with neither tag nor digest. */
static inline bool pq_image_is_untagged(const pq_image *image)
{
    return !image->problem && !image->has_tag && !image->has_digest;
}
