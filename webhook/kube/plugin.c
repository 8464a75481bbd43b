#include "kube/plugin.h"

#include "base/clock.h"
#include "doc/documents.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK_EVERY_MS 20

typedef PQ_VECTOR(char *) words;

static pq_plugin_result failure(pq_arena *arena, const pq_plugin *plugin, const char *what)
{
    return (pq_plugin_result){.error = pq_str_format(arena, "the credential plugin %s %s",
                                                     pq_str_quote(arena, plugin->command), what)};
}

static bool read_time(const char *text, int64_t *seconds)
{
    struct tm fields = {0};
    const char *rest = strptime(text, "%Y-%m-%dT%H:%M:%S", &fields);

    if (rest && *rest == '.')
        rest += 1 + strspn(rest + 1, "0123456789");
    rest = rest ? strptime(rest, "%z", &fields) : NULL;
    if (!rest || *rest)
        return false;
    long offset = fields.tm_gmtoff;
    *seconds = timegm(&fields) - offset;
    return true;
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
    pq_str expires = pq_str_copy(arena, pq_text(pq_get(status, "expirationTimestamp")));
    pq_plugin_result result = {
        .token = pq_text(pq_get(status, "token")),
        .certificate = pq_text(pq_get(status, "clientCertificateData")),
        .key = pq_text(pq_get(status, "clientKeyData")),
    };
    if (!result.certificate.len != !result.key.len || (!result.token.len && !result.key.len))
        return failure(arena, plugin, "gave neither a token nor a certificate with its key");
    if (expires.len && !read_time(expires.ptr, &result.expires))
        return failure(arena, plugin, "gave an expirationTimestamp that is no RFC 3339 time");
    return result;
}

/* Adds NAME=VALUE in place of any earlier value: programs differ on which of two they take. */
static void set_variable(pq_arena *arena, words *environment, const char *variable)
{
    size_t prefix = strcspn(variable, "=") + 1;

    for (size_t i = 0; i < environment->count; i++) {
        if (strncmp(environment->items[i], variable, prefix) == 0) {
            environment->items[i] = (char *)variable;
            return;
        }
    }
    PQ_PUSH(arena, *environment, (char *)variable);
}

static void add_member(pq_buf *out, const char *key, pq_str text)
{
    if (!text.len)
        return;
    pq_buf_format(out, "\"%s\":", key);
    pq_buf_add_json(out, text);
    pq_buf_add_byte(out, ',');
}

static void describe_cluster(pq_buf *out, const pq_cluster_settings *settings)
{
    pq_diag unshown = {.arena = out->arena}; /* the call that follows reports a missing file */
    pq_str authority = {0};

    pq_material_load(out->arena, &settings->authority, &authority, &unshown);
    pq_buf_add_text(out, "\"cluster\":{");
    add_member(out, "server", settings->server);
    add_member(out, "tls-server-name", settings->server_name);
    add_member(out, "proxy-url", settings->proxy);
    add_member(out, "certificate-authority-data", pq_base64_encode(out->arena, authority));
    if (settings->insecure)
        pq_buf_add_text(out, "\"insecure-skip-tls-verify\":true,");
    pq_buf_format(out, "\"config\":%.*s},", PQ_FMT(settings->plugin.cluster_config));
}

static char **environment_for(pq_arena *arena, const pq_cluster_settings *settings,
                              bool interactive)
{
    const pq_plugin *plugin = &settings->plugin;
    words environment = {0};
    pq_buf info = {.arena = arena};

    pq_buf_add_text(&info, "KUBERNETES_EXEC_INFO={\"kind\":\"ExecCredential\",");
    add_member(&info, "apiVersion", plugin->api_version);
    pq_buf_add_text(&info, "\"spec\":{");
    if (plugin->cluster_config.len)
        describe_cluster(&info, settings);
    pq_buf_format(&info, "\"interactive\":%s}}", interactive ? "true" : "false");

    for (char **variable = environ; *variable; variable++)
        PQ_PUSH(arena, environment, *variable);
    for (size_t i = 0; i < plugin->environment.count; i++)
        set_variable(arena, &environment, plugin->environment.items[i].ptr);
    set_variable(arena, &environment, pq_buf_text(&info).ptr);
    PQ_PUSH(arena, environment, NULL);
    return environment.items;
}

