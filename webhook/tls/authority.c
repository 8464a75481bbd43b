/* A watch only triggers a pass. Each pass reads the objects afresh, so that a replica with a stale
 * watch cannot undo another's work. */
#include "tls/authority.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/thread.h"
#include "doc/path.h"
#include "kube/backoff.h"
#include "kube/fact_cache.h"
#include "kube/informer.h"
#include "tls/stored.h"

#include <openssl/x509v3.h>
#include <stdlib.h>

#define TICK_MS 250      /* also the least time between two passes */
#define RECHECK_MS 60000 /* in case the watches are refused */
#define SETTLE_MS 1500   /* for API servers to take up a new caBundle */
/* An uninstall takes our rights away within this time, and so is not left with a stray Secret. */
#define CREATE_DELAY_MS 2000
/* The API server gives its time in whole seconds, so a smaller difference is not worth correcting.
 */
#define SKEW_LIMIT_SECONDS 10

typedef struct {
    pq_collection where;
    pq_informer *informer; /* NULL while it is not watched */
} watched;

struct pq_authority {
    pq_arena *arena;
    pq_authority_options options;
    pq_client *client;
    pthread_t thread;
    watched secret, validating, mutating;
    atomic_bool expects_mutating;
    bool expected_mutating; /* as of the last pass */

    int64_t server_time,
        server_time_ms; /* the API server's clock, and pq_clock_ms when it said so */
    bool is_skewed;

    pq_arena *ring_arena;
    pq_keyring ring; /* the last that the Secret held with a signer in it */
    pq_certificates cas;
    int64_t published_ms; /* since when the configuration has held the ring's bundle, or 0 */

    pq_arena *leaf_arena;
    pq_certificate leaf;

    uint64_t changes_seen;
    int64_t pass_due_ms, rest_until_ms, backoff_ms;
    int64_t create_ms; /* when the missing Secret may be made; 0 while it exists */
    pq_str last_error; /* the last one logged; a literal */
};

/* Logs an error unless it is the same as the last one, and returns false. */
static bool log_error(pq_authority *authority, const char *what, const pq_stored *stored)
{
    if (stored->lost_race || pq_client_interrupted(authority->client) ||
        pq_str_is(authority->last_error, what))
        return false;
    authority->last_error = pq_str_of(what);
    PQ_LOG("error", what, {"resource", stored->where->resource},
           {"namespace", stored->where->namespace}, {"name", stored->where->name},
           {"error", stored->error});
    return false;
}

/* The time by which certificates are dated and rotated. The API server is the one that verifies
 * them, so its clock wins when ours disagrees. */
static int64_t current_time(const pq_authority *authority)
{
    int64_t ours = time(NULL);
    int64_t theirs = authority->server_time + (pq_clock_ms() - authority->server_time_ms) / 1000;

    return authority->server_time && llabs(ours - theirs) > SKEW_LIMIT_SECONDS ? theirs : ours;
}

static pq_stored read_object(pq_authority *authority, const watched *object, pq_arena *arena)
{
    pq_stored stored = pq_stored_read(authority->client, &object->where, arena);
    if (!stored.server_time)
        return stored;

    int64_t skew = time(NULL) - stored.server_time;
    bool is_skewed = llabs(skew) > SKEW_LIMIT_SECONDS;
    if (is_skewed && !authority->is_skewed)
        PQ_LOG("warn", "this node's clock is wrong; certificates follow the API server's",
               {"seconds_ahead", pq_str_format(arena, "%lld", (long long)skew)});
    authority->is_skewed = is_skewed;
    authority->server_time = stored.server_time;
    authority->server_time_ms = pq_clock_ms();
    return stored;
}

static bool is_same_ring(pq_keyring a, pq_keyring b)
{
    return pq_str_equal(a.bundle, b.bundle) && pq_str_equal(a.keys, b.keys);
}

static void adopt(pq_authority *authority, pq_keyring ring)
{
    if (is_same_ring(ring, authority->ring))
        return;
    pq_arena *arena = pq_arena_new(0);
    pq_keyring copy = {pq_str_copy(arena, ring.bundle), pq_str_copy(arena, ring.keys)};
    pq_certificates cas = pq_certificates_read(arena, copy.bundle, copy.keys);
    if (!pq_keyring_signer(&cas, current_time(authority))) {
        pq_arena_free(arena);
        return;
    }
    pq_arena_free(authority->ring_arena);
    authority->ring_arena = arena;
    authority->ring = copy;
    authority->cas = cas;
    authority->published_ms = 0;
}

/* An emptied Secret gets back the ring that we remember, so that nothing else has to change. If we
 * remember none, the new ring starts from the caBundle, as other replicas may be serving under it.
 */
