/* Mistakes in users' files, collected so that one run reports them all. */
#pragma once

#include "base/str.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct {
    const char *file;      /* or NULL */
    uint32_t line, column; /* from 1, columns in characters; 0 when unknown */
} pq_location;

/* The place of a byte in a file's text, and the reverse. */
pq_location pq_location_in(const char *file, pq_str text, size_t offset);
size_t pq_offset_of(pq_str text, pq_location location);

typedef struct {
    pq_location location;
    pq_str message; /* says what is wrong and what to write */
    pq_str excerpt; /* optional: one line of source, shown above a caret */
    size_t caret;   /* characters before the caret */
    bool is_warning;
} pq_diagnostic;

/* Start with `pq_diag diag = {.arena = arena};`. Problems are copied into that arena. */
typedef struct {
    pq_arena *arena;
    PQ_VECTOR(pq_diagnostic) diagnostics;
    size_t errors;
} pq_diag;

/* Records an error and returns false, so that a reader can `return pq_diag_fail(...)`. */
bool pq_diag_fail(pq_diag *diag, pq_location location, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void pq_diag_warn(pq_diag *diag, pq_location location, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void pq_diag_add(pq_diag *diag, pq_location location, bool is_warning, const char *format,
                 va_list arguments) __attribute__((format(printf, 4, 0)));

/* Copies the problems of `other`. */
void pq_diag_append(pq_diag *diag, const pq_diag *other);

/* Gives the latest problem the line of `source` that holds byte `offset`, with a caret there. */
void pq_diag_point(pq_diag *diag, pq_str source, size_t offset);

/* "FILE:LINE:COLUMN: error: message", printable, without the excerpt. */
pq_str pq_diagnostic_text(pq_arena *arena, const pq_diagnostic *problem);
void pq_diag_print(const pq_diag *diag, FILE *stream);
