/* Keeps each distinct run of bytes once, so that equal things share their memory. */
#pragma once

#include "base/str.h"

/* Start with `pq_interner interner = {arena, scratch};`. The copies live in `arena`, and only the
 * index is in `scratch`. */
typedef struct {
    pq_arena *arena, *scratch;
    struct pq_interned *cells;
    size_t count, capacity;
} pq_interner;

/* The copy of those bytes, which a NUL follows. A struct's padding must be zeroed. */
const void *pq_intern(pq_interner *interner, const void *bytes, size_t size);

static inline pq_str pq_intern_text(pq_interner *interner, pq_str text)
{
    return (pq_str){pq_intern(interner, text.ptr, text.len), text.len};
}