static pq_keyring starting_point(const pq_authority *authority, const pq_stored *secret,
                                 const pq_stored *configuration)
{
    pq_keyring ring = pq_secret_keyring(secret);

    if (pq_certificates_read(secret->arena, ring.bundle, PQ_STR("")).count)
        return ring;
    if (authority->cas.count)
        return authority->ring;
    return (pq_keyring){pq_configuration_bundle(configuration), ring.keys};
}

static bool ensure_secret(pq_authority *authority, pq_stored *secret)
{
    if (!secret->object) {
        if (!authority->create_ms)
            authority->create_ms = pq_clock_ms() + CREATE_DELAY_MS;
        if (pq_clock_ms() < authority->create_ms)
            return false;
        if (!pq_secret_create(secret))
            return log_error(authority, "cannot make the CA Secret; create it empty", secret);
    }
    authority->create_ms = 0;
    return true;
}

static bool reconcile_secret(pq_authority *authority, const pq_stored *configuration,
                             pq_arena *arena)
{
    pq_stored secret = read_object(authority, &authority->secret, arena);

    if (secret.error.len)
        return log_error(authority, "cannot read the CA Secret", &secret);
    if (!ensure_secret(authority, &secret))
        return false;
    pq_keyring stored = pq_secret_keyring(&secret);
    pq_keyring wanted =
        pq_keyring_rotate(arena, starting_point(authority, &secret, configuration),
                          current_time(authority), authority->options.ca_lifetime_ms / 1000);
    if (!is_same_ring(stored, wanted)) {
        if (!pq_secret_write(&secret, wanted)) {
            adopt(authority, stored); /* it may be old, but still good for a leaf */
            return log_error(authority, "cannot write the CA Secret", &secret);
        }
        PQ_LOG("info", "wrote the CA Secret", {"namespace", secret.where->namespace},
               {"name", secret.where->name});
    }
    adopt(authority, wanted);
    return authority->cas.count > 0;
}

static bool reconcile_bundle(pq_authority *authority, pq_stored *configuration)
{
    if (configuration->error.len)
        return log_error(authority, "cannot read the webhook configuration", configuration);
    if (pq_configuration_has_bundle(configuration, authority->ring.bundle))
        return true;
    if (!pq_configuration_write(configuration, authority->ring.bundle))
        return log_error(authority, "cannot write the caBundle", configuration);
    PQ_LOG("info", "wrote the caBundle", {"resource", configuration->where->resource},
           {"name", configuration->where->name});
    return true;
}

static bool reconcile_validating(pq_authority *authority, pq_stored *configuration)
{
    if (!pq_configuration_has_bundle(configuration, authority->ring.bundle))
        authority->published_ms = 0;
    if (!reconcile_bundle(authority, configuration))
        return false;
    if (!authority->published_ms)
        authority->published_ms = pq_clock_ms();
    return true;
}

static void start_watch(pq_authority *authority, watched *object)
{
    pq_arena *arena = pq_arena_new(0);
    const pq_collection *where = &object->where;
    pq_source source = {
        where->group,
        where->version,
        where->resource,
        .namespace = where->namespace,
        .name = where->name,
        .label = pq_str_format(arena, "%s %s", where->resource.ptr, where->name.ptr)};

    PQ_PUSH(arena, source.keep, pq_path_parse(arena, PQ_STR("metadata.resourceVersion")));
    object->informer = pq_informer_new(authority->client, &source, PQ_FACT_MAX_AGE_MS);
    pq_arena_free(arena);
}

static void stop_watch(watched *object)
{
    if (object->informer)
        pq_informer_free(object->informer);
    object->informer = NULL;
}

/* A release that applies no fixes has no right to a mutating configuration, and is not to fill the
 * log with that. */
static bool reconcile_mutating(pq_authority *authority, pq_stored *configuration)
{
    if (configuration->is_forbidden)
        stop_watch(&authority->mutating);
    else if (!configuration->error.len && !authority->mutating.informer)
        start_watch(authority, &authority->mutating);
    return (configuration->is_forbidden && !authority->expected_mutating) ||
           reconcile_bundle(authority, configuration);
}

/* The configurations are read first and written last. Their versions then guard against putting
 * back a bundle that another replica has replaced meanwhile. */
