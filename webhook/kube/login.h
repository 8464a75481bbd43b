/* The credentials for the API server, kept current. Safe on any thread. It never waits for a
 * credential plugin, which runs on a thread of its own. */
#pragma once

#include "kube/settings.h"

typedef struct pq_login pq_login;

typedef struct {
    pq_str authority, token, certificate, key; /* each may be empty */
    uint64_t generation;                       /* counts the plugin's runs */
    pq_str error;                              /* set if there are no usable credentials */
} pq_identity;

/* Borrows the settings. */
pq_login *pq_login_new(const pq_cluster_settings *settings);
void pq_login_free(pq_login *login);

/* Returns false while a plugin is running: ask again in a moment. */
bool pq_login_get(pq_login *login, pq_arena *arena, pq_identity *identity);

/* Says that the server answered 401. Returns whether asking again may give other credentials. */
bool pq_login_rejected(pq_login *login, uint64_t generation);
