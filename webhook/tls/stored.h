/* The objects that hold a keyring in the cluster: the Secret, and the webhook configurations
 * with their copies of the bundle. Calls wait for their answer, and results live in the arena. */
#pragma once

#include "kube/api.h"
#include "tls/keyring.h"

typedef struct {
    pq_client *client;
    pq_arena *arena;
    const pq_collection *where;
    const pq_value *object; /* NULL if it does not exist or could not be read */
    int64_t server_time;    /* the API server's clock when it was read, as Unix time; or 0 */
    bool is_forbidden;      /* we may not read it */
    pq_str error;           /* of the last call; it never quotes a Secret */
    bool lost_race;         /* the error is only that somebody else wrote first */
} pq_stored;

/* A missing object is no error. */
pq_stored pq_stored_read(pq_client *client, const pq_collection *where, pq_arena *arena);

pq_keyring pq_secret_keyring(const pq_stored *secret);

/* The first caBundle that is not empty. */
pq_str pq_configuration_bundle(const pq_stored *configuration);
bool pq_configuration_has_bundle(const pq_stored *configuration, pq_str bundle); /* in each entry */

/* Makes a missing Secret, empty. If another replica was quicker, `object` is the one that it made.
 */
bool pq_secret_create(pq_stored *secret);

/* These two fail if the object has changed since it was read. */
bool pq_secret_write(pq_stored *secret, pq_keyring ring);
bool pq_configuration_write(pq_stored *configuration, pq_str bundle);
