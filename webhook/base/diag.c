#include "base/diag.h"

#include "base/buf.h"

#define EXCERPT_REACH 70 /* bytes shown on each side of the caret */

static void add_problem(pq_diag *diag, pq_diagnostic problem)
{
    if (problem.location.file)
        problem.location.file = pq_str_copy(diag->arena, pq_str_of(problem.location.file)).ptr;
    PQ_PUSH(diag->arena, diag->diagnostics, problem);
    diag->errors += !problem.is_warning;
}

void pq_diag_add(pq_diag *diag, pq_location location, bool is_warning, const char *format,
                 va_list arguments)
{
    pq_buf message = {.arena = diag->arena};
    pq_buf_vformat(&message, format, arguments);
    add_problem(diag, (pq_diagnostic){location, pq_buf_text(&message), .is_warning = is_warning});
}

void pq_diag_append(pq_diag *diag, const pq_diag *other)
{
    for (size_t i = 0; i < other->diagnostics.count; i++) {
        pq_diagnostic problem = other->diagnostics.items[i];
        problem.message = pq_str_copy(diag->arena, problem.message);
        problem.excerpt = pq_str_copy(diag->arena, problem.excerpt);
        add_problem(diag, problem);
    }
}

bool pq_diag_fail(pq_diag *diag, pq_location location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    pq_diag_add(diag, location, false, format, arguments);
    va_end(arguments);
    return false;
}

void pq_diag_warn(pq_diag *diag, pq_location location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    pq_diag_add(diag, location, true, format, arguments);
    va_end(arguments);
}

void pq_diag_point(pq_diag *diag, pq_str source, size_t offset)
{
    pq_diagnostic *problem = &diag->diagnostics.items[diag->diagnostics.count - 1];
    pq_str before = pq_str_slice(source, 0, offset), after, rest;

    pq_str_cut(pq_str_slice(source, before.len, source.len), '\n', &after, &rest);
    if (pq_str_has_suffix(after, PQ_STR("\r")))
        after.len--;
    size_t start = pq_str_find_last_byte(before, '\n') + 1; /* not found wraps to 0 */
    if (before.len - start > EXCERPT_REACH)
        start = pq_str_shorten(before, before.len - EXCERPT_REACH).len;
    before = pq_str_printable(diag->arena, pq_str_slice(before, start, before.len));
    after = pq_str_printable(diag->arena, pq_str_shorten(after, EXCERPT_REACH));

    problem->excerpt = pq_str_format(diag->arena, "%s%s", before.ptr, after.ptr);
    problem->caret = pq_str_characters(before);
}

pq_str pq_diagnostic_text(pq_arena *arena, const pq_diagnostic *problem)
{
    pq_buf out = {.arena = arena};
    pq_location location = problem->location;

    if (location.file) {
        pq_buf_add_text(&out, location.file);
        if (location.line)
            pq_buf_format(&out, ":%u", location.line);
        if (location.line && location.column)
            pq_buf_format(&out, ":%u", location.column);
        pq_buf_add_text(&out, ": ");
    }
    pq_buf_add_text(&out, problem->is_warning ? "warning: " : "error: ");
    pq_buf_add(&out, problem->message);
    return pq_str_printable(arena, pq_buf_text(&out));
}

void pq_diag_print(const pq_diag *diag, FILE *stream)
{
    for (size_t i = 0; i < diag->diagnostics.count; i++) {
        const pq_diagnostic *problem = &diag->diagnostics.items[i];
        fprintf(stream, "%s\n", pq_diagnostic_text(diag->arena, problem).ptr);
        if (problem->excerpt.len)
            fprintf(stream, "    %.*s\n    %*s^\n", PQ_FMT(problem->excerpt), (int)problem->caret,
                    "");
    }
}

/* As in YAML, a carriage return by itself ends a line too. */
static bool ends_line(pq_str text, size_t at)
{
    return text.ptr[at] == '\n' ||
           (text.ptr[at] == '\r' && (at + 1 == text.len || text.ptr[at + 1] != '\n'));
}

pq_location pq_location_in(const char *file, pq_str text, size_t offset)
{
    pq_location location = {file, 1};
    size_t line_start = 0;

    for (size_t at = 0; at < offset && at < text.len; at++) {
        if (ends_line(text, at)) {
            location.line++;
            line_start = at + 1;
        }
    }
    location.column = (uint32_t)pq_str_characters(pq_str_slice(text, line_start, offset)) + 1;
    return location;
}

size_t pq_offset_of(pq_str text, pq_location location)
{
    size_t offset = 0;

    for (uint32_t line = 1; line < location.line && offset < text.len; offset++)
        line += ends_line(text, offset);
    for (uint32_t column = 1; column < location.column && offset < text.len; column++)
        do
            offset++;
        while (offset < text.len && (text.ptr[offset] & 0xc0) == 0x80);
    return offset;
}
