/* Text as CEL sees it: counted in code points, and with numbers written as Go does. */
#pragma once

#include "base/buf.h"
#include "base/parse.h"

/* The byte offset of code point `index`, which may be the end; PQ_NOT_FOUND past that. */
size_t cel_text_offset(pq_str text, uint64_t index);

/* Takes the first code point off text that is not empty. A bad byte counts as U+FFFD. */
uint32_t cel_text_take(pq_str *text);

/* The value of a macro, as a string literal. */
#define CEL_TEXT_OF(macro) CEL_QUOTED(macro)
#define CEL_QUOTED(text) #text

/* A hexadecimal digit's value, or -1. */
int cel_hex_value(char digit);

/* The shortest digits that read back the same. From 10^`plain_digits` up, and below 0.0001, they
 * have an exponent; with `plain_digits` 0 they never do. */
void cel_add_double(pq_buf *out, double number, int plain_digits);

/* Adds the text in double quotes, with escapes for all that is not printable. */
void cel_add_quoted(pq_buf *out, pq_str text);
