#include "base/file_names.h"

#include "base/buf.h"

#include <limits.h>
#include <stdlib.h>
#include <strings.h>

const char *pq_name_join(pq_arena *arena, const char *folder, const char *name)
{
    pq_buf path = {.arena = arena};

    if (name[0] != '/' && strcmp(folder, ".") != 0) {
        pq_buf_add_text(&path, folder);
        if (strcmp(folder, "/") != 0)
            pq_buf_add_byte(&path, '/');
    }
    pq_buf_add_text(&path, name);
    return pq_buf_text(&path).ptr;
}

const char *pq_name_real(pq_arena *arena, const char *path)
{
    char real[PATH_MAX];

    return realpath(path, real) ? pq_str_copy(arena, pq_str_of(real)).ptr : NULL;
}

const char *pq_name_folder(pq_arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');

    if (!slash)
        return ".";
    return slash == path ? "/" : pq_str_copy(arena, (pq_str){path, (size_t)(slash - path)}).ptr;
}

const char *pq_name_base(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}

const char *pq_name_below(const char *folder, const char *path)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);

    if (strncmp(folder, path, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + (path[length] == '/');
}

const char *pq_name_relative(pq_arena *arena, const char *folder, const char *path)
{
    const char *up = ".", *rest;

    while (!(rest = pq_name_below(folder, path))) {
        folder = pq_name_folder(arena, folder);
        up = pq_name_join(arena, up, "..");
    }
    return *rest ? pq_name_join(arena, up, rest) : up;
}

bool pq_name_is_kustomization(const char *name)
{
    return strcasecmp(name, "kustomization.yaml") == 0 ||
           strcasecmp(name, "kustomization.yml") == 0 || strcmp(name, "Kustomization") == 0;
}
