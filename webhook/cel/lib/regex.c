/* matches(), find() and findAll(). A constant pattern is compiled at load. */
#include "cel/lib/libraries.h"
#include "cel/lib/matcher.h"
#include "cel/lib/text.h"

static const pq_opaque_type compiled_type = {"string"};

static pq_str describe(pq_arena *arena, pq_str source, pq_str problem)
{
    return pq_str_format(arena, "invalid pattern %s: %.*s", pq_str_quote(arena, source),
                         PQ_FMT(problem));
}

pq_str cel_regex_problem(pq_arena *arena, pq_str pattern)
{
    cel_run run = {.arena = arena};
    pq_str problem = {0};
    return cel_pattern_borrow(&run, pattern, &problem) ? PQ_STR("") : problem;
}

static const pq_value *prepare(pq_arena *arena, const pq_value *constant)
{
    if (constant->kind != PQ_STRING)
        return constant;
    pq_str problem = {0};
    const cel_pattern *pattern = cel_pattern_compile(arena, constant->string, &problem);
    if (!pattern)
        return pq_error(arena, PQ_ERROR_PLAIN, describe(arena, constant->string, problem));
    return pq_opaque(arena, &compiled_type, pattern);
}

/* The pattern that `argument` stands for, after charging for a pass over the text; or NULL. */
static const cel_pattern *pattern_of(cel_run *run, const pq_value *argument, pq_str text,
                                     const pq_value **error)
{
    const cel_pattern *pattern = cel_data_of(argument, &compiled_type);
    pq_str problem = {0};
    if (!cel_charge_bytes(run, text.len)) {
        *error = cel_over_budget(run);
        return NULL;
    }
    if (pattern)
        return pattern;
    if (argument->kind != PQ_STRING)
        *error = cel_wrong_type(run, argument, "a string as the pattern");
    else if (!(pattern = cel_pattern_borrow(run, argument->string, &problem)))
        *error = cel_fail(run, "%s", describe(run->arena, argument->string, problem).ptr);
    return pattern;
}

static const pq_value *search(cel_run *run, pq_str text, const pq_value *argument, cel_span *found)
{
    const pq_value *error = NULL;
    const cel_pattern *pattern = pattern_of(run, argument, text, &error);
    return pattern ? cel_pattern_search(run, pattern, text, 0, found) : error;
}

const pq_value *cel_matches(cel_run *run, pq_str text, pq_str pattern)
{
    return search(run, text, &(pq_value){.kind = PQ_STRING, .string = pattern}, NULL);
}

static const pq_value *matches(cel_run *run, const pq_value *const args[])
{
    return search(run, args[0]->string, args[1], NULL);
}

static const pq_value *find(cel_run *run, const pq_value *const args[])
{
    cel_span found = {0};
    const pq_value *result = search(run, args[0]->string, args[1], &found);
    if (result->kind == PQ_ERROR)
        return result;
    return cel_string(run, pq_str_slice(args[0]->string, found.from, found.to));
}

/* As in Go, an empty match right after another match does not count. */
static const pq_value *find_all(cel_run *run, const pq_value *const args[])
{
    pq_str text = args[0]->string;
    const pq_value *error = NULL;
    const cel_pattern *pattern = pattern_of(run, args[1], text, &error);
    if (!pattern)
        return error;

    uint64_t most = args[2] ? args[2]->natural : UINT64_MAX;
    pq_values all = {0};
    size_t last_end = PQ_NOT_FOUND;
    for (size_t start = 0; start <= text.len && all.count < most;) {
        cel_span found = {0};
        const pq_value *result = cel_pattern_search(run, pattern, text, start, &found);
        if (result->kind == PQ_ERROR)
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
