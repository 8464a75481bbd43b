/* Watches only say when to look. Each pass reads both objects afresh, so that a replica with a
 * stale watch cannot undo another's work. */
#include "tls/authority.h"

#include "base/clock.h"
#include "base/log.h"
#include "doc/path.h"
#include "kube/backoff.h"
#include "kube/fact_cache.h"
#include "kube/informer.h"
#include "tls/stored.h"

#include <openssl/x509v3.h>
#include <pthread.h>
#include <stdlib.h>

#define TICK_MS 250      /* also the least time between two passes */
#define RECHECK_MS 60000 /* in case the watches are refused */
#define SETTLE_MS 1500   /* for API servers to take up a new caBundle */
/* An uninstall takes our rights away within this time, and so is not left with a stray Secret. */
#define CREATE_DELAY_MS 2000

typedef struct {
    pq_collection where;
    pq_informer *informer;
} watched;

struct pq_authority {
    pq_arena *arena;
    pq_authority_options options;
    pq_client *client;
    pthread_t thread;
    watched secret, configuration;

    pq_arena *ring_arena;
    pq_keyring ring; /* the last that the Secret held with a signer in it */
    pq_certificates cas;
    int64_t published_ms; /* since when the configuration has held the ring's bundle, or 0 */

    pq_arena *leaf_arena;
    pq_certificate leaf;

    uint64_t changes_seen;
    int64_t pass_due_ms, rest_until_ms, backoff_ms;
    int64_t create_ms; /* when the missing Secret may be made; 0 while it exists */
    pq_str complaint;  /* the last one logged; a literal */
};

/* Logs trouble when it begins, and returns false. */
static bool complain(pq_authority *authority, const char *what, const pq_stored *stored)
{
    if (stored->lost_race || pq_client_interrupted(authority->client) ||
        pq_str_is(authority->complaint, what))
        return false;
    authority->complaint = pq_str_of(what);
    PQ_LOG("error", what, {"namespace", stored->where->namespace}, {"name", stored->where->name},
           {"error", stored->error});
    return false;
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
    if (!pq_keyring_signer(&cas, time(NULL))) {
        pq_arena_free(arena);
        return;
    }
    pq_arena_free(authority->ring_arena);
    authority->ring_arena = arena;
    authority->ring = copy;
    authority->cas = cas;
    authority->published_ms = 0;
}

/* An emptied Secret gets back what we remember, so that nothing else has to change. Failing that,
 * the new ring starts from what the API server trusts now: other replicas may be serving under it.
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
            return complain(authority, "cannot make the CA Secret; create it empty", secret);
    }
    authority->create_ms = 0;
    return true;
}

static bool tend_secret(pq_authority *authority, const pq_stored *configuration, pq_arena *arena)
{
    pq_stored secret = pq_stored_read(authority->client, &authority->secret.where, arena);

    if (secret.error.len)
        return complain(authority, "cannot read the CA Secret", &secret);
    if (!ensure_secret(authority, &secret))
        return false;
    pq_keyring stored = pq_secret_keyring(&secret);
    pq_keyring wanted = pq_keyring_rotate(arena, starting_point(authority, &secret, configuration),
                                          time(NULL), authority->options.ca_lifetime_ms / 1000);
    if (!is_same_ring(stored, wanted)) {
        if (!pq_secret_write(&secret, wanted)) {
            adopt(authority, stored); /* it may be old, but still good for a leaf */
            return complain(authority, "cannot write the CA Secret", &secret);
        }
        PQ_LOG("info", "wrote the CA Secret", {"namespace", secret.where->namespace},
               {"name", secret.where->name});
    }
    adopt(authority, wanted);
    return authority->cas.count > 0;
}

static bool tend_configuration(pq_authority *authority, pq_stored *configuration)
{
    if (configuration->error.len)
        return complain(authority, "cannot read the webhook configuration", configuration);
    if (!pq_configuration_has_bundle(configuration, authority->ring.bundle)) {
        authority->published_ms = 0;
        if (!pq_configuration_write(configuration, authority->ring.bundle))
            return complain(authority, "cannot write the caBundle", configuration);
        PQ_LOG("info", "wrote the caBundle", {"name", configuration->where->name});
    }
    if (!authority->published_ms)
        authority->published_ms = pq_clock_ms();
    return true;
}

/* The configuration is read first and written last. Its version then guards against putting back a
 * bundle that another replica has replaced meanwhile. */
static void make_pass(pq_authority *authority)
{
    pq_arena *arena = pq_arena_new(0);
    pq_stored configuration =
        pq_stored_read(authority->client, &authority->configuration.where, arena);
    bool in_order = tend_secret(authority, &configuration, arena);

    /* A missing Secret that we may not create must not keep a wiped caBundle from its repair. */
    if (in_order || (authority->cas.count && !pq_configuration_bundle(&configuration).len))
        in_order &= tend_configuration(authority, &configuration);
    pq_arena_free(arena);

    int64_t now = pq_clock_ms();
    authority->rest_until_ms = now + TICK_MS;
    authority->pass_due_ms = now + (in_order ? RECHECK_MS : pq_backoff(&authority->backoff_ms, 0));
    if (authority->create_ms > now)
        authority->pass_due_ms = pq_earlier(authority->pass_due_ms, authority->create_ms);
    if (in_order) {
        authority->backoff_ms = 0;
        authority->complaint = PQ_STR("");
    }
}

