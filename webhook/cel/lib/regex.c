/* matches(), find() and findAll(). A constant pattern is compiled at load. */
#include "cel/lib/libraries.h"
#include "cel/lib/matcher.h"
#include "cel/lib/re2.h"
#include "cel/lib/text.h"

static const pq_opaque_type compiled_type = {"string"};

static pq_str describe(pq_arena *arena, pq_str source, pq_str problem)
{
    return pq_str_format(arena, "invalid pattern %s: %.*s", pq_str_quote(arena, source),
                         PQ_FMT(problem));
}

pq_str cel_regex_problem(pq_arena *arena, pq_str pattern)
{
    cel_re2_translation unused = {{.arena = arena}};
    const char *problem = cel_re2_translate(pattern, CEL_RE2_BACKTRACKING, &unused);
    return pq_str_of(problem ? problem : "");
}

static const pq_value *prepare(pq_arena *arena, const pq_value *constant)
{
    if (constant->type != PQ_STRING)
        return constant;
    pq_str problem = {0};
    const cel_pattern *pattern = cel_pattern_compile(arena, constant->string, &problem);
    if (!pattern)
        return pq_error(arena, PQ_ERROR_PLAIN, describe(arena, constant->string, problem));
    return pq_opaque(arena, &compiled_type, pattern);
}

/* Only a decoded URL can hold bad bytes. Go reads each as U+FFFD, and PCRE2 must never see one. */
static pq_str repaired(cel_run *run, pq_str text)
{
    if (pq_str_is_utf8(text))
        return text;
    pq_buf out = {.arena = run->arena};
    cel_charge(run, text.len);
    while (text.len > 0)
        pq_buf_add_code_point(&out, cel_text_take(&text));
    return pq_buf_text(&out);
}

typedef struct {
    const cel_pattern *pattern;
    pq_str text;
} query;

/* Returns an error, or NULL. */
static const pq_value *read_query(cel_run *run, const pq_value *const args[], query *out)
{
    if (!cel_charge_bytes(run, args[0]->string.len))
        return cel_over_budget(run);
    *out = (query){cel_data_of(args[1], &compiled_type), repaired(run, args[0]->string)};
    if (out->pattern)
        return NULL;
    if (args[1]->type != PQ_STRING)
        return cel_wrong_type(run, args[1], "a string as the pattern");
    pq_str problem = {0};
    out->pattern = cel_pattern_borrow(run, args[1]->string, &problem);
    if (!out->pattern)
        return cel_fail(run, "%s", describe(run->arena, args[1]->string, problem).ptr);
    return NULL;
}

static const pq_value *matches(cel_run *run, const pq_value *const args[])
{
    query asked = {0};
    const pq_value *error = read_query(run, args, &asked);
    return error ? error : cel_pattern_search(run, asked.pattern, asked.text, 0, NULL);
}

const pq_value *cel_matches(cel_run *run, pq_str text, pq_str pattern)
{
    return matches(run, (const pq_value *const[]){cel_string(run, text), cel_string(run, pattern)});
}

static const pq_value *find(cel_run *run, const pq_value *const args[])
{
    query asked = {0};
    cel_span found = {0};
    const pq_value *error = read_query(run, args, &asked);
    const pq_value *result =
        error ? error : cel_pattern_search(run, asked.pattern, asked.text, 0, &found);
    if (result->type == PQ_ERROR)
        return result;
    return cel_string(run, pq_str_slice(asked.text, found.from, found.to));
}

/* As in Go, an empty match right after another match does not count. */
static const pq_value *find_all(cel_run *run, const pq_value *const args[])
{
    query asked = {0};
    const pq_value *error = read_query(run, args, &asked);
    if (error)
        return error;

    pq_str text = asked.text;
    uint64_t most = args[2] ? args[2]->natural : UINT64_MAX;
    pq_values all = {0};
    size_t last_end = PQ_NOT_FOUND;
    for (size_t start = 0; start <= text.len && all.count < most;) {
        cel_span found = {0};
        const pq_value *result = cel_pattern_search(run, asked.pattern, text, start, &found);
        if (result->type == PQ_ERROR)
            return result;
        if (!result->boolean)
            break;
        if (found.to != last_end)
            PQ_PUSH(run->arena, all, cel_string(run, pq_str_slice(text, found.from, found.to)));
        start = last_end = found.to;
        if (found.from == found.to) {
            pq_str rest = pq_str_slice(text, start, text.len);
            start += rest.len > 0 ? cel_text_offset(rest, 1) : 1;
        }
    }
    return cel_list(run, all.items, all.count);
}

#define PATTERN (CEL_STRING | CEL_OPAQUE)

const cel_overload cel_regex_library[] = {
    {"matches", CEL_METHOD, {CEL_STRING, PATTERN}, CEL_BOOL, matches, NULL, prepare},
    {"matches", CEL_GLOBAL, {CEL_STRING, PATTERN}, CEL_BOOL, matches, NULL, prepare},
    {"find", CEL_METHOD, {CEL_STRING, PATTERN}, CEL_STRING, find, NULL, prepare},
    {"findAll", CEL_METHOD, {CEL_STRING, PATTERN}, CEL_LIST, find_all, NULL, prepare},
    {"findAll", CEL_METHOD, {CEL_STRING, PATTERN, CEL_INT}, CEL_LIST, find_all, NULL, prepare},
    {0},
};
