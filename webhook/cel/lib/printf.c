/* 'text %s'.format([...]), with the API server's American number formats.
 * The functions that add to the output return an error, or NULL. */
#include "cel/lib/libraries.h"
#include "cel/lib/text.h"

#include <math.h>
#include <stdlib.h>

#define DEFAULT_PRECISION 6
#define PRECISION_LIMIT 1000
#define CLAUSE_COST 10

static const pq_value *add_plain(cel_run *run, pq_buf *out, const pq_value *value);

static const pq_value *add_text(cel_run *run, pq_buf *out, pq_str text)
{
    if (!cel_charge(run, 1 + text.len / 8))
        return cel_over_budget(run);
    pq_buf_add(out, text);
    return NULL;
}

/* A member of a list or a map, written much as a literal. */
static const pq_value *add_member(cel_run *run, pq_buf *out, const pq_value *value)
{
    if (!cel_charge(run, CLAUSE_COST))
        return cel_over_budget(run);
    if (value->type == PQ_DOUBLE && isfinite(value->real)) {
        cel_charge(run, 100);
        pq_buf_format(out, "%f", value->real);
        return NULL;
    }
    if (!(CEL_TYPE_BIT(value->type) &
          (CEL_STRING | CEL_BYTES | CEL_DOUBLE | CEL_TIMESTAMP | CEL_DURATION)))
        return add_plain(run, out, value);

    const pq_value *text = cel_to_string(run, value);
    if (text->type == PQ_ERROR)
        return text;
    if (!cel_charge(run, 2 * text->string.len))
        return cel_over_budget(run);
    bool is_time = value->type == PQ_TIMESTAMP || value->type == PQ_DURATION;
    if (is_time)
        pq_buf_add_text(out, value->type == PQ_TIMESTAMP ? "timestamp(" : "duration(");
    pq_buf_add_text(out, value->type == PQ_BYTES ? "b" : "");
    cel_add_quoted(out, text->string);
    pq_buf_add_text(out, is_time ? ")" : "");
    return NULL;
}

static const pq_value *add_list(cel_run *run, pq_buf *out, const pq_value *list)
{
    const pq_value *error = NULL;
    pq_buf_add_byte(out, '[');
    for (size_t i = 0; i < pq_count(list) && !error; i++) {
        pq_buf_add_text(out, i > 0 ? ", " : "");
        error = add_member(run, out, pq_items(list)[i]);
    }
    pq_buf_add_byte(out, ']');
    return error;
}

typedef struct {
    pq_str key; /* as it is written */
    const pq_value *value;
} written_entry;

static int by_key(const void *a, const void *b)
{
    return pq_str_compare(((const written_entry *)a)->key, ((const written_entry *)b)->key);
}

static const pq_value *add_map(cel_run *run, pq_buf *out, const pq_value *map)
{
    size_t count = pq_count(map);
    written_entry *entries = PQ_NEW_ARRAY(run->arena, written_entry, count + 1);
    const pq_value *error = NULL;
    for (size_t i = 0; i < count; i++) {
        const pq_entry *entry = &pq_entries(map)[i];
        pq_buf key = {.arena = run->arena};
        error = entry->key->type == PQ_DOUBLE ? cel_fail(run, "cannot format a double as a key")
                                              : add_member(run, &key, entry->key);
        if (error)
            return error;
        entries[i] = (written_entry){pq_buf_text(&key), entry->value};
    }
    qsort(entries, count, sizeof(*entries), by_key);

    pq_buf_add_byte(out, '{');
    for (size_t i = 0; i < count && !error; i++) {
        pq_buf_add_text(out, i > 0 ? ", " : "");
        pq_buf_add(out, entries[i].key);
        pq_buf_add_byte(out, ':');
        error = add_member(run, out, entries[i].value);
    }
    pq_buf_add_byte(out, '}');
    return error;
}

static const pq_value *add_plain(cel_run *run, pq_buf *out, const pq_value *value)
{
    if (value->type == PQ_LIST)
        return add_list(run, out, value);
    if (value->type == PQ_MAP)
        return add_map(run, out, value);
    if (value->type == PQ_NULL)
        return add_text(run, out, PQ_STR("null"));
    const pq_value *text = value->type == PQ_TYPE ? value : cel_to_string(run, value);
    return text->type == PQ_ERROR ? text : add_text(run, out, text->string);
}

static const pq_value *add_hex_text(cel_run *run, pq_buf *out, pq_str text, const char *digits)
{
    if (!cel_charge(run, text.len))
        return cel_over_budget(run);
    for (size_t i = 0; i < text.len; i++) {
        pq_buf_add_byte(out, digits[(unsigned char)text.ptr[i] / 16]);
        pq_buf_add_byte(out, digits[(unsigned char)text.ptr[i] % 16]);
    }
    return NULL;
}

static const pq_value *add_integer(cel_run *run, pq_buf *out, const pq_value *value, char verb,
                                   unsigned base)
{
    const char *digits = verb == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
    if (base == 16 && (value->type == PQ_STRING || value->type == PQ_BYTES))
        return add_hex_text(run, out, value->string, digits);
    if (base == 2 && value->type == PQ_BOOL)
        return add_text(run, out, pq_str_of(value->boolean ? "1" : "0"));
    if (value->type != PQ_INT && value->type != PQ_UINT)
        return cel_wrong_type(run, value,
                              pq_str_format(run->arena, "an integer for %%%c", verb).ptr);

    bool negative = value->type == PQ_INT && value->integer < 0;
    uint64_t rest = negative ? 0 - value->natural : value->natural;
    char text[65];
    size_t start = sizeof(text);
    do
        text[--start] = digits[rest % base];
    while ((rest /= base) > 0);
    if (negative)
        text[--start] = '-';
    return add_text(run, out, (pq_str){text + start, sizeof(text) - start});
}

