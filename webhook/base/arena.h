/* Memory that is freed all at once. An arena belongs to one thread while it is written to. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct pq_arena pq_arena;

#define PQ_MIB ((size_t)1 << 20)
#define PQ_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* `limit` caps the bytes held; 0 means no cap. */
pq_arena *pq_arena_new(size_t limit);
void pq_arena_free(pq_arena *arena);

/* An arena with its own cap and guards, which is freed when `owner` is reset or freed. */
pq_arena *pq_arena_new_owned(pq_arena *owner, size_t limit);

/* Empties the arena and gives all but a small reserve back to the system. */
void pq_arena_reset(pq_arena *arena);

/* Returns uninitialised memory, never NULL: see pq_arena_guard. */
void *pq_arena_alloc(pq_arena *arena, size_t size);
void *pq_arena_zeroed(pq_arena *arena, size_t count, size_t size);

/* Like realloc, for growing only. */
void *pq_arena_grow(pq_arena *arena, void *old, size_t old_size, size_t new_size);

/* Calls `release(resource)` when the arena is reset or freed. */
void pq_arena_defer(pq_arena *arena, void (*release)(void *), void *resource);

/* Runs `work`, and returns false if it was cut short because the arena hit its cap or the system
 * refused memory. `work` is left by longjmp, so it must hold no lock, and nothing that is not in an
 * arena or deferred. Outside a guard, running out aborts the process. Guards nest. */
bool pq_arena_guard(pq_arena *arena, void (*work)(void *), void *context);

/* Ends the innermost guard's work, for a caller whose own library call ran out of memory. */
_Noreturn void pq_arena_exhausted(pq_arena *arena);

size_t pq_arena_size(const pq_arena *arena);

/* calloc that aborts on failure, for long-lived objects. */
void *pq_alloc(size_t size);

#define PQ_NEW(arena, type) ((type *)pq_arena_zeroed((arena), 1, sizeof(type)))
#define PQ_NEW_ARRAY(arena, type, count) ((type *)pq_arena_zeroed((arena), (count), sizeof(type)))

/* A growing array in an arena; all zeroes is the empty one. */
#define PQ_VECTOR(type)                                                                            \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

void *pq_vector_reserve(pq_arena *arena, void *items, size_t count, size_t *capacity, size_t size);

/* Appends to a PQ_VECTOR. The item must not itself append to the same vector. */
#define PQ_PUSH(arena, vector, ...)                                                                \
    do {                                                                                           \
        (vector).items = pq_vector_reserve((arena), (void *)(vector).items, (vector).count,        \
                                           &(vector).capacity, sizeof(*(vector).items));           \
        (vector).items[(vector).count] = (__VA_ARGS__);                                            \
        (vector).count++;                                                                          \
    } while (0)
