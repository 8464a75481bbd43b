/* One repository of a registry, as the distribution specification describes it. Whatever is fetched
 * by digest is checked against that digest. It does no I/O: `fetch` supplies the replies. */
#pragma once

#include "doc/value.h"

/* A registry's final reply to one request, after any redirects and challenges. */
typedef struct {
    long status; /* 0 if there was none */
    pq_str body;
    pq_str digest, link; /* the Docker-Content-Digest and Link headers */
    pq_str error;        /* empty exactly for the statuses 200 and 404 */
} pq_registry_reply;

typedef struct {
    pq_arena *arena;
    /* `path` follows /v2/NAME/, as in "manifests/1.4". */
    pq_registry_reply (*fetch)(void *context, bool is_head, pq_str path);
    void *context;
    pq_str error; /* the first failure. While it is empty, what was not found is truly absent. */
} pq_repository;

/* Records a failure, unless there is one already. */
void pq_repository_fail(pq_repository *repository, pq_str error);

/* The digest of the manifest that a tag or digest names. Empty if there is none, or on failure. */
pq_str pq_repository_resolve(pq_repository *repository, pq_str reference);

/* A manifest or an index. NULL if there is none, or on failure. */
const pq_value *pq_repository_manifest(pq_repository *repository, pq_str reference);

/* The manifest that an index's descriptor points to, likewise. */
const pq_value *pq_repository_child(pq_repository *repository, const pq_value *descriptor);

/* The blob that a manifest's descriptor points to. A missing blob is a failure. */
bool pq_repository_blob(pq_repository *repository, const pq_value *descriptor, pq_str *bytes);

/* The descriptors that the referrers API lists for a digest; none if the registry lacks that API.
 */
pq_values pq_repository_referrers(pq_repository *repository, pq_str digest);

/* The items of the list at `key`; none if there is no list. */
pq_values pq_items_at(pq_arena *arena, const pq_value *map, const char *key);
