/* What policies read from the cluster. */
#pragma once

#include "doc/value.h"

/* Cluster objects that policies read: facts, parameters and Namespaces. */
typedef struct {
    pq_str group, version;
    pq_str resource, kind; /* one is empty: a paramKind has only a kind, a fact only a resource */
    pq_str namespace;      /* empty: all, or a cluster-scoped kind */
    pq_str name;           /* empty: all */
    pq_values keep;        /* parsed paths for pq_value_keep; none: the whole object */
    /* For logs and metrics, such as "statefulsets.apps logging/agent". */
    pq_str label;
    /* Equal for two sources, of any sets, exactly when they hold the same data. */
    pq_str identity;
} pq_source;

#define PQ_NO_SOURCE SIZE_MAX

typedef struct {
    pq_str name;
    size_t source; /* an index into the set's sources */
} pq_fact;
