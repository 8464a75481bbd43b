#include "base/intern.h"

#include "base/hash.h"

typedef struct pq_interned {
    const char *bytes; /* NULL in a free cell */
    uint32_t size, hash;
} cell;

static cell *find(const pq_interner *interner, cell wanted)
{
    for (size_t at = wanted.hash;; at++) {
        cell *each = &interner->cells[at & (interner->capacity - 1)];

        if (!each->bytes ||
            (each->hash == wanted.hash &&
             pq_str_equal((pq_str){each->bytes, each->size}, (pq_str){wanted.bytes, wanted.size})))
            return each;
    }
}

static void grow(pq_interner *interner)
{
    pq_interner larger = *interner;

    larger.capacity = interner->capacity ? interner->capacity * 2 : 64;
    larger.cells = PQ_NEW_ARRAY(interner->scratch, cell, larger.capacity);
    for (size_t i = 0; i < interner->capacity; i++)
        if (interner->cells[i].bytes)
            *find(&larger, interner->cells[i]) = interner->cells[i];
    *interner = larger;
}

const void *pq_intern(pq_interner *interner, const void *bytes, size_t size)
{
    pq_str text = {bytes, size};

    if (size > UINT32_MAX)
        pq_arena_exhausted(interner->arena);
    if (interner->count * 8 >= interner->capacity * 7)
        grow(interner);
    cell wanted = {bytes, (uint32_t)size, (uint32_t)pq_hash(text)};
    cell *found = find(interner, wanted);
    if (!found->bytes) {
        wanted.bytes = pq_str_copy(interner->arena, text).ptr;
        *found = wanted;
        interner->count++;
    }
    return found->bytes;
}
