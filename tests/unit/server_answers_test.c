#include "support/unit.h"

#include "server/lookup_cache.h"

#include <stdlib.h>

static pq_answer answered(pq_str text)
{
    return (pq_answer){PQ_ANSWERED, text};
}

static void clear(pq_answers *answers)
{
    for (size_t i = 0; i < PQ_KEPT_ANSWERS; i++)
        free(answers->slots[i]);
}

static void an_answer_is_kept_until_it_expires(void **state)
{
    (void)state;
    pq_answers answers = {0};

    pq_answers_keep(&answers, PQ_STR("may ada?"), answered(PQ_STR("yes")), 1000);
    assert_text(pq_answers_find(&answers, PQ_STR("may ada?"), 999)->text, "yes");
    assert_null(pq_answers_find(&answers, PQ_STR("may ada?"), 1000));
    clear(&answers);
}

static void failures_absences_and_large_answers_are_not_kept(void **state)
{
    pq_str large = {pq_arena_zeroed(*state, PQ_KEPT_ANSWER_SIZE, 1), PQ_KEPT_ANSWER_SIZE};
    const pq_answer unkept[] = {{PQ_ANSWER_NOT_FOUND}, {PQ_ANSWER_FAILED}, answered(large)};
    pq_answers answers = {0};

    for (size_t i = 0; i < PQ_COUNT(unkept); i++) {
        pq_answers_keep(&answers, PQ_STR("key"), unkept[i], 1000);
        assert_null(pq_answers_find(&answers, PQ_STR("key"), 0));
    }
    assert_int_equal(pq_answer_lifetime_ms(&(pq_lookup){.kind = PQ_LOOKUP_OBJECTS}), 0);
}

static void a_question_never_gets_anothers_answer(void **state)
{
    pq_answers answers = {0};
    size_t found = 0;

    for (int i = 0; i < 10 * PQ_KEPT_ANSWERS; i++) {
        pq_str key = pq_str_format(*state, "user-%d", i);
        pq_answers_keep(&answers, key, answered(key), 1);
    }
    for (int i = 0; i < 10 * PQ_KEPT_ANSWERS; i++) {
        pq_str key = pq_str_format(*state, "user-%d", i);
        const pq_answer *answer = pq_answers_find(&answers, key, 0);
        if (answer)
            assert_text(answer->text, key.ptr);
        found += answer != NULL;
    }
    assert_in_range(found, PQ_KEPT_ANSWERS * 9 / 10, PQ_KEPT_ANSWERS);
    clear(&answers);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_answer_is_kept_until_it_expires),
        ARENA_TEST(failures_absences_and_large_answers_are_not_kept),
        ARENA_TEST(a_question_never_gets_anothers_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
