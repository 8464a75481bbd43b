#include "kube/discovery.h"

#include "base/clock.h"
#include "kube/api.h"

struct pq_discovery {
    pq_arena *arena;
    pq_client *client;
    const pq_source *source;
    int64_t deadline_ms;
    pq_discovered *done;
    void *context;
    pq_call *call;
    pq_strs versions;
    size_t asked; /* of the versions */
};

pq_strs pq_group_versions(pq_arena *arena, const pq_value *group, pq_str first)
{
    const pq_value *listed = pq_get(group, "versions");
    pq_strs versions = {0};

    for (int round = 0; round < 2 && pq_is(listed, PQ_LIST); round++) {
        for (size_t i = 0; i < pq_count(listed); i++) {
            pq_str version = pq_text(pq_get(pq_items(listed)[i], "version"));
            if (version.len && pq_str_equal(version, first) == (round == 0))
                PQ_PUSH(arena, versions, pq_str_copy(arena, version));
        }
    }
    return versions;
}

static void ask(pq_discovery *discovery, pq_str version, void (*done)(void *, const pq_reply *))
{
    pq_call_options options = {
        .path = pq_group_path(discovery->arena, discovery->source->group, version),
        .urgent = discovery->deadline_ms != 0,
        .timeout_ms = discovery->deadline_ms ? discovery->deadline_ms - pq_clock_ms()
                                             : PQ_DISCOVERY_TIMEOUT_MS,
        .done = done,
        .context = discovery,
    };
    discovery->call = pq_client_send(discovery->client, &options);
}

static void conclude(pq_discovery *discovery, pq_discovery_result result)
{
    discovery->done(discovery->context, &result);
    pq_arena_free(discovery->arena);
}

static const pq_value *find_resource(const pq_source *source, const pq_value *resources)
{
    for (size_t i = 0; pq_is(resources, PQ_LIST) && i < pq_count(resources); i++) {
        const pq_value *resource = pq_items(resources)[i];
        pq_str name = pq_text(pq_get(resource, "name"));
        bool is_subresource = pq_str_find_byte(name, '/') != PQ_NOT_FOUND;
        if (source->resource.len
                ? pq_str_equal(name, source->resource)
                : !is_subresource && pq_str_equal(pq_text(pq_get(resource, "kind")), source->kind))
            return resource;
    }
    return NULL;
}

static pq_discovery_result found_at(const pq_discovery *discovery, const pq_value *resource,
                                    pq_reply reply)
{
    pq_str version = discovery->versions.items[discovery->asked - 1];
    pq_str name = pq_text(pq_get(resource, "name"));
    pq_scope scope = pq_is_true(pq_get(resource, "namespaced")) ? PQ_NAMESPACED : PQ_CLUSTER_SCOPE;

    if (pq_str_equal(version, discovery->source->version) ||
        pq_strs_contain(&discovery->source->fallback_versions, version))
        return (pq_discovery_result){PQ_SERVED, {version, name, scope}, reply};
    reply.error = pq_str_format(reply.arena, "the cluster serves %.*s at %s, but not at %.*s",
                                PQ_FMT(name), version.ptr, PQ_FMT(discovery->source->version));
    return (pq_discovery_result){PQ_SERVED_OTHERWISE, .reply = reply};
}

static void on_version(void *context, const pq_reply *reply)
{
    pq_discovery *discovery = context;
    const pq_value *resource =
        find_resource(discovery->source, pq_get(reply->document, "resources"));

    if (reply->error.len && reply->status != 404)
        conclude(discovery, (pq_discovery_result){PQ_DISCOVERY_FAILED, .reply = *reply});
    else if (resource)
        conclude(discovery, found_at(discovery, resource, *reply));
    else if (discovery->asked < discovery->versions.count)
        ask(discovery, discovery->versions.items[discovery->asked++], on_version);
    else
        conclude(discovery, (pq_discovery_result){PQ_NOT_SERVED, .reply = *reply});
}

/* The group's versions, with those that the source can use first and in its order. */
static pq_strs versions_to_ask(pq_arena *arena, const pq_source *source, const pq_value *group)
{
    pq_strs served = pq_group_versions(arena, group, source->version), versions = {0};
    const pq_strs *fallbacks = &source->fallback_versions;

    if (pq_strs_contain(&served, source->version))
        PQ_PUSH(arena, versions, source->version);
    for (size_t i = 0; i < fallbacks->count; i++)
        if (pq_strs_contain(&served, fallbacks->items[i]))
            PQ_PUSH(arena, versions, fallbacks->items[i]);
    for (size_t i = 0; i < served.count; i++)
        if (!pq_strs_contain(&versions, served.items[i]))
            PQ_PUSH(arena, versions, served.items[i]);
    if (!versions.count)
        PQ_PUSH(arena, versions, source->version);
    return versions;
}

static void on_group(void *context, const pq_reply *reply)
{
    pq_discovery *discovery = context;

    if (reply->error.len) {
        pq_service service = reply->status == 404 ? PQ_NOT_SERVED : PQ_DISCOVERY_FAILED;
        conclude(discovery, (pq_discovery_result){service, .reply = *reply});
        return;
    }
    discovery->versions = versions_to_ask(discovery->arena, discovery->source, reply->document);
    ask(discovery, discovery->versions.items[discovery->asked++], on_version);
}

pq_discovery *pq_discovery_start(pq_client *client, const pq_source *source, int64_t deadline_ms,
                                 pq_discovered *done, void *context)
{
    pq_arena *arena = pq_arena_new(0);
    pq_discovery *discovery = PQ_NEW(arena, pq_discovery);

    *discovery = (pq_discovery){arena, client, source, deadline_ms, done, context};
    if (source->group.len) {
        ask(discovery, PQ_STR(""), on_group);
    } else {
        PQ_PUSH(arena, discovery->versions, PQ_STR("v1"));
        ask(discovery, discovery->versions.items[discovery->asked++], on_version);
    }
    return discovery;
}

void pq_discovery_cancel(pq_discovery *discovery)
{
    if (!discovery)
        return;
    pq_call_cancel(discovery->call);
    pq_arena_free(discovery->arena);
}
