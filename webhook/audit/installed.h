/* Reads what an installed release judges with, from the ConfigMap that the chart made. */
#pragma once

#include "kube/client.h"
#include "policy/model.h"
#include "registration/release.h"

#define PQ_DEFAULT_RELEASE "pratique"

typedef struct {
    pq_str name, label; /* the second is NAMESPACE/NAME */
    pq_release content;
} pq_installed;

/* `flag` is NAMESPACE or NAMESPACE/NAME. The result lives in the arena of `diag`. */
bool pq_installed_read(pq_client *client, const char *flag, pq_installed *release, pq_diag *diag);

/* The release's policies and settings, then the files on `more_paths`, with the policies of
 * `more_enabled` turned on too. NULL, with the errors in `diag`. */
pq_policy_set *pq_installed_policies(const pq_installed *release, const pq_strs *more_paths,
                                     const pq_strs *more_enabled, pq_diag *diag);
