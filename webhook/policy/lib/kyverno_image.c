/* Kyverno's image(x). Unlike ours it fails on a malformed reference, and fills in the defaults of
 * go-containerregistry, whose looser syntax it also has. */
#include "api/image.h"
#include "base/parse.h"
#include "policy/lib/kyverno.h"

#define LOWER_CASE "abcdefghijklmnopqrstuvwxyz"
#define DOCKER_HUB "index.docker.io"

static void write_image(pq_buf *out, const void *image)
{
    pq_buf_add(out, ((const pq_image *)image)->text);
}

static const pq_opaque_type image_type = {"kyverno.image", .write = write_image};

static bool is_made_of(pq_str text, const char *bytes, size_t shortest, size_t longest)
{
    return text.len >= shortest && text.len <= longest && pq_str_only(text, bytes);
}

static bool parse(pq_str text, pq_image *image)
{
    *image = pq_image_parse(text);
    /* Only a dot or a port makes the first segment a registry, so `localhost` is none. */
    if (pq_str_find_byte(image->host, '.') == PQ_NOT_FOUND &&
        pq_str_find_byte(image->host, ':') == PQ_NOT_FOUND) {
        image->host = PQ_STR("");
        image->path = image->repository;
    }
    pq_str hex = image->digest;
    return pq_str_only(image->host, PQ_LETTERS PQ_DIGITS "-._:[]") &&
           is_made_of(image->path, LOWER_CASE PQ_DIGITS "_-./", 2, 255) &&
           (!image->has_tag || is_made_of(image->tag, PQ_LETTERS PQ_DIGITS "_-.", 1, 128)) &&
           (!image->has_digest ||
            (pq_str_skip(&hex, "sha256:") && is_made_of(hex, PQ_DIGITS "abcdef", 64, 64)));
}

static const pq_value *is_image(cel_run *run, const pq_value *const args[])
{
    pq_image image;

    if (!cel_charge_bytes(run, args[0]->string.len))
        return cel_over_budget(run);
    return pq_bool(parse(args[0]->string, &image));
}

static const pq_value *to_image(cel_run *run, const pq_value *const args[])
{
    if (!cel_charge_bytes(run, sizeof(pq_image) + args[0]->string.len))
        return cel_over_budget(run);

    pq_image *image = PQ_NEW(run->arena, pq_image);
    if (!parse(args[0]->string, image))
        return cel_fail(run, "could not parse reference: %s",
                        pq_str_quote(run->arena, args[0]->string));
    if (image->host.len == 0 || pq_str_is(image->host, "docker.io"))
        image->host = PQ_STR(DOCKER_HUB);
    if (pq_str_is(image->host, DOCKER_HUB) && pq_str_find_byte(image->path, '/') == PQ_NOT_FOUND)
        image->path = pq_str_format(run->arena, "library/%.*s", PQ_FMT(image->path));
    if (image->has_digest)
        image->tag = PQ_STR("");
    else if (!image->has_tag)
        image->tag = PQ_STR("latest");
    return cel_opaque(run, &image_type, image);
}

static const pq_image *receiver(const pq_value *const args[])
{
    return args[0]->opaque.data;
}

static const pq_value *registry(cel_run *run, const pq_value *const args[])
{
    return cel_string(run, receiver(args)->host);
}

static const pq_value *repository(cel_run *run, const pq_value *const args[])
{
    return cel_string(run, receiver(args)->path);
}

static const pq_value *tag(cel_run *run, const pq_value *const args[])
{
    return cel_string(run, receiver(args)->tag);
}

static const pq_value *digest(cel_run *run, const pq_value *const args[])
{
    return cel_string(run, receiver(args)->digest);
}

static const pq_value *identifier(cel_run *run, const pq_value *const args[])
{
    return receiver(args)->has_digest ? digest(run, args) : tag(run, args);
}

static const pq_value *contains_digest(cel_run *run, const pq_value *const args[])
{
    (void)run;
    return pq_bool(receiver(args)->has_digest);
}

const cel_overload pq_kyverno_image_library[] = {
    {"isImage", CEL_GLOBAL, {CEL_STRING}, CEL_BOOL, is_image},
    {"image", CEL_GLOBAL, {CEL_STRING}, CEL_OPAQUE, to_image},
    {"parseImageReference", CEL_GLOBAL, {CEL_STRING}, CEL_OPAQUE, to_image},
    {"registry", CEL_METHOD, {CEL_OPAQUE}, CEL_STRING, registry, &image_type},
    {"repository", CEL_METHOD, {CEL_OPAQUE}, CEL_STRING, repository, &image_type},
    {"tag", CEL_METHOD, {CEL_OPAQUE}, CEL_STRING, tag, &image_type},
    {"digest", CEL_METHOD, {CEL_OPAQUE}, CEL_STRING, digest, &image_type},
    {"identifier", CEL_METHOD, {CEL_OPAQUE}, CEL_STRING, identifier, &image_type},
    {"containsDigest", CEL_METHOD, {CEL_OPAQUE}, CEL_BOOL, contains_digest, &image_type},
    {0},
};
