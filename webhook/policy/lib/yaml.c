/* YAML inside a string, and the numbers that YAML reads otherwise than they were written. */
#include "doc/yaml.h"
#include "policy/lib/libraries.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static const pq_value *parse_yaml(cel_run *run, const pq_value *const args[])
{
    pq_values documents = {0};
    pq_diag diag = {.arena = run->arena};
    bool is_yaml =
        pq_yaml_read_within(run->arena, "", args[0]->string, &documents, &diag, &run->budget);

    if (run->budget < 0)
        return cel_over_budget(run);
    return is_yaml && documents.count ? pq_some(run->arena, documents.items[0]) : &pq_none_value;
}

static const pq_value *spelling(cel_run *run, const pq_value *const args[])
{
    const pq_value *number = pq_present(args[0]);

    if (!number || !number->is_spelled)
        return &pq_none_value;

    pq_str text = pq_str_of(number->number.spelling);
    if (!cel_charge_bytes(run, text.len))
        return cel_over_budget(run);
    return pq_some(run->arena, pq_string(run->arena, text));
}

/* Writes the fewest digits that read back as `number`, with zeroes in place of an exponent. */
static pq_str plain_double(pq_arena *arena, double number)
{
    char scientific[32];
    int decimals = -1;

    do
        snprintf(scientific, sizeof scientific, "%.*e", ++decimals, number);
    while (strtod(scientific, NULL) != number);

    const char *marker = strchr(scientific, 'e');
    int exponent = (int)strtol(marker + 1, NULL, 10);
    if (exponent < decimals)
        return pq_str_format(arena, "%.*f", decimals - exponent, number);

    pq_buf out = {.arena = arena};
    for (const char *digit = scientific; digit < marker; digit++)
        if (*digit != '.')
            pq_buf_add_byte(&out, *digit);
    for (int place = decimals; place < exponent; place++)
        pq_buf_add_byte(&out, '0');
    return pq_buf_text(&out);
}

static const pq_value *plain_decimal(cel_run *run, const pq_value *const args[])
{
    enum { DOUBLE_COST = 64 };
    const pq_value *number = args[0];

    if (number->type == PQ_INT)
        return cel_string(run, pq_str_format(run->arena, "%" PRId64, number->integer));
    if (!cel_charge(run, DOUBLE_COST))
        return cel_over_budget(run);
    return cel_string(run, isfinite(number->real) ? plain_double(run->arena, number->real)
                                                  : pq_str_format(run->arena, "%f", number->real));
}

static int compare_positions(const void *a, const void *b)
{
    const pq_value *left = *(const pq_value *const *)a, *right = *(const pq_value *const *)b;

    if (left->line != right->line)
        return left->line < right->line ? -1 : 1;
    return (left->column > right->column) - (left->column < right->column);
}

/* Copies `text` with quotes around the numbers, which are sorted by position. Returns false if one
 * does not stand at its position, as when an anchor or a !!tag comes first. */
static bool add_quoted(pq_buf *out, pq_str text, pq_values numbers)
{
    pq_location start = {.line = 1, .column = 1}; /* of what is left of `text` */

    for (size_t i = 0; i < numbers.count; i++) {
        const pq_value *number = numbers.items[i];
        if (i > 0 && compare_positions(&numbers.items[i - 1], &numbers.items[i]) == 0)
            continue; /* an alias repeats the map that holds it */

        pq_str written = pq_str_of(number->number.spelling);
        pq_location within = {
            .line = number->line - start.line + 1,
            .column = number->column - (number->line == start.line ? start.column - 1 : 0),
        };
        size_t offset = pq_offset_of(text, within);
        if (!pq_str_has_prefix(pq_str_slice(text, offset, text.len), written))
            return false;
        pq_buf_add(out, pq_str_slice(text, 0, offset));
        pq_buf_add_json(out, written);
        text = pq_str_slice(text, offset + written.len, text.len);
        start.line = number->line;
        start.column = number->column + (uint32_t)written.len;
    }
    pq_buf_add(out, text);
    return true;
}

static const pq_value *quote_numbers(cel_run *run, const pq_value *const args[])
{
    pq_values numbers = {0};
    pq_buf out = {.arena = run->arena};

    if (!cel_charge(run, args[0]->string.len / 4 + 16 * pq_count(args[1])))
        return cel_over_budget(run);
    for (size_t i = 0; i < pq_count(args[1]); i++) {
        if (!pq_items(args[1])[i]->is_spelled)
            return &pq_none_value;
        PQ_PUSH(run->arena, numbers, pq_items(args[1])[i]);
    }
    if (numbers.count)
        qsort((void *)numbers.items, numbers.count, sizeof *numbers.items, compare_positions);
    if (!add_quoted(&out, args[0]->string, numbers))
        return &pq_none_value;
    return pq_some(run->arena, pq_string(run->arena, pq_buf_text(&out)));
}

const cel_overload pq_yaml_library[] = {
    {"parseYaml", CEL_GLOBAL, {CEL_STRING}, CEL_OPTIONAL, parse_yaml, NULL},
    {"spelling", CEL_GLOBAL, {CEL_ANY}, CEL_OPTIONAL, spelling, NULL},
    {"plainDecimal", CEL_GLOBAL, {CEL_INT | CEL_DOUBLE}, CEL_STRING, plain_decimal, NULL},
    {"quoteNumbers", CEL_GLOBAL, {CEL_STRING, CEL_LIST}, CEL_OPTIONAL, quote_numbers, NULL},
    {0},
};
