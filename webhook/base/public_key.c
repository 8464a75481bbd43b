#include "base/public_key.h"

#include "base/ed25519ph.h"

#include <limits.h>
#include <openssl/err.h>
#include <openssl/pem.h>

#define LEAST_RSA_BITS 2048

static void release(void *key)
{
    EVP_PKEY_free(key);
}

static bool holds(pq_str text, const char *part)
{
    return pq_str_find(text, pq_str_of(part)) != PQ_NOT_FOUND;
}

static const char *problem_of_text(pq_str pem)
{
    size_t first = pq_str_find(pem, PQ_STR("-----BEGIN "));

    if (holds(pem, "PRIVATE KEY-----"))
        return "it is a private key";
    if (holds(pem, "CERTIFICATE-----"))
        return "it is a certificate";
    if (first == PQ_NOT_FOUND || pem.len > INT_MAX)
        return "it does not start with -----BEGIN PUBLIC KEY-----";
    return holds(pq_str_slice(pem, first + 1, pem.len), "-----BEGIN ") ? "it holds several keys"
                                                                       : NULL;
}

static const char *problem_of_key(const EVP_PKEY *key)
{
    if (!key)
        return "its PEM is damaged, or has lost its line breaks";
    if (EVP_PKEY_is_a(key, "RSA"))
        return EVP_PKEY_get_bits(key) < LEAST_RSA_BITS ? "it has fewer than 2048 bits" : NULL;
    if (!EVP_PKEY_is_a(key, "EC") && !EVP_PKEY_is_a(key, "ED25519"))
        return "it is no ECDSA, RSA or Ed25519 key";
    return NULL;
}

pq_public_key *pq_public_key_read(pq_arena *arena, pq_str pem, const char **problem)
{
    pem = pq_str_trim(pem);
    *problem = problem_of_text(pem);
    if (*problem)
        return NULL;

    BIO *input = BIO_new_mem_buf(pem.ptr, (int)pem.len);
    EVP_PKEY *key = input ? PEM_read_bio_PUBKEY(input, NULL, NULL, "") : NULL;
    BIO_free(input);
    ERR_clear_error();
    pq_arena_defer(arena, release, key);
    *problem = problem_of_key(key);
    return *problem ? NULL : key;
}

/* `hash` is NULL for Ed25519, which hashes by itself. */
static bool verify(EVP_PKEY *key, const EVP_MD *hash, pq_str message, pq_str signature)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    bool valid = context && EVP_DigestVerifyInit(context, NULL, hash, NULL, key) == 1 &&
                 EVP_DigestVerify(context, (const unsigned char *)signature.ptr, signature.len,
                                  (const unsigned char *)message.ptr, message.len) == 1;

    EVP_MD_CTX_free(context);
    return valid;
}

static bool verify_prehashed(const EVP_PKEY *key, pq_str message, pq_str signature)
{
    unsigned char raw[PQ_ED25519_KEY_SIZE];
    size_t size = sizeof raw;

    return EVP_PKEY_get_raw_public_key(key, raw, &size) == 1 &&
           pq_ed25519ph_verify(raw, message, signature);
}

/* A signature does not say how it was made. cosign 2 uses SHA-256 and plain Ed25519, while cosign 3
 * picks the hash by the key's size and prehashes for Ed25519. */
bool pq_public_key_signed(pq_public_key *key, pq_str message, pq_str signature)
{
    bool valid =
        EVP_PKEY_is_a(key, "ED25519")
            ? verify(key, NULL, message, signature) || verify_prehashed(key, message, signature)
            : verify(key, EVP_sha256(), message, signature) ||
                  verify(key, EVP_sha384(), message, signature) ||
                  verify(key, EVP_sha512(), message, signature);

    ERR_clear_error();
    return valid;
}
