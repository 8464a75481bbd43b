/* Timestamps and durations: reading, writing, arithmetic and their parts. */
#include "cel/lib/libraries.h"
#include "cel/lib/text.h"
#include "cel/lib/zone.h"

#include <time.h>

#define FIRST_SECOND (-62135596800) /* of year 1 */
#define LAST_SECOND 253402300799    /* of year 9999 */
#define CALENDAR_COST 20
#define ZONE_FILE_COST 2000

const pq_value *cel_duration(cel_run *run, int64_t nanos)
{
    cel_charge_bytes(run, sizeof(pq_value));
    pq_value *duration = pq_value_new(run->arena, PQ_DURATION);
    duration->integer = nanos;
    return duration;
}

/* `nanos` may be a second too large or too small. */
static const pq_value *timestamp(cel_run *run, int64_t seconds, int64_t nanos, int32_t offset)
{
    int64_t carry = (nanos >= PQ_SECOND_NS) - (nanos < 0);
    if (seconds < FIRST_SECOND - carry || seconds > LAST_SECOND - carry)
        return cel_fail(run, "the timestamp is outside the years 1 to 9999");
    cel_charge_bytes(run, sizeof(pq_value));
    pq_value *value = pq_value_new(run->arena, PQ_TIMESTAMP);
    value->timestamp.seconds = seconds + carry;
    value->timestamp.nanos = (int32_t)(nanos - carry * PQ_SECOND_NS);
    value->timestamp.offset = offset;
    return value;
}

static const pq_value *parse_timestamp(cel_run *run, const pq_value *const args[])
{
    pq_time time;
    if (!cel_charge(run, CALENDAR_COST + args[0]->string.len))
        return cel_over_budget(run);
    if (!pq_time_parse(args[0]->string, &time))
        return cel_fail(run, "%s is no timestamp: write one such as 2025-01-31T12:00:00Z",
                        pq_str_quote(run->arena, args[0]->string));
    return timestamp(run, time.seconds, time.nanos, time.offset);
}

static const pq_value *from_unix_time(cel_run *run, const pq_value *const args[])
{
    return timestamp(run, args[0]->integer, 0, 0);
}

static const pq_value *parse_duration(cel_run *run, const pq_value *const args[])
{
    int64_t nanos = 0;
    if (!cel_charge(run, 4 * args[0]->string.len))
        return cel_over_budget(run);
    if (!pq_duration_parse(args[0]->string, &nanos))
        return cel_fail(run, "%s is no duration: write one such as 1h30m, of up to 292 years",
                        pq_str_quote(run->arena, args[0]->string));
    return cel_duration(run, nanos);
}

void cel_add_time(pq_buf *out, const pq_value *value)
{
    if (value->type == PQ_TIMESTAMP) {
        pq_buf_add(out, pq_time_text(out->arena, value->timestamp));
        return;
    }
    int64_t seconds = value->integer / PQ_SECOND_NS, nanos = value->integer % PQ_SECOND_NS;
    cel_add_double(out, (double)seconds + (double)nanos / 1e9, 0);
    pq_buf_add_byte(out, 's');
}

static const pq_value *shift(cel_run *run, const pq_value *moment, int64_t nanos, int sign)
{
    return timestamp(run, moment->timestamp.seconds + sign * (nanos / PQ_SECOND_NS),
                     moment->timestamp.nanos + sign * (nanos % PQ_SECOND_NS),
                     moment->timestamp.offset);
}

static const pq_value *later(cel_run *run, const pq_value *const args[])
{
    bool swapped = args[0]->type == PQ_DURATION;
    return shift(run, args[swapped], args[!swapped]->integer, 1);
}

static const pq_value *earlier(cel_run *run, const pq_value *const args[])
{
    return shift(run, args[0], args[1]->integer, -1);
}

static const pq_value *between(cel_run *run, const pq_value *const args[])
{
    int64_t nanos = 0;
    if (__builtin_mul_overflow(args[0]->timestamp.seconds - args[1]->timestamp.seconds,
                               PQ_SECOND_NS, &nanos) ||
        __builtin_add_overflow(nanos, args[0]->timestamp.nanos - args[1]->timestamp.nanos, &nanos))
        return cel_fail(run, "the duration is longer than 292 years");
    return cel_duration(run, nanos);
}

static const pq_opaque_type zone_type = {"string"};

/* A constant zone is read at load. An unknown one fails only if it is reached. */
static const pq_value *prepare_zone(pq_arena *arena, const pq_value *constant)
{
    const cel_zone *zone =
        pq_is_text(constant, "Local") ? NULL : cel_zone_load(arena, pq_text(constant));
    return zone ? pq_opaque(arena, &zone_type, zone) : constant;
}

