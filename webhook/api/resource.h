/* How the API names what a request does, and to what. */
#pragma once

#include "base/str.h"

typedef enum { PQ_CREATE = 1, PQ_UPDATE = 2, PQ_DELETE = 4, PQ_CONNECT = 8 } pq_operation;
typedef enum { PQ_ANY_SCOPE, PQ_CLUSTER_SCOPE, PQ_NAMESPACED } pq_scope;

const char *pq_operation_name(pq_operation operation); /* "CREATE" */
pq_operation pq_operation_named(pq_str name);          /* 0 if there is none */

/* "apps/v1" gives "apps" and "v1"; "v1" gives "" and "v1". */
void pq_split_api_version(pq_str api_version, pq_str *group, pq_str *version);

/* The label that holds every Namespace's name. */
#define PQ_NAME_LABEL "kubernetes.io/metadata.name"
