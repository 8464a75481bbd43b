#include "base/arena.h"

#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Under AddressSanitizer each allocation gets a red zone, as it would from malloc. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define WITH_ASAN
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(WITH_ASAN)
#include <sanitizer/asan_interface.h>
#define RED_ZONE 8
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define RED_ZONE 0
#endif

#define FIRST_BLOCK ((size_t)1024)
#define LARGEST_SHARED_BLOCK PQ_MIB
#define LARGEST_RESERVE ((size_t)256 * 1024)
/* Larger blocks are mapped directly, because malloc may keep them from the system when freed. */
#if RED_ZONE
/* LeakSanitizer does not look into mapped blocks, and takes what only they point to for leaked. */
#define LARGEST_MALLOC (128 * PQ_MIB)
#else
#define LARGEST_MALLOC ((size_t)64 * 1024)
#endif

typedef struct block {
    struct block *next;
    size_t size; /* this header included */
} block;

typedef struct deferred {
    struct deferred *next;
    void (*release)(void *);
    void *resource;
} deferred;

struct pq_arena {
    char *free_start, *free_end;
    block *blocks;
    size_t size, limit, next_block_size;
    deferred *deferred;
    jmp_buf *guard;
};

static _Noreturn void die(void)
{
    fputs("pratique: out of memory\n", stderr);
    abort();
}

void *pq_alloc(size_t size)
{
    void *memory = calloc(1, size ? size : 1);
    if (!memory)
        die();
    return memory;
}

_Noreturn void pq_arena_exhausted(pq_arena *arena)
{
    if (!arena->guard)
        die();
    longjmp(*arena->guard, 1);
}

bool pq_arena_guard(pq_arena *arena, void (*work)(void *), void *context)
{
    jmp_buf *outer = arena->guard;
    jmp_buf here;

    if (setjmp(here)) {
        arena->guard = outer;
        return false;
    }
    arena->guard = &here;
    work(context);
    arena->guard = outer;
    return true;
}

pq_arena *pq_arena_new(size_t limit)
{
    pq_arena *arena = pq_alloc(sizeof *arena);
    arena->limit = limit;
    arena->next_block_size = FIRST_BLOCK;
    return arena;
}

static block *add_block(pq_arena *arena, size_t size)
{
    if (arena->limit && size > arena->limit - arena->size)
        pq_arena_exhausted(arena);
    block *added = size <= LARGEST_MALLOC ? malloc(size)
                                          : mmap(NULL, size, PROT_READ | PROT_WRITE,
                                                 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!added || added == MAP_FAILED)
        pq_arena_exhausted(arena);
    *added = (block){arena->blocks, size};
    arena->blocks = added;
    arena->size += size;
    return added;
}

static void free_block(block *each)
{
    ASAN_UNPOISON_MEMORY_REGION(each, each->size);
    if (each->size <= LARGEST_MALLOC)
        free(each);
    else
        munmap(each, each->size);
}

static void allocate_from(pq_arena *arena, block *current)
{
    arena->free_start = (char *)(current + 1);
    arena->free_end = (char *)current + current->size;
    ASAN_POISON_MEMORY_REGION(arena->free_start, current->size - sizeof *current);
}

static size_t footprint(size_t size)
{
    return ((size + 7) & ~(size_t)7) + RED_ZONE;
}

static void *take(pq_arena *arena, size_t size)
{
    char *memory = arena->free_start;
    arena->free_start += footprint(size);
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

static void *alloc_in_new_block(pq_arena *arena, size_t size)
{
    if (size > SIZE_MAX / 4)
        pq_arena_exhausted(arena);
    size_t needed = sizeof(block) + footprint(size);
    if (needed > LARGEST_RESERVE / 2)
        return add_block(arena, needed) + 1;

    while (arena->next_block_size < needed)
        arena->next_block_size *= 2;
    allocate_from(arena, add_block(arena, arena->next_block_size));
    if (arena->next_block_size < LARGEST_SHARED_BLOCK)
        arena->next_block_size *= 2;
    return take(arena, size);
}

void *pq_arena_alloc(pq_arena *arena, size_t size)
{
    size_t room = (uintptr_t)arena->free_end - (uintptr_t)arena->free_start;
    if (size >= room || footprint(size) > room)
        return alloc_in_new_block(arena, size);
    return take(arena, size);
}

void *pq_arena_zeroed(pq_arena *arena, size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        pq_arena_exhausted(arena);
    return memset(pq_arena_alloc(arena, total), 0, total);
}

void *pq_arena_grow(pq_arena *arena, void *old, size_t old_size, size_t new_size)
{
    if (!old)
        return pq_arena_alloc(arena, new_size);
    if ((char *)old + footprint(old_size) == arena->free_start) {
        size_t room = (size_t)(arena->free_end - (char *)old);
        if (new_size < room && footprint(new_size) <= room) {
            arena->free_start = old;
            return take(arena, new_size);
        }
    }
    return memcpy(pq_arena_alloc(arena, new_size), old, old_size);
}

void *pq_vector_reserve(pq_arena *arena, void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    size_t larger = count < 2 ? 4 : count * 2;
    /* A vector may start as a view of other memory, with a count and no capacity. */
    items = pq_arena_grow(arena, items, count * size, larger * size);
    *capacity = larger;
    return items;
}

void pq_arena_defer(pq_arena *arena, void (*release)(void *), void *resource)
{
    /* Not from the arena itself, whose running out here would lose the resource. */
    deferred *added = pq_alloc(sizeof *added);
    *added = (deferred){arena->deferred, release, resource};
    arena->deferred = added;
}

/* Frees all but the largest block of at most `reserve` bytes. */
static void empty(pq_arena *arena, size_t reserve)
{
    while (arena->deferred) {
        deferred *each = arena->deferred;
        arena->deferred = each->next;
        each->release(each->resource);
        free(each);
    }

    block *kept = NULL;
    for (block *each = arena->blocks; each; each = each->next)
        if (each->size <= reserve && (!kept || each->size > kept->size))
            kept = each;
    for (block *each = arena->blocks, *next; each; each = next) {
        next = each->next;
        if (each != kept)
            free_block(each);
    }

    arena->blocks = kept;
    arena->size = kept ? kept->size : 0;
    arena->next_block_size = kept ? kept->size * 2 : FIRST_BLOCK;
    arena->free_start = arena->free_end = NULL;
    if (kept) {
        kept->next = NULL;
        allocate_from(arena, kept);
    }
}

void pq_arena_reset(pq_arena *arena)
{
    empty(arena, LARGEST_RESERVE);
}

void pq_arena_free(pq_arena *arena)
{
    if (!arena)
        return;
    empty(arena, 0);
    free(arena);
}

static void free_owned(void *arena)
{
    pq_arena_free(arena);
}

pq_arena *pq_arena_new_owned(pq_arena *owner, size_t limit)
{
    pq_arena *arena = pq_arena_new(limit);
    pq_arena_defer(owner, free_owned, arena);
    return arena;
}

size_t pq_arena_size(const pq_arena *arena)
{
    return arena->size;
}