/* Returns 0 or an errno. The plugin shares our standard error, where it tells people what to do. */
static int spawn(pq_arena *arena, const pq_cluster_settings *settings, bool interactive, int output,
                 pid_t *child)
{
    const pq_plugin *plugin = &settings->plugin;
    words arguments = {0};
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t signals;

    PQ_PUSH(arena, arguments, (char *)plugin->command.ptr);
    for (size_t i = 0; i < plugin->arguments.count; i++)
        PQ_PUSH(arena, arguments, (char *)plugin->arguments.items[i].ptr);
    PQ_PUSH(arena, arguments, NULL);

    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    if (!interactive)
        posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);

    /* The server blocks and ignores signals, which a child would inherit. */
    posix_spawnattr_init(&attributes);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    int error = posix_spawnp(child, plugin->command.ptr, &files, &attributes, arguments.items,
                             environment_for(arena, settings, interactive));
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

/* Gathers the child's output until it has ended. Returns NULL, or why it must be stopped. */
static const char *await(pid_t child, int input, int timeout_ms, const atomic_bool *cancelled,
                         pq_buf *output, int *status)
{
    int64_t deadline = pq_clock_ms() + timeout_ms;
    struct pollfd pipe_end = {.fd = input, .events = POLLIN};
    bool ended = false;

    while (output->len <= PQ_PLUGIN_OUTPUT_LIMIT) {
        char chunk[4096];
        bool readable = poll(&pipe_end, 1, ended ? 0 : CHECK_EVERY_MS) > 0;
        ssize_t size = readable ? read(input, chunk, sizeof chunk) : 0;
        if (size > 0)
            pq_buf_add(output, (pq_str){chunk, (size_t)size});
        else if (ended) /* Not the pipe's end: a browser that it started may hold that open. */
            return NULL;
        else if (readable)
            pipe_end.fd = -1;
        ended = ended || waitpid(child, status, WNOHANG) == child;
        if (!ended && (atomic_load(cancelled) || pq_clock_ms() > deadline))
            break;
    }
    if (!ended) {
        kill(child, SIGKILL);
        waitpid(child, status, 0);
    }
    if (output->len > PQ_PLUGIN_OUTPUT_LIMIT)
        return "printed more than the limit of 1 MiB";
    return pq_str_format(output->arena, "did not finish within the limit of %d s",
                         timeout_ms / 1000)
        .ptr;
}

static pq_plugin_result not_started(pq_arena *arena, const pq_plugin *plugin, int error)
{
    pq_str hint = error == ENOENT ? pq_str_trim(plugin->install_hint) : PQ_STR("");

    return failure(arena, plugin,
                   pq_str_format(arena, "could not be started: %s%s%.*s", strerrordesc_np(error),
                                 hint.len ? ". " : "", PQ_FMT(hint))
                       .ptr);
}

pq_plugin_result pq_plugin_run(pq_arena *arena, const pq_cluster_settings *settings,
                               const atomic_bool *cancelled)
{
    const pq_plugin *plugin = &settings->plugin;
    bool interactive = plugin->interaction != PQ_NEVER_ASKS && isatty(STDIN_FILENO);
    int timeout_ms = interactive ? PQ_PLUGIN_TERMINAL_TIMEOUT_MS : PQ_PLUGIN_TIMEOUT_MS;
    pq_buf output = {.arena = arena};
    int ends[2], status = 0;
    pid_t child = 0;

    if (plugin->interaction == PQ_ALWAYS_ASKS && !interactive)
        return failure(arena, plugin,
                       "has interactiveMode Always, but standard input is no terminal");
    if (pipe2(ends, O_CLOEXEC) != 0)
        return not_started(arena, plugin, errno);
    int error = spawn(arena, settings, interactive, ends[1], &child);
    close(ends[1]);
    const char *stopped =
        error ? NULL : await(child, ends[0], timeout_ms, cancelled, &output, &status);
    close(ends[0]);

    if (error)
        return not_started(arena, plugin, error);
    if (stopped)
        return failure(arena, plugin, stopped);
    if (!WIFEXITED(status))
        return failure(arena, plugin, "was ended by a signal");
    if (WEXITSTATUS(status) != 0)
        return failure(arena, plugin,
                       pq_str_format(arena, "failed with status %d", WEXITSTATUS(status)).ptr);
    return pq_plugin_parse(arena, plugin, pq_buf_text(&output));
}
