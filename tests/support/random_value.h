/* Seeded random documents, for property tests. */
#pragma once

#include "doc/value.h"
#include "support/unit.h"

static inline const pq_value *random_text(pq_arena *arena, uint64_t *seed)
{
    static const char *const parts[] = {
        "a",  "image", "Z9_", ".",    "/",        "'",
        "\"", "\\",    "\n",  "[0",   "\xc3\xa9", "\xf0\x9f\x9a\xa2",
        "]",  " ",     "}",   "\x1b", "u0000",    "-"};
    pq_buf text = {.arena = arena};

    for (size_t left = random_below(seed, 6); left > 0; left--)
        pq_buf_add_text(&text, parts[random_below(seed, PQ_COUNT(parts))]);
    return pq_string(arena, pq_buf_text(&text));
}

static inline const pq_value *random_value(pq_arena *arena, uint64_t *seed, size_t depth)
{
    size_t choice = random_below(seed, depth ? 9 : 5);
    size_t count = random_below(seed, depth == 1 ? 40 : 5);

    if (choice == 0)
        return count ? pq_bool(count % 2) : &pq_null_value;
    if (choice == 1)
        return pq_int(arena, (int64_t)random_below(seed, 2000000) - 1000000);
    if (choice == 2)
        return pq_double(arena, ((double)random_below(seed, 2000000) + 0.5) / 7);
    if (choice < 5)
        return random_text(arena, seed);

    const pq_value **items = PQ_NEW_ARRAY(arena, const pq_value *, count);
    pq_entry *entries = PQ_NEW_ARRAY(arena, pq_entry, count);
    for (size_t i = 0; i < count; i++) {
        entries[i].key = random_text(arena, seed);
        entries[i].value = items[i] = random_value(arena, seed, depth - 1);
    }
    return choice < 7 ? pq_list(arena, items, count) : pq_map(arena, entries, count);
}
