/* The values of the defaults are compared with a real server's in e2e/test_defaults.py. These are
 * the properties that no server can show. */
#include "api/defaults.h"

#include "doc/documents.h"
#include "doc/edit.h"
#include "doc/json.h"
#include "doc/path.h"
#include "engine/request.h"
#include "support/unit.h"

static pq_values read_all(pq_arena *arena, pq_str text)
{
    pq_diag diag = {.arena = arena};
    pq_values documents = {0};

    assert_true(pq_documents_parse(arena, "test.yaml", text, &documents, &diag));
    return documents;
}

static const pq_value *defaulted(pq_arena *arena, const char *text)
{
    return pq_with_defaults(arena, read_all(arena, pq_str_of(text)).items[0]);
}

static const pq_value *at(pq_arena *arena, const pq_value *root, const char *path)
{
    const pq_value *node = pq_path_follow(root, pq_path_parse(arena, pq_str_of(path)));

    assert_non_null(node);
    assert_text(pq_path_of(arena, node), path);
    return node;
}

static void written_fields_keep_their_lines(void **state)
{
    const pq_value *pod = defaulted(*state, "apiVersion: v1\nkind: Pod\nspec:\n"
                                            "  hostPID: false\n"
                                            "  tolerations:\n"
                                            "  - key: spot\n"
                                            "  containers:\n"
                                            "  - image: web\n"
                                            "    resources: {limits: {cpu: 0.5}}\n");

    assert_int_equal(at(*state, pod, "spec.tolerations[0].key")->line, 6);
    assert_int_equal(at(*state, pod, "spec.containers[0].image")->line, 8);
    assert_int_equal(at(*state, pod, "spec.containers[0].resources.limits.cpu")->line, 9);
    assert_int_equal(at(*state, pod, "spec.containers[0].imagePullPolicy")->line, 0);
    assert_text(pq_text(at(*state, pod, "spec.containers[0].resources.requests.cpu")), "500m");
}

static void a_custom_kind_keeps_its_empty_fields(void **state)
{
    const pq_value *object = defaulted(
        *state, "{apiVersion: example.com/v1, kind: Pod, spec: {a: null, b: '', c: [], d: 0}}");

    assert_text(pq_json_text(*state, pq_get(object, "spec")),
                "{\"a\":null,\"b\":\"\",\"c\":[],\"d\":0}");
}

static void what_is_no_quantity_is_left(void **state)
{
    static const char *const amounts[] = {"lots",
                                          "1Zi",
                                          "1e",
                                          "1e 1",
                                          "1e999",
                                          "1e99999",
                                          "-",
                                          "1.2.3",
                                          "$(CPU)",
                                          "1ki",
                                          "99999999999999999999999"};

    for (size_t i = 0; i < PQ_COUNT(amounts); i++) {
        pq_str text = pq_str_format(
            *state, "{apiVersion: v1, kind: ResourceQuota, spec: {hard: {cpu: '%s'}}}", amounts[i]);

        assert_text(pq_text(pq_dig(defaulted(*state, text.ptr), "spec.hard.cpu")), amounts[i]);
    }
}

static const pq_value *member(const pq_value *container, size_t index)
{
    return pq_is(container, PQ_LIST) ? pq_items(container)[index]
                                     : pq_entries(container)[index].value;
}

static void assert_adopted(const pq_value *container)
{
    for (size_t i = 0; i < pq_count(container); i++) {
        assert_ptr_equal(member(container, i)->parent, container);
        assert_int_equal(member(container, i)->slot, i);
        assert_adopted(member(container, i));
    }
}

/* Puts a value of any type in the place of some node. */
static void spoil(pq_arena *arena, const pq_value *node, const pq_values *junk, uint64_t *seed)
{
    do
        node = member(node, random_below(seed, pq_count(node)));
    while (pq_count(node) && random_below(seed, 4));

    pq_value *target = (pq_value *)node, old = *node;
    *target = *pq_value_copy(arena, junk->items[random_below(seed, junk->count)]);
    target->parent = old.parent;
    target->slot = old.slot;
    pq_adopt_members(target);
}

static void any_field_may_have_any_type(void **state)
{
    pq_values junk = read_all(*state, PQ_STR("[null, 0, 1.5, 1e308, '', x, true, [], [null, 1], "
                                             "{}, {a: {b: []}}, [[{}]]]"));
    pq_diag diag = {.arena = *state};
    pq_arena *scratch = pq_arena_new(0);
    uint64_t seed = 1;
    pq_str text;

    junk = (pq_values){(const pq_value **)pq_items(junk.items[0]), pq_count(junk.items[0])};
    assert_true(pq_file_read(*state, "tests/data/defaults.yaml", &text, &diag));
    pq_values manifests = read_all(*state, text);
    for (size_t round = 0; round < 300 * manifests.count; round++) {
        const pq_value *object = pq_value_copy(scratch, manifests.items[round % manifests.count]);

        spoil(scratch, object, &junk, &seed);
        spoil(scratch, object, &junk, &seed);
        assert_adopted(pq_with_defaults(scratch, object));
        pq_arena_reset(scratch);
    }
    pq_arena_free(scratch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(written_fields_keep_their_lines),
        ARENA_TEST(a_custom_kind_keeps_its_empty_fields),
        ARENA_TEST(what_is_no_quantity_is_left),
        ARENA_TEST(any_field_may_have_any_type),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
