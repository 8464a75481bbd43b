/* Exec credential plugins, through which EKS, GKE and AKS sign users in. */
#pragma once

#include "kube/settings.h"

#include <stdatomic.h>

#define PQ_PLUGIN_TIMEOUT_MS 30000
#define PQ_PLUGIN_TERMINAL_TIMEOUT_MS 300000 /* when a person may have to answer it */
#define PQ_PLUGIN_OUTPUT_LIMIT PQ_MIB

typedef struct {
    pq_str token, certificate, key;
    int64_t expires; /* Unix time, or 0 for never */
    pq_str error;    /* set if there are no credentials; it never quotes the plugin's output */
} pq_plugin_result;

/* Runs the settings' plugin and waits for it. Setting `*cancelled` ends it. */
pq_plugin_result pq_plugin_run(pq_arena *arena, const pq_cluster_settings *settings,
                               const atomic_bool *cancelled);

/* Reads the ExecCredential that a plugin printed. */
pq_plugin_result pq_plugin_parse(pq_arena *arena, const pq_plugin *plugin, pq_str output);
