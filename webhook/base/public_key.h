/* Public keys in PEM, and the signatures that Sigstore's tools make with them. */
#pragma once

#include "base/str.h"

typedef struct evp_pkey_st pq_public_key;

/* Reads one ECDSA, RSA or Ed25519 key, which lives as long as the arena. If the text is anything
 * else, returns NULL and sets `*problem` to a static text that says what it is. */
pq_public_key *pq_public_key_read(pq_arena *arena, pq_str pem, const char **problem);

/* Whether the key signed the message: ECDSA or RSA PKCS #1 v1.5 with SHA-256, SHA-384 or SHA-512,
 * or Ed25519 in its plain or its prehashed form. */
bool pq_public_key_signed(pq_public_key *key, pq_str message, pq_str signature);
