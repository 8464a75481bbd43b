#include "doc/yaml_lines.h"

#include <unistr.h>

static bool is_hidden_break(ucs4_t character)
{
    return character == 0x85 || character == 0x2028 || character == 0x2029;
}

static bool holds_hidden_break(pq_str text)
{
    const uint8_t *bytes = (const uint8_t *)text.ptr;

    /* Most files hold neither first byte, which is far quicker to rule out. */
    if (pq_str_find_byte(text, '\xc2') == PQ_NOT_FOUND &&
        pq_str_find_byte(text, '\xe2') == PQ_NOT_FOUND)
        return false;
    return u8_chr(bytes, text.len, 0x85) || u8_chr(bytes, text.len, 0x2028) ||
           u8_chr(bytes, text.len, 0x2029);
}

pq_yaml_lines pq_yaml_lines_of(pq_arena *arena, pq_str text)
{
    pq_yaml_lines lines = {0};
    pq_yaml_line_start here = {0};

    if (!holds_hidden_break(text))
        return lines;
    PQ_PUSH(arena, lines, here);
    for (size_t at = 0; at < text.len;) {
        ucs4_t character;

        at += (size_t)u8_mbtouc(&character, (const uint8_t *)text.ptr + at, text.len - at);
        bool ends_line =
            character == '\n' || (character == '\r' && (at == text.len || text.ptr[at] != '\n'));
        here.column++;
        if (ends_line)
            here = (pq_yaml_line_start){here.line + 1};
        if (ends_line || is_hidden_break(character))
            PQ_PUSH(arena, lines, here);
    }
    return lines;
}
