/* A file of credentials that may be replaced while we run, as a mounted Secret is. */
#pragma once

#include "base/file.h"

#include <sys/stat.h>

/* Reads `first`'s path again. A pipe, such as a shell's <(...), can be read only once, so it keeps
 * the bytes that it gave the first time. */
static inline bool pq_file_read_again(pq_arena *arena, const pq_file *first, pq_file *now,
                                      pq_diag *diag)
{
    struct stat status;

    *now = *first;
    if (strcmp(first->path, "-") == 0 ||
        (stat(first->path, &status) == 0 && !S_ISREG(status.st_mode)))
        return true;
    return pq_file_read(arena, first->path, &now->bytes, diag);
}
