/* Arenas, text and files. */
#include "support/unit.h"

#include "base/buf.h"
#include "base/file.h"

static void allocate_for_ever(void *arena)
{
    for (;;)
        memset(pq_arena_alloc(arena, 1000), 1, 1000);
}

static void overflow_a_size(void *arena)
{
    pq_arena_zeroed(arena, SIZE_MAX / 2, 4);
}

static void count_call(void *counter)
{
    ++*(int *)counter;
}

static void a_capped_arena_stops_work_and_can_be_used_again(void **state)
{
    pq_arena *arena = pq_arena_new(4 * PQ_MIB);
    int released = 0;

    (void)state;
    pq_arena_defer(arena, count_call, &released);
    assert_false(pq_arena_guard(arena, allocate_for_ever, arena));
    assert_in_range(pq_arena_size(arena), 2 * PQ_MIB, 4 * PQ_MIB);
    pq_arena_reset(arena);
    assert_int_equal(released, 1);
    assert_in_range(pq_arena_size(arena), 1, PQ_MIB / 4);
    assert_false(pq_arena_guard(arena, overflow_a_size, arena));
    assert_true(pq_arena_guard(arena, count_call, &released));
    pq_arena_free(arena);
    assert_int_equal(released, 2);
}

static void globs_match_whole_texts(void **state)
{
    static const struct {
        const char *pattern, *text;
        bool matches;
    } cases[] = {
        {"", "", true},          {"*", "", true},           {"a", "ab", false},
        {"a*", "ab", true},      {"*b", "ab", true},        {"a*a", "a", false},
        {"a*b*c", "abbc", true}, {"a*bc*bc", "abc", false}, {"a?", "ab", false},
        {"a*", "a/b:c", true},   {"**a", "a", true},        {"A*", "ab", false},
    };
    (void)state;
    for (size_t i = 0; i < PQ_COUNT(cases); i++)
        if (pq_str_glob(pq_str_of(cases[i].pattern), pq_str_of(cases[i].text)) != cases[i].matches)
            fail_msg("%s against %s", cases[i].pattern, cases[i].text);
}

static void hostile_text_stays_text(void **state)
{
    pq_str text = PQ_STR("a\0\x1b[2J\n\"\xff\xc2\x9b\xe2\x80\xa8\xc3\xa9");
    pq_buf json = {.arena = *state};

    assert_string_equal(pq_str_quote(*state, text),
                        "\"a\\u0000\\u001b[2J\\n\\\"\\xff\\u009b\\u2028\xc3\xa9\"");
    pq_buf_add_json(&json, text);
    assert_text(pq_buf_text(&json),
                "\"a\\u0000\\u001b[2J\\n\\\"\xef\xbf\xbd\\u009b\\u2028\xc3\xa9\"");
    assert_text(pq_str_shorten(PQ_STR("a\xc3\xa9"), 2), "a");
}

static void base64_is_strict_but_for_line_breaks(void **state)
{
    static const char *const refused[] = {"aGk", "aG=k", "a===", " aGk=", "aGk=aGk=", "a-k="};
    pq_str bytes;

    assert_text(pq_base64_encode(*state, PQ_STR("hi")), "aGk=");
    assert_true(pq_base64_decode(*state, PQ_STR("aG\r\nk=\n"), &bytes));
    assert_text(bytes, "hi");
    assert_true(pq_base64_decode(*state, PQ_STR(""), &bytes));
    assert_text(bytes, "");
    for (size_t i = 0; i < PQ_COUNT(refused); i++)
        assert_false(pq_base64_decode(*state, pq_str_of(refused[i]), &bytes));
}

static void suggestions_are_near_or_absent(void **state)
{
    const pq_str names[] = {PQ_STR("action"), PQ_STR("params"), PQ_STR("refuseLatest")};

    (void)state;
    assert_text(pq_str_nearest(PQ_STR("refuseLates"), names, 3), "refuseLatest");
    assert_text(pq_str_nearest(PQ_STR("ACTION"), names, 3), "action");
    assert_text(pq_str_nearest(PQ_STR("parmas"), names, 3), "params");
    assert_text(pq_str_nearest(PQ_STR("severity"), names, 3), "");
}

static void files_decode_or_name_the_line(void **state)
{
    const pq_str forms[] = {PQ_STR("a\xc3\xa9"), PQ_STR("\xef\xbb\xbf\x61\xc3\xa9"),
                            PQ_STR("\xff\xfe\x61\0\xe9\0"), PQ_STR("\xfe\xff\0a\0\xe9")};
    pq_diag diag = {.arena = *state};
    pq_str text;

    for (size_t i = 0; i < PQ_COUNT(forms); i++) {
        assert_true(pq_file_decode(*state, "f", forms[i], &text, &diag));
        assert_text(text, "a\xc3\xa9");
    }
    assert_false(pq_file_decode(*state, "f", PQ_STR("a\ncaf\xe9\n"), &text, &diag));
    assert_text(pq_diagnostic_text(*state, &diag.diagnostics.items[0]),
                "f:2:4: error: byte 0xe9 is not UTF-8; save the file as UTF-8");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_capped_arena_stops_work_and_can_be_used_again),
        cmocka_unit_test(globs_match_whole_texts),
        ARENA_TEST(hostile_text_stays_text),
        ARENA_TEST(base64_is_strict_but_for_line_breaks),
        cmocka_unit_test(suggestions_are_near_or_absent),
        ARENA_TEST(files_decode_or_name_the_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