static const pq_certificate *issuer_of_leaf(const pq_authority *authority, int64_t now)
{
    for (size_t i = 0; authority->leaf.x509 && i < authority->cas.count; i++) {
        const pq_certificate *ca = &authority->cas.items[i];
        if (now < ca->ends && X509_check_issued(ca->x509, authority->leaf.x509) == X509_V_OK)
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

    if (!issuer || now >= leaf->ends || (signer != issuer && settled))
        return signer;
    bool is_half_used = (now - leaf->made) * 2 >= leaf->ends - leaf->made;
    return is_half_used && issuer->key && leaf->ends < issuer->ends ? issuer : NULL;
}

static void tend_leaf(pq_authority *authority)
{
    const pq_authority_options *options = &authority->options;
    int64_t now = time(NULL);
    const pq_certificate *issuer = due_issuer(authority, now);

    if (!issuer)
        return;
    pq_arena *arena = pq_arena_new(0);
    pq_certificate leaf = pq_certificate_new_leaf(arena, issuer, &options->names, now,
                                                  options->leaf_lifetime_ms / 1000);
    if (!leaf.x509) {
        complain(authority, "cannot sign a certificate",
                 &(pq_stored){.where = &authority->secret.where});
        pq_arena_free(arena);
        return;
    }
    pq_buf chain = {.arena = arena}, key = {.arena = arena};
    pq_certificate_write(&chain, &leaf);
    pq_certificate_write(&chain, issuer);
    pq_certificate_write_key(&key, &leaf);
    options->serve(options->context, pq_buf_text(&chain), pq_buf_text(&key));
    pq_arena_free(authority->leaf_arena);
    authority->leaf_arena = arena;
    authority->leaf = leaf;
}

static bool is_pass_due(pq_authority *authority)
{
    uint64_t changes = pq_informer_status_of(authority->secret.informer)->changes +
                       pq_informer_status_of(authority->configuration.informer)->changes;
    bool has_aged =
        !authority->backoff_ms && pq_keyring_needs_rotation(&authority->cas, time(NULL));
    int64_t now = pq_clock_ms();

    if (now < authority->rest_until_ms ||
        (changes == authority->changes_seen && now < authority->pass_due_ms && !has_aged))
        return false;
    authority->changes_seen = changes;
    return true;
}

static void *run(void *context)
{
    pq_authority *authority = context;

    while (!pq_client_interrupted(authority->client)) {
        if (is_pass_due(authority))
            make_pass(authority);
        tend_leaf(authority);
        int64_t due = pq_earlier(pq_informer_tick(authority->secret.informer),
                                 pq_informer_tick(authority->configuration.informer));
        pq_client_run(authority->client, pq_earlier(due, pq_clock_ms() + TICK_MS));
    }
    return NULL;
}

static watched watch(pq_authority *authority, pq_collection where)
{
    pq_arena *arena = authority->arena;

    where.namespace = pq_str_copy(arena, where.namespace);
    where.name = pq_str_copy(arena, where.name);
    pq_source source = {where.group,
                        where.version,
                        where.resource,
                        .namespace = where.namespace,
                        .name = where.name,
                        .label = pq_str_format(arena, "%s %s", where.resource.ptr, where.name.ptr)};
    PQ_PUSH(arena, source.keep, pq_path_parse(arena, PQ_STR("metadata.resourceVersion")));
    return (watched){where, pq_informer_new(authority->client, &source, PQ_FACT_MAX_AGE_MS)};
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

pq_authority *pq_authority_start(const pq_authority_options *options, pq_diag *diag)
{
    pq_collection secret = {PQ_STR(""), PQ_STR("v1"), PQ_STR("secrets")};
    pq_collection configuration = {PQ_STR("admissionregistration.k8s.io"), PQ_STR("v1"),
                                   PQ_STR("validatingwebhookconfigurations"),
                                   .name = pq_str_of(options->configuration)};

    if (!check_options(options, diag))
        return NULL;
    pq_str_cut(pq_str_of(options->secret), '/', &secret.namespace, &secret.name);

    pq_arena *arena = pq_arena_new(0);
    pq_authority *authority = PQ_NEW(arena, pq_authority);
    authority->arena = arena;
    authority->ring_arena = pq_arena_new(0);
    authority->leaf_arena = pq_arena_new(0);
    authority->options = copy_options(arena, options);
    authority->client = pq_client_new(options->cluster);
    authority->secret = watch(authority, secret);
    authority->configuration = watch(authority, configuration);
    if (pthread_create(&authority->thread, NULL, run, authority) != 0)
        abort();
    return authority;
}

void pq_authority_stop(pq_authority *authority)
{
    if (!authority)
        return;
    pq_client_interrupt(authority->client);
    pthread_join(authority->thread, NULL);
    pq_informer_free(authority->secret.informer);
    pq_informer_free(authority->configuration.informer);
    pq_client_free(authority->client);
    pq_arena_free(authority->leaf_arena);
    pq_arena_free(authority->ring_arena);
    pq_arena_free(authority->arena);
}
