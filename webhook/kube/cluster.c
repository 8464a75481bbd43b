#include "kube/connection.h"

#include <stdlib.h>
#include <unistd.h>

#define SERVICE_ACCOUNT_DIR "/var/run/secrets/kubernetes.io/serviceaccount"

/* An empty variable counts as unset. */
static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static const char *account_file(pq_arena *arena, const char *name)
{
    const char *folder = variable("PRATIQUE_SERVICE_ACCOUNT_DIR");
    return pq_str_format(arena, "%s/%s", folder ? folder : SERVICE_ACCOUNT_DIR, name).ptr;
}

bool pq_cluster_in_pod(void)
{
    pq_arena *arena = pq_arena_new(0);
    bool has_token = access(account_file(arena, "token"), F_OK) == 0;

    pq_arena_free(arena);
    return has_token && variable("KUBERNETES_SERVICE_HOST") && variable("KUBERNETES_SERVICE_PORT");
}

static bool read_pod(pq_arena *arena, pq_cluster_settings *settings, pq_diag *diag)
{
    const char *host = variable("KUBERNETES_SERVICE_HOST");
    const char *port = variable("KUBERNETES_SERVICE_PORT");

    if (!host || !port)
        return pq_diag_fail(diag, (pq_location){0},
                            "KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT are not set, so "
                            "this is no pod; pass --kubeconfig FILE");
    settings->server = strchr(host, ':') ? pq_str_format(arena, "https://[%s]:%s", host, port)
                                         : pq_str_format(arena, "https://%s:%s", host, port);
    settings->token.file = account_file(arena, "token");
    settings->authority.file = account_file(arena, "ca.crt");
    settings->uncompressed = true; /* within a cluster, gzip only costs the server CPU */
    return true;
}

static bool add_file(pq_arena *arena, pq_files *files, const char *path, pq_diag *diag)
{
    pq_file file = {.path = path, .named = true};

    if (!pq_file_read(arena, path, &file.bytes, diag))
        return false;
    PQ_PUSH(arena, *files, file);
    return true;
}

/* Adds the files that KUBECONFIG lists, or else ~/.kube/config. Missing ones are skipped. */
static bool add_usual_files(pq_arena *arena, pq_files *files, pq_diag *diag)
{
    pq_str rest = pq_str_of(variable("KUBECONFIG"));
    const char *home = variable("HOME");

    if (!rest.len && home)
        rest = pq_str_format(arena, "%s/.kube/config", home);
    for (bool more = rest.len > 0; more;) {
        pq_str entry;
        more = pq_str_cut(rest, ':', &entry, &rest);
        const char *path = pq_str_copy(arena, entry).ptr;
        if (access(path, F_OK) == 0 && !add_file(arena, files, path, diag))
            return false;
    }
    return true;
}

static bool read_kubeconfig(pq_arena *arena, const char *path, const char *context,
                            pq_cluster_settings *settings, pq_diag *diag)
{
    pq_files files = {0};

    if (path ? !add_file(arena, &files, path, diag) : !add_usual_files(arena, &files, diag))
        return false;
    if (files.count)
        return pq_kubeconfig_read(arena, &files, context, settings, diag);
    if (!context && pq_cluster_in_pod())
        return read_pod(arena, settings, diag);
    return pq_diag_fail(diag, (pq_location){0},
                        "no kubeconfig was found %s; pass --kubeconfig FILE",
                        variable("KUBECONFIG") ? "where KUBECONFIG points" : "at ~/.kube/config");
}

/* Reports files that cannot be read. A wrong path should stop the start, because later it would
 * show only as facts that never arrive. */
static bool check_files(const pq_cluster_settings *settings, pq_diag *diag)
{
    const pq_material *all[] = {&settings->authority, &settings->token, &settings->certificate,
                                &settings->key};
    pq_arena *scratch = pq_arena_new(0);
    bool readable = true;

    for (size_t i = 0; i < PQ_COUNT(all); i++) {
        pq_str bytes;
        readable &= pq_material_load(scratch, all[i], &bytes, diag);
    }
    pq_arena_free(scratch);
    return readable;
}

static pq_cluster *begin(void)
{
    pq_cluster *cluster = pq_alloc(sizeof *cluster);

    cluster->arena = pq_arena_new(0);
    cluster->login = pq_login_new(&cluster->settings);
    cluster->system_trust = pq_trust_new(NULL, NULL);
    return cluster;
}

static pq_cluster *finish(pq_cluster *cluster, bool was_read, pq_diag *diag)
{
    if (was_read && check_files(&cluster->settings, diag) &&
        pq_connection_check(cluster->arena, &cluster->settings, diag))
        return cluster;
    pq_cluster_free(cluster);
    return NULL;
}

pq_cluster *pq_cluster_from_pod(pq_diag *diag)
{
    pq_cluster *cluster = begin();
    return finish(cluster, read_pod(cluster->arena, &cluster->settings, diag), diag);
}

pq_cluster *pq_cluster_from_kubeconfig(const char *path, const char *context, pq_diag *diag)
{
    pq_cluster *cluster = begin();
    return finish(cluster, read_kubeconfig(cluster->arena, path, context, &cluster->settings, diag),
                  diag);
}

void pq_cluster_free(pq_cluster *cluster)
{
    if (!cluster)
        return;
    pq_login_free(cluster->login);
    pq_trust_free(cluster->system_trust);
    pq_arena_free(cluster->arena);
    free(cluster);
}

const char *pq_cluster_server(const pq_cluster *cluster)
{
    return cluster->settings.server.ptr;
}
