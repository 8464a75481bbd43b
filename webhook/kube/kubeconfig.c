/* Reads kubeconfig files. Unknown keys are ignored, as other tools keep their own there. */
#include "kube/settings.h"

#include "doc/documents.h"
#include "doc/json.h"
#include "doc/reader.h"
#include "net/http.h"

/* A map of one kubeconfig file. */
typedef struct {
    pq_reader reader;
    const pq_value *map;
} section;

typedef PQ_VECTOR(section) sections;

bool pq_material_load(pq_arena *arena, const pq_material *material, pq_str *bytes, pq_diag *diag)
{
    *bytes = material->data;
    return !material->file || pq_file_read(arena, material->file, bytes, diag);
}

static pq_str text_at(section *from, const char *key)
{
    return pq_str_copy(from->reader.arena, pq_read_text(&from->reader, from->map, key));
}

static bool flag_at(section *from, const char *key)
{
    return pq_is_true(pq_read_field(&from->reader, from->map, key, PQ_BOOL));
}

static bool fail_at(section *from, const char *key, const char *message)
{
    const pq_value *node = pq_get(from->map, key);
    return pq_read_fail(&from->reader, node ? node : from->map, "%s", message);
}

/* A relative path starts at the folder of the file that holds it. */
static pq_str beside(const section *from, pq_str path)
{
    pq_str file = pq_str_of(from->reader.file);
    size_t slash = pq_str_find_last_byte(file, '/');

    if (path.ptr[0] == '/')
        return path;
    pq_str folder = slash == PQ_NOT_FOUND ? PQ_STR(".") : pq_str_slice(file, 0, slash);
    return pq_str_format(from->reader.arena, "%.*s/%s", PQ_FMT(folder), path.ptr);
}

static const char *path_at(section *from, const char *key)
{
    pq_str path = text_at(from, key);
    return path.len ? beside(from, path).ptr : NULL;
}

/* Reads KEY-data, or else the file name at KEY. */
static pq_material material_at(section *from, const char *key)
{
    pq_arena *arena = from->reader.arena;
    const char *data_key = pq_str_format(arena, "%s-data", key).ptr;
    pq_str encoded = pq_str_trim(text_at(from, data_key));
    pq_material material = {0};

    if (!encoded.len)
        material.file = path_at(from, key);
    else if (!pq_base64_decode(arena, encoded, &material.data))
        fail_at(from, data_key, pq_str_format(arena, "%s must be base64", data_key).ptr);
    return material;
}

static bool is_given(const pq_material *material)
{
    return material->file || material->data.len;
}

/* Finds the `what` ("cluster", "user" or "context") called `name`. `origin` holds the mention. */
static bool find_named(const sections *files, const char *what, pq_str name, section *origin,
                       section *found)
{
    pq_arena *arena = origin->reader.arena;
    const char *list_key = pq_str_format(arena, "%ss", what).ptr;
    pq_strs names = {0};

    for (size_t i = 0; i < files->count; i++) {
        *found = files->items[i];
        const pq_value *list = pq_read_field(&found->reader, found->map, list_key, PQ_LIST);
        for (size_t j = 0; j < pq_count(list); j++) {
            const pq_value *entry = pq_items(list)[j];
            pq_str entry_name = pq_text(pq_get(entry, "name"));
            if (pq_str_equal(entry_name, name)) {
                const pq_value *map = pq_read_field(&found->reader, entry, what, PQ_MAP);
                found->map = map ? map : entry;
                return true;
            }
            PQ_PUSH(arena, names, entry_name);
        }
    }
    pq_str nearest = pq_str_nearest(name, names.items, names.count);
    pq_str remedy = nearest.len
                        ? pq_str_format(arena, "did you mean %s?", pq_str_quote(arena, nearest))
                        : pq_str_format(arena, "`kubectl config get-%s` lists them", list_key);
    return fail_at(
        origin, what,
        pq_str_format(arena, "no %s is named %s; %s", what, pq_str_quote(arena, name), remedy.ptr)
            .ptr);
}

