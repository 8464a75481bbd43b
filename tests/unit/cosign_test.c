/* Signatures that cosign's own commands would not file this way: each is made with the trusted key,
 * and labelled as a signature of the image, but signs something else. */
#include "support/unit.h"

#include "base/table.h"
#include "doc/build.h"
#include "doc/json.h"
#include "registry/cosign.h"

#include <openssl/pem.h>
#include <openssl/sha.h>

#define HEX "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
#define OTHER_HEX "baaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
#define SIGNING "https://sigstore.dev/cosign/sign/v1"
#define IN_TOTO "application/vnd.in-toto+json"

static EVP_PKEY *key;

static pq_registry_reply fetch(void *paths, bool is_head, pq_str path)
{
    const char *body = pq_table_get(paths, path);

    assert_false(is_head);
    return (pq_registry_reply){body ? 200 : 404, pq_str_of(body)};
}

static void put(pq_table *paths, const char *folder, const char *name, const pq_value *content)
{
    pq_buf body = {.arena = paths->arena};

    pq_json_write(&body, content);
    pq_buf_text(&body);
    *pq_table_slot(paths, pq_str_format(paths->arena, "%s/%s", folder, name)) = body.ptr;
}

/* Stores the content under its digest, and returns that. */
static const pq_value *store(pq_table *paths, const char *folder, const pq_value *content)
{
    pq_str text = pq_json_text(paths->arena, content);
    pq_buf digest = {.arena = paths->arena};
    unsigned char hash[SHA256_DIGEST_LENGTH];

    SHA256((const unsigned char *)text.ptr, text.len, hash);
    pq_buf_add_text(&digest, "sha256:");
    for (size_t i = 0; i < sizeof hash; i++)
        pq_buf_format(&digest, "%02x", hash[i]);
    put(paths, folder, pq_buf_text(&digest).ptr, content);
    return pq_string(paths->arena, pq_buf_text(&digest));
}

static const pq_value *sign(pq_arena *arena, pq_str message)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    unsigned char signature[64];
    size_t size = sizeof signature;

    assert_true(
        EVP_DigestSignInit(context, NULL, NULL, NULL, key) &&
        EVP_DigestSign(context, signature, &size, (const unsigned char *)message.ptr, message.len));
    EVP_MD_CTX_free(context);
    return pq_string(arena, pq_base64_encode(arena, (pq_str){(const char *)signature, size}));
}

static const pq_value *manifest(pq_arena *arena, const char *list, const pq_value *descriptor)
{
    return PQ_MAP_OF(arena, {"schemaVersion", pq_int(arena, 2)},
                     {list, PQ_LIST_OF(arena, descriptor)});
}

static bool is_signed(pq_table *paths)
{
    pq_repository repository = {paths->arena, fetch, paths};
    BIO *pem = BIO_new(BIO_s_mem());
    pq_values keys = {0};
    char *text;

    assert_true(PEM_write_bio_PUBKEY(pem, key));
    size_t size = (size_t)BIO_get_mem_data(pem, &text);
    PQ_PUSH(paths->arena, keys, pq_string(paths->arena, (pq_str){text, size}));
    pq_cosign_result result = pq_cosign_verify(&repository, PQ_STR("sha256:" HEX), &keys);
    BIO_free(pem);
    assert_text(repository.error, "");
    assert_int_equal(result.signatures, 1);
    return result.is_signed;
}

static bool tag_counts(pq_arena *a, const char *type, const char *digest)
{
    pq_table paths = {.arena = a};
    const pq_value *image = PQ_MAP_OF(a, {"docker-manifest-digest", pq_cstring(a, digest)});
    const pq_value *payload =
        PQ_MAP_OF(a, {"critical", PQ_MAP_OF(a, {"type", pq_cstring(a, type)}, {"image", image})});
    const pq_value *annotations =
        PQ_MAP_OF(a, {"dev.cosignproject.cosign/signature", sign(a, pq_json_text(a, payload))});
    const pq_value *layer =
        PQ_MAP_OF(a, {"digest", store(&paths, "blobs", payload)}, {"annotations", annotations});

    put(&paths, "manifests", "sha256-" HEX ".sig", manifest(a, "layers", layer));
    return is_signed(&paths);
}

static bool bundle_counts(pq_arena *a, const char *signed_type, const char *predicate,
                          const char *hex)
{
    pq_table paths = {.arena = a};
    const pq_value *subject =
        PQ_MAP_OF(a, {"digest", PQ_MAP_OF(a, {"sha256", pq_cstring(a, hex)})});
    pq_str payload = pq_json_text(a, PQ_MAP_OF(a, {"predicateType", pq_cstring(a, predicate)},
                                               {"subject", PQ_LIST_OF(a, subject)}));
    const pq_value *signature =
        sign(a, pq_str_format(a, "DSSEv1 %zu %s %zu %s", strlen(signed_type), signed_type,
                              payload.len, payload.ptr));
    const pq_value *envelope =
        PQ_MAP_OF(a, {"payloadType", pq_cstring(a, IN_TOTO)},
                  {"payload", pq_string(a, pq_base64_encode(a, payload))},
                  {"signatures", PQ_LIST_OF(a, PQ_MAP_OF(a, {"sig", signature}))});
    const pq_value *layer =
        PQ_MAP_OF(a, {"mediaType", pq_cstring(a, "application/vnd.dev.sigstore.bundle.v0.3+json")},
                  {"digest", store(&paths, "blobs", PQ_MAP_OF(a, {"dsseEnvelope", envelope}))});
    const pq_value *referrer =
        PQ_MAP_OF(a, {"digest", store(&paths, "manifests", manifest(a, "layers", layer))});

    put(&paths, "referrers", "sha256:" HEX, manifest(a, "manifests", referrer));
    return is_signed(&paths);
}

static void a_payload_must_be_a_signature_of_the_digest(void **state)
{
    assert_true(tag_counts(*state, "cosign container image signature", "sha256:" HEX));
    assert_false(tag_counts(*state, "cosign container image signature", "sha256:" OTHER_HEX));
    assert_false(tag_counts(*state, "cosign container image signature", NULL));
    assert_false(tag_counts(*state, "a revocation", "sha256:" HEX));
}

static void so_must_a_bundle_s_statement(void **state)
{
    assert_true(bundle_counts(*state, IN_TOTO, SIGNING, HEX));
    assert_false(bundle_counts(*state, IN_TOTO, SIGNING, OTHER_HEX));
    assert_false(bundle_counts(*state, IN_TOTO, SIGNING, NULL));
    assert_false(bundle_counts(*state, IN_TOTO, "https://slsa.dev/provenance/v1", HEX));
    assert_false(bundle_counts(*state, "text/plain", SIGNING, HEX));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_payload_must_be_a_signature_of_the_digest),
        ARENA_TEST(so_must_a_bundle_s_statement),
    };

    key = EVP_PKEY_Q_keygen(NULL, NULL, "ED25519");
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    EVP_PKEY_free(key);
    return failed;
}
