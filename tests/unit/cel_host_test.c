/* What the engine relies on: slots, its own functions, error classes, paths and threads. */
#include "support/cel.h"

#include "cel/function.h"
#include "doc/path.h"

#include <pthread.h>

static const pq_value *with_errors(pq_arena *arena, const char *source)
{
    const pq_str names[] = {PQ_STR("plain"), PQ_STR("unknown"), PQ_STR("limit")};
    const pq_value *slots[] = {pq_error(arena, PQ_ERROR_PLAIN, names[0]),
                               pq_error(arena, PQ_ERROR_UNKNOWN, names[1]),
                               pq_error(arena, PQ_ERROR_LIMIT, names[2])};
    const cel_program *program =
        must_compile(arena, &(cel_scope){names, PQ_COUNT(names)}, pq_str_of(source));
    return cel_eval(&(cel_run){.arena = arena, .slots = slots, .budget = CEL_STEP_LIMIT}, program);
}

static void the_higher_error_wins_and_a_limit_is_never_absorbed(void **state)
{
    static const char *const cases[][2] = {
        {"plain || true", "true"},
        {"unknown && false", "false"},
        {"[0, 1].exists(x, x == 1 || unknown)", "true"},
        {"plain || unknown", "unknown"},
        {"unknown && plain", "unknown"},
        {"plain + unknown", "unknown"},
        {"plain == unknown", "unknown"},
        {"plain[unknown]", "unknown"},
        {"[plain, unknown]", "unknown"},
        {"{plain: unknown}", "unknown"},
        {"[0, 1].all(x, x == 0 ? plain : unknown)", "unknown"},
        {"has(unknown.a)", "unknown"},
        {"unknown.?a.orValue(1)", "unknown"},
        {"unknown.optMap(x, x)", "unknown"},
        {"limit || true", "limit"},
        {"limit && false", "limit"},
        {"unknown || limit || true", "limit"},
        {"[0, 1].exists(x, x == 1 || limit)", "limit"},
        {"[0, 1].all(x, x == 0 && limit)", "limit"},
        {"cel.bind(x, limit, true)", "limit"},
        {"optional.none()[limit].hasValue()", "limit"},
        {"optional.none()[plain].hasValue()", "false"},
        {"true || limit", "true"},
    };
    for (size_t i = 0; i < PQ_COUNT(cases); i++) {
        pq_str got = written(*state, with_errors(*state, cases[i][0]));
        if (!pq_str_is(got, cases[i][1]))
            fail_msg("%s is %s, not %s", cases[i][0], got.ptr, cases[i][1]);
    }
}

static const pq_value *count_and_resolve(cel_run *run, size_t slot)
{
    ++*(int *)run->host;
    return run->slots[slot] = pq_int(run->arena, (int64_t)slot);
}

static void dotted_names_are_slots_resolved_on_demand(void **state)
{
    pq_arena *arena = *state;
    const pq_str names[] = {PQ_STR("v.a"),   PQ_STR("v.b"),      PQ_STR("v.a"),
                            PQ_STR("v.c-d"), PQ_STR("v.unused"), PQ_STR("v.lazy")};
    const cel_program *program = must_compile(
        arena, &(cel_scope){names, PQ_COUNT(names)},
        PQ_STR("[v.a, v.a, v.?b, v['c-d'], has(v.b), true || v.lazy, [{'a': 9}].map(v, v.a)]"));
    const pq_value *slots[PQ_COUNT(names)] = {0};
    int calls = 0;
    cel_run run = {arena, slots, count_and_resolve, &calls, .budget = CEL_STEP_LIMIT};

    assert_text(written(arena, cel_eval(&run, program)),
                "[2, 2, optional.of(1), 3, true, true, [9]]");
    assert_int_equal(calls, 3);
    assert_false(cel_reads_slot(program, 0));
    assert_true(cel_reads_slot(program, 2));
    assert_false(cel_reads_slot(program, 4));
    assert_true(cel_reads_slot(program, 5));
}

static void the_longest_name_wins(void **state)
{
    const pq_str names[] = {PQ_STR("params.a"), PQ_STR("params")};
    const pq_value *slots[] = {&pq_true_value, read_json(*state, PQ_STR("{\"a\": 1, \"b\": 2}"))};
    const cel_program *program =
        must_compile(*state, &(cel_scope){names, 2}, PQ_STR("[params.a, params.b]"));
    assert_text(written(*state, cel_eval(&(cel_run){*state, slots, .budget = 100}, program)),
                "[true, 2]");
}

static const pq_opaque_type token_type = {"test.Token"};

static const pq_value *make_token(cel_run *run, const pq_value *const args[])
{
    return pq_opaque(run->arena, &token_type, args[0]);
}

static const pq_value *token_content(cel_run *run, const pq_value *const args[])
{
    (void)run;
    return args[0]->opaque.data;
}

static const pq_value *parse_json(cel_run *run, const pq_value *const args[])
{
    return read_json(run->arena, args[0]->string);
}

static const cel_overload host_library[] = {
    {"token", CEL_GLOBAL, {CEL_ANY}, CEL_OPAQUE, make_token},
    {"major", CEL_METHOD, {CEL_OPAQUE}, CEL_ANY, token_content, &token_type},
    {"json.parse", CEL_GLOBAL, {CEL_STRING}, CEL_ANY, parse_json},
    {0},
};