/* A name, or hours and minutes such as -08:00. */
static bool find_offset(cel_run *run, const pq_value *name, int64_t seconds, int64_t *offset)
{
    const cel_zone *zone = cel_data_of(name, &zone_type);
    pq_str before, after;
    int64_t hours = 0, minutes = 0;
    cel_charge_bytes(run, pq_text(name).len);
    if (pq_str_cut(pq_text(name), ':', &before, &after)) {
        if (!pq_parse_int(before, &hours) || !pq_parse_int(after, &minutes) ||
            hours != (int16_t)hours || minutes != (int16_t)minutes)
            return false;
        *offset = 60 * (hours * 60 + (before.ptr[0] == '-' ? -minutes : minutes));
        return true;
    }
    if (pq_is_text(name, "") || pq_is_text(name, "UTC") || pq_is_text(name, "Local"))
        return true;
    if (!zone && cel_charge(run, ZONE_FILE_COST))
        zone = cel_zone_load(run->arena, pq_text(name));
    if (zone)
        *offset = cel_zone_offset(zone, seconds);
    return zone != NULL;
}

typedef enum {
    YEAR,
    MONTH,
    DAY_OF_YEAR,
    DAY_OF_MONTH,
    DATE,
    DAY_OF_WEEK,
    HOURS,
    MINUTES,
    SECONDS,
    MILLISECONDS
} part;

static const pq_value *part_of(cel_run *run, const pq_value *const args[], part wanted)
{
    static const int64_t unit[] = {[HOURS] = 3600 * PQ_SECOND_NS,
                                   [MINUTES] = 60 * PQ_SECOND_NS,
                                   [SECONDS] = PQ_SECOND_NS,
                                   [MILLISECONDS] = 1000000};
    if (args[0]->type == PQ_DURATION && wanted >= HOURS)
        return cel_int(run, args[0]->integer / unit[wanted]);

    int64_t seconds = args[0]->timestamp.seconds, offset = 0;
    if (args[1] && !find_offset(run, args[1], seconds, &offset))
        return cel_fail(run, "unknown time zone %s", pq_str_quote(run->arena, pq_text(args[1])));
    cel_charge(run, CALENDAR_COST);
    struct tm date;
    gmtime_r(&(time_t){seconds + offset}, &date);
    const int parts[] = {date.tm_year + 1900, date.tm_mon,
                         date.tm_yday,        date.tm_mday - 1,
                         date.tm_mday,        date.tm_wday,
                         date.tm_hour,        date.tm_min,
                         date.tm_sec,         args[0]->timestamp.nanos / 1000000};
    return cel_int(run, parts[wanted]);
}

#define GETTER(function, wanted)                                                                   \
    static const pq_value *function(cel_run *run, const pq_value *const args[])                    \
    {                                                                                              \
        return part_of(run, args, wanted);                                                         \
    }

GETTER(get_year, YEAR)
GETTER(get_month, MONTH)
GETTER(get_day_of_year, DAY_OF_YEAR)
GETTER(get_day_of_month, DAY_OF_MONTH)
GETTER(get_date, DATE)
GETTER(get_day_of_week, DAY_OF_WEEK)
GETTER(get_hours, HOURS)
GETTER(get_minutes, MINUTES)
GETTER(get_seconds, SECONDS)
GETTER(get_milliseconds, MILLISECONDS)

/* clang-format off */
#define PART(name, type_mask, function) \
    {name, CEL_METHOD, {type_mask}, CEL_INT, function}, \
    {name, CEL_METHOD, {CEL_TIMESTAMP, CEL_STRING | CEL_OPAQUE}, CEL_INT, function, NULL, prepare_zone}
/* clang-format on */

const cel_overload cel_time_library[] = {
    {"timestamp", CEL_GLOBAL, {CEL_STRING}, CEL_TIMESTAMP, parse_timestamp},
    {"timestamp", CEL_GLOBAL, {CEL_INT}, CEL_TIMESTAMP, from_unix_time},
    {"duration", CEL_GLOBAL, {CEL_STRING}, CEL_DURATION, parse_duration},
    {"+", CEL_GLOBAL, {CEL_TIMESTAMP, CEL_DURATION}, CEL_TIMESTAMP, later},
    {"+", CEL_GLOBAL, {CEL_DURATION, CEL_TIMESTAMP}, CEL_TIMESTAMP, later},
    {"-", CEL_GLOBAL, {CEL_TIMESTAMP, CEL_DURATION}, CEL_TIMESTAMP, earlier},
    {"-", CEL_GLOBAL, {CEL_TIMESTAMP, CEL_TIMESTAMP}, CEL_DURATION, between},
    PART("getFullYear", CEL_TIMESTAMP, get_year),
    PART("getMonth", CEL_TIMESTAMP, get_month),
    PART("getDayOfYear", CEL_TIMESTAMP, get_day_of_year),
    PART("getDayOfMonth", CEL_TIMESTAMP, get_day_of_month),
    PART("getDate", CEL_TIMESTAMP, get_date),
    PART("getDayOfWeek", CEL_TIMESTAMP, get_day_of_week),
    PART("getHours", CEL_TIMESTAMP | CEL_DURATION, get_hours),
    PART("getMinutes", CEL_TIMESTAMP | CEL_DURATION, get_minutes),
    PART("getSeconds", CEL_TIMESTAMP | CEL_DURATION, get_seconds),
    PART("getMilliseconds", CEL_TIMESTAMP | CEL_DURATION, get_milliseconds),
    {0},
};
