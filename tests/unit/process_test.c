#include "support/unit.h"

#include "base/file.h"
#include "base/process.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static pq_process_result shell(pq_arena *arena, const char *script, pq_process process)
{
    PQ_PUSH(arena, process.arguments, PQ_STR("sh"));
    PQ_PUSH(arena, process.arguments, PQ_STR("-c"));
    PQ_PUSH(arena, process.arguments, pq_str_of(script));
    process.is_detached = true;
    return pq_process_run(arena, &process);
}

static void a_program_gets_its_input_folder_and_variables(void **state)
{
    pq_process process = {.input = PQ_STR("in\n"), .folder = "/usr"};

    PQ_PUSH(*state, process.environment, PQ_STR("HOME=elsewhere"));
    pq_process_result result = shell(*state, "cat; pwd; echo $HOME; echo oh >&2; exit 3", process);
    assert_text(result.output, "in\n/usr\nelsewhere\n");
    assert_text(result.errors, "oh\n");
    assert_string_equal(result.failure, "failed with status 3");
    assert_null(shell(*state, "true", (pq_process){0}).failure);
}

static void limits_end_a_program(void **state)
{
    assert_int_equal(shell(*state, "sleep 60", (pq_process){.timeout_ms = 30}).state,
                     PQ_PROCESS_TIMED_OUT);
    assert_int_equal(shell(*state, "yes", (pq_process){.output_limit = PQ_MIB}).state,
                     PQ_PROCESS_OUTPUT_TOO_LARGE);
    assert_text(shell(*state, "ulimit -d", (pq_process){.memory_limit = 64 * PQ_MIB}).output,
                "65536\n");
}

static void a_program_that_cannot_start_says_why(void **state)
{
    pq_process missing = {0};

    PQ_PUSH(*state, missing.arguments, PQ_STR("no-such-program"));
    assert_int_equal(pq_process_run(*state, &missing).code, ENOENT);
    pq_process_result lost = shell(*state, "true", (pq_process){.folder = "/no/such/folder"});
    assert_int_equal(lost.state, PQ_PROCESS_NOT_STARTED);
    assert_int_equal(lost.code, ENOENT);
}

static void a_replaced_file_keeps_its_mode_and_its_link(void **state)
{
    char folder[] = "/tmp/pratique-XXXXXX";
    pq_diag diag = {.arena = *state};
    struct stat status;
    pq_str bytes;

    assert_non_null(mkdtemp(folder));
    const char *file = pq_str_format(*state, "%s/file", folder).ptr;
    const char *link = pq_str_format(*state, "%s/link", folder).ptr;
    assert_true(pq_file_replace(file, PQ_STR("old"), &diag));
    assert_int_equal(chmod(file, 0640) | symlink("file", link), 0);
    assert_true(pq_file_replace(link, PQ_STR("new"), &diag));
    assert_true(pq_file_read(*state, file, &bytes, &diag));
    assert_text(bytes, "new");
    assert_int_equal(stat(file, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
    assert_int_equal(unlink(link) | unlink(file), 0);
    assert_int_equal(rmdir(folder), 0); /* nothing else was left there */
    assert_false(pq_file_replace(file, PQ_STR("lost"), &diag));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_program_gets_its_input_folder_and_variables),
        ARENA_TEST(limits_end_a_program),
        ARENA_TEST(a_program_that_cannot_start_says_why),
        ARENA_TEST(a_replaced_file_keeps_its_mode_and_its_link),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
