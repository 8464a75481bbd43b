#include "support/unit.h"

#include "doc/documents.h"
#include "doc/json.h"
#include "doc/patch_text.h"
#include "doc/path.h"

/* Edits the text's last object. Gives "refused" if there is no edit. */
static pq_str patched(pq_arena *arena, const char *before, const char *path, const char *json)
{
    pq_str text = pq_str_of(before);
    pq_values documents = {0}, objects = {0};
    pq_patchable file = pq_patchable_read(arena, text);
    pq_text_edit edit;
    size_t made;

    assert_true(pq_documents_parse(arena, "a", text, &documents, &(pq_diag){.arena = arena}));
    pq_documents_unwrap(arena, documents.items[documents.count - 1], &objects);
    if (pq_patch_text(&file, pq_location_of("a", objects.items[objects.count - 1]),
                      pq_path_parse(arena, pq_str_of(path)),
                      pq_json_read(arena, pq_str_of(json), NULL), &edit))
        return PQ_STR("refused");
    return pq_text_edits_apply(arena, text, &edit, 1, &made);
}

static void only_the_field_changes(void **state)
{
    static const char *const rows[][4] = {
        {"a: x # c\nb: 1\n", "a", "\"y:1\"", "a: y:1 # c\nb: 1\n"},
        {"é: ü\na: 'x'\n", "a", "\"it's\"", "é: ü\na: 'it''s'\n"},
        {"a: \"x\"", "a", "\"z\"", "a: \"z\""},
        {"a: 1.10\r\n", "a", "\"1.10\"", "a: \"1.10\"\r\n"},
        {"a:\nb: 1\n", "a", "\"x\"", "a: x\nb: 1\n"},
        {"a: {b: x}\n", "a.b", "\"p, q\"", "a: {b: \"p, q\"}\n"},
        {"a: &k x\n", "a", "\"z\"", "a: &k z\n"},
        {"a: &k x\nb: *k\n", "b", "\"z\"", "a: &k x\nb: z\n"},
        {"a: &k x\nb: *k\n", "a", "\"z\"", "refused"},
        {"a: &k {x: 1}\nb: *k\n", "b.x", "2", "a: &k {x: 1}\nb: {\"x\":2}\n"},
        {"a: &k {x: 1, z: 1}\nb: *k\n", "b.x", "2", "refused"},
        {"a: &k {x: 1}\nb:\n  <<: *k\n", "b.x", "2", "a: &k {x: 1}\nb:\n  <<: *k\n  x: 2\n"},
        {"a: |\n  t: 1.10\n\n  u: 2\nb: 1\n", "a", "\"t: '1.10'\\n\\nu: 2\\n\"",
         "a: |\n  t: '1.10'\n\n  u: 2\nb: 1\n"},
        {"a:\n- 1\n- 2\nb: 1\n", "a", "[3]", "a: [3]\nb: 1\n"},
        {"a: 1\n---\na: 1\na: 2\n", "a", "3", "a: 1\n---\na: 1\na: 3\n"},
        {"kind: List\nitems:\n- a: 1\n- a: 2\n", "a", "3", "kind: List\nitems:\n- a: 1\n- a: 3\n"},

        {"m:\r\n  n: w # c\r\ns: 1\r\n", "m.l['a.b/c']", "\"1.10\"",
         "m:\r\n  n: w # c\r\n  l:\r\n    a.b/c: \"1.10\"\r\ns: 1\r\n"},
        {"l:\n- a: 1", "l[0].on", "true", "l:\n- a: 1\n  \"on\": true"},
        {"m: {a: 1}\n", "m.b", "\"x\"", "m: {a: 1, b: x}\n"},
        {"m: {}\n", "m.b", "1", "m: {b: 1}\n"},
        {"m:\nk: 1\n", "m.b", "1", "m: {\"b\":1}\nk: 1\n"},
        {"{\n\t\"a\": 1\n}\n{\n\t\"a\": 1\n}\n", "b", "\"x\"",
         "{\n\t\"a\": 1\n}\n{\n\t\"a\": 1,\n\t\"b\": \"x\"\n}\n"},
        {"l: [1]\n", "l[1]", "2", "refused"},

        {"s:\r\n  a: 1 # c\r\n  # d\r\n  b: 2\r\n", "s.a", "null", "s:\r\n  # d\r\n  b: 2\r\n"},
        {"a: 1\nb: 2\n", "a", "null", "b: 2\n"},
        {"l:\n- a: 1\n  b: 2\n", "l[0].a", "null", "l:\n- b: 2\n"},
        {"l:\n- a: 1\n- b: 2\n", "l[0]", "null", "l:\n- b: 2\n"},
        {"l:\n- 1\nk: 1\n", "l[0]", "null", "l:\n []\nk: 1\n"},
        {"s:\n  a: 1\nk: 1\n", "s.a", "null", "s:\n  {}\nk: 1\n"},
        {"{\"a\": 1, \"b\": 2}", "b", "null", "{\"a\": 1}"},
        {"{\"a\": 1, \"b\": 2}", "a", "null", "{\"b\": 2}"},
    };

    for (size_t i = 0; i < PQ_COUNT(rows); i++)
        assert_text(patched(*state, rows[i][0], rows[i][1], rows[i][2]), rows[i][3]);
}

static void edits_that_touch_wait_for_another_round(void **state)
{
    pq_text_edit edits[] = {{4, 4, PQ_STR("y")}, {0, 1, PQ_STR("A")}, {4, 4, PQ_STR("x")}};
    size_t made;

    assert_text(pq_text_edits_apply(*state, PQ_STR("abcdef"), edits, 3, &made), "Abcdxef");
    assert_int_equal(made, 2);
}

static void a_file_keeps_its_encoding(void **state)
{
    const pq_str files[] = {PQ_STR("é"), PQ_STR("\xef\xbb\xbfé"), PQ_STR("\xff\xfe\xe9\0"),
                            PQ_STR("\xfe\xff\0\xe9")};
    pq_str text;

    for (size_t i = 0; i < PQ_COUNT(files); i++) {
        assert_true(pq_file_decode(*state, "a", files[i], &text, &(pq_diag){.arena = *state}));
        assert_text(text, "é");
        assert_true(pq_str_equal(pq_file_encode(*state, files[i], text), files[i]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(only_the_field_changes),
        ARENA_TEST(edits_that_touch_wait_for_another_round),
        ARENA_TEST(a_file_keeps_its_encoding),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
