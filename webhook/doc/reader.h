/* Typed reading of a configuration document. Each function reports an error with its position and
 * carries on with an empty result, so that one run finds them all. Null counts as not given.
 * Texts are copied into the reader's arena. */
#pragma once

#include "doc/value.h"

typedef struct {
    pq_arena *arena;
    pq_diag *diag;
    const char *file;
} pq_reader;

/* Reports an error at `node`, and returns false. */
bool pq_read_fail(pq_reader *reader, const pq_value *node, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Reports that the string `node` is no known `what`, with the nearest of `names` or all of them. */
bool pq_read_unknown(pq_reader *reader, const pq_value *node, const char *what,
                     const pq_strs *names);

/* A list of keys or choices: PQ_NAMES("name", "expression"). */
#define PQ_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Whether `node` has that type; reports it if not. */
bool pq_read_expect(pq_reader *reader, const pq_value *node, pq_type type);

/* The value at `key`, of any type, or NULL. */
const pq_value *pq_read_given(const pq_value *map, const char *key);

/* Whether `node` is a map; reports its keys that are not in `keys`, which ends with NULL. */
bool pq_read_keys(pq_reader *reader, const pq_value *node, const char *const keys[]);

/* Whether `map` has a value at `key`; reports it if not. */
bool pq_read_require(pq_reader *reader, const pq_value *map, const char *key);

/* The value at `key` if it has that type, else NULL. */
const pq_value *pq_read_field(pq_reader *reader, const pq_value *map, const char *key,
                              pq_type type);
pq_str pq_read_text(pq_reader *reader, const pq_value *map, const char *key);
pq_strs pq_read_texts(pq_reader *reader, const pq_value *map, const char *key);

/* The index in `choices`, which ends with NULL, of the string `node`; else reports it, and is -1.
 */
int pq_read_one_of(pq_reader *reader, const pq_value *node, const char *what,
                   const char *const choices[]);

/* The index in `choices`, which ends with NULL, of the string at `key`; else `fallback`. */
int pq_read_choice(pq_reader *reader, const pq_value *map, const char *key,
                   const char *const choices[], int fallback);

/* A type as a person would say it: "a string", "a list". */
const char *pq_type_phrase(pq_type type);
