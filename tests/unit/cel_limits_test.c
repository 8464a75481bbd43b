/* Expressions and texts that would take for ever, or all memory, if nothing stopped them. */
#include "support/cel.h"

#include "cel/function.h"

/* `before` so many times, then `middle`, then `after` as often. */
static pq_str nest(pq_arena *arena, const char *before, const char *middle, const char *after,
                   size_t times)
{
    pq_buf out = {.arena = arena};
    for (size_t i = 0; i < times; i++)
        pq_buf_add_text(&out, before);
    pq_buf_add_text(&out, middle);
    for (size_t i = 0; i < times; i++)
        pq_buf_add_text(&out, after);
    return pq_buf_text(&out);
}

static const pq_value *long_text(pq_arena *arena, const char *piece, size_t times, const char *end)
{
    return pq_string(arena, nest(arena, piece, end, "", times));
}

static void assert_limit(const pq_value *result, const char *message)
{
    assert_int_equal(result->type, PQ_ERROR);
    assert_holds(result->string, message);
    assert_int_equal(result->error_class, PQ_ERROR_LIMIT);
}

static void deep_expressions_are_refused(void **state)
{
    static const char *const shapes[][3] = {
        {"(", "1", ")"},
        {"[", "1", "]"},
        {"{1:", "1", "}"},
        {"dyn(", "1", ")"},
        {"", "1", "+1"},
        {"", "object", ".a"},
        {"", "object", "[0]"},
        {"true?1:", "1", ""},
        {"!(", "true", ")"},
        {"", "''", ".trim()"},
        {"[1].all(x,", "true", ")"},
    };
    for (size_t i = 0; i < PQ_COUNT(shapes); i++) {
        const char *const *shape = shapes[i];
        assert_holds(must_refuse(*state, object_scope(true),
                                 nest(*state, shape[0], shape[1], shape[2], 5000)),
                     "depth limit of 500");
        evaluate(*state, nest(*state, shape[0], shape[1], shape[2], CEL_DEPTH_LIMIT - 2).ptr,
                 &pq_empty_map);
    }
}

static void long_expressions_are_not_deep(void **state)
{
    assert_true(pq_is_true(
        evaluate(*state, nest(*state, "object||", "true", "", 10000).ptr, &pq_false_value)));
    assert_true(pq_is_true(evaluate(*state, nest(*state, "!!", "true", "", 10000).ptr, NULL)));
    must_compile(*state, object_scope(true), nest(*state, " ", "'é'", "", CEL_SIZE_LIMIT - 3));
    assert_holds(
        must_refuse(*state, object_scope(true), nest(*state, " ", "'é'", "", CEL_SIZE_LIMIT - 2)),
        "size limit of 100000");
}

static void types_that_double_at_each_step_are_checked(void **state)
{
    const char *doubled = nest(*state, "", "[1]", ".map(x, {x: x})", 100).ptr;
    pq_str source = pq_str_format(*state, "true ? %s : %s", doubled, doubled);
    assert_true(cel_may_yield(must_compile(*state, object_scope(true), source), PQ_LIST));
}

static void a_runaway_loop_ends_on_the_cost_limit_and_keeps_no_memory(void **state)
{
    pq_str loops = nest(*state, "[0,1,2,3,4,5,6,7,8,9].all(i, v, ",
                        "i + v >= 0 && !has(object.a) && object.?b.orValue(true)", ")", 10);
    assert_limit(
        evaluate(*state, pq_str_format(*state, "%s || true", loops.ptr).ptr, &pq_empty_map),
        "cost limit of 20000000");
    assert_true(pq_arena_size(*state) < PQ_MIB);
}

static void growth_is_charged_before_it_happens(void **state)
{
    static const char *const steps[][3] = {
        {"['ab']", ".map(x, x + x)", ""},
        {"[[1]]", ".map(x, x + x)", ""},
        {"['ab']", ".map(x, x.replace('', x))", ""},
        {"['ab']", ".map(x, x.split('').join(x))", ""},
        {"['ab']", ".map(x, '%x'.format([x]))", ""},
        {"[1]", ".map(x, [x, x])", ".map(x, x == x)"},
        {"[1]", ".map(x, [x, x])", ".flatten(99)"},
        {"[1]", ".map(x, [x, x])", ".map(x, '%s'.format([x]))"},
        {"[lists.range(9223372036854775807)]", "", ""},
        {"[quantity('1e2000000000').add(1)]", "", ""},
    };
    for (size_t i = 0; i < PQ_COUNT(steps); i++) {
        pq_arena *arena = *state;
        pq_str source = pq_str_format(
            arena, "%s%s", nest(arena, "", steps[i][0], steps[i][1], 60).ptr, steps[i][2]);
        const cel_program *program = must_compile(arena, object_scope(false), source);
        assert_limit(cel_eval(&(cel_run){arena, .budget = 200000}, program), "cost limit");
        assert_true(pq_arena_size(arena) < 16 * PQ_MIB);
        pq_arena_reset(arena);
    }
}

/* Each of these takes a backtracking matcher quadratic or exponential time, or overflows its stack.
 */
