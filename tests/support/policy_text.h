/* Loading policies from text, for tests and fuzz targets. */
#pragma once

#include "engine/snapshot.h"
#include "policy/set.h"

static inline pq_policy_set *load_policy_text(pq_str text, pq_diag *diag)
{
    pq_file file = {"p.yaml", text, true};
    return pq_policy_set_load(&(pq_files){&file, 1, 1}, NULL, diag);
}

/* The shipped policies with no facts. */
static inline pq_snapshot *builtin_snapshot(void)
{
    pq_diag diag = {.arena = pq_arena_new(0)};
    pq_files files = {0};

    pq_policy_files(diag.arena, NULL, &files, &diag);
    pq_policy_set *set = pq_policy_set_load(&files, NULL, &diag);
    pq_snapshot *snapshot = pq_snapshot_of_objects(set, NULL);
    pq_policy_set_release(set);
    pq_arena_free(diag.arena);
    return snapshot;
}
