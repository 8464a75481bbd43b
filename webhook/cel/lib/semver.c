/* Semantic versions, as semver.org defines them. */
#include "cel/lib/libraries.h"
#include "cel/lib/text.h"

typedef struct {
    uint64_t numbers[3];
    pq_str prerelease;
    pq_str text;
} version;

static bool read_number(pq_str digits, uint64_t *number)
{
    return pq_parse_uint(digits, number) && (digits.len == 1 || digits.ptr[0] != '0');
}

static bool are_identifiers(pq_str text, bool numbers_count)
{
    pq_str part;
    for (bool more = true; more;) {
        more = pq_str_cut(text, '.', &part, &text);
        if (part.len == 0 || !pq_str_only(part, PQ_LETTERS PQ_DIGITS "-"))
            return false;
        if (numbers_count && pq_str_only(part, PQ_DIGITS) && !read_number(part, &(uint64_t){0}))
            return false;
    }
    return true;
}

static bool parse(pq_str text, version *out)
{
    pq_str build, major, minor;
    out->text = text;
    if (pq_str_cut(text, '+', &text, &build) && !are_identifiers(build, false))
        return false;
    if (pq_str_cut(text, '-', &text, &out->prerelease) && !are_identifiers(out->prerelease, true))
        return false;
    return pq_str_cut(text, '.', &major, &text) && pq_str_cut(text, '.', &minor, &text) &&
           read_number(major, &out->numbers[0]) && read_number(minor, &out->numbers[1]) &&
           read_number(text, &out->numbers[2]);
}

/* Drops a leading v and leading zeros, and adds a missing minor and patch. */
static pq_str normalize(pq_arena *arena, pq_str text)
{
    pq_buf out = {.arena = arena};
    pq_str_skip(&text, "v");
    bool more = true;
    for (int i = 0; i < 3; i++) {
        pq_str part = more ? text : PQ_STR("0");
        if (more && i < 2)
            more = pq_str_cut(text, '.', &part, &text);
        /* A short version may have no pre-release or build. */
        if (!more && !pq_str_only(part, PQ_DIGITS))
            return PQ_STR("");
        pq_buf_add_text(&out, i > 0 ? "." : "");
        if (part.len > 1) {
            pq_str_span(&part, "0");
            if (part.len == 0 || part.ptr[0] < '0' || part.ptr[0] > '9')
                pq_buf_add_byte(&out, '0');
        }
        pq_buf_add(&out, part);
    }
    return pq_buf_text(&out);
}

static int order(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

/* Numbers come before words. */
static int compare_identifiers(pq_str a, pq_str b)
{
    uint64_t left = 0, right = 0;
    bool left_is_number = pq_parse_uint(a, &left), right_is_number = pq_parse_uint(b, &right);
    if (left_is_number || right_is_number)
        return left_is_number == right_is_number ? order(left, right)
                                                 : order(right_is_number, left_is_number);
    int difference = pq_str_compare(a, b);
    return (difference > 0) - (difference < 0);
}

static int compare(const version *a, const version *b)
{
    for (size_t i = 0; i < 3; i++) {
        if (a->numbers[i] != b->numbers[i])
            return order(a->numbers[i], b->numbers[i]);
    }
    pq_str left = a->prerelease, right = b->prerelease, left_part, right_part;
    if (left.len == 0 || right.len == 0)
        return order(left.len == 0, right.len == 0);
    while (left.len > 0 && right.len > 0) {
        pq_str_cut(left, '.', &left_part, &left);
        pq_str_cut(right, '.', &right_part, &right);
        int difference = compare_identifiers(left_part, right_part);
        if (difference != 0)
            return difference;
    }
    return order(left.len, right.len);
}

static bool versions_equal(const void *a, const void *b)
{
    return compare(a, b) == 0;
}

static void write_version(pq_buf *out, const void *data)
{
    pq_buf_add(out, ((const version *)data)->text);
}

static const pq_opaque_type semver_type = {"kubernetes.Semver", versions_equal, write_version};

static bool read_arguments(cel_run *run, const pq_value *const args[], version *out)
{
    pq_str text = args[0]->string;
    return cel_charge(run, 10 + text.len) &&
           parse(pq_is_true(args[1]) ? normalize(run->arena, text) : text, out);
}

static const pq_value *is_semver(cel_run *run, const pq_value *const args[])
{
    bool valid = read_arguments(run, args, &(version){0});
    return run->budget < 0 ? cel_over_budget(run) : pq_bool(valid);
}

static const pq_value *to_semver(cel_run *run, const pq_value *const args[])
{
    version *parsed = PQ_NEW(run->arena, version);
    if (read_arguments(run, args, parsed))
        return cel_opaque(run, &semver_type, parsed);
    return cel_fail(run, "%s is no semantic version such as 1.2.3%s",
                    pq_str_quote(run->arena, args[0]->string),
                    pq_is_true(args[1]) ? "" : "; semver(text, true) also takes v1.2");
}

static const pq_value *number_of(cel_run *run, const pq_value *value, size_t index)
{
    return cel_int(run, (int64_t)((const version *)value->opaque.data)->numbers[index]);
}

static const pq_value *get_major(cel_run *run, const pq_value *const args[])
{
    return number_of(run, args[0], 0);
}

static const pq_value *get_minor(cel_run *run, const pq_value *const args[])
{
    return number_of(run, args[0], 1);
}

static const pq_value *get_patch(cel_run *run, const pq_value *const args[])
{
    return number_of(run, args[0], 2);
}

static const pq_value *compare_to(cel_run *run, const pq_value *const args[])
{
    const version *other = cel_data_of(args[1], &semver_type);
    if (!other)
        return cel_wrong_type(run, args[1], "a semver");
    cel_charge(run, other->prerelease.len);
    return cel_int(run, compare(args[0]->opaque.data, other));
}

static const pq_value *is_less_than(cel_run *run, const pq_value *const args[])
{
    const pq_value *found = compare_to(run, args);
    return found->type == PQ_ERROR ? found : pq_bool(found->integer < 0);
}

static const pq_value *is_greater_than(cel_run *run, const pq_value *const args[])
{
    const pq_value *found = compare_to(run, args);
    return found->type == PQ_ERROR ? found : pq_bool(found->integer > 0);
}

const cel_overload cel_semver_library[] = {
    {"isSemver", CEL_GLOBAL, {CEL_STRING}, CEL_BOOL, is_semver},
    {"isSemver", CEL_GLOBAL, {CEL_STRING, CEL_BOOL}, CEL_BOOL, is_semver},
    {"semver", CEL_GLOBAL, {CEL_STRING}, CEL_OPAQUE, to_semver},
    {"semver", CEL_GLOBAL, {CEL_STRING, CEL_BOOL}, CEL_OPAQUE, to_semver},
    {"major", CEL_METHOD, {CEL_OPAQUE}, CEL_INT, get_major, &semver_type},
    {"minor", CEL_METHOD, {CEL_OPAQUE}, CEL_INT, get_minor, &semver_type},
    {"patch", CEL_METHOD, {CEL_OPAQUE}, CEL_INT, get_patch, &semver_type},
    {"compareTo", CEL_METHOD, {CEL_OPAQUE, CEL_OPAQUE}, CEL_INT, compare_to, &semver_type},
    {"isLessThan", CEL_METHOD, {CEL_OPAQUE, CEL_OPAQUE}, CEL_BOOL, is_less_than, &semver_type},
    {"isGreaterThan",
     CEL_METHOD,
     {CEL_OPAQUE, CEL_OPAQUE},
     CEL_BOOL,
     is_greater_than,
     &semver_type},
    {0},
};
