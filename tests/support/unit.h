/* What every unit test needs: cmocka, a fresh arena, and seeded random numbers. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/str.h"

static inline int arena_setup(void **state)
{
    *state = pq_arena_new(0);
    return 0;
}

static inline int arena_teardown(void **state)
{
    pq_arena_free(*state);
    return 0;
}

/* A test whose `*state` is an arena. */
#define ARENA_TEST(test) cmocka_unit_test_setup_teardown(test, arena_setup, arena_teardown)

static inline void assert_text(pq_str actual, const char *expected)
{
    if (!pq_str_is(actual, expected))
        fail_msg("got \"%.*s\", expected \"%s\"", PQ_FMT(actual), expected);
}

static inline void assert_holds(pq_str actual, const char *part)
{
    if (pq_str_find(actual, pq_str_of(part)) == PQ_NOT_FOUND)
        fail_msg("\"%.*s\" lacks \"%s\"", PQ_FMT(actual), part);
}

/* The next number below `bound` in the sequence that `seed` starts. */
static inline size_t random_below(uint64_t *seed, size_t bound)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*seed >> 33) % bound;
}
