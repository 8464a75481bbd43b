#include "base/file.h"

#include "base/random.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Returns 0 or an errno, and closes the descriptor either way. */
static int write_and_close(int descriptor, pq_str bytes, bool is_regular)
{
    int error = 0;

    while (bytes.len && !error) {
        ssize_t size = write(descriptor, bytes.ptr, bytes.len);
        error = size < 0 && errno != EINTR ? errno : 0;
        bytes = pq_str_slice(bytes, size > 0 ? (size_t)size : 0, bytes.len);
    }
    if (!error && is_regular && fsync(descriptor) != 0)
        error = errno;
    return close(descriptor) != 0 && !error ? errno : error;
}

/* `old` is NULL for a new file. Returns 0 or an errno. */
static int write_and_rename(pq_arena *arena, const char *path, const struct stat *old, pq_str bytes)
{
    const char *slash = strrchr(path, '/');
    int folder_length = slash ? (int)(slash - path) + 1 : 0;
    const char *temporary =
        pq_str_format(arena, "%.*s.pratique-%08x", folder_length, path, pq_random()).ptr;
    int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? 0600 : 0666);

    if (descriptor < 0)
        return errno;
    /* Only root may give a file away, and anyone else's new file is rightly their own. */
    int error =
        old && fchown(descriptor, old->st_uid, old->st_gid) != 0 && errno != EPERM ? errno : 0;
    if (!error && old && fchmod(descriptor, old->st_mode & 07777) != 0)
        error = errno;
    int write_error = write_and_close(descriptor, bytes, true);
    error = error ? error : write_error;
    if (!error && rename(temporary, path) != 0)
        error = errno;
    if (error)
        unlink(temporary);
    return error;
}

bool pq_file_replace(const char *path, pq_str bytes, pq_diag *diag)
{
    char real[PATH_MAX];
    struct stat old;
    int error;

    if (stat(path, &old) != 0) {
        error = write_and_rename(diag->arena, path, NULL, bytes);
    } else if (!S_ISREG(old.st_mode)) {
        int descriptor = open(path, O_WRONLY | O_CLOEXEC);
        error = descriptor < 0 ? errno : write_and_close(descriptor, bytes, false);
    } else if (access(path, W_OK) != 0 || !realpath(path, real)) {
        error = errno;
    } else {
        error = write_and_rename(diag->arena, real, &old, bytes);
    }
    return !error ||
           pq_diag_fail(diag, (pq_location){path}, "cannot write it: %s", strerror(error));
}
