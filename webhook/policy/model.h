/* Loaded policies. Both file formats, ours and ValidatingAdmissionPolicy, become this one model.
 * It lives in its set's arena, and evaluation never writes to it. */
#pragma once

#include "api/resource.h"
#include "cel/cel.h"
#include "policy/source.h"

#include <stdatomic.h>

/* In rising strength. */
typedef enum { PQ_DISABLED, PQ_AUDIT, PQ_WARN, PQ_DENY } pq_action;

const char *pq_action_name(pq_action action); /* "deny" */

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
    pq_location location;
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
    pq_location location;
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
    pq_action max_action;   /* PQ_DISABLED: the policy is never run, and has no sources */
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
