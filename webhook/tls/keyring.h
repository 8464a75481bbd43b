/* The CAs that replicas share, and their rotation. It does no I/O and reads no clock, so
 * replicas that hold the same ring make the same choices.
 *
 * A CA gets a successor at two thirds of its life, hands over signing at five sixths, and leaves
 * the ring when it expires. One that is not valid yet, because a fast clock made it, stays in the
 * ring but cannot sign, so it gets a successor at once. */
#pragma once

#include "tls/certificate.h"

/* A CA whose key is lost stays trusted this long, while replicas move off it. */
#define PQ_KEYLESS_GRACE_SECONDS 600
#define PQ_KEYLESS_LIMIT 8

/* As the Secret holds it: PEM certificates, and the PEM keys of those that may sign. */
typedef struct {
    pq_str bundle, keys;
} pq_keyring;

/* The ring as it should be now, which has a signer unless OpenSSL fails. A ring that needs no
 * change is returned as it is. A new CA lasts `lifetime` seconds. */
pq_keyring pq_keyring_rotate(pq_arena *arena, pq_keyring ring, int64_t now, int64_t lifetime);

/* The CA that should sign now, or NULL if none can. */
const pq_certificate *pq_keyring_signer(const pq_certificates *cas, int64_t now);

/* Whether pq_keyring_rotate would change the ring that holds `cas`. */
bool pq_keyring_needs_rotation(const pq_certificates *cas, int64_t now);
