#include "base/diag.h"

#include "base/buf.h"

#define EXCERPT_REACH 70 /* bytes shown on each side of the caret */

static void add_problem(pq_diag *diag, pq_problem problem)
{
    if (problem.place.file)
        problem.place.file = pq_str_copy(diag->arena, pq_str_of(problem.place.file)).ptr;
    PQ_PUSH(diag->arena, diag->problems, problem);
    diag->errors += !problem.is_warning;
}

void pq_diag_add(pq_diag *diag, pq_place place, bool is_warning, const char *format,
                 va_list arguments)
{
    pq_buf message = {.arena = diag->arena};
    pq_buf_vformat(&message, format, arguments);
    add_problem(diag, (pq_problem){place, pq_buf_text(&message), .is_warning = is_warning});
}

void pq_diag_append(pq_diag *diag, const pq_diag *other)
{
    for (size_t i = 0; i < other->problems.count; i++) {
        pq_problem problem = other->problems.items[i];
        problem.message = pq_str_copy(diag->arena, problem.message);
        problem.excerpt = pq_str_copy(diag->arena, problem.excerpt);
        add_problem(diag, problem);
    }
}

bool pq_diag_fail(pq_diag *diag, pq_place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    pq_diag_add(diag, place, false, format, arguments);
    va_end(arguments);
    return false;
}

void pq_diag_warn(pq_diag *diag, pq_place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    pq_diag_add(diag, place, true, format, arguments);
    va_end(arguments);
}

void pq_diag_point(pq_diag *diag, pq_str source, size_t offset)
{
    pq_problem *problem = &diag->problems.items[diag->problems.count - 1];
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

pq_str pq_problem_text(pq_arena *arena, const pq_problem *problem)
{
    pq_buf out = {.arena = arena};
    pq_place place = problem->place;

    if (place.file) {
        pq_buf_add_text(&out, place.file);
        if (place.line)
            pq_buf_format(&out, ":%u", place.line);
        if (place.line && place.column)
            pq_buf_format(&out, ":%u", place.column);
        pq_buf_add_text(&out, ": ");
    }
    pq_buf_add_text(&out, problem->is_warning ? "warning: " : "error: ");
    pq_buf_add(&out, problem->message);
    return pq_str_printable(arena, pq_buf_text(&out));
}

void pq_diag_print(const pq_diag *diag, FILE *stream)
{
    for (size_t i = 0; i < diag->problems.count; i++) {
        const pq_problem *problem = &diag->problems.items[i];
        fprintf(stream, "%s\n", pq_problem_text(diag->arena, problem).ptr);
        if (problem->excerpt.len)
            fprintf(stream, "    %.*s\n    %*s^\n", PQ_FMT(problem->excerpt), (int)problem->caret,
                    "");
    }
}

pq_place pq_place_in(const char *file, pq_str text, size_t offset)
{
    pq_place place = {file, 1, 1};
    pq_str line, rest = pq_str_slice(text, 0, offset);

    while (pq_str_cut(rest, '\n', &line, &rest))
        place.line++;
    place.column += (uint32_t)pq_str_characters(line);
    return place;
}

size_t pq_offset_of(pq_str text, pq_place place)
{
    pq_str line, rest = text;

    for (uint32_t number = 1; number < place.line && rest.len; number++)
        pq_str_cut(rest, '\n', &line, &rest);
    size_t offset = text.len - rest.len;
    for (uint32_t column = 1; column < place.column && offset < text.len; column++)
        do
            offset++;
        while (offset < text.len && (text.ptr[offset] & 0xc0) == 0x80);
    return offset;
}
