#include "net/trust.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/table.h"

#include <dirent.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>

#define USUAL_FOLDERS "/etc/ssl/certs:/etc/pki/tls/certs"

/* Debian, Fedora, openSUSE, RHEL and Alpine. The first that exists is used. */
static const char *const usual_bundles[] = {
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/ssl/ca-bundle.pem",
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
    "/etc/ssl/cert.pem",
};

struct pq_trust {
    const char *extra_file;

    pthread_mutex_t lock; /* guards what follows */
    X509_STORE *store;    /* NULL until it is first needed */
    size_t extra_hash;    /* of the bytes that the extra file had then */
};

/* Returns whether the file exists. `seen` holds the files that were loaded under other names. */
static bool load_file(X509_STORE *store, pq_table *seen, const char *path)
{
    struct stat status;

    if (stat(path, &status) != 0 || S_ISDIR(status.st_mode))
        return false;
    uint64_t identity[] = {status.st_dev, status.st_ino};
    if (pq_table_add(seen, PQ_KEY_OF(identity)))
        X509_STORE_load_file(store, path);
    return true;
}

/* Every file counts, and not only those that `openssl rehash` has named. */
static void load_folder(X509_STORE *store, pq_table *seen, const char *path)
{
    DIR *folder = opendir(path);

    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        load_file(store, seen, pq_str_format(seen->arena, "%s/%s", path, entry->d_name).ptr);
    closedir(folder);
}

static void load_system(X509_STORE *store, pq_arena *arena)
{
    pq_str bundle = pq_str_of(getenv("SSL_CERT_FILE"));
    pq_str folders = pq_str_of(getenv("SSL_CERT_DIR"));
    pq_table seen = {.arena = arena};

    if (bundle.len)
        load_file(store, &seen, bundle.ptr);
    for (size_t i = 0; !bundle.len && i < PQ_COUNT(usual_bundles); i++)
        if (load_file(store, &seen, usual_bundles[i]))
            break;
    folders = folders.len ? folders : PQ_STR(USUAL_FOLDERS);
    for (bool more = true; more;) {
        pq_str folder;
        more = pq_str_cut(folders, ':', &folder, &folders);
        load_folder(store, &seen, pq_str_copy(arena, folder).ptr);
    }
}

/* Adds the certificates of a user's file, and returns whether it has any. */
static bool load_extra(X509_STORE *store, const char *path, pq_diag *diag)
{
    pq_str bytes, text;
    size_t count = 0;

    if (!pq_file_read(diag->arena, path, &bytes, diag) ||
        !pq_file_decode(diag->arena, path, bytes, &text, diag))
        return false;
    BIO *input = BIO_new_mem_buf(text.ptr, (int)text.len);
    for (X509 *certificate; input && (certificate = PEM_read_bio_X509(input, NULL, NULL, ""));) {
        count += X509_STORE_add_cert(store, certificate) == 1;
        X509_free(certificate);
    }
    BIO_free(input);
    ERR_clear_error();
    return count || pq_diag_fail(diag, (pq_location){path},
                                 "the file holds no certificate; give one in PEM, which starts "
                                 "with -----BEGIN CERTIFICATE-----");
}

pq_trust *pq_trust_new(const char *extra_file, pq_diag *diag)
{
    if (extra_file) {
        X509_STORE *trial = X509_STORE_new();
        bool usable = load_extra(trial, extra_file, diag);
        X509_STORE_free(trial);
        if (!usable)
            return NULL;
    }
    pq_trust *trust = pq_alloc(sizeof *trust);
    trust->extra_file = extra_file;
    pthread_mutex_init(&trust->lock, NULL);
    return trust;
}

void pq_trust_free(pq_trust *trust)
{
    if (!trust)
        return;
    X509_STORE_free(trust->store);
    pthread_mutex_destroy(&trust->lock);
    free(trust);
}

/* An extra file that has gone bad leaves the earlier authorities in force. */
static void load(pq_trust *trust)
{
    X509_STORE *store = X509_STORE_new();
    pq_arena *arena = pq_arena_new(0);
    pq_diag unshown = {.arena = arena};

    if (store &&
        (!trust->extra_file || load_extra(store, trust->extra_file, &unshown) || !trust->store)) {
        load_system(store, arena);
        /* As in Go, a certificate in the store is trusted even if it is not self-signed. */
        X509_STORE_set_flags(store, X509_V_FLAG_PARTIAL_CHAIN);
        X509_STORE_free(trust->store);
        trust->store = store;
    } else {
        X509_STORE_free(store);
    }
    ERR_clear_error(); /* from files that hold no certificate */
    pq_arena_free(arena);
}

static size_t hash_of_file(const char *path)
{
    pq_diag unshown = {.arena = pq_arena_new(0)};
    pq_str bytes;
    size_t hash = pq_file_read(unshown.arena, path, &bytes, &unshown) ? pq_hash(bytes) : 0;

    pq_arena_free(unshown.arena);
    return hash;
}

bool pq_trust_apply(pq_trust *trust, SSL_CTX *context)
{
    size_t hash = trust->extra_file ? hash_of_file(trust->extra_file) : 0;

    pthread_mutex_lock(&trust->lock);
    if (!trust->store || hash != trust->extra_hash)
        load(trust);
    trust->extra_hash = hash;
    bool applied = trust->store && SSL_CTX_set1_verify_cert_store(context, trust->store) == 1;
    pthread_mutex_unlock(&trust->lock);
    return applied;
}
