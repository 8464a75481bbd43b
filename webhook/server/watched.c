#include "server/watched.h"

#include <sys/stat.h>

static void forget(pq_reading *reading)
{
    pq_arena_free(reading->diag.arena);
    *reading = (pq_reading){0};
}

static bool names_a_stream(const pq_strs *paths)
{
    for (size_t i = 0; i < paths->count; i++) {
        struct stat status;
        if (pq_str_is(paths->items[i], "-") || pq_str_is(paths->items[i], "/dev/stdin"))
            return true;
        if (stat(paths->items[i].ptr, &status) == 0 && S_ISFIFO(status.st_mode))
            return true;
    }
    return false;
}

static bool agree(const pq_reading *a, const pq_reading *b)
{
    return a->diag.arena && b->diag.arena && (a->diag.errors > 0) == (b->diag.errors > 0) &&
           pq_files_equal(&a->files, &b->files);
}

static bool was_emptied(const pq_files *before, const pq_file *file)
{
    for (size_t i = 0; file->bytes.len == 0 && i < before->count; i++) {
        if (strcmp(before->items[i].path, file->path) == 0)
            return before->items[i].bytes.len > 0;
    }
    return false;
}

static size_t agreements_needed(const pq_watched *watched)
{
    if (!watched->current.diag.arena)
        return 1;
    for (size_t i = 0; i < watched->candidate.files.count; i++) {
        if (was_emptied(&watched->current.files, &watched->candidate.files.items[i]))
            return PQ_EMPTIED_POLLS;
    }
    return 2;
}

pq_reading *pq_watched_poll(pq_watched *watched)
{
    if (watched->is_stream)
        return NULL;
    if (!watched->current.diag.arena)
        watched->is_stream = names_a_stream(&watched->paths);

    pq_reading now = {.diag.arena = pq_arena_new(0)};
    watched->read(now.diag.arena, &watched->paths, &now.files, &now.diag);
    watched->agreements = agree(&now, &watched->candidate) ? watched->agreements + 1 : 1;
    forget(&watched->candidate);
    if (agree(&now, &watched->current)) {
        forget(&now);
        return NULL;
    }
    watched->candidate = now;
    if (watched->agreements < agreements_needed(watched))
        return NULL;

    forget(&watched->current);
    watched->current = now;
    watched->candidate = (pq_reading){0};
    return &watched->current;
}

void pq_watched_clear(pq_watched *watched)
{
    forget(&watched->current);
    forget(&watched->candidate);
}
