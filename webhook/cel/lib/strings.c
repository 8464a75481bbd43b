/* The string functions. Their indexes count code points. */
#include "cel/lib/libraries.h"
#include "cel/lib/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <unictype.h>

static const pq_value *out_of_range(cel_run *run, int64_t index)
{
    return cel_fail(run, "index out of range: %" PRId64, index);
}

/* The byte offset of a code point's index, or PQ_NOT_FOUND. */
static size_t offset_of(cel_run *run, pq_str text, int64_t index)
{
    size_t offset = index < 0 ? PQ_NOT_FOUND : cel_text_offset(text, (uint64_t)index);
    cel_charge_bytes(run, offset < text.len ? offset : text.len);
    return offset;
}

static const pq_value *index_at(cel_run *run, pq_str text, size_t offset)
{
    return cel_int(run, (int64_t)pq_str_characters(pq_str_slice(text, 0, offset)));
}

static pq_str take_character(pq_str *text)
{
    pq_str whole = *text;
    if (whole.len > 0)
        cel_text_take(text);
    return pq_str_slice(whole, 0, whole.len - text->len);
}

static const pq_value *char_at(cel_run *run, const pq_value *const args[])
{
    pq_str text = args[0]->string;
    size_t offset = offset_of(run, text, args[1]->integer);
    if (offset == PQ_NOT_FOUND)
        return out_of_range(run, args[1]->integer);
    pq_str rest = pq_str_slice(text, offset, text.len);
    return cel_string(run, take_character(&rest));
}

static const pq_value *substring(cel_run *run, const pq_value *const args[])
{
    pq_str text = args[0]->string;
    size_t from = offset_of(run, text, args[1]->integer);
    if (from == PQ_NOT_FOUND)
        return out_of_range(run, args[1]->integer);
    if (!args[2])
        return cel_string(run, pq_str_slice(text, from, text.len));
    size_t to = offset_of(run, text, args[2]->integer);
    if (to == PQ_NOT_FOUND || to < from)
        return out_of_range(run, args[2]->integer);
    return cel_string(run, pq_str_slice(text, from, to));
}

/* In both searches the API server finds an empty string at any index, even one out of range. */
static const pq_value *index_of(cel_run *run, const pq_value *const args[])
{
    pq_str text = args[0]->string, needle = args[1]->string;
    int64_t start = args[2] ? args[2]->integer : 0;
    if (needle.len == 0)
        return cel_int(run, start);
    if (start < 0)
        return out_of_range(run, start);
    if (!cel_charge_bytes(run, text.len))
        return cel_over_budget(run);
    size_t from = cel_text_offset(text, (uint64_t)start);
    size_t found = pq_str_find(pq_str_slice(text, from, text.len), needle);
    return found == PQ_NOT_FOUND ? cel_int(run, -1) : index_at(run, text, from + found);
}

static const pq_value *last_index_of(cel_run *run, const pq_value *const args[])
{
    pq_str text = args[0]->string, needle = args[1]->string;
    if (!cel_charge_bytes(run, 2 * text.len))
        return cel_over_budget(run);
    if (needle.len == 0)
        return args[2] ? cel_int(run, args[2]->integer) : index_at(run, text, text.len);
    if (args[2] && args[2]->integer < 0)
        return out_of_range(run, args[2]->integer);

    size_t latest = args[2] ? cel_text_offset(text, args[2]->natural) : text.len - 1;
    for (size_t at = latest; at < text.len; at--) {
        if (text.ptr[at] != needle.ptr[0])
            continue;
        if (!cel_charge(run, 1 + needle.len / 64))
            return cel_over_budget(run);
        if (pq_str_has_prefix(pq_str_slice(text, at, text.len), needle))
            return index_at(run, text, at);
    }
    return cel_int(run, -1);
}

static const pq_value *change_case(cel_run *run, pq_str text, int (*change)(int))
{
    if (!cel_charge_bytes(run, 2 * text.len))
        return cel_over_budget(run);
    char *changed = pq_arena_alloc(run->arena, text.len + 1);
    for (size_t i = 0; i < text.len; i++)
        changed[i] = (char)change((unsigned char)text.ptr[i]);
    changed[text.len] = '\0';
    return cel_string(run, (pq_str){changed, text.len});
}

static const pq_value *lower_ascii(cel_run *run, const pq_value *const args[])
{
    return change_case(run, args[0]->string, tolower);
}

static const pq_value *upper_ascii(cel_run *run, const pq_value *const args[])
{
    return change_case(run, args[0]->string, toupper);
}

static const pq_value *trim(cel_run *run, const pq_value *const args[])
{
    pq_str text = args[0]->string;
    size_t from = 0, to = text.len;
    while (from < to) {
        pq_str rest = pq_str_slice(text, from, to);
        if (!uc_is_property_white_space(cel_text_take(&rest)))
            break;
        from = to - rest.len;
    }
    /* No white space is longer than three bytes, and a partial character never reads as one. */
    for (size_t width = 1; width <= 3 && width <= to - from; width++) {
        pq_str last = pq_str_slice(text, to - width, to);
        if (uc_is_property_white_space(cel_text_take(&last)) && last.len == 0) {
            to -= width;
            width = 0;
        }
    }
    cel_charge(run, text.len - (to - from));
    return cel_string(run, pq_str_slice(text, from, to));
}

/* A count of replacements or pieces. A negative or absent one is endless. */
static uint64_t at_most(const pq_value *count)
{
    return count ? count->natural : UINT64_MAX;
}

