/* Values as CEL source. */
#include "cel/lib/libraries.h"
#include "cel/lib/text.h"

#include <inttypes.h>
#include <math.h>

static void write_double(pq_buf *out, double number)
{
    if (!isfinite(number)) {
        const char *infinity = number < 0 ? "-Infinity" : "Infinity";
        pq_buf_format(out, "double(\"%s\")", isnan(number) ? "NaN" : infinity);
        return;
    }
    size_t start = out->len;
    cel_add_double(out, number, 16);
    if (!strpbrk(pq_buf_text(out).ptr + start, ".e"))
        pq_buf_add_text(out, ".0");
}

static void write_members(pq_buf *out, const pq_value *container)
{
    bool is_map = container->type == PQ_MAP;
    pq_buf_add_byte(out, is_map ? '{' : '[');
    for (size_t i = 0; i < pq_count(container); i++) {
        pq_buf_add_text(out, i > 0 ? ", " : "");
        if (is_map) {
            cel_write(out, pq_entries(container)[i].key);
            pq_buf_add_text(out, ": ");
        }
        cel_write(out, is_map ? pq_entries(container)[i].value : pq_items(container)[i]);
    }
    pq_buf_add_byte(out, is_map ? '}' : ']');
}

/* A type named "kubernetes.Quantity" is made by quantity("..."), and so on. */
static void write_opaque(pq_buf *out, const pq_value *value)
{
    const pq_opaque_type *type = value->opaque.type;
    pq_str name = pq_str_of(type->name);
    size_t dot = pq_str_find_last_byte(name, '.');
    pq_buf text = {.arena = out->arena};
    if (type->write)
        type->write(&text, value->opaque.data);

    if (type == &cel_format_type) {
        pq_buf_format(out, "format.%s()", pq_buf_text(&text).ptr);
    } else if (type->write) {
        name = pq_str_slice(name, dot == PQ_NOT_FOUND ? 0 : dot + 1, name.len);
        pq_buf_format(out, "%s(", pq_str_lower(out->arena, name).ptr);
        cel_add_quoted(out, pq_buf_text(&text));
        pq_buf_add_byte(out, ')');
    } else {
        pq_buf_format(out, "<%s>", type->name);
    }
}

static void write_bytes(pq_buf *out, pq_str bytes)
{
    pq_buf_add_text(out, "b\"");
    for (size_t i = 0; i < bytes.len; i++) {
        unsigned char byte = (unsigned char)bytes.ptr[i];
        bool plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
        pq_buf_format(out, plain ? "%c" : "\\x%02x", byte);
    }
    pq_buf_add_byte(out, '"');
}

void cel_write(pq_buf *out, const pq_value *value)
{
    switch ((pq_type)value->type) {
    case PQ_NULL:
        pq_buf_add_text(out, "null");
        break;
    case PQ_BOOL:
        pq_buf_add_text(out, value->boolean ? "true" : "false");
        break;
    case PQ_INT:
        pq_buf_format(out, "%" PRId64, value->integer);
        break;
    case PQ_UINT:
        pq_buf_format(out, "%" PRIu64 "u", value->natural);
        break;
    case PQ_DOUBLE:
        write_double(out, value->real);
        break;
    case PQ_STRING:
        cel_add_quoted(out, value->string);
        break;
    case PQ_BYTES:
        write_bytes(out, value->string);
        break;
    case PQ_LIST:
    case PQ_MAP:
        write_members(out, value);
        break;
    case PQ_TIMESTAMP:
    case PQ_DURATION:
        pq_buf_add_text(out, value->type == PQ_DURATION ? "duration(\"" : "timestamp(\"");
        cel_add_time(out, value);
        pq_buf_add_text(out, "\")");
        break;
    case PQ_TYPE:
    case PQ_ERROR:
        pq_buf_add(out, value->string);
        break;
    case PQ_OPTIONAL:
        pq_buf_add_text(out, value->optional.value ? "optional.of(" : "optional.none(");
        if (value->optional.value)
            cel_write(out, value->optional.value);
        pq_buf_add_byte(out, ')');
        break;
    case PQ_OPAQUE:
        write_opaque(out, value);
        break;
    }
}
