/* Loaded policies. Both file formats, ours and ValidatingAdmissionPolicy, become this one model.
 * It lives in its set's arena, and evaluation never writes to it. */
#pragma once

#include "cel/cel.h"

#include <stdatomic.h>

/* In rising strength. */
typedef enum { PQ_DISABLED, PQ_AUDIT, PQ_WARN, PQ_DENY } pq_action;

typedef enum { PQ_CREATE = 1, PQ_UPDATE = 2, PQ_DELETE = 4, PQ_CONNECT = 8 } pq_operation;
typedef enum { PQ_ANY_SCOPE, PQ_CLUSTER_SCOPE, PQ_NAMESPACED } pq_scope;

const char *pq_action_name(pq_action action);          /* "deny" */
const char *pq_operation_name(pq_operation operation); /* "CREATE" */
pq_operation pq_operation_named(pq_str name);          /* 0 if there is none */

/* "apps/v1" gives "apps" and "v1"; "v1" gives "" and "v1". */
void pq_split_api_version(pq_str api_version, pq_str *group, pq_str *version);

/* The label that holds every Namespace's name. */
#define PQ_NAME_LABEL "kubernetes.io/metadata.name"

typedef struct {
    pq_strs groups, versions, resources, names; /* as written, with "*" and "pods/status" */
    unsigned operations;                        /* pq_operation bits */
    pq_scope scope;
} pq_resource_rule;

typedef PQ_VECTOR(pq_resource_rule) pq_resource_rules;

typedef enum { PQ_IN, PQ_NOT_IN, PQ_EXISTS, PQ_DOES_NOT_EXIST } pq_label_test;

typedef struct {
    pq_str key;
    pq_label_test test;
    pq_strs values;
} pq_requirement;

/* An empty selector selects everything. */
typedef PQ_VECTOR(pq_requirement) pq_selector;

typedef struct {
    pq_resource_rules include, exclude;
    pq_selector namespaces, objects;
    bool exact; /* matchPolicy: Exact */
} pq_match;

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

typedef struct {
    const cel_program *program; /* NULL where an optional expression is not given */
    pq_str source;
} pq_expression;

typedef struct {
    pq_str name;
    pq_expression expression;
} pq_named_expression;

typedef PQ_VECTOR(pq_named_expression) pq_named_expressions;

typedef struct {
    pq_str name; /* a ValidatingAdmissionPolicy's are "validation-1" and so on */
    pq_str description;
    pq_named_expressions loops, lets;
    pq_expression when, expression, field, identity;
    pq_expression message_expression, hint_expression, action_expression;
    pq_str message, hint;
    pq_action action;
    pq_str reason; /* a status reason such as "Forbidden"; empty for the default */
} pq_rule;

typedef struct {
    pq_str name;
    const pq_value *value; /* after settings */
    const pq_value *default_value;
} pq_param;

typedef struct {
    pq_strs namespaces, names, kinds, users; /* globs; an empty list allows any */
    pq_strs rules;
    pq_str reason;
    pq_place place;
    int64_t ends; /* Unix time from which it no longer holds */
} pq_exception;

typedef struct {
    pq_str name;
    pq_match match;
    bool denies, warns, audits;
    bool implied; /* stands in for the binding that the policy lacks */
    bool has_param_ref, allows_missing_params;
    pq_str param_name, param_namespace;
    pq_selector param_selector;
} pq_binding;

typedef struct {
    pq_str name, description, incident;
    pq_place place;
    bool is_kubernetes;  /* a ValidatingAdmissionPolicy */
    bool ignores_errors; /* failurePolicy: Ignore */
    pq_match match;
    pq_named_expressions conditions, variables, audit_annotations;
    PQ_VECTOR(pq_rule) rules;
    PQ_VECTOR(pq_param) params;
    PQ_VECTOR(pq_fact) facts;
    pq_strs slot_names; /* of the slots that all its rules share */
    size_t slot_count;
    bool uses_authorizer, reads_namespace;

    /* Of a ValidatingAdmissionPolicy. It has at least one binding, perhaps an implied one. */
    size_t param_source; /* or PQ_NO_SOURCE */
    PQ_VECTOR(pq_binding) bindings;

    /* The parameters that `trustedWriters` names, and the user globs that they hold. */
    pq_strs trusted_params, trusted_users;
    pq_strs controller_users;
    bool tolerates_any_owner; /* not only owners of the kinds that it judges */

    /* From Settings. */
    pq_action strongest;    /* PQ_DISABLED: the policy is never run, and has no sources */
    int64_t tolerance_ends; /* Unix time from which old violations are denied too */
    PQ_VECTOR(pq_exception) exceptions;
} pq_policy;

typedef struct pq_policy_index pq_policy_index;

typedef struct {
    atomic_size_t references;
    pq_arena *arena;
    PQ_VECTOR(pq_policy) policies; /* in name order */
    PQ_VECTOR(pq_source) sources;
    size_t namespace_source; /* or PQ_NO_SOURCE, when no policy needs Namespaces */
    pq_values param_objects; /* objects of a paramKind that stand among the policy files */
    const pq_policy_index *index;
} pq_policy_set;

/* The slots of a policy's expressions: these, then its params, facts and variables in order, then
 * the current rule's loops and lets. */
enum {
    PQ_SLOT_OBJECT,
    PQ_SLOT_OLD_OBJECT,
    PQ_SLOT_REQUEST,
    PQ_SLOT_NAMESPACE,
    PQ_SLOT_PARAMS,
    PQ_SLOT_AUTHORIZER,
    PQ_SLOT_REQUEST_RESOURCE,
    PQ_FIXED_SLOTS,
};

/* Their names. That of PQ_SLOT_PARAMS is empty, as only a policy with a paramKind has it. */
pq_strs pq_fixed_slot_names(pq_arena *arena);
