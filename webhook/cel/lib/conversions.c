/* Types as values, and conversions between them. Those to timestamps and durations are in time.c.
 */
#include "cel/lib/libraries.h"
#include "cel/lib/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Finding a double's shortest digits takes up to 17 tries. */
#define DOUBLE_TEXT_COST 200
#define NUMBER_TEXT_COST 8

static bool is_one_of(pq_str text, const char *const *words)
{
    while (*words && !pq_str_is(text, *words))
        words++;
    return *words != NULL;
}

bool cel_is_type_name(pq_str name)
{
    static const char *const names[] = {"bool",
                                        "bytes",
                                        "double",
                                        "int",
                                        "list",
                                        "map",
                                        "null_type",
                                        "optional_type",
                                        "string",
                                        "type",
                                        "uint",
                                        "net.IP",
                                        "net.CIDR",
                                        "google.protobuf.Duration",
                                        "google.protobuf.Timestamp",
                                        NULL};
    return is_one_of(name, names);
}

static const pq_value *type_of(cel_run *run, const pq_value *const args[])
{
    cel_charge_bytes(run, sizeof(pq_value));
    pq_value *type = pq_value_new(run->arena, PQ_TYPE);
    type->string = pq_str_of(pq_type_name(args[0]));
    return type;
}

static const pq_value *unchanged(cel_run *run, const pq_value *const args[])
{
    (void)run;
    return args[0];
}

static const pq_value *cannot_convert(cel_run *run, const pq_value *value, const char *type)
{
    if (value->type == PQ_STRING)
        return cel_fail(run, "cannot convert %s to %s", pq_str_quote(run->arena, value->string),
                        type);
    return cel_fail(run, "this %s is out of range for %s", pq_type_name(value), type);
}

static const pq_value *to_int(cel_run *run, const pq_value *const args[])
{
    const pq_value *value = args[0];
    int64_t number = 0;
    if (!cel_charge_bytes(run, pq_text(value).len))
        return cel_over_budget(run);
    if (value->type == PQ_TIMESTAMP)
        return cel_int(run, value->timestamp.seconds);
    if (value->type == PQ_DURATION || (value->type == PQ_UINT && value->natural <= INT64_MAX))
        return cel_int(run, value->integer);
    if (value->type == PQ_DOUBLE && fabs(value->real) < 0x1p63)
        return cel_int(run, (int64_t)value->real);
    if (value->type == PQ_STRING && pq_parse_int(value->string, &number))
        return cel_int(run, number);
    return cannot_convert(run, value, "int");
}

static const pq_value *to_uint(cel_run *run, const pq_value *const args[])
{
    const pq_value *value = args[0];
    uint64_t number = 0;
    if (!cel_charge_bytes(run, pq_text(value).len))
        return cel_over_budget(run);
    if (value->type == PQ_INT && value->integer >= 0)
        return cel_uint(run, value->natural);
    if (value->type == PQ_DOUBLE && value->real >= 0 && value->real < 0x1p64)
        return cel_uint(run, (uint64_t)value->real);
    if (value->type == PQ_STRING && pq_parse_uint(value->string, &number))
        return cel_uint(run, number);
    return cannot_convert(run, value, "uint");
}

/* strtod, with Go's differences: an underscore may part digits, a hexadecimal number needs its
 * exponent, and there are no leading blanks, no signed NaN and no NaN(...). */
static bool parse_double(pq_arena *arena, pq_str text, double *number)
{
    text = pq_str_lower(arena, text);
    bool hex = strstr(text.ptr, "0x") != NULL;
    const char *digits = hex ? PQ_DIGITS "abcdefx" : PQ_DIGITS;
    pq_buf bare = {.arena = arena};
    for (size_t i = 0; i < text.len; i++) {
        if (text.ptr[i] != '_')
            pq_buf_add_byte(&bare, text.ptr[i]);
        else if (i == 0 || i + 1 == text.len || !strchr(digits, text.ptr[i - 1]) ||
                 !strchr(digits, text.ptr[i + 1]))
            return false;
    }
    text = pq_buf_text(&bare);
    if (text.len == 0 || isspace((unsigned char)text.ptr[0]) || (hex && !strchr(text.ptr, 'p')))
        return false;

    char *end = NULL;
    errno = 0;
    *number = strtod(text.ptr, &end);
    if (isnan(*number))
        return pq_str_is(text, "nan");
    return end == text.ptr + text.len && !(errno == ERANGE && isinf(*number));
}

