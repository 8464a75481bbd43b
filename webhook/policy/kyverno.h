/* What a Kyverno ValidatingPolicy has beyond the common model. */
#pragma once

#include "policy/model.h"

extern const pq_policy_format pq_kyverno_format, pq_kyverno_namespaced_format;

/* Autogen's copy of a Pod policy for controllers, whose expressions read the pod template. */
typedef struct {
    pq_match match;
    pq_named_expressions conditions, variables, audit_annotations;
    pq_rule *rules; /* beside the policy's own */
} pq_autogen_copy;

/* A PolicyException, compiled for one of the policies that it names. */
typedef struct {
    pq_str label; /* "PolicyException NAMESPACE/NAME" */
    pq_named_expressions conditions;
    pq_strs images, values; /* with neither, the policy is skipped */
    int64_t ends;           /* Unix time from which it no longer holds */
} pq_kyverno_exception;

struct pq_kyverno_policy {
    pq_action action;
    pq_str namespace; /* of a NamespacedValidatingPolicy; else empty */
    PQ_VECTOR(pq_autogen_copy) copies;
    PQ_VECTOR(pq_kyverno_exception) exceptions;
};
