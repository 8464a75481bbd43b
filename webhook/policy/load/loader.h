/* What the parts of the policy loader share. */
#pragma once

#include "doc/reader.h"
#include "policy/model.h"

/* One document of a policy file. Its reader copies into the set's arena. */
typedef struct {
    pq_reader reader;
    pq_str text; /* of the whole file */
    const pq_value *root;
} pq_policy_document;

/* A policy while it is loaded, with what is needed only until its settings are known. */
typedef struct {
    pq_policy policy;
    pq_policy_document *document;
    PQ_VECTOR(pq_source) fact_sources; /* beside policy.facts */
    pq_source param_kind;              /* its kind is empty if there is none */
    const pq_value *param_constraints;
    pq_str extra_resources; /* a parameter's name */
} pq_draft;

typedef PQ_VECTOR(pq_draft *) pq_drafts;

pq_draft *pq_draft_named(const pq_drafts *drafts, pq_str name);
pq_strs pq_draft_names(pq_arena *arena, const pq_drafts *drafts);

/* common.c: the parts that both kinds of policy have. */
pq_str pq_load_name(pq_reader *reader, const pq_value *map, const char *key);
pq_str pq_load_object_name(pq_policy_document *document);
const pq_value *pq_load_header(pq_draft *draft);
void pq_load_conditions(pq_draft *draft, const pq_value *spec);
void pq_load_variables(pq_draft *draft, const pq_value *spec);

/* expression.c. A `result` of PQ_ERROR allows any type. */
void pq_declare(pq_draft *draft, const char *prefix, const pq_value *name);
pq_expression pq_load_expression(pq_draft *draft, const pq_value *map, const char *key,
                                 pq_type result);

/* match.c */
void pq_load_match(pq_reader *reader, const pq_value *node, bool needs_rules, pq_match *match);
pq_selector pq_load_selector(pq_reader *reader, const pq_value *map, const char *key);
/* Kubernetes accepts these slips, and the rule then never matches. */
void pq_warn_of_resource_slip(pq_reader *reader, const pq_value *resource);
void pq_warn_of_group_slip(pq_reader *reader, const pq_value *group);

/* facts.c */
void pq_load_facts(pq_draft *draft, const pq_value *spec);

/* params.c */
void pq_load_params(pq_draft *draft, const pq_value *spec);
void pq_override_params(pq_reader *reader, pq_draft *draft, const pq_value *values);
void pq_finish_params(pq_draft *draft);

/* policy.c, vap.c, settings.c: one kind of document each. */
void pq_load_policy(pq_draft *draft);
void pq_load_kubernetes_policy(pq_draft *draft);
void pq_load_binding(pq_policy_document *document, const pq_drafts *drafts);
void pq_load_settings(pq_policy_document *document, const pq_drafts *drafts);

/* sources.c: adds to the set what the finished policy needs from the cluster. */
void pq_add_sources(pq_policy_set *set, pq_draft *draft);
void pq_add_namespace_source(pq_policy_set *set);