static const pq_value *to_double(cel_run *run, const pq_value *const args[])
{
    const pq_value *value = args[0];
    double number = 0;
    if (value->type == PQ_INT)
        return cel_double(run, (double)value->integer);
    if (value->type == PQ_UINT)
        return cel_double(run, (double)value->natural);
    if (!cel_charge(run, NUMBER_TEXT_COST + value->string.len))
        return cel_over_budget(run);
    if (!parse_double(run->arena, value->string, &number))
        return cannot_convert(run, value, "double");
    return cel_double(run, number);
}

static const pq_value *to_bool(cel_run *run, const pq_value *const args[])
{
    static const char *const truths[] = {"1", "t", "T", "true", "True", "TRUE", NULL};
    static const char *const lies[] = {"0", "f", "F", "false", "False", "FALSE", NULL};
    if (is_one_of(args[0]->string, truths))
        return &pq_true_value;
    return is_one_of(args[0]->string, lies) ? &pq_false_value
                                            : cannot_convert(run, args[0], "bool");
}

static const pq_value *to_bytes(cel_run *run, const pq_value *const args[])
{
    cel_charge_bytes(run, sizeof(pq_value));
    return pq_bytes(run->arena, args[0]->string);
}

static const pq_value *decode_utf8(cel_run *run, pq_str bytes)
{
    if (!cel_charge_bytes(run, bytes.len))
        return cel_over_budget(run);
    if (!pq_str_is_utf8(bytes))
        return cel_fail(run, "cannot convert bytes to string: they are not valid UTF-8");
    return cel_string(run, bytes);
}

const pq_value *cel_to_string(cel_run *run, const pq_value *value)
{
    pq_buf out = {.arena = run->arena};
    switch (value->type) {
    case PQ_STRING:
        return value;
    case PQ_BYTES:
        return decode_utf8(run, value->string);
    case PQ_BOOL:
        return cel_string(run, pq_str_of(value->boolean ? "true" : "false"));
    case PQ_INT:
        pq_buf_format(&out, "%" PRId64, value->integer);
        break;
    case PQ_UINT:
        pq_buf_format(&out, "%" PRIu64, value->natural);
        break;
    case PQ_DOUBLE:
        cel_charge(run, DOUBLE_TEXT_COST);
        cel_add_double(&out, value->real, 6);
        break;
    case PQ_TIMESTAMP:
    case PQ_DURATION:
        cel_charge(run, DOUBLE_TEXT_COST);
        cel_add_time(&out, value);
        break;
    default:
        return cel_wrong_type(run, value, "a value that has a text");
    }
    cel_charge(run, NUMBER_TEXT_COST);
    return cel_string(run, pq_buf_text(&out));
}

static const pq_value *to_string(cel_run *run, const pq_value *const args[])
{
    return cel_to_string(run, args[0]);
}

const cel_overload cel_conversion_library[] = {
    {"dyn", CEL_GLOBAL, {CEL_ANY}, CEL_ANY, unchanged},
    {"type", CEL_GLOBAL, {CEL_ANY}, CEL_TYPE_BIT(PQ_TYPE), type_of},
    {"int", CEL_GLOBAL, {CEL_INT}, CEL_INT, unchanged},
    {"int",
     CEL_GLOBAL,
     {CEL_UINT | CEL_DOUBLE | CEL_STRING | CEL_TIMESTAMP | CEL_DURATION},
     CEL_INT,
     to_int},
    {"uint", CEL_GLOBAL, {CEL_UINT}, CEL_UINT, unchanged},
    {"uint", CEL_GLOBAL, {CEL_INT | CEL_DOUBLE | CEL_STRING}, CEL_UINT, to_uint},
    {"double", CEL_GLOBAL, {CEL_DOUBLE}, CEL_DOUBLE, unchanged},
    {"double", CEL_GLOBAL, {CEL_INT | CEL_UINT | CEL_STRING}, CEL_DOUBLE, to_double},
    {"bool", CEL_GLOBAL, {CEL_BOOL}, CEL_BOOL, unchanged},
    {"bool", CEL_GLOBAL, {CEL_STRING}, CEL_BOOL, to_bool},
    {"bytes", CEL_GLOBAL, {CEL_BYTES}, CEL_BYTES, unchanged},
    {"bytes", CEL_GLOBAL, {CEL_STRING}, CEL_BYTES, to_bytes},
    {"string", CEL_GLOBAL, {CEL_ORDERED}, CEL_STRING, to_string},
    {"timestamp", CEL_GLOBAL, {CEL_TIMESTAMP}, CEL_TIMESTAMP, unchanged},
    {"duration", CEL_GLOBAL, {CEL_DURATION}, CEL_DURATION, unchanged},
    {0},
};
