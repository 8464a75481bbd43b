/* Gets the policy files out of the Helm chart's values, or out of the ConfigMap that it renders. */
#pragma once

#include "base/file.h"
#include "doc/value.h"

/* What a release judges with. */
typedef struct {
    pq_files files; /* its own policies and settings, in the order of loading */
    bool shipped;   /* the built-in policies are loaded before those */
    pq_strs enable, excluded_namespaces;
} pq_release;

/* Reads the ConfigMap NAME-policies as the API server gives it. The result borrows from it. */
bool pq_release_of_config_map(pq_arena *arena, const pq_value *config_map, pq_release *release,
                              pq_diag *diag);

/* Whether the file is the output of `helm template`, or a values file that was given by name. If
 * so, each of the release's files has this file's path, and its text stands on the same lines as
 * here, so that a diagnostic points at the line to edit. */
bool pq_release_of_file(pq_arena *arena, const pq_file *file, pq_release *release, pq_diag *diag);
