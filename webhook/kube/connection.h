/* The inside of a pq_cluster, and how it turns a path into a request to the API server. */
#pragma once

#include "kube/cluster.h"
#include "kube/login.h"
#include "net/http.h"

struct pq_cluster {
    pq_arena *arena;
    pq_cluster_settings settings;
    pq_login *login;
    pq_trust *system_trust; /* used where the settings name no authority */
};

/* Reports a server or a tls-server-name that no request could be made with. */
bool pq_connection_check(pq_arena *arena, const pq_cluster_settings *settings, pq_diag *diag);

/* A request with its address, proxy, trust and credentials filled in. It lives in the arena. */
pq_http_request pq_connection_request(pq_arena *arena, const pq_cluster *cluster,
                                      const pq_identity *identity, pq_str path);
