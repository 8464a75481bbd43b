#include "doc/yaml_dialect.h"

#include "base/buf.h"

#include <yaml.h>

#define BYTE_ORDER_MARK PQ_STR("\xef\xbb\xbf")

static pq_str from(pq_str text, size_t offset)
{
    return pq_str_slice(text, offset, text.len);
}

/* Where the next line that starts with `---` does, or the end of the text. */
static size_t next_separator(pq_str text, size_t at)
{
    size_t found = pq_str_find(from(text, at), PQ_STR("\n---"));

    return found == PQ_NOT_FOUND ? text.len : at + found + 1;
}

pq_str pq_yaml_respell_separators(pq_arena *arena, pq_str text)
{
    pq_buf out = {.arena = arena};
    size_t copied = 0;

    for (size_t at = 0; at < text.len; at = next_separator(text, at)) {
        pq_str line, below;

        pq_str_cut(from(text, at), '\n', &line, &below);
        if (pq_str_has_prefix(line, PQ_STR("---#"))) {
            pq_buf_add(&out, pq_str_slice(text, copied, at + strlen("---")));
            pq_buf_add_byte(&out, ' ');
            copied = at + strlen("---");
        }
        if (pq_str_has_prefix(line, PQ_STR("---")) && pq_str_has_prefix(below, BYTE_ORDER_MARK)) {
            pq_buf_add(&out, pq_str_slice(text, copied, text.len - below.len));
            copied = text.len - below.len + BYTE_ORDER_MARK.len;
        }
    }
    if (!copied)
        return text;
    pq_buf_add(&out, from(text, copied));
    return pq_buf_text(&out);
}

/* A mark counts characters. */
static size_t offset_of(pq_str text, yaml_mark_t mark)
{
    return pq_str_first_characters(text, mark.index).len;
}

/* Writes each \' as ', from `at` to the end of the double quotes around it. */
static pq_str unescape_apostrophes(pq_arena *arena, pq_str text, size_t at)
{
    pq_buf out = {.arena = arena};

    pq_buf_add(&out, pq_str_slice(text, 0, at));
    while (at < text.len && text.ptr[at] != '"') {
        size_t length = text.ptr[at] == '\\' ? 2 : 1;
        pq_str unit = pq_str_slice(text, at, at + length);

        pq_buf_add(&out, pq_str_is(unit, "\\'") ? PQ_STR("'") : unit);
        at += length;
    }
    pq_buf_add(&out, from(text, at));
    return pq_buf_text(&out);
}

static pq_str put_in_quotes(pq_arena *arena, pq_str text, size_t start, size_t end)
{
    pq_buf out = {.arena = arena};

    pq_buf_add(&out, pq_str_slice(text, 0, start));
    pq_buf_add_byte(&out, '\'');
    for (size_t i = start; i < end; i++) {
        if (text.ptr[i] == '\'')
            pq_buf_add_byte(&out, '\'');
        pq_buf_add_byte(&out, text.ptr[i]);
    }
    pq_buf_add_byte(&out, '\'');
    pq_buf_add(&out, from(text, end));
    return pq_buf_text(&out);
}

bool pq_yaml_respell_scalar(pq_arena *arena, const yaml_parser_t *parser, pq_str *text)
{
    size_t at = offset_of(*text, parser->problem_mark);
    pq_str found = pq_str_slice(*text, at, at + 2);

    if (strstr(parser->problem, "unknown escape") && pq_str_is(found, "\\'")) {
        *text = unescape_apostrophes(arena, *text, at);
        return true;
    }
    /* To kubectl the colon of [localhost:] is part of the word. */
    if (strstr(parser->problem, "unexpected ':'") &&
        (pq_str_is(found, ":,") || pq_str_is(found, ":]") || pq_str_is(found, ":}"))) {
        *text = put_in_quotes(arena, *text, offset_of(*text, parser->context_mark), at + 1);
        return true;
    }
    return false;
}
