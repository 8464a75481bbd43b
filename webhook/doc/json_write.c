/* Writes values as JSON. cJSON cannot: it rounds large integers and cuts strings at a NUL. */
#include "doc/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

void pq_write_double(pq_buf *out, double number)
{
    char digits[32];

    for (int precision = 1; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, number);
        if (strtod(digits, NULL) == number)
            break;
    }
    pq_buf_add_text(out, digits);
}

static void write_value(pq_buf *out, const pq_value *value, bool spaced);

static void write_list(pq_buf *out, const pq_value *list, bool spaced)
{
    pq_buf_add_byte(out, '[');
    for (size_t i = 0; i < pq_count(list); i++) {
        if (i)
            pq_buf_add_text(out, spaced ? ", " : ",");
        write_value(out, pq_items(list)[i], spaced);
    }
    pq_buf_add_byte(out, ']');
}

static void write_map(pq_buf *out, const pq_value *map, bool spaced)
{
    pq_buf_add_byte(out, '{');
    for (size_t i = 0; i < pq_count(map); i++) {
        pq_entry entry = pq_entries(map)[i];
        if (i)
            pq_buf_add_text(out, spaced ? ", " : ",");
        pq_buf_add_json(out, entry.key->type == PQ_STRING ? entry.key->string
                                                          : pq_json_text(out->arena, entry.key));
        pq_buf_add_text(out, spaced ? ": " : ":");
        write_value(out, entry.value, spaced);
    }
    pq_buf_add_byte(out, '}');
}

/* The text of a value that JSON has no form for. */
static pq_str foreign_text(pq_arena *arena, const pq_value *value)
{
    pq_buf text = {.arena = arena};

    if (value->type == PQ_BYTES)
        return pq_base64_encode(arena, value->string);
    if (value->type == PQ_DOUBLE)
        pq_write_double(&text, value->real);
    else if (value->type == PQ_DURATION)
        pq_buf_format(&text, "%" PRId64 "ns", value->integer);
    else if (value->type == PQ_TIMESTAMP)
        pq_buf_format(&text, "%" PRId64 ".%09d", value->timestamp.seconds, value->timestamp.nanos);
    else if (value->type != PQ_OPAQUE)
        return value->string;
    else if (value->opaque.type->write)
        value->opaque.type->write(&text, value->opaque.data);
    return pq_buf_text(&text);
}

static void write_value(pq_buf *out, const pq_value *value, bool spaced)
{
    if (!value || value->type == PQ_NULL)
        pq_buf_add_text(out, "null");
    else if (value->type == PQ_BOOL)
        pq_buf_add_text(out, value->boolean ? "true" : "false");
    else if (value->type == PQ_INT)
        pq_buf_format(out, "%" PRId64, value->integer);
    else if (value->type == PQ_UINT)
        pq_buf_format(out, "%" PRIu64, value->natural);
    else if (value->type == PQ_DOUBLE && isfinite(value->real))
        pq_write_double(out, value->real);
    else if (value->type == PQ_LIST)
        write_list(out, value, spaced);
    else if (value->type == PQ_MAP)
        write_map(out, value, spaced);
    else if (value->type == PQ_OPTIONAL)
        write_value(out, value->optional.value, spaced);
    else
        pq_buf_add_json(out, foreign_text(out->arena, value));
}

void pq_json_write(pq_buf *out, const pq_value *value)
{
    write_value(out, value, false);
}

void pq_json_write_spaced(pq_buf *out, const pq_value *value)
{
    write_value(out, value, true);
}

pq_str pq_json_text(pq_arena *arena, const pq_value *value)
{
    pq_buf out = {.arena = arena};
    pq_json_write(&out, value);
    return pq_buf_text(&out);
}
