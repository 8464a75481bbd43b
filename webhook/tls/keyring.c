#include "tls/keyring.h"

/* Whether `sixths` of the certificate's life have passed. */
static bool has_lived(const pq_certificate *ca, int sixths, int64_t now)
{
    return (now - ca->made) * 6 >= (ca->ends - ca->made) * sixths;
}

static bool can_sign(const pq_certificate *ca, int64_t now)
{
    return ca->key && pq_certificate_is_valid(ca, now);
}

const pq_certificate *pq_keyring_signer(const pq_certificates *cas, int64_t now)
{
    const pq_certificate *last = NULL;

    for (size_t i = 0; i < cas->count; i++) {
        if (!can_sign(&cas->items[i], now))
            continue;
        last = &cas->items[i];
        if (!has_lived(last, 5, now))
            break;
    }
    return last;
}

static bool needs_successor(const pq_certificates *cas, int64_t now)
{
    for (size_t i = 0; i < cas->count; i++)
        if (can_sign(&cas->items[i], now) && !has_lived(&cas->items[i], 4, now))
            return false;
    return true;
}

static bool is_obsolete(const pq_certificates *cas, const pq_certificate *ca, int64_t now)
{
    const pq_certificate *signer = pq_keyring_signer(cas, now);

    return now >= ca->ends ||
           (!ca->key && signer && now - signer->made >= PQ_KEYLESS_GRACE_SECONDS);
}

bool pq_keyring_needs_rotation(const pq_certificates *cas, int64_t now)
{
    for (size_t i = 0; i < cas->count; i++)
        if (is_obsolete(cas, &cas->items[i], now))
            return true;
    return needs_successor(cas, now);
}

static void keep(pq_buf *bundle, pq_buf *keys, const pq_certificate *ca)
{
    pq_certificate_write(bundle, ca);
    if (ca->key)
        pq_certificate_write_key(keys, ca);
}

pq_keyring pq_keyring_rotate(pq_arena *arena, pq_keyring ring, int64_t now, int64_t lifetime)
{
    pq_certificates cas = pq_certificates_read(arena, ring.bundle, ring.keys);
    pq_buf bundle = {.arena = arena}, keys = {.arena = arena};
    size_t keyless = 0;

    if (!pq_keyring_needs_rotation(&cas, now))
        return ring;
    for (size_t i = 0; i < cas.count; i++) {
        const pq_certificate *ca = &cas.items[i];
        if (!is_obsolete(&cas, ca, now) && (ca->key || ++keyless <= PQ_KEYLESS_LIMIT))
            keep(&bundle, &keys, ca);
    }
    if (needs_successor(&cas, now)) {
        pq_certificate successor = pq_certificate_new_ca(arena, now, lifetime);
        if (!successor.x509)
            return ring;
        keep(&bundle, &keys, &successor);
    }
    return (pq_keyring){pq_buf_text(&bundle), pq_buf_text(&keys)};
}
