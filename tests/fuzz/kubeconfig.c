/* A kubeconfig, or a credential plugin's output. Nothing that the input names is opened or run. */
#include "support/fuzz.h"

#include "kube/connection.h"
#include "kube/plugin.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pq_arena *arena = pq_arena_new(0);
    pq_str text = {(const char *)data, size};
    pq_diag diag = {.arena = arena};
    pq_cluster_settings settings;
    pq_files files = {0};

    PQ_PUSH(arena, files, (pq_file){"config", text});
    bool usable = pq_kubeconfig_read(arena, &files, NULL, &settings, &diag) &&
                  pq_connection_check(arena, &settings, &diag);
    if (usable == (diag.errors > 0))
        abort();
    for (size_t i = 0; usable && i < settings.headers.count; i++)
        if (!pq_fits_header(settings.headers.items[i]))
            abort();

    pq_plugin plugin = {.api_version = PQ_STR("client.authentication.k8s.io/v1")};
    pq_plugin_result result = pq_plugin_parse(arena, &plugin, text);
    if (!result.error.len && !result.token.len && !result.key.len)
        abort();
    pq_arena_free(arena);
    return 0;
}
