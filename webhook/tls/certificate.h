/* Making and reading certificates. Every OpenSSL object here is freed with its arena. */
#pragma once

#include "base/buf.h"

#include <openssl/x509.h>

/* Certificates begin this long before they are made, for clocks that run behind ours. */
#define PQ_BACKDATE_SECONDS 3600

typedef struct {
    X509 *x509;                 /* NULL: none */
    EVP_PKEY *key;              /* NULL if we do not have it */
    int64_t begins, made, ends; /* Unix times */
} pq_certificate;

static inline bool pq_certificate_is_valid(const pq_certificate *certificate, int64_t now)
{
    return certificate->begins <= now && now < certificate->ends;
}

/* A certificate's time as Unix time, or 0 if it is malformed. */
int64_t pq_certificate_time(const ASN1_TIME *time);

typedef PQ_VECTOR(pq_certificate) pq_certificates;

/* These two leave `x509` NULL if OpenSSL fails. A leaf never outlives its issuer. */
pq_certificate pq_certificate_new_ca(pq_arena *arena, int64_t now, int64_t seconds);
pq_certificate pq_certificate_new_leaf(pq_arena *arena, const pq_certificate *issuer,
                                       const pq_strs *names, int64_t now, int64_t seconds);

/* Whether `name` is an IP address or could be a DNS name. */
bool pq_certificate_name_is_valid(pq_str name);

/* The certificates in `pem`, each with its key if `keys` holds that. Anything else is skipped.
 */
pq_certificates pq_certificates_read(pq_arena *arena, pq_str pem, pq_str keys);

void pq_certificate_write(pq_buf *out, const pq_certificate *certificate);
void pq_certificate_write_key(pq_buf *out, const pq_certificate *certificate);
