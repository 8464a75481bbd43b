#include "support/unit.h"

#include "base/cpus.h"

static size_t quota_in(pq_arena *arena, const char *name)
{
    const char *root = pq_str_format(arena, "tests/data/cgroups/%s", name).ptr;
    return pq_cpus_quota(root, pq_str_format(arena, "%s/membership", root).ptr);
}

static void quotas_are_rounded_up_and_inherited(void **state)
{
    assert_int_equal(quota_in(*state, "container"), 2);
    assert_int_equal(quota_in(*state, "nested"), 3);
    assert_int_equal(quota_in(*state, "v1"), 1);
    assert_int_equal(quota_in(*state, "missing"), SIZE_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {ARENA_TEST(quotas_are_rounded_up_and_inherited)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
