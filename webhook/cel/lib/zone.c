/* The format is that of RFC 8536: a table of transitions, then a POSIX rule for later years. */
#include "cel/lib/zone.h"

#include "base/file.h"
#include "cel/lib/text.h"

#include <time.h>

#define ZONE_FOLDER "/usr/share/zoneinfo/"
#define HEADER_SIZE 44
#define TYPE_SIZE 6
#define HOUR ((int64_t)3600)

/* "Mmonth.week.weekday/time": a weekday in the first to fourth week, or for 5 the last. */
typedef struct {
    int64_t month, week, weekday, time;
} change;

struct cel_zone {
    const char *times, *type_of_time, *types;
    size_t time_count, type_count;
    bool has_summer; /* after the last transition */
    int64_t winter_offset, summer_offset;
    change to_summer, to_winter;
};

static int64_t big_endian(const char *bytes, size_t size)
{
    uint64_t bits = (unsigned char)bytes[0] & 0x80 ? UINT64_MAX : 0;
    for (size_t i = 0; i < size; i++)
        bits = bits << 8 | (unsigned char)bytes[i];
    return (int64_t)bits;
}

static size_t header_count(pq_str block, size_t index)
{
    return (uint32_t)big_endian(block.ptr + 20 + 4 * index, 4);
}

/* Takes one header and its data off `file`. */
static bool read_block(pq_str *file, size_t time_size, cel_zone *zone)
{
    if (file->len < HEADER_SIZE || !pq_str_has_prefix(*file, PQ_STR("TZif")))
        return false;
    zone->time_count = header_count(*file, 3);
    zone->type_count = header_count(*file, 4);
    size_t size = HEADER_SIZE + zone->time_count * (time_size + 1) + zone->type_count * TYPE_SIZE +
                  header_count(*file, 5) + header_count(*file, 2) * (time_size + 4) +
                  header_count(*file, 1) + header_count(*file, 0);
    if (size > file->len || zone->type_count == 0)
        return false;
    zone->times = file->ptr + HEADER_SIZE;
    zone->type_of_time = zone->times + zone->time_count * time_size;
    zone->types = zone->type_of_time + zone->time_count;
    *file = pq_str_slice(*file, size, file->len);
    return true;
}

static int64_t read_number(pq_str *rule)
{
    int64_t number = 0;
    pq_str digits = pq_str_span(rule, PQ_DIGITS);
    return digits.len <= 3 && pq_parse_int(digits, &number) ? number : 0;
}

static int64_t read_clock_time(pq_str *rule)
{
    bool negative = !pq_str_skip(rule, "+") && pq_str_skip(rule, "-");
    int64_t seconds = read_number(rule) * HOUR;
    for (int64_t unit = 60; unit > 0 && pq_str_skip(rule, ":"); unit /= 60)
        seconds += read_number(rule) * unit;
    return negative ? -seconds : seconds;
}

static void skip_abbreviation(pq_str *rule)
{
    pq_str name;
    if (pq_str_skip(rule, "<"))
        pq_str_cut(*rule, '>', &name, rule);
    else
        pq_str_span(rule, PQ_LETTERS);
}

static bool read_change(pq_str *rule, change *when)
{
    if (!pq_str_skip(rule, ",M"))
        return false;
    when->month = read_number(rule);
    when->week = pq_str_skip(rule, ".") ? read_number(rule) : 0;
    when->weekday = pq_str_skip(rule, ".") ? read_number(rule) : 0;
    when->time = pq_str_skip(rule, "/") ? read_clock_time(rule) : 2 * HOUR;
    return true;
}

/* Such as CET-1CEST,M3.5.0,M10.5.0/3, whose offsets count westward. Without changes in this form,
 * the last transition's offset holds for ever. */
static void read_rule(pq_str rule, cel_zone *zone)
{
    skip_abbreviation(&rule);
    zone->winter_offset = -read_clock_time(&rule);
    skip_abbreviation(&rule);
    bool one_hour = pq_str_has_prefix(rule, PQ_STR(","));
    zone->summer_offset = one_hour ? zone->winter_offset + HOUR : -read_clock_time(&rule);
    zone->has_summer = read_change(&rule, &zone->to_summer) && read_change(&rule, &zone->to_winter);
}

const cel_zone *cel_zone_load(pq_arena *arena, pq_str name)
{
    /* The name may come from an object. With no dot in it, it cannot leave the folder. */
    if (name.len == 0 || name.len > 64 || name.ptr[0] == '/' ||
        !pq_str_only(name, PQ_LETTERS PQ_DIGITS "/_+-"))
        return NULL;
    pq_diag ignored = {.arena = arena};
    pq_str file = {0};
    if (!pq_file_read(arena, pq_str_format(arena, ZONE_FOLDER "%.*s", PQ_FMT(name)).ptr, &file,
                      &ignored))
        return NULL;

    /* The first block repeats the second with 32-bit times. */
    cel_zone *zone = PQ_NEW(arena, cel_zone);
    if (!read_block(&file, 4, zone) || !read_block(&file, 8, zone))
        return NULL;
    read_rule(pq_str_trim(file), zone);
    return zone;
}

/* The local time, as seconds since 1970, at which the clocks change in that year. */
static int64_t local_time_of(const change *when, int year)
{
    struct tm first = {.tm_year = year, .tm_mon = (int)when->month - 1, .tm_mday = 1};
    struct tm last = {.tm_year = year, .tm_mon = (int)when->month, .tm_mday = 0};
    int64_t start = timegm(&first);
    timegm(&last);
    int64_t day = (when->weekday - first.tm_wday + 7) % 7 + 7 * (when->week - 1);
    if (day >= last.tm_mday)
        day -= 7;
    return start + day * 24 * HOUR + when->time;
}

static int64_t offset_by_rule(const cel_zone *zone, int64_t seconds)
{
    struct tm date;
    gmtime_r(&(time_t){seconds}, &date);
    int64_t start = local_time_of(&zone->to_summer, date.tm_year) - zone->winter_offset;
    int64_t end = local_time_of(&zone->to_winter, date.tm_year) - zone->summer_offset;
    bool summer =
        start < end ? seconds >= start && seconds < end : seconds >= start || seconds < end;
    return summer ? zone->summer_offset : zone->winter_offset;
}

int64_t cel_zone_offset(const cel_zone *zone, int64_t seconds)
{
    size_t passed = 0;
    for (size_t end = zone->time_count; passed < end;) {
        size_t middle = passed + (end - passed) / 2;
        if (big_endian(zone->times + 8 * middle, 8) <= seconds)
            passed = middle + 1;
        else
            end = middle;
    }
    if (passed == zone->time_count && zone->has_summer)
        return offset_by_rule(zone, seconds);
    size_t type = passed > 0 ? (unsigned char)zone->type_of_time[passed - 1] : 0;
    return type < zone->type_count ? big_endian(zone->types + TYPE_SIZE * type, 4) : 0;
}
