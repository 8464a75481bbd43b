/* Splits an expression into tokens, one at a time. Private to cel/. */
#pragma once

#include "cel/tree.h"

typedef enum {
    CEL_TOKEN_END, /* also after an error */
    CEL_TOKEN_NAME,
    CEL_TOKEN_SYMBOL,  /* punctuation, an operator, or `in` */
    CEL_TOKEN_INTEGER, /* its range depends on a sign before it, so the parser checks that */
    CEL_TOKEN_LITERAL,
} cel_token_kind;

typedef struct {
    cel_token_kind kind;
    size_t offset;
    pq_str text;
    const pq_value *value; /* of a literal */
    uint64_t magnitude;    /* of an integer */
} cel_token;

/* The first token at or after byte `offset`. */
cel_token cel_lex(cel_compiler *compiler, size_t offset);
