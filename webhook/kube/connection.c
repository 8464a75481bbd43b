#include "kube/connection.h"

bool pq_connection_check(pq_arena *arena, const pq_cluster_settings *settings, pq_diag *diag)
{
    pq_url url;

    if (!pq_url_parse(arena, settings->server, &url))
        return pq_diag_fail(diag, (pq_location){0}, "the cluster's server %s is no valid URL",
                            pq_str_quote(arena, settings->server));
    if (settings->server_name.len && !pq_url_with_host(arena, &url, settings->server_name).len)
        return pq_diag_fail(diag, (pq_location){0}, "tls-server-name %s is no valid host name",
                            pq_str_quote(arena, settings->server_name));
    return true;
}

pq_http_request pq_connection_request(pq_arena *arena, const pq_cluster *cluster,
                                      const pq_identity *identity, pq_str path)
{
    const pq_cluster_settings *settings = &cluster->settings;
    pq_http_request request = {
        .url = pq_str_format(arena, "%s%.*s", settings->server.ptr, PQ_FMT(path)),
        .proxy = settings->proxy,
        .tls = {.authority = identity->authority,
                .trust = cluster->system_trust,
                .certificate = identity->certificate,
                .key = identity->key,
                .server_name = settings->server_name,
                .insecure = settings->insecure},
        .accepts_gzip = !settings->uncompressed,
    };

    if (identity->token.len)
        PQ_PUSH(arena, request.headers,
                pq_str_format(arena, "Authorization: Bearer %.*s", PQ_FMT(identity->token)));
    for (size_t i = 0; i < settings->headers.count; i++)
        PQ_PUSH(arena, request.headers, settings->headers.items[i]);
    return request;
}
