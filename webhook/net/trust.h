/* The system's certificate authorities, found as Go finds them: SSL_CERT_FILE replaces the usual
 * bundle, and SSL_CERT_DIR the usual folders. They are parsed at the first handshake and then
 * shared, because parsing them takes far longer than a handshake. Safe on any thread. */
#pragma once

#include "base/diag.h"

typedef struct pq_trust pq_trust;
struct ssl_ctx_st;

/* `extra_file` is NULL, or PEM certificates to trust as well, which are read again when the file
 * changes. The name is borrowed. Returns NULL, with the reason in `diag`, if it holds none. */
pq_trust *pq_trust_new(const char *extra_file, pq_diag *diag);
void pq_trust_free(pq_trust *trust); /* accepts NULL */

/* Makes an OpenSSL context verify its peers against these authorities alone. */
bool pq_trust_apply(pq_trust *trust, struct ssl_ctx_st *context);
