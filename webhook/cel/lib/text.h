/* Text as CEL sees it: counted in code points, and with numbers read and written as Go does. */
#pragma once

#include "base/buf.h"

/* The byte offset of code point `index`, which may be the end; PQ_NOT_FOUND past that. */
size_t cel_text_offset(pq_str text, uint64_t index);

/* Takes the first code point off text that is not empty. A bad byte counts as U+FFFD. */
uint32_t cel_text_take(pq_str *text);

/* Takes `prefix` off the text, if it starts so. */
bool cel_text_skip(pq_str *text, const char *prefix);

/* Takes off, and returns, the leading run of bytes that are among `bytes`. */
pq_str cel_text_span(pq_str *text, const char *bytes);

/* The value of a macro, as a string literal. */
#define CEL_TEXT_OF(macro) CEL_QUOTED(macro)
#define CEL_QUOTED(text) #text

#define CEL_DIGITS "0123456789"
#define CEL_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* Whether all bytes are among `bytes`. */
bool cel_text_only(pq_str text, const char *bytes);

/* A hexadecimal digit's value, or -1. */
int cel_hex_value(char digit);

/* Decimal digits and nothing else; for an int, after an optional sign. */
bool cel_parse_uint(pq_str text, uint64_t *number);
bool cel_parse_int(pq_str text, int64_t *number);

/* The shortest digits that read back the same. From 10^`plain_digits` up, and below 0.0001, they
 * have an exponent; with `plain_digits` 0 they never do. */
void cel_add_double(pq_buf *out, double number, int plain_digits);

/* Adds the text in double quotes, with escapes for all that is not printable. */
void cel_add_quoted(pq_buf *out, pq_str text);
