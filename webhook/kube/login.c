#include "kube/login.h"

#include "base/clock.h"
#include "base/thread.h"
#include "kube/plugin.h"
#include "net/http.h"

#include <stdlib.h>

/* The least time between two runs of the plugin. Without it, a failure or an expired token would
 * make every call run the plugin. */
#define PLUGIN_PAUSE_MS 1000

struct pq_login {
    const pq_cluster_settings *settings;
    atomic_bool closing;

    pthread_mutex_t lock; /* guards all that follows */
    pthread_t runner;
    bool running, joinable;
    pq_arena *arena; /* of `result`; NULL before the first run */
    pq_plugin_result result;
    uint64_t generation;
    int64_t ran_ms;
    bool rejected;
};

pq_login *pq_login_new(const pq_cluster_settings *settings)
{
    pq_login *login = pq_alloc(sizeof *login);

    login->settings = settings;
    pthread_mutex_init(&login->lock, NULL);
    return login;
}

void pq_login_free(pq_login *login)
{
    atomic_store(&login->closing, true);
    if (login->joinable)
        pthread_join(login->runner, NULL);
    if (login->arena)
        pq_arena_free(login->arena);
    pthread_mutex_destroy(&login->lock);
    free(login);
}

static void *run_plugin(void *context)
{
    pq_login *login = context;
    pq_arena *arena = pq_arena_new(0);
    pq_plugin_result result = pq_plugin_run(arena, login->settings, &login->closing);

    pthread_mutex_lock(&login->lock);
    if (login->arena)
        pq_arena_free(login->arena);
    login->arena = arena;
    login->result = result;
    login->generation++;
    login->ran_ms = pq_clock_ms();
    login->rejected = login->running = false;
    pthread_mutex_unlock(&login->lock);
    return NULL;
}

static bool needs_renewal(const pq_login *login)
{
    const pq_plugin_result *result = &login->result;

    return !login->arena || login->rejected || result->error.len ||
           (result->expires && time(NULL) >= result->expires);
}

static bool get_from_plugin(pq_login *login, pq_arena *arena, pq_identity *identity)
{
    pthread_mutex_lock(&login->lock);
    bool pausing = login->arena && pq_clock_ms() - login->ran_ms < PLUGIN_PAUSE_MS;
    bool ready = !needs_renewal(login) || (pausing && !login->rejected);
    if (ready) {
        identity->token = pq_str_copy(arena, login->result.token);
        identity->certificate = pq_str_copy(arena, login->result.certificate);
        identity->key = pq_str_copy(arena, login->result.key);
        identity->error = pq_str_copy(arena, login->result.error);
        identity->generation = login->generation;
    } else if (!login->running && !pausing) {
        if (login->joinable)
            pthread_join(login->runner, NULL);
        login->runner = pq_thread_start("login", run_plugin, login);
        login->running = login->joinable = true;
    }
    pthread_mutex_unlock(&login->lock);
    return ready;
}

/* Files are read for each call. Calls are few, and so a rotated file counts at once. */
bool pq_login_get(pq_login *login, pq_arena *arena, pq_identity *identity)
{
    const pq_cluster_settings *settings = login->settings;
    pq_diag diag = {.arena = arena};

    *identity = (pq_identity){0};
    if (!settings->plugin.command.len) {
        pq_material_load(arena, &settings->token, &identity->token, &diag);
        pq_material_load(arena, &settings->certificate, &identity->certificate, &diag);
        pq_material_load(arena, &settings->key, &identity->key, &diag);
    } else if (!get_from_plugin(login, arena, identity)) {
        return false;
    }
    pq_material_load(arena, &settings->authority, &identity->authority, &diag);
    identity->token = pq_str_trim(identity->token);
    if (diag.errors)
        identity->error = pq_diagnostic_text(arena, &diag.diagnostics.items[0]);
    else if (!pq_fits_header(identity->token))
        identity->error = PQ_STR("the token holds a line break or another control character");
    else if (settings->authority.file && !identity->authority.len)
        identity->error = pq_str_format(arena, "%s holds no certificate", settings->authority.file);
    return true;
}

bool pq_login_rejected(pq_login *login, uint64_t generation)
{
    const pq_cluster_settings *settings = login->settings;

    pthread_mutex_lock(&login->lock);
    if (generation == login->generation)
        login->rejected = true;
    pthread_mutex_unlock(&login->lock);
    return settings->plugin.command.len || settings->token.file;
}
