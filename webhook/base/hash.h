/* FNV-1a, for tables in which a collision costs little. */
#pragma once

#include "base/str.h"

static inline size_t pq_hash(pq_str text)
{
    uint32_t hash = 2166136261U;

    for (size_t i = 0; i < text.len; i++)
        hash = (hash ^ (unsigned char)text.ptr[i]) * 16777619U;
    return hash ^ (hash >> 16);
}