static void read_cluster(section *cluster, pq_cluster_settings *settings)
{
    pq_arena *arena = cluster->reader.arena;
    pq_str server = pq_str_trim(text_at(cluster, "server"));

    while (pq_str_has_suffix(server, PQ_STR("/")))
        server.len--;
    size_t mark = pq_str_find(server, PQ_STR("://"));
    pq_str scheme = PQ_STR("https");
    if (mark != PQ_NOT_FOUND) {
        scheme = pq_str_lower(arena, pq_str_slice(server, 0, mark));
        server = pq_str_slice(server, mark + 3, server.len);
    }
    if (!server.len || !(pq_str_is(scheme, "https") || pq_str_is(scheme, "http")))
        fail_at(cluster, "server", "server must be a URL such as https://HOST:PORT");
    settings->server = pq_str_format(arena, "%s://%.*s", scheme.ptr, PQ_FMT(server));
    settings->server_name = text_at(cluster, "tls-server-name");
    settings->proxy = text_at(cluster, "proxy-url");
    settings->insecure = flag_at(cluster, "insecure-skip-tls-verify");
    settings->uncompressed = flag_at(cluster, "disable-compression");
    settings->authority = material_at(cluster, "certificate-authority");
    if (settings->insecure && is_given(&settings->authority))
        fail_at(cluster, "insecure-skip-tls-verify",
                "insecure-skip-tls-verify contradicts the certificate authority; remove one");
}

/* The cluster's extension for plugins, or NULL. */
static const pq_value *plugin_config(const section *cluster)
{
    const pq_value *extensions = pq_get(cluster->map, "extensions");

    for (size_t i = 0; pq_is(extensions, PQ_LIST) && i < pq_count(extensions); i++) {
        const pq_value *entry = pq_items(extensions)[i];
        if (pq_is_text(pq_get(entry, "name"), "client.authentication.k8s.io/exec"))
            return pq_get(entry, "extension");
    }
    return NULL;
}

static void read_plugin(section *exec, pq_plugin *plugin)
{
    static const char *const interactions[] = {"Never", "IfAvailable", "Always", NULL};
    pq_arena *arena = exec->reader.arena;

    plugin->api_version = text_at(exec, "apiVersion");
    if (!pq_str_is(plugin->api_version, "client.authentication.k8s.io/v1") &&
        !pq_str_is(plugin->api_version, "client.authentication.k8s.io/v1beta1"))
        fail_at(exec, "apiVersion",
                "a credential plugin's apiVersion must be client.authentication.k8s.io/v1 or "
                "v1beta1; have your provider's tool write the kubeconfig again");
    plugin->command = text_at(exec, "command");
    if (!plugin->command.len)
        fail_at(exec, "command", "a credential plugin needs a command");
    else if (pq_str_find_byte(plugin->command, '/') != PQ_NOT_FOUND)
        plugin->command = beside(exec, plugin->command);
    plugin->install_hint = text_at(exec, "installHint");
    plugin->interaction = (pq_interaction)pq_read_choice(
        &exec->reader, exec->map, "interactiveMode", interactions, PQ_MAY_ASK);
    pq_strs arguments = pq_read_texts(&exec->reader, exec->map, "args");
    for (size_t i = 0; i < arguments.count; i++)
        PQ_PUSH(arena, plugin->arguments, pq_str_copy(arena, arguments.items[i]));
    const pq_value *variables = pq_read_field(&exec->reader, exec->map, "env", PQ_LIST);
    for (size_t i = 0; i < pq_count(variables); i++) {
        section variable = {exec->reader, pq_items(variables)[i]};
        pq_str name = text_at(&variable, "name");
        if (!name.len)
            fail_at(&variable, "name", "each entry of env needs a name");
        PQ_PUSH(arena, plugin->environment,
                pq_str_format(arena, "%s=%s", name.ptr, text_at(&variable, "value").ptr));
    }
}

static void add_header(section *user, pq_strs *headers, const char *name, pq_str value)
{
    pq_arena *arena = user->reader.arena;

    if (!pq_fits_header(value))
        fail_at(user, "as", "an impersonated identity may not hold control characters");
    else if (value.len)
        PQ_PUSH(arena, *headers, pq_str_format(arena, "Impersonate-%s: %.*s", name, PQ_FMT(value)));
}

