/* What a Gatekeeper constraint has beyond the common model. Each constraint is one policy, with the
 * expressions of its template. */
#pragma once

#include "policy/model.h"

extern const pq_policy_format pq_gatekeeper_format;

/* One item of `match.kinds`. "*" allows any. */
typedef struct {
    pq_strs groups, kinds;
} pq_kind_rule;

/* What the constraint does at admission, or in an audit. */
typedef struct {
    pq_action action;            /* PQ_DISABLED: it is not enforced there */
    pq_strs excluded_namespaces; /* globs, from the constraint and from Gatekeeper's Config */
} pq_enforcement;

/* The parts of `match` that resource rules and label selectors cannot express. */
struct pq_constraint {
    const pq_value *object; /* the template's `params`: it has the schema's defaults */
    PQ_VECTOR(pq_kind_rule) kinds;
    pq_strs namespaces; /* globs; none allows any */
    pq_str name;        /* a glob; empty allows any */
    pq_enforcement admission, audit;
};