static void make_pass(pq_authority *authority)
{
    pq_arena *arena = pq_arena_new(0);
    pq_stored validating = read_object(authority, &authority->validating, arena);
    pq_stored mutating = read_object(authority, &authority->mutating, arena);
    bool has_secret = reconcile_secret(authority, &validating, arena), in_order = has_secret;

    /* A wiped caBundle is repaired even while the Secret is missing and we may not create it. */
    if (has_secret || (authority->cas.count && !pq_configuration_bundle(&validating).len))
        in_order &= reconcile_validating(authority, &validating);
    if (has_secret || (authority->cas.count && !pq_configuration_bundle(&mutating).len))
        in_order &= reconcile_mutating(authority, &mutating);
    pq_arena_free(arena);

    int64_t now = pq_clock_ms();
    authority->rest_until_ms = now + TICK_MS;
    authority->pass_due_ms = now + (in_order ? RECHECK_MS : pq_backoff(&authority->backoff_ms, 0));
    if (authority->create_ms > now)
        authority->pass_due_ms = pq_earlier(authority->pass_due_ms, authority->create_ms);
    if (in_order) {
        authority->backoff_ms = 0;
        authority->last_error = PQ_STR("");
    }
}

static const pq_certificate *issuer_of_leaf(const pq_authority *authority, int64_t now)
{
    for (size_t i = 0; authority->leaf.x509 && i < authority->cas.count; i++) {
        const pq_certificate *ca = &authority->cas.items[i];
        if (pq_certificate_is_valid(ca, now) &&
            X509_check_issued(ca->x509, authority->leaf.x509) == X509_V_OK)
            return ca;
    }
    return NULL;
}

/* The CA under which a new leaf is due, or NULL. */
static const pq_certificate *due_issuer(const pq_authority *authority, int64_t now)
{
    const pq_certificate *signer = pq_keyring_signer(&authority->cas, now);
    const pq_certificate *issuer = issuer_of_leaf(authority, now);
    const pq_certificate *leaf = &authority->leaf;
    bool settled = authority->published_ms && pq_clock_ms() - authority->published_ms >= SETTLE_MS;

    if (!issuer || !pq_certificate_is_valid(leaf, now) || (signer != issuer && settled))
        return signer;
    bool is_half_used = (now - leaf->made) * 2 >= leaf->ends - leaf->made;
    return is_half_used && issuer->key && leaf->ends < issuer->ends ? issuer : NULL;
}

static void renew_leaf(pq_authority *authority)
{
    const pq_authority_options *options = &authority->options;
    int64_t now = current_time(authority);
    const pq_certificate *issuer = due_issuer(authority, now);

    if (!issuer)
        return;
    pq_arena *arena = pq_arena_new(0);
    pq_certificate leaf = pq_certificate_new_leaf(arena, issuer, &options->names, now,
                                                  options->leaf_lifetime_ms / 1000);
    if (!leaf.x509) {
        log_error(authority, "cannot sign a certificate",
                  &(pq_stored){.where = &authority->secret.where});
        pq_arena_free(arena);
        return;
    }
    pq_buf chain = {.arena = arena}, key = {.arena = arena};
    pq_certificate_write(&chain, &leaf);
    pq_certificate_write(&chain, issuer);
    pq_certificate_write_key(&key, &leaf);
    options->serve(options->context, pq_buf_text(&chain), pq_buf_text(&key), now);
    pq_arena_free(authority->leaf_arena);
    authority->leaf_arena = arena;
    authority->leaf = leaf;
}

static uint64_t changes_of(const watched *object)
{
    return object->informer ? pq_informer_status_of(object->informer)->changes : 0;
}

static bool is_pass_due(pq_authority *authority)
{
    uint64_t changes = changes_of(&authority->secret) + changes_of(&authority->validating) +
                       changes_of(&authority->mutating);
    bool expects_mutating = atomic_load(&authority->expects_mutating);
    bool has_changed =
        changes != authority->changes_seen || expects_mutating != authority->expected_mutating;
    bool has_aged = !authority->backoff_ms &&
                    pq_keyring_needs_rotation(&authority->cas, current_time(authority));
    int64_t now = pq_clock_ms();

    if (now < authority->rest_until_ms ||
        (!has_changed && now < authority->pass_due_ms && !has_aged))
        return false;
    authority->changes_seen = changes;
    authority->expected_mutating = expects_mutating;
    return true;
}

static void *run(void *context)
{
    pq_authority *authority = context;

    while (!pq_client_interrupted(authority->client)) {
        if (is_pass_due(authority))
            make_pass(authority);
        renew_leaf(authority);
        int64_t due = pq_earlier(pq_informer_tick(authority->secret.informer),
                                 pq_informer_tick(authority->validating.informer));
        if (authority->mutating.informer)
            due = pq_earlier(due, pq_informer_tick(authority->mutating.informer));
        pq_client_run(authority->client, pq_earlier(due, pq_clock_ms() + TICK_MS));
    }
    return NULL;
}