static void read_impersonation(section *user, pq_strs *headers)
{
    pq_arena *arena = user->reader.arena;
    pq_strs groups = pq_read_texts(&user->reader, user->map, "as-groups");
    const pq_value *extras = pq_read_field(&user->reader, user->map, "as-user-extra", PQ_MAP);

    add_header(user, headers, "User", text_at(user, "as"));
    add_header(user, headers, "Uid", text_at(user, "as-uid"));
    for (size_t i = 0; i < groups.count; i++)
        add_header(user, headers, "Group", groups.items[i]);
    for (size_t i = 0; i < pq_count(extras); i++) {
        pq_str key = pq_str_copy(arena, pq_text(pq_entries(extras)[i].key));
        pq_strs values = pq_read_texts(&user->reader, extras, key.ptr);
        pq_buf name = {.arena = arena};
        pq_buf_add_text(&name, "Extra-");
        pq_url_add(&name, key);
        for (size_t j = 0; j < values.count; j++)
            add_header(user, headers, pq_buf_text(&name).ptr, values.items[j]);
    }
}

static void read_user(section *user, const section *cluster, pq_cluster_settings *settings)
{
    settings->token = (pq_material){text_at(user, "token"), path_at(user, "tokenFile")};
    settings->certificate = material_at(user, "client-certificate");
    settings->key = material_at(user, "client-key");
    if (is_given(&settings->certificate) != is_given(&settings->key))
        fail_at(user, "client-certificate", "client-certificate and client-key go together");
    read_impersonation(user, &settings->headers);

    /* As in kubectl, credentials that are written out take the place of a plugin. */
    if (is_given(&settings->token) || is_given(&settings->certificate))
        return;
    section exec = {user->reader, pq_read_field(&user->reader, user->map, "exec", PQ_MAP)};
    if (exec.map) {
        read_plugin(&exec, &settings->plugin);
        const pq_value *config = plugin_config(cluster);
        if (flag_at(&exec, "provideClusterInfo"))
            settings->plugin.cluster_config =
                pq_json_text(user->reader.arena, config ? config : &pq_null_value);
    } else if (pq_count(pq_get(user->map, "auth-provider"))) {
        fail_at(user, "auth-provider",
                "auth-provider is not supported; use an exec plugin such as kubelogin or "
                "gke-gcloud-auth-plugin");
    } else if (text_at(user, "username").len) {
        fail_at(user, "username",
                "a username and password are not supported; use a token, a client certificate or "
                "an exec plugin");
    }
}

static void parse_files(pq_arena *arena, const pq_files *files, sections *parsed, pq_diag *diag)
{
    for (size_t i = 0; i < files->count; i++) {
        pq_values documents = {0};
        if (!pq_documents_read(arena, &files->items[i], &documents, diag) || !documents.count)
            continue;
        section file = {{arena, diag, files->items[i].path}, documents.items[0]};
        if (pq_is(file.map, PQ_MAP))
            PQ_PUSH(arena, *parsed, file);
        else
            pq_read_fail(&file.reader, file.map,
                         "a kubeconfig must be a map with clusters, users "
                         "and contexts");
    }
}

static bool find_context(const sections *files, const char *wanted, section *context)
{
    section *origin = &files->items[0];
    pq_str name = pq_str_of(wanted);

    for (size_t i = 0; i < files->count && !name.len; i++) {
        origin = &files->items[i];
        name = text_at(origin, "current-context");
    }
    if (!name.len)
        return fail_at(origin, "current-context", "no current-context is set; pass --context NAME");
    return find_named(files, "context", name, origin, context);
}

bool pq_kubeconfig_read(pq_arena *arena, const pq_files *files, const char *context_name,
                        pq_cluster_settings *settings, pq_diag *diag)
{
    size_t errors = diag->errors;
    sections parsed = {0};
    section context = {0}, cluster = {0}, user = {0};

    *settings = (pq_cluster_settings){0};
    parse_files(arena, files, &parsed, diag);
    if (diag->errors > errors)
        return false;
    if (!parsed.count)
        return pq_diag_fail(diag, (pq_location){files->count ? files->items[0].path : NULL},
                            "the kubeconfig is empty; it needs a cluster and a context");
    if (!find_context(&parsed, context_name, &context) ||
        !find_named(&parsed, "cluster", text_at(&context, "cluster"), &context, &cluster))
        return false;
    read_cluster(&cluster, settings);

    /* Plain HTTP is for `kubectl proxy`, and gets no credentials. */
    pq_str user_name = text_at(&context, "user");
    if (user_name.len && pq_str_has_prefix(settings->server, PQ_STR("https:")) &&
        find_named(&parsed, "user", user_name, &context, &user))
        read_user(&user, &cluster, settings);
    return diag->errors == errors;
}
