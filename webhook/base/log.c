#include "base/log.h"

#include "base/buf.h"

#include <stdio.h>
#include <time.h>

typedef struct {
    pq_buf out;
    const char *level, *message;
    const pq_log_field *fields;
    size_t count;
} log_line;

static void to_standard_error(pq_str line)
{
    fwrite(line.ptr, 1, line.len, stderr);
}

static void (*current_sink)(pq_str line) = to_standard_error;

void pq_log_set_sink(void (*sink)(pq_str line))
{
    current_sink = sink ? sink : to_standard_error;
}

static void write_line(void *context)
{
    log_line *line = context;
    pq_buf *out = &line->out;
    struct timespec now;
    struct tm calendar;
    char seconds[32];

    clock_gettime(CLOCK_REALTIME, &now);
    strftime(seconds, sizeof seconds, "%FT%T", gmtime_r(&now.tv_sec, &calendar));
    pq_buf_format(out, "{\"time\":\"%s.%03ldZ\",\"level\":\"%s\",\"msg\":", seconds,
                  now.tv_nsec / 1000000, line->level);
    pq_buf_add_json(out, pq_str_of(line->message));
    for (size_t i = 0; i < line->count; i++) {
        if (line->fields[i].value.len == 0)
            continue;
        pq_buf_format(out, ",\"%s\":", line->fields[i].key);
        pq_buf_add_json(out, line->fields[i].value);
    }
    pq_buf_add_text(out, "}\n");
    current_sink(pq_buf_text(out));
}

void pq_log_fields(const char *level, const char *message, const pq_log_field *fields, size_t count)
{
    log_line line = {{.arena = pq_arena_new(0)}, level, message, fields, count};
    pq_arena_guard(line.out.arena, write_line, &line);
    pq_arena_free(line.out.arena);
}
