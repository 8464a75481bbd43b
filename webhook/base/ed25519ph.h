/* Verifies Ed25519ph (RFC 8032, section 5.1), with which cosign 3 signs. OpenSSL has it only from
 * 3.2 on, so this is the one use of libsodium. */
#pragma once

#include "base/str.h"

#define PQ_ED25519_KEY_SIZE 32

/* The context string is empty. */
bool pq_ed25519ph_verify(const unsigned char key[PQ_ED25519_KEY_SIZE], pq_str message,
                         pq_str signature);
