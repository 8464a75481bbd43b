#include "base/time.h"

#include "base/buf.h"
#include "base/parse.h"

#include <stdlib.h>
#include <time.h>

/* Reads `prefix` and then exactly `width` digits, or for width 0 one or two. */
static bool read_field(pq_str *text, const char *prefix, size_t width, int most, int *field)
{
    if (!pq_str_skip(text, prefix))
        return false;
    pq_str digits = pq_str_span(text, PQ_DIGITS);
    uint64_t number = 0;
    bool fits =
        (width > 0 ? digits.len == width : digits.len <= 2) && pq_parse_uint(digits, &number);
    *field = (int)number;
    return fits && *field <= most;
}

static bool read_date(pq_str *text, int64_t *seconds)
{
    int year = 0, month = 0, day = 0;
    if (!read_field(text, "", 4, 9999, &year) || !read_field(text, "-", 2, 12, &month) ||
        !read_field(text, "-", 2, 31, &day))
        return false;
    struct tm date = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
    *seconds = timegm(&date);
    return date.tm_mon == month - 1 && date.tm_mday == day;
}

bool pq_date_parse(pq_str text, int64_t *seconds)
{
    return read_date(&text, seconds) && text.len == 0;
}

static bool read_fraction(pq_str *text, int64_t *nanos)
{
    if (!pq_str_skip(text, ".") && !pq_str_skip(text, ","))
        return true;
    pq_str digits = pq_str_span(text, PQ_DIGITS);
    for (size_t i = 0; i < 9; i++)
        *nanos = *nanos * 10 + (i < digits.len ? digits.ptr[i] - '0' : 0);
    return digits.len > 0;
}

static bool read_offset(pq_str text, int32_t *offset)
{
    if (pq_str_is(text, "Z"))
        return true;
    bool west = pq_str_has_prefix(text, PQ_STR("-"));
    int hours = 0, minutes = 0;
    if (!read_field(&text, west ? "-" : "+", 2, 24, &hours) ||
        !read_field(&text, ":", 2, 60, &minutes))
        return false;
    *offset = (west ? -60 : 60) * (hours * 60 + minutes);
    return text.len == 0;
}

bool pq_time_parse(pq_str text, pq_time *time)
{
    int64_t midnight = 0, nanos = 0;
    int hour = 0, minute = 0, second = 0;
    int32_t offset = 0;

    if (!read_date(&text, &midnight) || !read_field(&text, "T", 0, 23, &hour) ||
        !read_field(&text, ":", 2, 59, &minute) || !read_field(&text, ":", 2, 59, &second) ||
        !read_fraction(&text, &nanos) || !read_offset(text, &offset))
        return false;
    *time =
        (pq_time){midnight + (hour * 3600 + minute * 60 + second - offset), (int32_t)nanos, offset};
    return true;
}

pq_str pq_time_text(pq_arena *arena, pq_time time)
{
    pq_buf out = {.arena = arena};
    int offset = time.offset, nanos = time.nanos, digits = 9;
    struct tm date;
    gmtime_r(&(time_t){time.seconds + offset}, &date);
    pq_buf_format(&out, "%04d-%02d-%02dT%02d:%02d:%02d", date.tm_year + 1900, date.tm_mon + 1,
                  date.tm_mday, date.tm_hour, date.tm_min, date.tm_sec);
    for (; nanos > 0 && nanos % 10 == 0; nanos /= 10)
        digits--;
    if (nanos > 0)
        pq_buf_format(&out, ".%0*d", digits, nanos);
    if (offset == 0)
        pq_buf_add_byte(&out, 'Z');
    else
        pq_buf_format(&out, "%c%02d:%02d", offset < 0 ? '-' : '+', abs(offset) / 3600,
                      abs(offset) / 60 % 60);
    return pq_buf_text(&out);
}

static uint64_t read_unit(pq_str *text)
{
    static const struct {
        const char *name;
        int64_t nanos;
    } units[] = {
        {"ns", 1},       {"us", 1000},        {"\xC2\xB5s", 1000},      {"\xCE\xBCs", 1000},
        {"ms", 1000000}, {"s", PQ_SECOND_NS}, {"m", 60 * PQ_SECOND_NS}, {"h", 3600 * PQ_SECOND_NS}};
    for (size_t i = 0; i < PQ_COUNT(units); i++) {
        if (pq_str_skip(text, units[i].name))
            return (uint64_t)units[i].nanos;
    }
    return 0;
}

/* Adds one term, such as 1.5h. The fraction goes through a double, as in Go. */
static bool read_term(pq_str *text, uint64_t *total)
{
    pq_str whole = pq_str_span(text, PQ_DIGITS), fraction = {0};
    if (pq_str_skip(text, "."))
        fraction = pq_str_slice(pq_str_span(text, PQ_DIGITS), 0, 18);
    uint64_t unit = read_unit(text), count = 0, parts = 0, nanos = 0;
    if (unit == 0 || whole.len + fraction.len == 0 ||
        (whole.len > 0 && !pq_parse_uint(whole, &count)))
        return false;
    double scale = 1;
    for (size_t i = 0; i < fraction.len; i++)
        scale *= 10;
    pq_parse_uint(fraction, &parts);
    return !__builtin_mul_overflow(count, unit, &nanos) &&
           !__builtin_add_overflow(*total, nanos, total) &&
           !__builtin_add_overflow(*total, (uint64_t)((double)parts * ((double)unit / scale)),
                                   total);
}

bool pq_duration_parse(pq_str text, int64_t *nanos)
{
    bool negative = !pq_str_skip(&text, "+") && pq_str_skip(&text, "-");
    uint64_t total = 0;

    if (!pq_str_is(text, "0")) {
        do {
            if (!read_term(&text, &total) || total > (uint64_t)INT64_MAX + negative)
                return false;
        } while (text.len > 0);
    }
    *nanos = (int64_t)(negative ? 0 - total : total);
    return true;
}
