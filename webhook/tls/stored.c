#include "tls/stored.h"

#include "doc/build.h"
#include "doc/json.h"

#define TIMEOUT_MS 4000
#define BUNDLE_KEY "ca.crt"
#define KEYS_KEY "ca.key"
#define MERGE "application/strategic-merge-patch+json"
#define APPLY "application/apply-patch+yaml"

pq_stored pq_stored_read(pq_client *client, const pq_collection *where, pq_arena *arena)
{
    pq_call_options options = {.path = pq_object_path(arena, where), .timeout_ms = TIMEOUT_MS};
    pq_reply reply = pq_client_fetch(client, options, arena);

    return (pq_stored){client,
                       arena,
                       where,
                       .object = reply.error.len ? NULL : reply.document,
                       .server_time = reply.date,
                       .is_forbidden = reply.status == 403,
                       .error = reply.status == 404 ? PQ_STR("") : reply.error};
}

static pq_str decoded(pq_arena *arena, const pq_value *text)
{
    pq_str bytes;
    return pq_base64_decode(arena, pq_text(text), &bytes) ? bytes : PQ_STR("");
}

pq_keyring pq_secret_keyring(const pq_stored *secret)
{
    const pq_value *data = pq_get(secret->object, "data");

    return (pq_keyring){decoded(secret->arena, pq_get(data, BUNDLE_KEY)),
                        decoded(secret->arena, pq_get(data, KEYS_KEY))};
}

static size_t entry_count(const pq_stored *configuration)
{
    const pq_value *entries = pq_get(configuration->object, "webhooks");
    return pq_is(entries, PQ_LIST) ? pq_count(entries) : 0;
}

static const pq_value *entry_field(const pq_stored *configuration, size_t index, const char *path)
{
    return pq_dig(pq_items(pq_get(configuration->object, "webhooks"))[index], path);
}

static pq_str entry_bundle(const pq_stored *configuration, size_t index)
{
    return decoded(configuration->arena,
                   entry_field(configuration, index, "clientConfig.caBundle"));
}

pq_str pq_configuration_bundle(const pq_stored *configuration)
{
    pq_str bundle = {0};

    for (size_t i = 0; i < entry_count(configuration) && !bundle.len; i++)
        bundle = entry_bundle(configuration, i);
    return bundle;
}

bool pq_configuration_has_bundle(const pq_stored *configuration, pq_str bundle)
{
    for (size_t i = 0; i < entry_count(configuration); i++)
        if (!pq_str_equal(entry_bundle(configuration, i), bundle))
            return false;
    return true;
}

/* The metadata of a patch that applies only to the version that was read. */
static const pq_value *precondition(const pq_stored *stored)
{
    return PQ_MAP_OF(stored->arena,
                     {"resourceVersion", pq_dig(stored->object, "metadata.resourceVersion")});
}

static const pq_value *encoded(pq_arena *arena, pq_str bytes)
{
    return pq_string(arena, pq_base64_encode(arena, bytes));
}

static pq_reply patch(pq_stored *stored, const char *content_type, const pq_value *document)
{
    pq_buf body = {.arena = stored->arena};

    pq_json_write(&body, document);
    pq_call_options options = {
        .method = "PATCH",
        .content_type = content_type,
        .path = pq_str_format(stored->arena, "%s?fieldManager=pratique",
                              pq_object_path(stored->arena, stored->where).ptr),
        .body = pq_buf_text(&body),
        .timeout_ms = TIMEOUT_MS,
    };
    pq_reply reply = pq_client_fetch(stored->client, options, stored->arena);
    stored->error = reply.error;
    stored->lost_race = reply.status == 409;
    return reply;
}

/* RBAC can limit an apply to one name, but not a POST. */
bool pq_secret_create(pq_stored *secret)
{
    pq_arena *arena = secret->arena;
    const pq_value *metadata = PQ_MAP_OF(arena, {"name", pq_string(arena, secret->where->name)});
    pq_reply reply =
        patch(secret, APPLY,
              PQ_MAP_OF(arena, {"apiVersion", pq_cstring(arena, "v1")},
                        {"kind", pq_cstring(arena, "Secret")}, {"metadata", metadata}));

    if (!reply.error.len)
        secret->object = reply.document;
    return !reply.error.len;
}

bool pq_secret_write(pq_stored *secret, pq_keyring ring)
{
    pq_arena *arena = secret->arena;
    const pq_value *data = PQ_MAP_OF(arena, {BUNDLE_KEY, encoded(arena, ring.bundle)},
                                     {KEYS_KEY, encoded(arena, ring.keys)});
    pq_reply reply =
        patch(secret, MERGE, PQ_MAP_OF(arena, {"metadata", precondition(secret)}, {"data", data}));

    /* The API server's error may quote the key, so only its status is kept. */
    if (reply.error.len && reply.status)
        secret->error = pq_str_format(arena, "HTTP %ld on trying to patch it", reply.status);
    return !reply.error.len;
}

/* Entries are merged by name. Naming them all keeps their order. */
bool pq_configuration_write(pq_stored *configuration, pq_str bundle)
{
    pq_arena *arena = configuration->arena;
    const pq_value *client = PQ_MAP_OF(arena, {"caBundle", encoded(arena, bundle)});
    pq_values entries = {0};

    for (size_t i = 0; i < entry_count(configuration); i++)
        PQ_PUSH(arena, entries,
                PQ_MAP_OF(arena, {"name", entry_field(configuration, i, "name")},
                          {"clientConfig", client}));
    const pq_value *body = PQ_MAP_OF(arena, {"metadata", precondition(configuration)},
                                     {"webhooks", pq_list_of(arena, entries.items, entries.count)});
    return !patch(configuration, MERGE, body).error.len;
}
