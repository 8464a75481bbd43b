#include "base/progress.h"

#include "base/clock.h"

#include <unistd.h>

enum { QUIET_MS = 500, INTERVAL_MS = 100 };

pq_progress pq_progress_begin(FILE *stream)
{
    return (pq_progress){.terminal = isatty(fileno(stream)) ? stream : NULL,
                         .next_ms = pq_clock_ms() + QUIET_MS};
}

void pq_progress_show(pq_progress *progress, const char *label, size_t done, size_t total)
{
    if (!progress->terminal || pq_clock_ms() < progress->next_ms)
        return;
    progress->next_ms = pq_clock_ms() + INTERVAL_MS;
    progress->shown = true;
    fprintf(progress->terminal, "\r\033[K%s: %zu", label, done);
    if (total)
        fprintf(progress->terminal, " of %zu", total);
    fflush(progress->terminal);
}

void pq_progress_clear(pq_progress *progress)
{
    if (!progress->shown)
        return;
    progress->shown = false;
    fputs("\r\033[K", progress->terminal);
    fflush(progress->terminal);
}
