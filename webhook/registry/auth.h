/* The messages of a registry's authentication: its challenge, our request for a token, and the
 * token. It does no I/O. */
#pragma once

#include "net/http.h"
#include "registry/logins.h"

typedef enum { PQ_NO_CHALLENGE, PQ_BASIC_CHALLENGE, PQ_BEARER_CHALLENGE } pq_challenge_type;

typedef struct {
    pq_challenge_type type;
    pq_str realm, service, scope; /* of a bearer challenge */
} pq_challenge;

/* The value of an Authorization header, and how long it may be used. */
typedef struct {
    pq_str header;
    int64_t lifetime_ms;
} pq_authorization;

/* Reads a WWW-Authenticate header. Of several challenges, Bearer is preferred. */
pq_challenge pq_challenge_parse(pq_arena *arena, pq_str header);

/* What answers the challenge with no further request; an empty header if nothing does. */
pq_authorization pq_authorization_direct(pq_arena *arena, const pq_challenge *challenge,
                                         const pq_registry_login *login);

/* The method, URL, headers and body that ask the realm for a token to pull from `repository`. */
pq_http_request pq_token_request(pq_arena *arena, const pq_challenge *challenge, pq_str repository,
                                 const pq_registry_login *login);

/* Reads the realm's answer; an empty header if it holds no usable token. */
pq_authorization pq_token_parse(pq_arena *arena, pq_str body);