static bool is_name(pq_str text)
{
    return text.len && pq_str_find_byte(text, '/') == PQ_NOT_FOUND;
}

static bool check_options(const pq_authority_options *options, pq_diag *diag)
{
    size_t errors = diag->errors;
    pq_location nowhere = {0};
    pq_str namespace, name;

    if (!pq_str_cut(pq_str_of(options->secret), '/', &namespace, &name) || !is_name(namespace) ||
        !is_name(name))
        pq_diag_fail(diag, nowhere, "--ca-secret must be NAMESPACE/NAME");
    if (!is_name(pq_str_of(options->configuration)))
        pq_diag_fail(diag, nowhere, "--ca-secret needs --webhook-configuration NAME");
    if (!options->names.count)
        pq_diag_fail(diag, nowhere, "--ca-secret needs at least one --tls-name");
    for (size_t i = 0; i < options->names.count; i++)
        if (!pq_certificate_name_is_valid(options->names.items[i]))
            pq_diag_fail(diag, nowhere, "--tls-name %s is neither a DNS name nor an IP address",
                         pq_str_quote(diag->arena, options->names.items[i]));
    if (options->leaf_lifetime_ms && options->leaf_lifetime_ms < PQ_SHORTEST_LEAF_LIFETIME_MS)
        pq_diag_fail(diag, nowhere, "--leaf-lifetime must be at least %ds",
                     PQ_SHORTEST_LEAF_LIFETIME_MS / 1000);
    if (options->ca_lifetime_ms && options->ca_lifetime_ms < PQ_SHORTEST_CA_LIFETIME_MS)
        pq_diag_fail(diag, nowhere, "--ca-lifetime must be at least %ds",
                     PQ_SHORTEST_CA_LIFETIME_MS / 1000);
    return diag->errors == errors;
}

static pq_authority_options copy_options(pq_arena *arena, const pq_authority_options *options)
{
    pq_authority_options copy = {.serve = options->serve, .context = options->context};

    copy.leaf_lifetime_ms =
        options->leaf_lifetime_ms ? options->leaf_lifetime_ms : PQ_LEAF_LIFETIME_MS;
    copy.ca_lifetime_ms = options->ca_lifetime_ms ? options->ca_lifetime_ms : PQ_CA_LIFETIME_MS;
    for (size_t i = 0; i < options->names.count; i++)
        PQ_PUSH(arena, copy.names, pq_str_copy(arena, options->names.items[i]));
    return copy;
}

static void name_objects(pq_authority *authority, const pq_authority_options *options)
{
    pq_collection secret = {PQ_STR(""), PQ_STR("v1"), PQ_STR("secrets")};
    pq_str namespace, name;

    pq_str_cut(pq_str_of(options->secret), '/', &namespace, &name);
    secret.namespace = pq_str_copy(authority->arena, namespace);
    secret.name = pq_str_copy(authority->arena, name);
    authority->secret.where = secret;
    authority->validating.where = authority->mutating.where =
        (pq_collection){PQ_STR("admissionregistration.k8s.io"), PQ_STR("v1"),
                        .name = pq_str_copy(authority->arena, pq_str_of(options->configuration))};
    authority->validating.where.resource = PQ_STR("validatingwebhookconfigurations");
    authority->mutating.where.resource = PQ_STR("mutatingwebhookconfigurations");
}

pq_authority *pq_authority_start(const pq_authority_options *options, pq_diag *diag)
{
    if (!check_options(options, diag))
        return NULL;

    pq_arena *arena = pq_arena_new(0);
    pq_authority *authority = PQ_NEW(arena, pq_authority);
    authority->arena = arena;
    authority->ring_arena = pq_arena_new(0);
    authority->leaf_arena = pq_arena_new(0);
    authority->options = copy_options(arena, options);
    authority->client = pq_client_new(options->cluster);
    name_objects(authority, options);
    start_watch(authority, &authority->secret);
    start_watch(authority, &authority->validating);
    authority->thread = pq_thread_start("authority", run, authority);
    return authority;
}

void pq_authority_expect_mutating(pq_authority *authority, bool expected)
{
    if (authority)
        atomic_store(&authority->expects_mutating, expected);
}

void pq_authority_stop(pq_authority *authority)
{
    if (!authority)
        return;
    pq_client_interrupt(authority->client);
    pthread_join(authority->thread, NULL);
    stop_watch(&authority->secret);
    stop_watch(&authority->validating);
    stop_watch(&authority->mutating);
    pq_client_free(authority->client);
    pq_arena_free(authority->leaf_arena);
    pq_arena_free(authority->ring_arena);
    pq_arena_free(authority->arena);
}
