#include "base/ed25519ph.h"

#include <sodium.h>

bool pq_ed25519ph_verify(const unsigned char key[PQ_ED25519_KEY_SIZE], pq_str message,
                         pq_str signature)
{
    crypto_sign_ed25519ph_state state;

    return signature.len == crypto_sign_ed25519_BYTES && sodium_init() >= 0 &&
           crypto_sign_ed25519ph_init(&state) == 0 &&
           crypto_sign_ed25519ph_update(&state, (const unsigned char *)message.ptr, message.len) ==
               0 &&
           crypto_sign_ed25519ph_final_verify(&state, (const unsigned char *)signature.ptr, key) ==
               0;
}
