/* A cluster's inside, for the client: it aims libcurl handles at the API server. */
#pragma once

#include "kube/cluster.h"
#include "kube/login.h"

#include <curl/curl.h>

struct pq_cluster {
    pq_arena *arena;
    pq_cluster_settings settings;
    pq_login *login;
    pq_str
        base_url; /* has tls-server-name as its host, which is how libcurl is told to verify it */
    pq_str host;  /* the real HOST:PORT */
    bool is_loopback;
};

/* Works out the last three fields from the settings. */
bool pq_connection_prepare(pq_cluster *cluster, pq_diag *diag);

/* Sets the address, proxy, trust and credentials of `handle`, and adds to `headers`. What the
 * handle borrows lives in the arena. */
void pq_connection_aim(const pq_cluster *cluster, const pq_identity *identity, pq_str path,
                       pq_arena *arena, CURL *handle, pq_strs *headers);

/* A header list that lives in the arena. The texts must end in a NUL. */
struct curl_slist *pq_connection_list(pq_arena *arena, const pq_strs *lines);
