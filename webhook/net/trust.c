#include "net/trust.h"

#include "base/hash.h"
#include "base/table.h"
#include "net/followed_file.h"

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
    pq_arena *arena;
    pq_file extra; /* as first read; its path is NULL if there is none */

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
static bool load_extra(X509_STORE *store, const pq_file *file, pq_diag *diag)
{
    pq_str text;
    size_t count = 0;

    if (!pq_file_decode(diag->arena, file->path, file->bytes, &text, diag))
        return false;
    BIO *input = BIO_new_mem_buf(text.ptr, (int)text.len);
    for (X509 *certificate; input && (certificate = PEM_read_bio_X509(input, NULL, NULL, ""));) {
        count += X509_STORE_add_cert(store, certificate) == 1;
        X509_free(certificate);
    }
    BIO_free(input);
    ERR_clear_error();
    return count || pq_diag_fail(diag, (pq_location){file->path},
                                 "the file holds no certificate; give one in PEM, which starts "
                                 "with -----BEGIN CERTIFICATE-----");
}

static bool is_usable(const pq_file *extra, pq_diag *diag)
{
    X509_STORE *store = X509_STORE_new();
    bool usable = load_extra(store, extra, diag);

    X509_STORE_free(store);
    return usable;
}

pq_trust *pq_trust_new(const char *extra_file, pq_diag *diag)
{
    pq_trust *trust = pq_alloc(sizeof *trust);

    trust->arena = pq_arena_new(0);
    trust->extra.path = extra_file;
    pthread_mutex_init(&trust->lock, NULL);
    if (!extra_file || (pq_file_read(trust->arena, extra_file, &trust->extra.bytes, diag) &&
                        is_usable(&trust->extra, diag)))
        return trust;
    pq_trust_free(trust);
    return NULL;
}

void pq_trust_free(pq_trust *trust)
{
    if (!trust)
        return;
    X509_STORE_free(trust->store);
    pthread_mutex_destroy(&trust->lock);
    pq_arena_free(trust->arena);
    free(trust);
}

static void load(pq_trust *trust, const pq_file *extra, pq_diag *diag)
{
    X509_STORE_free(trust->store);
    trust->store = X509_STORE_new();
    trust->extra_hash = pq_hash(extra->bytes);
    if (!trust->store)
        return;
    if (extra->path)
        load_extra(trust->store, extra, diag);
    load_system(trust->store, diag->arena);
    /* As in Go, a certificate in the store is trusted even if it is not self-signed. */
    X509_STORE_set_flags(trust->store, X509_V_FLAG_PARTIAL_CHAIN);
    ERR_clear_error(); /* from files that hold no certificate */
}

bool pq_trust_apply(pq_trust *trust, SSL_CTX *context)
{
    pq_diag unshown = {.arena = pq_arena_new(0)};
    pq_file now;

    pthread_mutex_lock(&trust->lock);
    /* An extra file that has gone bad leaves the earlier authorities in force. */
    if (trust->extra.path && pq_file_read_again(unshown.arena, &trust->extra, &now, &unshown) &&
        pq_hash(now.bytes) != trust->extra_hash && is_usable(&now, &unshown))
        load(trust, &now, &unshown);
    if (!trust->store)
        load(trust, &trust->extra, &unshown);
    bool applied = trust->store && SSL_CTX_set1_verify_cert_store(context, trust->store) == 1;
    pthread_mutex_unlock(&trust->lock);
    pq_arena_free(unshown.arena);
    return applied;
}
