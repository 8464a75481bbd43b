#include "cli/arguments.h"

#include "support/unit.h"

#define PARSE(...) parse(*state, (const char *[]){"pratique", __VA_ARGS__, NULL})

static pq_invocation parse(pq_arena *arena, const char *words[])
{
    int count = 0;

    while (words[count])
        count++;
    return pq_arguments_parse(arena, count, (char *const *)words);
}

static pq_options accepted(pq_invocation invocation)
{
    if (invocation.error)
        fail_msg("%s", invocation.error);
    return invocation.options;
}

static void assert_refused(pq_invocation invocation, const char *part)
{
    assert_holds(pq_str_of(invocation.error), part);
}

static void flags_and_arguments_mix(void **state)
{
    pq_options options = accepted(PARSE("check", "a", "--policies=p", "-", "--policies", "q", "-n",
                                        "shop", "--strict", "--", "--verbose"));

    assert_int_equal(options.arguments.count, 3);
    assert_text(options.arguments.items[1], "-");
    assert_text(options.arguments.items[2], "--verbose");
    assert_int_equal(options.policies.count, 2);
    assert_text(options.policies.items[1], "q");
    assert_string_equal(options.namespace, "shop");
    assert_true(options.strict);
    assert_false(options.verbose);
}

static void values_are_written_as_for_kubectl(void **state)
{
    assert_int_equal(accepted(PARSE("audit", "-o", "json")).output, PQ_OUTPUT_JSON);
    assert_int_equal(accepted(PARSE("audit", "-osarif")).output, PQ_OUTPUT_SARIF);
    assert_int_equal(accepted(PARSE("audit", "-o=junit")).output, PQ_OUTPUT_JUNIT);
    assert_int_equal(accepted(PARSE("audit", "--output=GitHub")).output, PQ_OUTPUT_GITHUB);
    assert_true(accepted(PARSE("audit", "--strict=true")).strict);
    assert_false(accepted(PARSE("audit", "--strict", "--strict=false")).strict);
    assert_int_equal(accepted(PARSE("check", "-v", "false")).arguments.count, 1);
    assert_string_equal(accepted(PARSE("audit", "--context=a=b")).context, "a=b");
}

static void an_expression_may_start_with_a_minus(void **state)
{
    static const char *const expressions[] = {"-1", "--1", "-object.n", "-(1)", "- 1", "-"};

    for (size_t i = 0; i < PQ_COUNT(expressions); i++)
        assert_text(accepted(PARSE("eval", expressions[i], "-o", "json")).arguments.items[0],
                    expressions[i]);
    assert_text(accepted(PARSE("eval", "--", "--object")).arguments.items[0], "--object");
}

static void durations_are_read_as_go_reads_them(void **state)
{
    static const struct {
        const char *text;
        int64_t ms;
    } rows[] = {{"0", 0},       {"0s", 0},          {"250ms", 250},   {"1.5s", 1500},
                {".5m", 30000}, {"1h30m", 5400000}, {"1m1ms", 60001}, {"87600h", 315360000000}};
    static const char *const wrong[] = {"5",    "s",   "-1s",  "1d",  "1e3s",
                                        "0x1s", "1 s", "infs", "1..s"};

    assert_int_equal(accepted(PARSE("serve")).shutdown_delay_ms, 5000);
    for (size_t i = 0; i < PQ_COUNT(rows); i++)
        assert_int_equal(
            accepted(PARSE("serve", "--shutdown-delay", rows[i].text)).shutdown_delay_ms,
            rows[i].ms);
    for (size_t i = 0; i < PQ_COUNT(wrong); i++)
        assert_refused(PARSE("serve", "--shutdown-delay", wrong[i]), "takes a duration");
    assert_refused(PARSE("serve", "--leaf-lifetime=0s"), "from 1ms");
    assert_refused(PARSE("serve", "--ca-lifetime=999999h"), "to 876000h");
    assert_refused(PARSE("serve", "--ca-lifetime=99999999999999999999h"), "takes a duration");
}

static void a_mistake_says_what_to_write(void **state)
{
    assert_refused(PARSE("chekc"), "did you mean \"check\"?");
    assert_refused(PARSE("help", "serv"), "did you mean \"serve\"?");
    assert_refused(PARSE("--policies", "p", "check"), "write the command before");
    assert_refused(PARSE("check", "--polices=p"), "did you mean \"--policies\"?");
    assert_refused(PARSE("check", "--pol", "p"), "did you mean \"--policies\"?");
    assert_refused(PARSE("check", "-output", "json"), "did you mean \"--output\"?");
    assert_refused(PARSE("check", "-verbose"), "did you mean \"--verbose\"?");
    assert_refused(PARSE("check", ".", "--listen=:1"), "unknown flag \"--listen\"");
    assert_refused(PARSE("check", ".", "--facts"), "--facts needs a value");
    assert_refused(PARSE("check", ".", "--facts="), "--facts needs a value");
    assert_refused(PARSE("check", ".", "-o"), "--output needs a value");
    assert_refused(PARSE("check", ".", "--strict=maybe"), "one of: false true");
    assert_refused(PARSE("test", "--output=sarif"), "one of: text json");
    assert_refused(PARSE("serve", "--threads=0"), "from 1 to 1024");
    assert_refused(PARSE("serve", "--threads=-18446744073709551615"), "from 1 to 1024");
    assert_refused(PARSE("registration", "--port=65536"), "from 1 to 65535");
    assert_refused(PARSE("check"), "pratique check PATH...");
    assert_refused(PARSE("eval", "1", "+", "1"), "in quotes");
    assert_refused(PARSE("completion", "csh"), "bash zsh fish");
    assert_refused(PARSE("\033[2J"), "unknown command");
    assert_null(strchr(PARSE("\033[2J").error, '\033'));
}

static void no_command_has_a_flag_twice(void **state)
{
    (void)state;
    for (const pq_command *command = pq_commands; command->name; command++)
        PQ_EACH_FLAG (flag, command)
            for (const pq_flag *later = flag; (later = pq_flag_next(command, later));) {
                assert_string_not_equal(flag->name, later->name);
                assert_true(!flag->letter || flag->letter != later->letter);
            }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(flags_and_arguments_mix),
        ARENA_TEST(values_are_written_as_for_kubectl),
        ARENA_TEST(an_expression_may_start_with_a_minus),
        ARENA_TEST(durations_are_read_as_go_reads_them),
        ARENA_TEST(a_mistake_says_what_to_write),
        cmocka_unit_test(no_command_has_a_flag_twice),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
