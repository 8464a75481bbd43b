#include "tls/stored.h"

#define TIMEOUT_MS 4000
#define BUNDLE_KEY "ca.crt"
#define KEYS_KEY "ca.key"
#define MERGE "application/strategic-merge-patch+json"
#define APPLY "application/apply-patch+yaml"

pq_stored pq_stored_read(pq_client *client, const pq_collection *where, pq_arena *arena)
{
    pq_call_options options = {.path = pq_object_path(arena, where), .timeout_ms = TIMEOUT_MS};
    pq_reply reply = pq_client_fetch(client, options, arena);

    return (pq_stored){client, arena, where, reply.error.len ? NULL : reply.document,
                       reply.status == 404 ? PQ_STR("") : reply.error};
}

static pq_str decoded(pq_arena *arena, const pq_value *encoded)
{
    pq_str bytes;
    return pq_base64_decode(arena, pq_text(encoded), &bytes) ? bytes : PQ_STR("");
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

/* Opens a patch that holds only for the version that was read. */
static pq_buf begin_body(const pq_stored *stored)
{
    pq_buf body = {.arena = stored->arena};

    pq_buf_add_text(&body, "{\"metadata\":{\"resourceVersion\":");
    pq_buf_add_json(&body, pq_text(pq_dig(stored->object, "metadata.resourceVersion")));
    pq_buf_add_text(&body, "},");
    return body;
}

static pq_reply patch(pq_stored *stored, const char *content_type, pq_buf *body)
{
    pq_call_options options = {
        .method = "PATCH",
        .content_type = content_type,
        .path = pq_str_format(stored->arena, "%s?fieldManager=pratique",
                              pq_object_path(stored->arena, stored->where).ptr),
        .body = pq_buf_text(body),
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
    pq_buf body = {.arena = secret->arena};

    pq_buf_add_text(&body, "{\"apiVersion\":\"v1\",\"kind\":\"Secret\",\"metadata\":{\"name\":");
    pq_buf_add_json(&body, secret->where->name);
    pq_buf_add_text(&body, "}}");
    pq_reply reply = patch(secret, APPLY, &body);
    if (!reply.error.len)
        secret->object = reply.document;
    return !reply.error.len;
}

bool pq_secret_write(pq_stored *secret, pq_keyring ring)
{
    pq_arena *arena = secret->arena;
    pq_buf body = begin_body(secret);

    pq_buf_format(&body, "\"data\":{\"" BUNDLE_KEY "\":\"%s\",\"" KEYS_KEY "\":\"%s\"}}",
                  pq_base64_encode(arena, ring.bundle).ptr, pq_base64_encode(arena, ring.keys).ptr);
    pq_reply reply = patch(secret, MERGE, &body);

    /* A refusal may quote what it refuses, so only its status is told. */
    if (reply.error.len && reply.status)
        secret->error = pq_str_format(arena, "HTTP %ld on trying to patch it", reply.status);
    return !reply.error.len;
}

/* Entries are merged by name. Naming them all keeps their order. */
bool pq_configuration_write(pq_stored *configuration, pq_str bundle)
{
    pq_buf body = begin_body(configuration);
    pq_str encoded = pq_base64_encode(configuration->arena, bundle);

    pq_buf_add_text(&body, "\"webhooks\":[");
    for (size_t i = 0; i < entry_count(configuration); i++) {
        pq_buf_format(&body, "%s{\"clientConfig\":{\"caBundle\":\"%s\"},\"name\":", i ? "," : "",
                      encoded.ptr);
        pq_buf_add_json(&body, pq_text(entry_field(configuration, i, "name")));
        pq_buf_add_byte(&body, '}');
    }
    pq_buf_add_text(&body, "]}");
    return !patch(configuration, MERGE, &body).error.len;
}
