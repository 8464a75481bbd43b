/* The API server decodes an object into Go structs, fills in defaults, and encodes it again. A
 * shape says what that round trip does to one struct, and pq_shape_apply does the same to a
 * document. */
#pragma once

#include "doc/edit.h"

/* Every form but PQ_FORM_VERBATIM drops a null and an empty list. */
typedef enum {
    PQ_FORM_PLAIN,      /* drops ""; a map, or each map of a list, has the field's shape */
    PQ_FORM_OMIT_ZERO,  /* also drops 0 and false */
    PQ_FORM_KEEP_EMPTY, /* keeps "" */
    PQ_FORM_STRUCT,     /* a map that is always there */
    PQ_FORM_STRINGS,    /* a map of strings with free keys, dropped when empty */
    PQ_FORM_QUANTITIES, /* likewise, of quantities */
    PQ_FORM_QUANTITY,
    PQ_FORM_VERBATIM,
} pq_form;

typedef struct pq_shape pq_shape;

typedef struct {
    pq_str name;
    pq_form form;
    const pq_shape *shape;    /* NULL: see pq_shape_apply */
    const pq_value *fallback; /* for a field that is absent or was dropped */
} pq_field;

struct pq_shape {
    const pq_field *fields; /* at most 64 */
    size_t count;
    /* Adds the defaults that depend on other fields, once those have their final form. */
    void (*finish)(pq_arena *arena, pq_value *map);
    bool leaves_others; /* fields that are not listed stay as they are */
};

/* clang-format off */
#define PQ_KEY(name) {name, sizeof(name) - 1}
#define PQ_TEXT_VALUE(text) (&(const pq_value){.type = PQ_STRING, .string = PQ_KEY(text)})
#define PQ_INT_VALUE(number) (&(const pq_value){.type = PQ_INT, .integer = (number)})

/* The rows of a shape. */
#define PQ_NESTED(name, shape) {PQ_KEY(name), PQ_FORM_PLAIN, (shape)}
#define PQ_STRUCT(name, shape) {PQ_KEY(name), PQ_FORM_STRUCT, (shape)}
#define PQ_OMIT_ZERO(name) {PQ_KEY(name), PQ_FORM_OMIT_ZERO}
#define PQ_KEEP_EMPTY(name) {PQ_KEY(name), PQ_FORM_KEEP_EMPTY}
#define PQ_STRINGS(name) {PQ_KEY(name), PQ_FORM_STRINGS}
#define PQ_QUANTITIES(name) {PQ_KEY(name), PQ_FORM_QUANTITIES}
#define PQ_QUANTITY(name) {PQ_KEY(name), PQ_FORM_QUANTITY}
#define PQ_VERBATIM(name) {PQ_KEY(name), PQ_FORM_VERBATIM}
#define PQ_TEXT_OR(name, text) {PQ_KEY(name), PQ_FORM_PLAIN, NULL, PQ_TEXT_VALUE(text)}
#define PQ_INT_OR(name, number) {PQ_KEY(name), PQ_FORM_PLAIN, NULL, PQ_INT_VALUE(number)}
#define PQ_NONZERO_OR(name, number) {PQ_KEY(name), PQ_FORM_OMIT_ZERO, NULL, PQ_INT_VALUE(number)}
#define PQ_EMPTY_OR(name, text) {PQ_KEY(name), PQ_FORM_KEEP_EMPTY, NULL, PQ_TEXT_VALUE(text)}
#define PQ_LIST_OR_NULL(name, shape) {PQ_KEY(name), PQ_FORM_PLAIN, (shape), &pq_null_value}
#define PQ_BOOL_OR(name, truth) {PQ_KEY(name), PQ_FORM_PLAIN, NULL, &pq_##truth##_value}

#define PQ_FIELDS(...) \
    .fields = (const pq_field[]){__VA_ARGS__}, .count = PQ_COUNT(((const pq_field[]){__VA_ARGS__}))
/* A shape that needs no name. */
#define PQ_SHAPE(...) (&(const pq_shape){PQ_FIELDS(__VA_ARGS__)})
/* clang-format on */

/* Changes `map` in place. A field that the shape does not list, and all fields for a NULL shape,
 * get the form that their name has throughout the API, or else the plain one. */
void pq_shape_apply(pq_arena *arena, const pq_shape *shape, pq_value *map);

/* For `finish`. Each does nothing, and gives NULL, if `map` is no map. */

/* Adds a copy of `value` unless `key` is there, and returns the member. */
pq_value *pq_fill(pq_arena *arena, pq_value *map, const char *key, const pq_value *value);
pq_value *pq_fill_text(pq_arena *arena, pq_value *map, const char *key, const char *text);
pq_value *pq_fill_int(pq_arena *arena, pq_value *map, const char *key, int64_t number);
pq_value *pq_fill_map(pq_arena *arena, pq_value *map, const char *key);

/* Likewise, with a list of one scalar. */
void pq_fill_list(pq_arena *arena, pq_value *map, const char *key, const pq_value *item);

/* Adds the scalar members of `source` to the map at `key`, which is made if `source` has any. */
void pq_fill_from(pq_arena *arena, pq_value *map, const char *key, const pq_value *source);

/* Append copies to the list at `key`, which is made if it is absent. */
void pq_append_all(pq_arena *arena, pq_value *map, const char *key, const pq_values *added);
void pq_append(pq_arena *arena, pq_value *map, const char *key, const pq_value *item);

/* Loops over the items of a list that is being edited. Any other value has none. */
#define PQ_EACH_ITEM(item, list)                                                                   \
    for (pq_value *item##_list = (list),                                                           \
                  *(item) = pq_is(item##_list, PQ_LIST) ? pq_edit_member(item##_list, 0) : NULL;   \
         (item); (item) = pq_edit_member(item##_list, (item)->slot + 1))