/* 1,234.500000 */
static void add_fixed(pq_buf *out, double number, int precision)
{
    pq_str text = pq_str_format(out->arena, "%.*f", precision, number);
    size_t whole = strcspn(text.ptr, ".");
    for (size_t i = 0; i < text.len; i++) {
        if (i > 0 && i < whole && (whole - i) % 3 == 0)
            pq_buf_add_byte(out, ',');
        pq_buf_add_byte(out, text.ptr[i]);
    }
}

/* 1.234500×10⁰³, always with six decimals. */
static void add_scientific(pq_buf *out, double number)
{
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    pq_str mantissa, exponent;
    pq_str_cut(pq_str_format(out->arena, "%e", number), 'e', &mantissa, &exponent);
    pq_buf_format(out, "%.*s×10%s", PQ_FMT(mantissa), exponent.ptr[0] == '-' ? "⁻" : "");
    for (size_t i = 1; i < exponent.len; i++)
        pq_buf_add_text(out, raised[exponent.ptr[i] - '0']);
}

static bool read_real(const pq_value *value, double *number)
{
    if (value->type == PQ_DOUBLE)
        *number = value->real;
    else if (pq_is_text(value, "NaN"))
        *number = NAN;
    else if (pq_is_text(value, "Infinity"))
        *number = INFINITY;
    else if (pq_is_text(value, "-Infinity"))
        *number = -INFINITY;
    else
        return false;
    return true;
}

static const pq_value *add_real(cel_run *run, pq_buf *out, const pq_value *value, char verb,
                                int precision)
{
    double number = 0;
    if (!read_real(value, &number))
        return cel_wrong_type(run, value, verb == 'f' ? "a double for %f" : "a double for %e");
    cel_charge(run, 100 + (size_t)precision);

    pq_buf text = {.arena = run->arena};
    pq_buf_add_text(&text, number < 0 ? "-" : "");
    if (!isfinite(number))
        pq_buf_add_text(&text, isnan(number) ? "NaN" : "∞");
    else if (verb == 'f')
        add_fixed(&text, fabs(number), precision);
    else
        add_scientific(&text, fabs(number));
    /* The API server takes the precision of %e as a width. */
    for (size_t width = pq_str_characters(pq_buf_text(&text));
         verb == 'e' && width < (size_t)precision; width++)
        pq_buf_add_byte(out, ' ');
    return add_text(run, out, pq_buf_text(&text));
}

/* Reads what follows a % and adds the value in that form. */
static const pq_value *add_clause(cel_run *run, pq_buf *out, pq_str *format, const pq_value *value)
{
    uint64_t precision = DEFAULT_PRECISION;
    if (pq_str_skip(format, ".") && !pq_parse_uint(pq_str_span(format, PQ_DIGITS), &precision))
        return cel_fail(run, "a precision needs digits, as in %%.2f");
    if (precision > PRECISION_LIMIT)
        return cel_fail(run, "the precision is over the limit of %d", PRECISION_LIMIT);
    uint32_t verb = format->len > 0 ? cel_text_take(format) : 0;
    switch (verb) {
    case 's':
        return add_plain(run, out, value);
    case 'd':
        return add_integer(run, out, value, 'd', 10);
    case 'b':
        return add_integer(run, out, value, 'b', 2);
    case 'o':
        return add_integer(run, out, value, 'o', 8);
    case 'x':
    case 'X':
        return add_integer(run, out, value, (char)verb, 16);
    case 'f':
    case 'e':
        return add_real(run, out, value, (char)verb, (int)precision);
    default:
        return cel_fail(run, "after %% in a format, write one of s d f e b o x X %%");
    }
}

static const pq_value *interpolate(cel_run *run, const pq_value *const args[])
{
    pq_str rest = args[0]->string, before;
    pq_buf out = {.arena = run->arena};
    const pq_value *error = NULL;
    size_t used = 0;
    for (bool more = true; more && !error;) {
        more = pq_str_cut(rest, '%', &before, &rest);
        if (!cel_charge(run, CLAUSE_COST + before.len / 8))
            return cel_over_budget(run);
        pq_buf_add(&out, before);
        if (more && pq_str_skip(&rest, "%"))
            pq_buf_add_byte(&out, '%');
        else if (more && used == pq_count(args[1]))
            error = cel_fail(run, "the format takes more than %zu values", used);
        else if (more)
            error = add_clause(run, &out, &rest, pq_items(args[1])[used++]);
    }
    return error ? error : cel_string(run, pq_buf_text(&out));
}

size_t cel_printf_clause_count(pq_str format)
{
    size_t count = 0;
    for (pq_str before; pq_str_cut(format, '%', &before, &format);)
        count += !pq_str_skip(&format, "%");
    return count;
}

const cel_overload cel_printf_library[] = {
    {"format", CEL_METHOD, {CEL_STRING, CEL_LIST}, CEL_STRING, interpolate},
    {0},
};
