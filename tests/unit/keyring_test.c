/* The succession of CAs, on a clock of our own. */
#include "support/unit.h"

#include "tls/keyring.h"

#define START INT64_C(1700000000)
#define DAY INT64_C(86400)
#define LIFETIME (60 * DAY)

static pq_certificates cas_of(pq_arena *arena, pq_keyring ring)
{
    return pq_certificates_read(arena, ring.bundle, ring.keys);
}

static bool trusts(pq_arena *arena, pq_keyring ring, const pq_certificate *leaf, int64_t now)
{
    pq_certificates cas = cas_of(arena, ring);
    X509_STORE *store = X509_STORE_new();
    X509_STORE_CTX *check = X509_STORE_CTX_new();

    for (size_t i = 0; i < cas.count; i++)
        X509_STORE_add_cert(store, cas.items[i].x509);
    X509_STORE_CTX_init(check, store, leaf->x509, NULL);
    X509_STORE_CTX_set_time(check, 0, now);
    X509_STORE_CTX_set_flags(check, X509_V_FLAG_X509_STRICT);
    bool trusted = X509_verify_cert(check) == 1;
    X509_STORE_CTX_free(check);
    X509_STORE_free(store);
    return trusted;
}

static pq_certificate leaf_of(pq_arena *arena, pq_keyring ring, int64_t now)
{
    pq_certificates cas = cas_of(arena, ring);
    pq_strs names = {0};

    PQ_PUSH(arena, names, PQ_STR("pratique.pratique.svc"));
    PQ_PUSH(arena, names, PQ_STR("::1"));
    return pq_certificate_new_leaf(arena, pq_keyring_signer(&cas, now), &names, now, 30 * DAY);
}

static void a_new_leaf_is_trusted_by_an_old_bundle_and_the_other_way_round(void **state)
{
    enum { LAG = 4, STEPS = 50 };
    pq_keyring rings[STEPS];
    pq_certificate leaves[STEPS];

    for (int step = 0; step < STEPS; step++) {
        int64_t now = START + 2 * DAY * step;
        rings[step] =
            pq_keyring_rotate(*state, step ? rings[step - 1] : (pq_keyring){0}, now, LIFETIME);
        leaves[step] = leaf_of(*state, rings[step], now);
        assert_in_range(cas_of(*state, rings[step]).count, 1, 2);
        if (step >= LAG) {
            assert_true(trusts(*state, rings[step - LAG], &leaves[step], now));
            assert_true(trusts(*state, rings[step], &leaves[step - LAG], now));
        }
    }
    assert_false(trusts(*state, rings[0], &leaves[STEPS - 1], leaves[STEPS - 1].made));
}

static void a_rotated_ring_is_left_alone(void **state)
{
    pq_keyring ring = pq_keyring_rotate(*state, (pq_keyring){0}, START, LIFETIME);

    /* Also by a replica with another lifetime, as during an upgrade. */
    assert_ptr_equal(pq_keyring_rotate(*state, ring, START + 39 * DAY, DAY).bundle.ptr,
                     ring.bundle.ptr);
}

static void a_ca_without_its_key_is_trusted_for_a_while(void **state)
{
    pq_keyring ring = pq_keyring_rotate(*state, (pq_keyring){0}, START, LIFETIME);
    pq_certificate leaf = leaf_of(*state, ring, START);
    int64_t now = START + DAY;

    ring.keys = pq_keyring_rotate(*state, (pq_keyring){0}, START, LIFETIME).keys;
    ring = pq_keyring_rotate(*state, ring, now, LIFETIME);
    assert_true(trusts(*state, ring, &leaf, now));
    now += PQ_KEYLESS_GRACE_SECONDS;
    ring = pq_keyring_rotate(*state, ring, now, LIFETIME);
    assert_false(trusts(*state, ring, &leaf, now));
    leaf = leaf_of(*state, ring, now);
    assert_true(trusts(*state, ring, &leaf, now));
}

static void an_expired_or_damaged_ring_starts_anew(void **state)
{
    pq_keyring old = pq_keyring_rotate(*state, (pq_keyring){0}, START - 2 * LIFETIME, LIFETIME);
    pq_keyring rings[] = {old, {pq_str_slice(old.bundle, 0, 99), PQ_STR("garbage")}};

    for (size_t i = 0; i < PQ_COUNT(rings); i++) {
        pq_certificates cas = cas_of(*state, pq_keyring_rotate(*state, rings[i], START, LIFETIME));
        assert_int_equal(cas.count, 1);
        assert_non_null(pq_keyring_signer(&cas, START));
    }
}

static void a_leaf_ends_with_its_ca_and_allows_for_slow_clocks(void **state)
{
    pq_keyring ring = pq_keyring_rotate(*state, (pq_keyring){0}, START, DAY);
    pq_certificate leaf = leaf_of(*state, ring, START);

    assert_int_equal(leaf.ends, START + DAY);
    assert_true(trusts(*state, ring, &leaf, START - 1800));
}

static void a_ca_from_a_fast_clock_gets_a_successor_at_once(void **state)
{
    pq_keyring ring = pq_keyring_rotate(*state, (pq_keyring){0}, START + DAY, LIFETIME);

    ring = pq_keyring_rotate(*state, ring, START, LIFETIME);
    for (int64_t now = START; now <= START + 2 * DAY; now += DAY) {
        pq_certificate leaf = leaf_of(*state, ring, now);
        assert_true(trusts(*state, ring, &leaf, now));
        assert_ptr_equal(pq_keyring_rotate(*state, ring, now, LIFETIME).bundle.ptr,
                         ring.bundle.ptr);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_new_leaf_is_trusted_by_an_old_bundle_and_the_other_way_round),
        ARENA_TEST(a_rotated_ring_is_left_alone),
        ARENA_TEST(a_ca_without_its_key_is_trusted_for_a_while),
        ARENA_TEST(an_expired_or_damaged_ring_starts_anew),
        ARENA_TEST(a_leaf_ends_with_its_ca_and_allows_for_slow_clocks),
        ARENA_TEST(a_ca_from_a_fast_clock_gets_a_successor_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
