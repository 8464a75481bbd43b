/* Arithmetic on file names. A "real" path is absolute, and holds no link, `.` or `..`. */
#pragma once

#include "base/str.h"

/* `name` inside `folder`. The folder "." adds nothing, and neither does any to an absolute name. */
const char *pq_name_join(pq_arena *arena, const char *folder, const char *name);

const char *pq_name_real(pq_arena *arena, const char *path); /* NULL if nothing is there */
const char *pq_name_folder(pq_arena *arena, const char *path);
const char *pq_name_base(const char *path);

/* What follows `folder` in `path`, both real: "" if they are equal, NULL if it is not inside. */
const char *pq_name_below(const char *folder, const char *path);

/* The way from `folder` to `path`, both real. */
const char *pq_name_relative(pq_arena *arena, const char *folder, const char *path);

/* Whether a file of this name is a kustomization. */
bool pq_name_is_kustomization(const char *name);