static const pq_value *with_host_library(pq_arena *arena, const char *source)
{
    const cel_scope scope = {.libraries = (const cel_overload *const[]){host_library, NULL}};
    return run_on(arena, must_compile(arena, &scope, pq_str_of(source)), NULL);
}

static void overloads_of_several_tables_share_a_name(void **state)
{
    assert_text(
        written(*state, with_host_library(*state, "[token('t').major(), semver('2.0.0').major()]")),
        "[\"t\", 2]");
    assert_holds(with_host_library(*state, "ip('::').major()")->string,
                 "no such overload: net.IP.major()");
}

static void a_folded_document_is_parsed_before_threads_share_it(void **state)
{
    const pq_value *folded = with_host_library(*state, "json.parse('[[1]]')");
    assert_false(folded->unparsed);
    assert_false(pq_items(folded)[0]->unparsed);
}

static void results_know_their_fields(void **state)
{
    static const char *const cases[][2] = {
        {"object.a[0].b", "a[0].b"},
        {"object.a.filter(x, true).map(x, x.b)[0]", "a[0].b"},
        {"object.?a[0].b.orValue(1)", "a[0].b"},
        {"object.a[0].?c", "a[0].c"},
        {"object.?x.y[?'z.z'][2]", "x.y['z.z'][2]"},
        {"cel.bind(x, object.?x, x.y)", "x.y"},
        {"object.a[0].b + 0", ""},
    };
    const pq_value *object = read_json(*state, PQ_STR("{\"a\": [{\"b\": 1}]}"));
    for (size_t i = 0; i < PQ_COUNT(cases); i++)
        assert_text(pq_path_of(*state, evaluate(*state, cases[i][0], object)), cases[i][1]);
}

static void a_known_type_rules_out_other_results(void **state)
{
    const cel_scope *scope = object_scope(false);
    assert_true(cel_may_yield(must_compile(*state, scope, PQ_STR("object.a")), PQ_BOOL));
    assert_true(
        cel_may_yield(must_compile(*state, scope, PQ_STR("object.a ? 'b' : true")), PQ_BOOL));
    assert_false(cel_may_yield(must_compile(*state, scope, PQ_STR("object.a + 'b'")), PQ_BOOL));
    assert_false(cel_may_yield(must_compile(*state, scope, PQ_STR("object.?a")), PQ_BOOL));
    assert_false(cel_may_yield(must_compile(*state, scope, PQ_STR("has(object.a)")), PQ_STRING));
}

static void typed_variables_may_stand_beside_literals(void **state)
{
    const pq_str names[] = {PQ_STR("variables.params"), PQ_STR("request"), PQ_STR("params")};
    const cel_scope scope = {names, PQ_COUNT(names), NULL, true};
    must_compile(*state, &scope, PQ_STR("[variables.params, request.name, 'a']"));
    assert_holds(must_refuse(*state, &scope, PQ_STR("[params.name, 'a']")), "one type");
}

static void a_program_outlives_its_source(void **state)
{
    pq_arena *scratch = pq_arena_new(0);
    pq_str name = pq_str_copy(scratch, PQ_STR("object"));
    const cel_program *program = must_compile(*state, &(cel_scope){&name, 1},
                                              pq_str_copy(scratch, PQ_STR("object.key.size()")));
    pq_arena_free(scratch);
    assert_holds(run_on(*state, program, read_json(*state, PQ_STR("{\"key\": 1}")))->string,
                 "int.size()");
}

static void *run_many_times(void *program)
{
    pq_arena *arena = pq_arena_new(0);
    bool right = true;
    for (int i = 0; i < 200 && right; i++) {
        right =
            pq_is_true(run_on(arena, program, pq_string(arena, pq_str_format(arena, "a%d", i))));
        pq_arena_reset(arena);
    }
    pq_arena_free(arena);
    return right ? program : NULL;
}

static void threads_share_a_program(void **state)
{
    const cel_program *program =
        must_compile(*state, object_scope(true),
                     PQ_STR("object.matches('^a[0-9]+$') && object.find(object) == object && "
                            "timestamp(size(object)).getHours('Asia/Tokyo') == 9"));
    pthread_t threads[4];
    for (size_t i = 0; i < PQ_COUNT(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_many_times, (void *)program), 0);
    for (size_t i = 0; i < PQ_COUNT(threads); i++) {
        void *result = NULL;
        pthread_join(threads[i], &result);
        assert_non_null(result);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(the_higher_error_wins_and_a_limit_is_never_absorbed),
        ARENA_TEST(dotted_names_are_slots_resolved_on_demand),
        ARENA_TEST(the_longest_name_wins),
        ARENA_TEST(overloads_of_several_tables_share_a_name),
        ARENA_TEST(a_folded_document_is_parsed_before_threads_share_it),
        ARENA_TEST(results_know_their_fields),
        ARENA_TEST(a_known_type_rules_out_other_results),
        ARENA_TEST(typed_variables_may_stand_beside_literals),
        ARENA_TEST(a_program_outlives_its_source),
        ARENA_TEST(threads_share_a_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
