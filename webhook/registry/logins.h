/* The credentials for registries, kept current. Use it on one thread. It never waits for a
 * credential helper, which runs on a thread of its own. */
#pragma once

#include "registry/docker_config.h"

typedef struct pq_logins pq_logins;

/* Borrows the names of the config.json files. NULL, with the reason in `diag`, if one is unusable.
 */
pq_logins *pq_logins_new(const pq_strs *paths, pq_diag *diag);
void pq_logins_free(pq_logins *logins); /* accepts NULL */

/* Returns false while a helper is running: ask again in a moment. The login lives in the arena. */
bool pq_logins_get(pq_logins *logins, pq_arena *arena, pq_str host, pq_str repository,
                   pq_registry_login *login);
