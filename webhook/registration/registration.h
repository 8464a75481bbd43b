/* The parts of `pratique registration`. Each writes its objects as YAML in flow style, with every
 * text that comes from a user quoted as JSON; the command reads that back and prints it tidily.
 * charts/pratique/templates derives the same objects, and a test compares the two. */
#pragma once

#include "policy/model.h"

/* Where the webhook runs. The names are valid DNS labels. */
typedef struct {
    pq_arena *arena;
    const pq_policy_set *policies;
    const char *name, *namespace;
    const char *url; /* NULL: the Service `name`, on `port` */
    size_t port;
    pq_str ca_bundle;                     /* PEM, or empty */
    pq_str secret_namespace, secret_name; /* of --ca-secret, or empty */
} pq_registration;

/* The writes without which a cluster stops, as a pattern for GROUP/RESOURCE. */
#define PQ_VITAL_PATTERN                                                                           \
    "^(/events|(events|coordination|authentication|authorization)[.]k8s[.]io/.*)$"

typedef struct {
    pq_strs ordinary;
    pq_strs vital; /* those that name a vital resource outright */
    bool has_wildcard;
} pq_webhook_rules;

/* What the API server must send for the policies, sorted and with no repeats. */
pq_webhook_rules pq_registration_rules(const pq_registration *registration);

/* Appends the service account and its roles. Returns the namespaces that got a Role, sorted. */
pq_strs pq_registration_add_access(const pq_registration *registration, pq_strs *objects);

/* Appends the ValidatingWebhookConfiguration. */
void pq_registration_add_webhook(const pq_registration *registration,
                                 const pq_strs *role_namespaces, pq_strs *objects);

/* Sorts and drops repeats, so that the output does not depend on the order of the policies. */
void pq_registration_sort(pq_strs *texts);
