#include "kube/connection.h"

#define CONNECT_TIMEOUT_MS 5000L
/* Load balancers forget idle connections without a word, so ours are probed and dropped early. */
#define IDLE_SECONDS 15L
/* A connection in steady use would tie us to one API server, even one taken out of service. */
#define REUSE_SECONDS 15L

static pq_str url_part(pq_arena *arena, CURLU *url, CURLUPart part)
{
    char *text = NULL;

    curl_url_get(url, part, &text, part == CURLUPART_PORT ? CURLU_DEFAULT_PORT : 0);
    pq_str copy = pq_str_copy(arena, pq_str_of(text));
    curl_free(text);
    return copy;
}

bool pq_connection_prepare(pq_cluster *cluster, pq_diag *diag)
{
    const pq_cluster_settings *settings = &cluster->settings;
    pq_arena *arena = cluster->arena;
    CURLU *url = curl_url();
    pq_str name = settings->server_name;

    bool valid = curl_url_set(url, CURLUPART_URL, settings->server.ptr, 0) == CURLUE_OK;
    pq_str host = url_part(arena, url, CURLUPART_HOST);
    cluster->host =
        pq_str_format(arena, "%s:%s", host.ptr, url_part(arena, url, CURLUPART_PORT).ptr);
    cluster->is_loopback = pq_str_is(host, "localhost") || pq_str_is(host, "[::1]") ||
                           pq_str_has_prefix(host, PQ_STR("127."));
    if (pq_str_find_byte(name, ':') != PQ_NOT_FOUND)
        name = pq_str_format(arena, "[%s]", name.ptr);
    bool named = !name.len || curl_url_set(url, CURLUPART_HOST, name.ptr, 0) == CURLUE_OK;
    cluster->base_url = url_part(arena, url, CURLUPART_URL);
    if (pq_str_has_suffix(cluster->base_url, PQ_STR("/")))
        cluster->base_url.len--;
    curl_url_cleanup(url);

    if (!valid)
        return pq_diag_fail(diag, (pq_location){0}, "the cluster's server %s is no valid URL",
                            pq_str_quote(arena, settings->server));
    return named || pq_diag_fail(diag, (pq_location){0}, "tls-server-name %s is no valid host name",
                                 pq_str_quote(arena, settings->server_name));
}

struct curl_slist *pq_connection_list(pq_arena *arena, const pq_strs *lines)
{
    struct curl_slist *list = NULL;

    for (size_t i = lines->count; i > 0; i--) {
        struct curl_slist *node = PQ_NEW(arena, struct curl_slist);
        *node = (struct curl_slist){(char *)lines->items[i - 1].ptr, list};
        list = node;
    }
    return list;
}

static void set_blob(CURL *handle, CURLoption option, pq_str bytes)
{
    struct curl_blob blob = {(void *)bytes.ptr, bytes.len, CURL_BLOB_COPY};

    if (bytes.len)
        curl_easy_setopt(handle, option, &blob);
}

static void set_tls(const pq_cluster_settings *settings, const pq_identity *identity, CURL *handle)
{
    curl_easy_setopt(handle, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);
    if (identity->authority.len) {
        /* The cluster's authority replaces the system's, and is not added to them. */
        curl_easy_setopt(handle, CURLOPT_CAINFO, NULL);
        curl_easy_setopt(handle, CURLOPT_CAPATH, NULL);
    }
    set_blob(handle, CURLOPT_CAINFO_BLOB, identity->authority);
    set_blob(handle, CURLOPT_SSLCERT_BLOB, identity->certificate);
    set_blob(handle, CURLOPT_SSLKEY_BLOB, identity->key);
    /* Without a password, OpenSSL would ask the terminal for that of an encrypted key. */
    curl_easy_setopt(handle, CURLOPT_KEYPASSWD, "");
    if (settings->insecure) {
        curl_easy_setopt(handle, CURLOPT_SSL_VERIFYPEER, 0L);
        curl_easy_setopt(handle, CURLOPT_SSL_VERIFYHOST, 0L);
    }
}

/* As in Go: HTTPS_PROXY and NO_PROXY hold unless the kubeconfig names a proxy, but never for
 * loopback, and a SOCKS proxy resolves names itself. */
static void set_proxy(const pq_cluster *cluster, pq_arena *arena, CURL *handle)
{
    pq_str proxy = cluster->settings.proxy;

    if (pq_str_has_prefix(proxy, PQ_STR("socks5:")))
        proxy = pq_str_format(arena, "socks5h%s", proxy.ptr + strlen("socks5"));
    if (proxy.len) {
        curl_easy_setopt(handle, CURLOPT_PROXY, proxy.ptr);
        curl_easy_setopt(handle, CURLOPT_NOPROXY, "");
    } else if (cluster->is_loopback) {
        curl_easy_setopt(handle, CURLOPT_PROXY, "");
    }
}

void pq_connection_aim(const pq_cluster *cluster, const pq_identity *identity, pq_str path,
                       pq_arena *arena, CURL *handle, pq_strs *headers)
{
    const pq_cluster_settings *settings = &cluster->settings;
    pq_str url = pq_str_format(arena, "%.*s%.*s", PQ_FMT(cluster->base_url), PQ_FMT(path));

    curl_easy_setopt(handle, CURLOPT_URL, url.ptr);
    curl_easy_setopt(handle, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_USERAGENT, "pratique/" PQ_VERSION);
    /* With a connection to each watch, giving up on a silent one also drops its dead connection. */
    curl_easy_setopt(handle, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT_MS, CONNECT_TIMEOUT_MS);
    /* Otherwise ending a call waits for a name lookup that hangs. */
    curl_easy_setopt(handle, CURLOPT_QUICK_EXIT, 1L);
    curl_easy_setopt(handle, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(handle, CURLOPT_TCP_KEEPIDLE, IDLE_SECONDS / 3);
    curl_easy_setopt(handle, CURLOPT_TCP_KEEPINTVL, IDLE_SECONDS / 3);
    curl_easy_setopt(handle, CURLOPT_MAXAGE_CONN, IDLE_SECONDS);
    curl_easy_setopt(handle, CURLOPT_MAXLIFETIME_CONN, REUSE_SECONDS);
    if (!settings->uncompressed)
        curl_easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "gzip");
    set_tls(settings, identity, handle);
    set_proxy(cluster, arena, handle);

    if (settings->server_name.len) {
        pq_strs route = {0};
        PQ_PUSH(arena, route, pq_str_format(arena, "::%s", cluster->host.ptr));
        curl_easy_setopt(handle, CURLOPT_CONNECT_TO, pq_connection_list(arena, &route));
        PQ_PUSH(arena, *headers, pq_str_format(arena, "Host: %s", cluster->host.ptr));
    }
    if (identity->token.len)
        PQ_PUSH(arena, *headers,
                pq_str_format(arena, "Authorization: Bearer %.*s", PQ_FMT(identity->token)));
    for (size_t i = 0; i < settings->headers.count; i++)
        PQ_PUSH(arena, *headers, settings->headers.items[i]);
}
