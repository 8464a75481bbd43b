/* How to reach a cluster, as a kubeconfig or a pod says it. */
#pragma once

#include "base/file.h"
#include "doc/value.h"

/* A token, certificate or key: given inline, or as a file that may be replaced while we run. */
typedef struct {
    pq_str data;
    const char *file; /* or NULL */
} pq_material;

typedef enum { PQ_NEVER_ASKS, PQ_MAY_ASK, PQ_ALWAYS_ASKS } pq_interaction;

/* An exec credential plugin. Every text ends in a NUL. */
typedef struct {
    pq_str api_version, command, install_hint;
    pq_strs arguments, environment; /* NAME=VALUE */
    pq_interaction interaction;
    pq_str cluster_config; /* JSON; empty unless the plugin wants to be told of the cluster */
} pq_plugin;

/* Lives in an arena. Every text ends in a NUL. */
typedef struct {
    pq_str server; /* with its scheme and without a last slash */
    pq_str server_name, proxy;
    bool insecure, uncompressed;
    pq_material authority, token, certificate, key;
    pq_plugin plugin; /* none if its command is empty */
    pq_strs headers;  /* of impersonation */
} pq_cluster_settings;

/* Merges kubeconfig files as kubectl does (the first to name something wins) and reads `context`,
 * or the current one if that is NULL. The settings borrow from the files. */
bool pq_kubeconfig_read(pq_arena *arena, const pq_files *files, const char *context,
                        pq_cluster_settings *settings, pq_diag *diag);

/* Gives the inline bytes, or reads the file afresh. */
bool pq_material_load(pq_arena *arena, const pq_material *material, pq_str *bytes, pq_diag *diag);