static void hard_patterns_get_the_answer_of_re2(void **state)
{
    static const struct {
        const char *expression, *piece, *end, *want;
    } cases[] = {
        {"object.matches('^(a+)+$')", "a", "!", "false"},
        {"object.matches('(a|b)*[cd]')", "ab", "", "false"},
        {"object.matches('[a-z]+[0-9]')", "ab", "", "false"},
        {"object.matches('[a-z]{2,}[0-9]|-$')", "ab", "-", "true"},
        {"object.matches('^(a|b)*!$')", "ab", "!", "true"},
        {"object.matches('^(a|b)*!$')", "abababababababab", "!", "true"},
        {"object.matches('a*a*a*a*[bc]')", "a", "", "false"},
        {"object.matches('(.*a){12}[bc]' + '')", "a", "", "false"},
        {"object.find('(a|b)*[cd]')", "ab", "", "\"\""},
        {"size(object.findAll('[a-z]+'))", "ab ", "", "50000"},
    };
    for (size_t i = 0; i < PQ_COUNT(cases); i++) {
        const pq_value *text = long_text(*state, cases[i].piece, 50000, cases[i].end);
        pq_str got = written(*state, evaluate(*state, cases[i].expression, text));
        if (!pq_str_is(got, cases[i].want))
            fail_msg("%s is %s", cases[i].expression, got.ptr);
    }
}

static void time_in_patterns_is_capped_for_the_whole_run(void **state)
{
    pq_arena *arena = *state;
    const pq_value *text = long_text(arena, "a", 100, "!");
    const int64_t limit = CEL_REGEX_LIMIT_MS * (int64_t)1000000;
    cel_run run = {arena, &text, .budget = CEL_STEP_LIMIT, .regex_ns = limit - 1000000};
    const cel_scope *scope = object_scope(true);

    assert_limit(cel_eval(&run, must_compile(arena, scope,
                                             PQ_STR("object.find('^(a+)+$|!') == '' || true"))),
                 "time limit of 1000 ms");
    assert_true(run.regex_ns > limit);
    assert_limit(cel_eval(&run, must_compile(arena, scope, PQ_STR("object.matches('a')"))),
                 "time limit");
}

static void short_matches_leave_the_clock_alone(void **state)
{
    const pq_value *text = pq_string(*state, PQ_STR("registry.example.com/team/web:1.2.3"));
    cel_run run = {*state, &text, .budget = CEL_STEP_LIMIT};
    assert_true(pq_is_true(cel_eval(
        &run, must_compile(*state, object_scope(true), PQ_STR("object.matches(':[^/:]+$')")))));
    assert_int_equal(run.regex_ns, 0);
}

static void invalid_text_is_matched_safely(void **state)
{
    const pq_value *text = pq_string(*state, PQ_STR("\xff"
                                                    "a\xe2\x82"));
    assert_text(written(*state, evaluate(*state, "object.findAll('[a-z]')", text)), "[\"a\"]");
    assert_true(pq_is_true(evaluate(*state, "object.matches('^.a')", text)));
    assert_int_equal(evaluate(*state, "'a'.matches(object)", text)->type, PQ_ERROR);
}

static pq_str outcome_of_pattern(pq_arena *arena, pq_str pattern)
{
    return written(arena, evaluate(arena, "''.matches(object)", pq_string(arena, pattern)));
}

static void oversized_patterns_name_their_limit(void **state)
{
    pq_arena *arena = *state;
    assert_holds(outcome_of_pattern(arena, nest(arena, "a", "", "", CEL_SIZE_LIMIT + 1)),
                 "size limit of 100000");
    assert_holds(outcome_of_pattern(arena, nest(arena, "[ab]c", "", "", 10000)), "limit of 64 KiB");
    assert_holds(outcome_of_pattern(arena, nest(arena, "(?i)[ -\\x{10ffff}]", "", "", 1000)),
                 "limit of 20000000");
    assert_holds(outcome_of_pattern(arena, nest(arena, "(", "", ")", 500)), "depth limit of 300");
    assert_text(outcome_of_pattern(arena, nest(arena, "(", "", ")", 290)), "true");
}

static void only_re2_decides_whether_a_pattern_has_a_problem(void **state)
{
    assert_text(cel_regex_problem(*state, nest(*state, "(", "\\p{Greek}", ")", 900)), "");
    assert_holds(cel_regex_problem(*state, nest(*state, "(", "", ")", 1001)),
                 "depth limit of 1000");
    assert_holds(cel_regex_problem(*state, PQ_STR("\\p{Nope}")), "unknown Unicode class");
    assert_holds(cel_regex_problem(*state, PQ_STR("*/web")), "nothing before it");
}

typedef struct {
    pq_arena *arena;
    const cel_program *program;
} attempt;

static void try_to_run(void *context)
{
    const attempt *given = context;
    run_on(given->arena, given->program, NULL);
}

/* The leak check at exit is what judges this. */
static void running_out_of_memory_leaks_no_pattern(void **state)
{
    const char *source = "lists.range(3000).all(n, string(n).matches('^' + string(n) + '$'))";
    attempt given = {NULL, must_compile(*state, object_scope(false), pq_str_of(source))};
    for (size_t limit = PQ_MIB / 8; limit < PQ_MIB / 2; limit += PQ_MIB / 32) {
        given.arena = pq_arena_new(limit);
        assert_false(pq_arena_guard(given.arena, try_to_run, &given));
        pq_arena_free(given.arena);
    }
    assert_true(pq_is_true(run_on(*state, given.program, NULL)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(deep_expressions_are_refused),
        ARENA_TEST(long_expressions_are_not_deep),
        ARENA_TEST(types_that_double_at_each_step_are_checked),
        ARENA_TEST(a_runaway_loop_ends_on_the_cost_limit_and_keeps_no_memory),
        ARENA_TEST(growth_is_charged_before_it_happens),
        ARENA_TEST(hard_patterns_get_the_answer_of_re2),
        ARENA_TEST(time_in_patterns_is_capped_for_the_whole_run),
        ARENA_TEST(short_matches_leave_the_clock_alone),
        ARENA_TEST(invalid_text_is_matched_safely),
        ARENA_TEST(oversized_patterns_name_their_limit),
        ARENA_TEST(only_re2_decides_whether_a_pattern_has_a_problem),
        ARENA_TEST(running_out_of_memory_leaks_no_pattern),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
