#include "base/cpus.h"

#include "base/file.h"

#include <sched.h>
#include <stdlib.h>

/* Empty if the file is missing. */
static const char *read_setting(pq_arena *arena, const char *root, pq_str group, const char *name)
{
    pq_diag ignored = {.arena = arena};
    pq_str path = pq_str_format(arena, "%s%.*s/%s", root, PQ_FMT(group), name), text;
    return pq_file_read(arena, path.ptr, &text, &ignored) ? text.ptr : "";
}

/* cgroup v2 has "QUOTA PERIOD" in one file, and v1 has a file for each. No limit is "max" or -1. */
static size_t quota_of(pq_arena *arena, const char *root, pq_str group)
{
    const char *both = read_setting(arena, root, group, "cpu.max");
    char *rest;

    if (!*both) {
        const char *v1 = pq_str_format(arena, "%s/cpu", root).ptr;
        both = pq_str_format(arena, "%s %s", read_setting(arena, v1, group, "cpu.cfs_quota_us"),
                             read_setting(arena, v1, group, "cpu.cfs_period_us"))
                   .ptr;
    }
    long quota = strtol(both, &rest, 10), period = strtol(rest, NULL, 10);
    return quota > 0 && period > 0 ? (size_t)((quota - 1) / period + 1) : SIZE_MAX;
}

/* Lines are "ID:CONTROLLERS:PATH". v2's has no controllers, and counts unless v1 has the CPU. */
static pq_str group_of(pq_arena *arena, const char *membership)
{
    pq_diag ignored = {.arena = arena};
    pq_str rest = {0}, group = PQ_STR("");

    pq_file_read(arena, membership, &rest, &ignored);
    while (rest.len) {
        pq_str line, id, controllers, path;
        pq_str_cut(rest, '\n', &line, &rest);
        if (!pq_str_cut(line, ':', &id, &path) || !pq_str_cut(path, ':', &controllers, &path))
            continue;
        if (strstr(pq_str_format(arena, ",%.*s,", PQ_FMT(controllers)).ptr, ",cpu,"))
            return path;
        if (controllers.len == 0)
            group = path;
    }
    return group;
}

size_t pq_cpus_quota(const char *root, const char *membership)
{
    pq_arena *arena = pq_arena_new(0);
    pq_str group = group_of(arena, membership);
    size_t least = SIZE_MAX;

    /* PQ_NOT_FOUND, once the root is done, ends the climb. */
    while (group.len != PQ_NOT_FOUND) {
        size_t quota = quota_of(arena, root, group);
        least = quota < least ? quota : least;
        group.len = pq_str_find_last_byte(group, '/');
    }
    pq_arena_free(arena);
    return least;
}

size_t pq_cpus_allowed(void)
{
    cpu_set_t set;
    size_t quota = pq_cpus_quota("/sys/fs/cgroup", "/proc/self/cgroup");
    size_t count = sched_getaffinity(0, sizeof(set), &set) == 0 ? (size_t)CPU_COUNT(&set) : 1;
    return quota < count ? quota : count;
}
