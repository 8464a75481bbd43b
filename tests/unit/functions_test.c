/* The CEL functions of a Policy, on the expressions in tests/data/functions.yaml. */
#include "support/unit.h"

#include "base/file.h"
#include "cel/function.h"
#include "doc/yaml.h"
#include "policy/functions.h"

static pq_str read_file(pq_arena *arena, const char *path)
{
    pq_diag diag = {.arena = arena};
    pq_str text;

    assert_true(pq_file_read(arena, path, &text, &diag));
    return text;
}

static const pq_value *read_data(pq_arena *arena)
{
    static const char path[] = "tests/data/functions.yaml";
    pq_diag diag = {.arena = arena};
    pq_values documents = {0};

    assert_true(pq_yaml_read(arena, path, read_file(arena, path), &documents, &diag));
    return documents.items[0];
}

static const pq_value *read_object(const pq_value *data)
{
    pq_value *object = (pq_value *)pq_get(data, "object");

    object->parent = NULL; /* Paths start here. */
    return object;
}

static const pq_value *evaluate(pq_arena *arena, pq_str source, const pq_value *object,
                                int64_t budget)
{
    const cel_scope scope = {&PQ_STR("object"), 1, pq_policy_libraries};
    cel_run run = {.arena = arena, .slots = &object, .budget = budget};
    cel_compile_error error;
    const cel_program *program = cel_compile(arena, source, &scope, &error);

    if (!program)
        fail_msg("%.*s: %.*s", PQ_FMT(source), PQ_FMT(error.message));
    return cel_eval(&run, program);
}

static void expressions_hold(void **state)
{
    const pq_value *data = read_data(*state), *sources = pq_get(data, "holds");

    assert_true(pq_count(sources) > 0);
    for (size_t i = 0; i < pq_count(sources); i++) {
        pq_str source = pq_text(pq_items(sources)[i]);
        const pq_value *result = evaluate(*state, source, read_object(data), CEL_STEP_LIMIT);
        pq_str outcome = pq_is(result, PQ_ERROR) ? result->string : PQ_STR("not true");

        if (!pq_is_true(result))
            fail_msg("%.*s: %.*s", PQ_FMT(source), PQ_FMT(outcome));
    }
}

static void mistakes_are_errors(void **state)
{
    const pq_value *data = read_data(*state), *cases = pq_get(data, "fails");

    assert_true(pq_count(cases) > 0);
    for (size_t i = 0; i < pq_count(cases); i++) {
        pq_entry entry = pq_entries(cases)[i];
        const pq_value *result =
            evaluate(*state, entry.key->string, read_object(data), CEL_STEP_LIMIT);

        assert_int_equal(result->type, PQ_ERROR);
        assert_holds(result->string, pq_str_copy(*state, entry.value->string).ptr);
    }
}

static void work_is_charged(void **state)
{
    static const char *const sources[] = {
        "image(object)",       "version(object)",   "updaterImages(object)",
        "parseBase64(object)", "parseJson(object)", "regexProblem(object)",
        "object.at(object)",   "{}.label(object)",  "object.matchesGlob('*')",
    };
    const pq_value *text = pq_string(*state, pq_str_format(*state, "%0100000d", 0));

    for (size_t i = 0; i < PQ_COUNT(sources); i++) {
        const pq_value *result = evaluate(*state, pq_str_of(sources[i]), text, 1000);

        assert_int_equal(result->type, PQ_ERROR);
        assert_int_equal(result->error_class, PQ_ERROR_LIMIT);
    }
}

static void every_function_is_documented(void **state)
{
    pq_str page = read_file(*state, "docs/functions.md");

    /* The first library is Kubernetes' authorizer, which docs/cel.md describes. */
    for (const cel_overload *const *library = pq_policy_libraries + 1; *library; library++) {
        for (const cel_overload *row = *library; row->name; row++) {
            char before = row->style == CEL_METHOD ? '.' : '`';
            pq_str call = pq_str_format(*state, "%c%s(", before, row->name);

            if (pq_str_find(page, call) == PQ_NOT_FOUND)
                fail_msg("docs/functions.md lacks %s", row->name);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(expressions_hold),
        ARENA_TEST(mistakes_are_errors),
        ARENA_TEST(work_is_charged),
        ARENA_TEST(every_function_is_documented),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
