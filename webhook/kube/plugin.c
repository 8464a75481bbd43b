#include "kube/plugin.h"

#include "base/process.h"
#include "base/time.h"
#include "doc/build.h"
#include "doc/documents.h"
#include "doc/json.h"

#include <errno.h>
#include <unistd.h>

static pq_plugin_result failure(pq_arena *arena, const pq_plugin *plugin, const char *what)
{
    return (pq_plugin_result){.error = pq_str_format(arena, "the credential plugin %s %s",
                                                     pq_str_quote(arena, plugin->command), what)};
}

pq_plugin_result pq_plugin_parse(pq_arena *arena, const pq_plugin *plugin, pq_str output)
{
    pq_diag unshown = {.arena = arena};
    pq_values documents = {0};

    if (!pq_documents_read(arena, &(pq_file){"plugin", output}, &documents, &unshown) ||
        !documents.count || !pq_is_text(pq_get(documents.items[0], "kind"), "ExecCredential"))
        return failure(arena, plugin, "printed no ExecCredential");
    if (!pq_is_text(pq_get(documents.items[0], "apiVersion"), plugin->api_version.ptr))
        return failure(arena, plugin, "answered with another apiVersion than the kubeconfig names");

    const pq_value *status = pq_get(documents.items[0], "status");
    pq_str expires = pq_text(pq_get(status, "expirationTimestamp"));
    pq_time expiry = {0};
    pq_plugin_result result = {
        .token = pq_text(pq_get(status, "token")),
        .certificate = pq_text(pq_get(status, "clientCertificateData")),
        .key = pq_text(pq_get(status, "clientKeyData")),
    };
    if (!result.certificate.len != !result.key.len || (!result.token.len && !result.key.len))
        return failure(arena, plugin, "gave neither a token nor a certificate with its key");
    if (expires.len && !pq_time_parse(expires, &expiry))
        return failure(arena, plugin, "gave an expirationTimestamp that is no RFC 3339 time");
    result.expires = expiry.seconds;
    return result;
}

static const pq_value *describe_cluster(pq_arena *arena, const pq_cluster_settings *settings)
{
    pq_diag unshown = {.arena = arena}; /* the call that follows reports a missing file */
    pq_str authority = {0};

    pq_material_load(arena, &settings->authority, &authority, &unshown);
    return PQ_MAP_OF(
        arena, {"server", pq_string(arena, settings->server)},
        {"tls-server-name", pq_string_if_any(arena, settings->server_name)},
        {"proxy-url", pq_string_if_any(arena, settings->proxy)},
        {"certificate-authority-data", pq_string_if_any(arena, pq_base64_encode(arena, authority))},
        {"insecure-skip-tls-verify", settings->insecure ? &pq_true_value : NULL},
        {"config", pq_json_read(arena, settings->plugin.cluster_config, NULL)});
}

/* The variable through which a plugin learns what is wanted of it. */
static pq_str exec_info(pq_arena *arena, const pq_cluster_settings *settings, bool interactive)
{
    const pq_plugin *plugin = &settings->plugin;
    const pq_value *cluster = plugin->cluster_config.len ? describe_cluster(arena, settings) : NULL;
    const pq_value *info = PQ_MAP_OF(
        arena, {"kind", pq_cstring(arena, "ExecCredential")},
        {"apiVersion", pq_string(arena, plugin->api_version)},
        {"spec", PQ_MAP_OF(arena, {"cluster", cluster}, {"interactive", pq_bool(interactive)})});

    return pq_str_format(arena, "KUBERNETES_EXEC_INFO=%s", pq_json_text(arena, info).ptr);
}

pq_plugin_result pq_plugin_run(pq_arena *arena, const pq_cluster_settings *settings,
                               const atomic_bool *cancelled)
{
    const pq_plugin *plugin = &settings->plugin;
    bool interactive = plugin->interaction != PQ_NEVER_ASKS && isatty(STDIN_FILENO);
    pq_process process = {
        .inherits_input = interactive,
        .timeout_ms = interactive ? PQ_PLUGIN_TERMINAL_TIMEOUT_MS : PQ_PLUGIN_TIMEOUT_MS,
        .output_limit = PQ_PLUGIN_OUTPUT_LIMIT,
        .cancelled = cancelled,
    };

    if (plugin->interaction == PQ_ALWAYS_ASKS && !interactive)
        return failure(arena, plugin,
                       "has interactiveMode Always, but standard input is no terminal");
    PQ_PUSH(arena, process.arguments, plugin->command);
    for (size_t i = 0; i < plugin->arguments.count; i++)
        PQ_PUSH(arena, process.arguments, plugin->arguments.items[i]);
    for (size_t i = 0; i < plugin->environment.count; i++)
        PQ_PUSH(arena, process.environment, plugin->environment.items[i]);
    PQ_PUSH(arena, process.environment, exec_info(arena, settings, interactive));

    pq_process_result run = pq_process_run(arena, &process);
    pq_str hint = pq_str_trim(plugin->install_hint);
    if (run.state == PQ_PROCESS_NOT_STARTED && run.code == ENOENT && hint.len)
        run.failure = pq_str_format(arena, "%s. %.*s", run.failure, PQ_FMT(hint)).ptr;
    return run.failure ? failure(arena, plugin, run.failure)
                       : pq_plugin_parse(arena, plugin, run.output);
}
