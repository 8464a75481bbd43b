/* What a call shows to the API server, kept current. Safe on any thread, and it never waits for a
 * plugin: that runs on a thread of its own. */
#pragma once

#include "kube/settings.h"

typedef struct pq_login pq_login;

typedef struct {
    pq_str authority, token, certificate, key; /* each may be empty */
    uint64_t generation;
    pq_str error; /* why there is nothing else */
} pq_identity;

/* Borrows the settings. */
pq_login *pq_login_new(const pq_cluster_settings *settings);
void pq_login_free(pq_login *login);

/* False while a plugin is at work: ask again in a moment. */
bool pq_login_get(pq_login *login, pq_arena *arena, pq_identity *identity);

/* Says that the server answered 401. Returns whether asking again may give something else. */
bool pq_login_rejected(pq_login *login, uint64_t generation);