static const pq_value *replace(cel_run *run, const pq_value *const args[])
{
    pq_str rest = args[0]->string, old = args[1]->string, new = args[2]->string;
    pq_buf out = {.arena = run->arena};
    if (!cel_charge_bytes(run, 2 * rest.len))
        return cel_over_budget(run);
    for (uint64_t done = 0; done < at_most(args[3]); done++) {
        /* The empty string is found at the start, and then after each character. */
        if (old.len == 0 && done > 0) {
            if (rest.len == 0)
                break;
            pq_buf_add(&out, take_character(&rest));
        }
        size_t found = pq_str_find(rest, old);
        if (found == PQ_NOT_FOUND)
            break;
        if (!cel_charge(run, 1 + new.len / 8))
            return cel_over_budget(run);
        pq_buf_add(&out, pq_str_slice(rest, 0, found));
        pq_buf_add(&out, new);
        rest = pq_str_slice(rest, found + old.len, rest.len);
    }
    if (out.len == 0)
        return cel_string(run, rest);
    pq_buf_add(&out, rest);
    return cel_string(run, pq_buf_text(&out));
}

static const pq_value *split(cel_run *run, const pq_value *const args[])
{
    pq_str rest = args[0]->string, separator = args[1]->string;
    uint64_t most = at_most(args[2]);
    if (most == 0 || (rest.len == 0 && separator.len == 0))
        return &pq_empty_list;
    cel_charge_bytes(run, rest.len);
    pq_values pieces = {0};
    while (pieces.count + 1 < most && cel_charge(run, 1)) {
        size_t end = separator.len > 0 ? pq_str_find(rest, separator) : cel_text_offset(rest, 1);
        if (end >= rest.len)
            break;
        PQ_PUSH(run->arena, pieces, cel_string(run, pq_str_slice(rest, 0, end)));
        rest = pq_str_slice(rest, end + separator.len, rest.len);
    }
    if (run->budget < 0)
        return cel_over_budget(run);
    PQ_PUSH(run->arena, pieces, cel_string(run, rest));
    return cel_list(run, pieces.items, pieces.count);
}

static const pq_value *join(cel_run *run, const pq_value *const args[])
{
    pq_str separator = pq_text(args[1]);
    pq_buf out = {.arena = run->arena};
    for (size_t i = 0; i < pq_count(args[0]); i++) {
        const pq_value *item = pq_items(args[0])[i];
        if (item->type != PQ_STRING)
            return cel_wrong_type(run, item, "a string to join");
        if (!cel_charge(run, 1 + (item->string.len + separator.len) / 8))
            return cel_over_budget(run);
        if (i > 0)
            pq_buf_add(&out, separator);
        pq_buf_add(&out, item->string);
    }
    return cel_string(run, pq_buf_text(&out));
}

static const pq_value *quote(cel_run *run, const pq_value *const args[])
{
    static const char special[] = "\a\b\f\n\r\t\v\\\"", letters[] = "abfnrtv\\\"";
    pq_str text = args[0]->string;
    if (!cel_charge(run, text.len))
        return cel_over_budget(run);
    pq_buf out = {.arena = run->arena};
    pq_buf_add_byte(&out, '"');
    for (size_t i = 0; i < text.len; i++) {
        const char *escaped = memchr(special, text.ptr[i], sizeof(special) - 1);
        if (escaped)
            pq_buf_add_byte(&out, '\\');
        pq_buf_add(&out, (pq_str){escaped ? &letters[escaped - special] : &text.ptr[i], 1});
    }
    pq_buf_add_byte(&out, '"');
    return cel_string(run, pq_buf_text(&out));
}

const cel_overload cel_string_library[] = {
    {"charAt", CEL_METHOD, {CEL_STRING, CEL_INT}, CEL_STRING, char_at},
    {"substring", CEL_METHOD, {CEL_STRING, CEL_INT}, CEL_STRING, substring},
    {"substring", CEL_METHOD, {CEL_STRING, CEL_INT, CEL_INT}, CEL_STRING, substring},
    {"indexOf", CEL_METHOD, {CEL_STRING, CEL_STRING}, CEL_INT, index_of},
    {"indexOf", CEL_METHOD, {CEL_STRING, CEL_STRING, CEL_INT}, CEL_INT, index_of},
    {"lastIndexOf", CEL_METHOD, {CEL_STRING, CEL_STRING}, CEL_INT, last_index_of},
    {"lastIndexOf", CEL_METHOD, {CEL_STRING, CEL_STRING, CEL_INT}, CEL_INT, last_index_of},
    {"lowerAscii", CEL_METHOD, {CEL_STRING}, CEL_STRING, lower_ascii},
    {"upperAscii", CEL_METHOD, {CEL_STRING}, CEL_STRING, upper_ascii},
    {"trim", CEL_METHOD, {CEL_STRING}, CEL_STRING, trim},
    {"replace", CEL_METHOD, {CEL_STRING, CEL_STRING, CEL_STRING}, CEL_STRING, replace},
    {"replace", CEL_METHOD, {CEL_STRING, CEL_STRING, CEL_STRING, CEL_INT}, CEL_STRING, replace},
    {"split", CEL_METHOD, {CEL_STRING, CEL_STRING}, CEL_LIST, split},
    {"split", CEL_METHOD, {CEL_STRING, CEL_STRING, CEL_INT}, CEL_LIST, split},
    {"join", CEL_METHOD, {CEL_LIST}, CEL_STRING, join},
    {"join", CEL_METHOD, {CEL_LIST, CEL_STRING}, CEL_STRING, join},
    {"strings.quote", CEL_GLOBAL, {CEL_STRING}, CEL_STRING, quote},
    {0},
};
