#include "tls/certificate.h"

#include "base/random.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>
#include <stdlib.h>

#define SERIAL_BITS 127
#define NAME_LIMIT 253

typedef struct {
    int nid;
    const char *value;
} extension;

static const extension ca_extensions[] = {
    {NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
    {NID_key_usage, "critical,keyCertSign"},
    {NID_subject_key_identifier, "hash"},
    {0},
};

static const extension leaf_extensions[] = {
    {NID_basic_constraints, "critical,CA:FALSE"},
    {NID_key_usage, "critical,digitalSignature"},
    {NID_ext_key_usage, "serverAuth"},
    {NID_subject_key_identifier, "hash"},
    {NID_authority_key_identifier, "keyid,issuer"},
    {0},
};

static void free_x509(void *x509)
{
    X509_free(x509);
}

static void free_key(void *key)
{
    EVP_PKEY_free(key);
}

static bool set_serial(X509 *x509)
{
    BIGNUM *serial = BN_new();
    bool set = serial && BN_rand(serial, SERIAL_BITS, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) &&
               BN_to_ASN1_INTEGER(serial, X509_get_serialNumber(x509));

    BN_free(serial);
    return set;
}

/* An unsigned certificate with a new key. */
static bool begin(pq_arena *arena, pq_certificate *made, const char *subject)
{
    X509 *x509 = made->x509 = X509_new();

    made->begins = made->made - PQ_BACKDATE_SECONDS;
    made->key = EVP_EC_gen("P-256");
    pq_arena_defer(arena, free_x509, x509);
    pq_arena_defer(arena, free_key, made->key);
    return x509 && made->key && X509_set_version(x509, X509_VERSION_3) && set_serial(x509) &&
           X509_set_pubkey(x509, made->key) &&
           ASN1_TIME_set(X509_getm_notBefore(x509), made->begins) &&
           ASN1_TIME_set(X509_getm_notAfter(x509), made->ends) &&
           X509_NAME_add_entry_by_txt(X509_get_subject_name(x509), "CN", MBSTRING_ASC,
                                      (const unsigned char *)subject, -1, -1, 0);
}

static bool sign(X509 *x509, const pq_certificate *issuer, const extension *extensions)
{
    X509V3_CTX context;
    bool whole = X509_set_issuer_name(x509, X509_get_subject_name(issuer->x509));

    X509V3_set_ctx(&context, issuer->x509, x509, NULL, NULL, 0);
    for (; whole && extensions->nid; extensions++) {
        X509_EXTENSION *made =
            X509V3_EXT_nconf_nid(NULL, &context, extensions->nid, extensions->value);
        whole = made && X509_add_ext(x509, made, -1);
        X509_EXTENSION_free(made);
    }
    /* With no digest named, OpenSSL takes the one that suits the key. */
    return whole && X509_sign(x509, issuer->key, NULL) > 0;
}

pq_certificate pq_certificate_new_ca(pq_arena *arena, int64_t now, int64_t seconds)
{
    pq_certificate ca = {.made = now, .ends = now + seconds};
    /* Two CAs stand in the bundle during a change, and verifiers look them up by name. */
    const char *subject = pq_str_format(arena, "pratique CA %08x", pq_random()).ptr;

    return begin(arena, &ca, subject) && sign(ca.x509, &ca, ca_extensions) ? ca
                                                                           : (pq_certificate){0};
}

static bool is_address(pq_str name)
{
    char text[INET6_ADDRSTRLEN];
    struct in6_addr address;

    snprintf(text, sizeof text, "%.*s", PQ_FMT(name));
    return strlen(text) == name.len &&
           (inet_pton(AF_INET, text, &address) == 1 || inet_pton(AF_INET6, text, &address) == 1);
}

bool pq_certificate_name_is_valid(pq_str name)
{
    for (size_t i = 0; i < name.len; i++)
        if (!isalnum((unsigned char)name.ptr[i]) && !(name.ptr[i] && strchr("-._*", name.ptr[i])))
            return is_address(name);
    return name.len > 0 && name.len <= NAME_LIMIT;
}

static bool add_names(pq_arena *arena, X509 *x509, const pq_strs *names)
{
    pq_buf list = {.arena = arena};

    for (size_t i = 0; i < names->count; i++)
        pq_buf_format(&list, "%s%s:%.*s", i ? "," : "", is_address(names->items[i]) ? "IP" : "DNS",
                      PQ_FMT(names->items[i]));
    X509_EXTENSION *made =
        X509V3_EXT_nconf_nid(NULL, NULL, NID_subject_alt_name, pq_buf_text(&list).ptr);
    bool added = made && X509_add_ext(x509, made, -1);
    X509_EXTENSION_free(made);
    return added;
}

pq_certificate pq_certificate_new_leaf(pq_arena *arena, const pq_certificate *issuer,
                                       const pq_strs *names, int64_t now, int64_t seconds)
{
    pq_certificate leaf = {.made = now, .ends = now + seconds};

    if (leaf.ends > issuer->ends)
        leaf.ends = issuer->ends;
    return begin(arena, &leaf, "pratique") && add_names(arena, leaf.x509, names) &&
                   sign(leaf.x509, issuer, leaf_extensions)
               ? leaf
               : (pq_certificate){0};
}

int64_t pq_certificate_time(const ASN1_TIME *time)
{
    struct tm fields = {0};
    return ASN1_TIME_to_tm(time, &fields) ? timegm(&fields) : 0;
}

static void attach_keys(pq_arena *arena, pq_certificates *certificates, pq_str keys)
{
    BIO *input = BIO_new_mem_buf(keys.len ? keys.ptr : "", (int)keys.len);
    char no_password[] = ""; /* or OpenSSL would ask the terminal for one */

    for (EVP_PKEY *key; input && (key = PEM_read_bio_PrivateKey(input, NULL, NULL, no_password));) {
        pq_arena_defer(arena, free_key, key);
        for (size_t i = 0; i < certificates->count; i++) {
            X509 *x509 = certificates->items[i].x509;
            if (X509_check_ca(x509) && X509_check_private_key(x509, key))
                certificates->items[i].key = key;
        }
    }
    BIO_free(input);
}

pq_certificates pq_certificates_read(pq_arena *arena, pq_str pem, pq_str keys)
{
    BIO *input = BIO_new_mem_buf(pem.len ? pem.ptr : "", (int)pem.len);
    pq_certificates certificates = {0};
    char no_password[] = "";

    for (X509 *x509; input && (x509 = PEM_read_bio_X509(input, NULL, NULL, no_password));) {
        int64_t begins = pq_certificate_time(X509_get0_notBefore(x509));
        pq_certificate each = {x509, .begins = begins, .made = begins,
                               .ends = pq_certificate_time(X509_get0_notAfter(x509))};
        pq_arena_defer(arena, free_x509, x509);
        if (each.ends - each.made > PQ_BACKDATE_SECONDS)
            each.made += PQ_BACKDATE_SECONDS;
        PQ_PUSH(arena, certificates, each);
    }
    BIO_free(input);
    attach_keys(arena, &certificates, keys);
    ERR_clear_error(); /* The end of the input leaves an error, which libcurl would take as its own.
                        */
    return certificates;
}

static void append_bio(pq_buf *out, BIO *memory, bool written)
{
    char *bytes = NULL;

    if (!written)
        pq_arena_exhausted(out->arena);
    long size = BIO_get_mem_data(memory, &bytes);
    pq_buf_add(out, (pq_str){bytes, (size_t)size});
    BIO_free(memory);
}

void pq_certificate_write(pq_buf *out, const pq_certificate *certificate)
{
    BIO *memory = BIO_new(BIO_s_mem());
    append_bio(out, memory, memory && PEM_write_bio_X509(memory, certificate->x509));
}

void pq_certificate_write_key(pq_buf *out, const pq_certificate *certificate)
{
    BIO *memory = BIO_new(BIO_s_mem());
    append_bio(out, memory,
               memory &&
                   PEM_write_bio_PrivateKey(memory, certificate->key, NULL, NULL, 0, NULL, NULL));
}
