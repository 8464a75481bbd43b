/* What a registry holds: manifests, blobs and referrers, one on each line. Line N is served under
 * its true digest, and `@N` in a later line stands for that digest, so that the fuzzer gets past
 * the digest checks. Every tag, and the referrers API, gives the last line. */
#include "support/fuzz.h"

#include "doc/build.h"
#include "registry/query.h"

#include <openssl/sha.h>

#define LINE_LIMIT 10
#define REQUEST_LIMIT 64 /* as in the provider */
#define SIGNED_DIGEST "sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"

/* It signed SIGNED_DIGEST for the seeds. */
static const char public_key[] = "-----BEGIN PUBLIC KEY-----\n"
                                 "MCowBQYDK2VwAyEAvDVqEwhCIIurWbXHHXnK90KMyK3qyQ8jW+6grdG7fZo=\n"
                                 "-----END PUBLIC KEY-----\n";

typedef struct {
    pq_strs bodies, digests;
    size_t requests;
} contents;

static pq_registry_reply fetch(void *context, bool is_head, pq_str path)
{
    contents *held = context;
    size_t found = held->bodies.count - 1;

    if (++held->requests > REQUEST_LIMIT)
        return (pq_registry_reply){.error = PQ_STR("too many requests")};
    for (size_t i = 0; i < held->digests.count; i++)
        if (pq_str_has_suffix(path, held->digests.items[i]))
            found = i;
    return (pq_registry_reply){200, is_head ? PQ_STR("") : held->bodies.items[found],
                               .link = held->bodies.items[0]};
}

static void add_line(pq_arena *arena, contents *held, pq_str line)
{
    pq_buf body = {.arena = arena}, digest = {.arena = arena};
    unsigned char hash[SHA256_DIGEST_LENGTH];

    for (size_t i = 0; i < line.len; i++) {
        size_t earlier = i + 1 < line.len ? (size_t)(line.ptr[i + 1] - '0') : SIZE_MAX;
        if (line.ptr[i] == '@' && held->digests.items && earlier < held->digests.count) {
            pq_buf_add(&body, held->digests.items[earlier]);
            i++;
        } else {
            pq_buf_add_byte(&body, line.ptr[i]);
        }
    }
    pq_str bytes = pq_buf_text(&body);
    SHA256((const unsigned char *)bytes.ptr, bytes.len, hash);
    pq_buf_add_text(&digest, "sha256:");
    for (size_t i = 0; i < sizeof hash; i++)
        pq_buf_format(&digest, "%02x", hash[i]);
    PQ_PUSH(arena, held->bodies, bytes);
    PQ_PUSH(arena, held->digests, pq_buf_text(&digest));
}

static void ask(pq_arena *arena, contents *held, pq_str image, pq_field_value detail)
{
    pq_repository repository = {arena, fetch, held};
    const pq_value *query = PQ_MAP_OF(arena, {"image", pq_string(arena, image)}, detail);

    held->requests = 0;
    pq_answer answer = pq_registry_query(&repository, query).answer;
    require(answer.state == PQ_ANSWER_NOT_FOUND || answer.text.len > 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pq_arena *arena = pq_arena_new(0);
    pq_str rest = pq_str_trim((pq_str){(const char *)data, size});
    contents held = {0};

    for (bool more = true; more && held.bodies.count < LINE_LIMIT;) {
        pq_str line;
        more = pq_str_cut(rest, '\n', &line, &rest);
        add_line(arena, &held, line);
    }
    ask(arena, &held, PQ_STR("a.io/web:1"), (pq_field_value){0});
    ask(arena, &held,
        pq_str_format(arena, "a.io/web@%s", held.digests.items[held.digests.count - 1].ptr),
        (pq_field_value){"platforms", &pq_true_value});
    ask(arena, &held, PQ_STR("a.io/web@" SIGNED_DIGEST),
        (pq_field_value){"keys", PQ_LIST_OF(arena, pq_cstring(arena, public_key))});
    pq_arena_free(arena);
    return 0;
}
