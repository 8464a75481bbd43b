/* Versions as image tags and annotations spell them. Unlike semver(), a suffix never counts. */
#include "base/parse.h"
#include "policy/lib/libraries.h"

#include <inttypes.h>

enum { MAJOR, MINOR, PATCH, PARTS };

typedef struct {
    int64_t parts[PARTS];
} version;

static int compare_parts(const version *a, const version *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (a->parts[i] != b->parts[i])
            return a->parts[i] < b->parts[i] ? -1 : 1;
    return 0;
}

static bool version_equal(const void *a, const void *b)
{
    return compare_parts(a, b, PARTS) == 0;
}

static void version_write(pq_buf *out, const void *data)
{
    const int64_t *parts = ((const version *)data)->parts;

    pq_buf_format(out, "%" PRId64 ".%" PRId64 ".%" PRId64, parts[MAJOR], parts[MINOR],
                  parts[PATCH]);
}

static const pq_opaque_type version_type = {"pratique.Version", version_equal, version_write};

/* Takes the leading digits off `text`. A number too large for an int counts as the largest. */
static bool take_number(pq_str *text, int64_t *number)
{
    size_t length = 0;

    for (*number = 0; length < text->len; length++) {
        int digit = text->ptr[length] - '0';
        if (digit < 0 || digit > 9)
            break;
        *number = *number > (INT64_MAX - digit) / 10 ? INT64_MAX : *number * 10 + digit;
    }
    *text = pq_str_slice(*text, length, text->len);
    return length > 0;
}

/* Reads a version of at least `least` numbers. Those that are left out stay as they are. */
static bool read_version(pq_str text, size_t least, version *result)
{
    size_t count = 0;

    pq_str_skip(&text, "v");
    do {
        if (!take_number(&text, &result->parts[count++]))
            return false;
    } while (count < PARTS && pq_str_skip(&text, "."));
    return count >= least &&
           (text.len == 0 || text.ptr[0] == '-' || text.ptr[0] == '+' || text.ptr[0] == '_');
}

static const pq_value *any_version(cel_run *run, const pq_value *const args[])
{
    pq_str text = pq_text(pq_present(args[0]));
    version *result = PQ_NEW(run->arena, version);

    if (!cel_charge_bytes(run, text.len))
        return cel_over_budget(run);
    if (!read_version(text, PARTS, result))
        return &pq_none_value;
    return pq_some(run->arena, cel_opaque(run, &version_type, result));
}

/* A build without version information calls itself 0.0.0. */
static const pq_value *known_version(cel_run *run, const pq_value *const args[])
{
    static const version zero = {{0}};
    const pq_value *result = any_version(run, args), *held = pq_present(result);

    return pq_is(held, PQ_OPAQUE) && version_equal(held->opaque.data, &zero) ? &pq_none_value
                                                                             : result;
}

/* Kubernetes and Istio have stayed at major 1, so their rules on skew count minors alone. */
static const pq_value *minor_of(cel_run *run, const pq_value *const args[])
{
    pq_str text = pq_text(pq_present(args[0]));
    version found = {{0}};

    if (!cel_charge_bytes(run, text.len))
        return cel_over_budget(run);
    if (!read_version(text, MINOR + 1, &found) || found.parts[MAJOR] != 1)
        return &pq_none_value;
    return pq_some(run->arena, pq_int(run->arena, found.parts[MINOR]));
}

static const pq_value *part(cel_run *run, const pq_value *value, size_t which)
{
    return cel_int(run, ((const version *)value->opaque.data)->parts[which]);
}

static const pq_value *major_part(cel_run *run, const pq_value *const args[])
{
    return part(run, args[0], MAJOR);
}

static const pq_value *minor_part(cel_run *run, const pq_value *const args[])
{
    return part(run, args[0], MINOR);
}

static const pq_value *patch_part(cel_run *run, const pq_value *const args[])
{
    return part(run, args[0], PATCH);
}

static const pq_value *compare(cel_run *run, const pq_value *const args[], size_t count)
{
    if (!cel_data_of(args[1], &version_type))
        return cel_wrong_type(run, args[1], "a version");
    return cel_int(run, compare_parts(args[0]->opaque.data, args[1]->opaque.data, count));
}

static const pq_value *compare_to(cel_run *run, const pq_value *const args[])
{
    return compare(run, args, PARTS);
}

static const pq_value *compare_minor(cel_run *run, const pq_value *const args[])
{
    return compare(run, args, MINOR + 1);
}

const cel_overload pq_version_library[] = {
    {"version", CEL_GLOBAL, {CEL_ANY}, CEL_OPTIONAL, any_version, NULL},
    {"knownVersion", CEL_GLOBAL, {CEL_ANY}, CEL_OPTIONAL, known_version, NULL},
    {"minorOf", CEL_GLOBAL, {CEL_ANY}, CEL_OPTIONAL, minor_of, NULL},
    {"major", CEL_METHOD, {CEL_OPAQUE}, CEL_INT, major_part, &version_type},
    {"minor", CEL_METHOD, {CEL_OPAQUE}, CEL_INT, minor_part, &version_type},
    {"patch", CEL_METHOD, {CEL_OPAQUE}, CEL_INT, patch_part, &version_type},
    {"compareTo", CEL_METHOD, {CEL_OPAQUE, CEL_OPAQUE}, CEL_INT, compare_to, &version_type},
    {"compareMinor", CEL_METHOD, {CEL_OPAQUE, CEL_OPAQUE}, CEL_INT, compare_minor, &version_type},
    {0},
};
