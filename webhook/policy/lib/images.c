/* image(x) and the parts of a reference. It never fails: a policy asks what is wrong. */
#include "policy/lib/images.h"

#include "policy/lib/libraries.h"
#include "policy/lib/text.h"

static bool image_equal(const void *a, const void *b)
{
    return pq_str_equal(((const pq_image *)a)->text, ((const pq_image *)b)->text);
}

static void image_write(pq_buf *out, const void *image)
{
    pq_buf_add(out, ((const pq_image *)image)->text);
}

const pq_opaque_type pq_image_type = {"pratique.Image", image_equal, image_write};

static const pq_value *image(cel_run *run, const pq_value *const args[])
{
    const pq_value *value = pq_present(args[0]);

    if (!cel_charge(run, (sizeof(pq_image) + pq_text(value).len) / 16))
        return cel_over_budget(run);

    pq_image *parsed = pq_arena_alloc(run->arena, sizeof *parsed);
    *parsed = pq_image_parse(pq_text(value));
    if (value && value->type != PQ_STRING)
        parsed->problem = "it is not a string";
    return cel_opaque(run, &pq_image_type, parsed);
}

static const pq_image *receiver(const pq_value *const args[])
{
    return args[0]->opaque.data;
}

static const pq_value *is_valid(cel_run *run, const pq_value *const args[])
{
    (void)run;
    return pq_bool(pq_image_is_valid(receiver(args)));
}

static const pq_value *is_untagged(cel_run *run, const pq_value *const args[])
{
    (void)run;
    return pq_bool(pq_image_is_untagged(receiver(args)));
}

static const pq_value *has_tag(cel_run *run, const pq_value *const args[])
{
    (void)run;
    return pq_bool(receiver(args)->has_tag);
}

static const pq_value *has_digest(cel_run *run, const pq_value *const args[])
{
    (void)run;
    return pq_bool(receiver(args)->has_digest);
}

static const pq_value *problem(cel_run *run, const pq_value *const args[])
{
    return cel_string(run, pq_str_of(receiver(args)->problem));
}

static const pq_value *repository(cel_run *run, const pq_value *const args[])
{
    return cel_string(run, receiver(args)->repository);
}

static const pq_value *host(cel_run *run, const pq_value *const args[])
{
    return cel_string(run, receiver(args)->host);
}

static const pq_value *path(cel_run *run, const pq_value *const args[])
{
    return cel_string(run, receiver(args)->path);
}

static const pq_value *base_name(cel_run *run, const pq_value *const args[])
{
    pq_str whole = receiver(args)->path;
    size_t slash = pq_str_find_last_byte(whole, '/');

    return cel_string(run, pq_str_slice(whole, slash == PQ_NOT_FOUND ? 0 : slash + 1, whole.len));
}

static const pq_value *tag(cel_run *run, const pq_value *const args[])
{
    return cel_string(run, receiver(args)->tag);
}

static const pq_value *digest(cel_run *run, const pq_value *const args[])
{
    return cel_string(run, receiver(args)->digest);
}

/* Joins new text to the receiver's own, and parses the result. */
static const pq_value *rejoin(cel_run *run, pq_str before, pq_str middle, pq_str after)
{
    pq_buf out = {.arena = run->arena};

    pq_buf_add(&out, before);
    pq_buf_add(&out, middle);
    pq_buf_add(&out, after);

    const pq_value *const text[] = {pq_string(run->arena, pq_buf_text(&out))};
    return image(run, text);
}

static const pq_value *with_repository(cel_run *run, const pq_value *const args[])
{
    const pq_image *old = receiver(args);

    return rejoin(run, PQ_STR(""), args[1]->string,
                  pq_str_slice(old->text, old->repository.len, old->text.len));
}

static const pq_value *with_tag(cel_run *run, const pq_value *const args[])
{
    const pq_image *old = receiver(args);
    size_t tag_end = old->repository.len + (old->has_tag ? 1 + old->tag.len : 0);
    pq_buf named = {.arena = run->arena};

    pq_buf_add(&named, old->repository);
    pq_buf_add_byte(&named, ':');
    return rejoin(run, pq_buf_text(&named), args[1]->string,
                  pq_str_slice(old->text, tag_end, old->text.len));
}

static const pq_value *normalized(cel_run *run, const pq_value *const args[])
{
    if (!cel_charge_bytes(run, sizeof(pq_image) + receiver(args)->text.len))
        return cel_over_budget(run);

    pq_image *normal = pq_arena_alloc(run->arena, sizeof *normal);
    *normal = pq_image_normalize(run->arena, receiver(args));
    return cel_opaque(run, &pq_image_type, normal);
}

static bool image_matches(cel_run *run, const pq_value *subject, pq_str glob)
{
    return pq_image_matches(run->arena, subject->opaque.data, glob);
}

static const pq_value *matches_glob(cel_run *run, const pq_value *const args[])
{
    return pq_match_globs(run, args, sizeof(pq_image) + receiver(args)->text.len, image_matches);
}

const cel_overload pq_image_library[] = {
    {"image", CEL_GLOBAL, {CEL_ANY}, CEL_OPAQUE, image, NULL},
    {"isValid", CEL_METHOD, {CEL_OPAQUE}, CEL_BOOL, is_valid, &pq_image_type},
    {"isUntagged", CEL_METHOD, {CEL_OPAQUE}, CEL_BOOL, is_untagged, &pq_image_type},
    {"hasTag", CEL_METHOD, {CEL_OPAQUE}, CEL_BOOL, has_tag, &pq_image_type},
    {"hasDigest", CEL_METHOD, {CEL_OPAQUE}, CEL_BOOL, has_digest, &pq_image_type},
    {"problem", CEL_METHOD, {CEL_OPAQUE}, CEL_STRING, problem, &pq_image_type},
    {"repository", CEL_METHOD, {CEL_OPAQUE}, CEL_STRING, repository, &pq_image_type},
    {"host", CEL_METHOD, {CEL_OPAQUE}, CEL_STRING, host, &pq_image_type},
    {"path", CEL_METHOD, {CEL_OPAQUE}, CEL_STRING, path, &pq_image_type},
    {"baseName", CEL_METHOD, {CEL_OPAQUE}, CEL_STRING, base_name, &pq_image_type},
    {"tag", CEL_METHOD, {CEL_OPAQUE}, CEL_STRING, tag, &pq_image_type},
    {"digest", CEL_METHOD, {CEL_OPAQUE}, CEL_STRING, digest, &pq_image_type},
    {"withRepository",
     CEL_METHOD,
     {CEL_OPAQUE, CEL_STRING},
     CEL_OPAQUE,
     with_repository,
     &pq_image_type},
    {"withTag", CEL_METHOD, {CEL_OPAQUE, CEL_STRING}, CEL_OPAQUE, with_tag, &pq_image_type},
    {"normalized", CEL_METHOD, {CEL_OPAQUE}, CEL_OPAQUE, normalized, &pq_image_type},
    {"matchesGlob",
     CEL_METHOD,
     {CEL_OPAQUE, CEL_STRING | CEL_LIST},
     CEL_BOOL,
     matches_glob,
     &pq_image_type},
    {0},
};
