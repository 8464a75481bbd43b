/* `pratique test`: runs the tests on some paths. */
#include "cli/commands.h"
#include "cli/setup.h"
#include "engine/fact_files.h"
#include "suite/suite.h"

/* In a repository, a warning for each manifest would bury the error. */
static void print_errors(const pq_diag *diag)
{
    pq_diag errors = {.arena = diag->arena};

    for (size_t i = 0; i < diag->diagnostics.count; i++)
        if (!diag->diagnostics.items[i].is_warning)
            PQ_PUSH(diag->arena, errors.diagnostics, diag->diagnostics.items[i]);
    pq_diag_print(&errors, stderr);
}

int pq_command_test(const pq_options *options)
{
    pq_suite_options wanted = pq_setup_suite(options);
    pq_values facts = {0};
    int status = PQ_EXIT_TROUBLE;

    pq_str here = PQ_STR(".");
    if (!wanted.paths.count)
        wanted.paths = (pq_strs){&here, 1, 1};
    wanted.skips_foreign = true;
    pq_suite suite = pq_suite_load(&wanted);
    pq_diag fact_diag = {.arena = suite.arena};
    bool has_facts = pq_fact_files_read(&options->facts, suite.set, &facts, &fact_diag);
    pq_diag_print(&fact_diag, stderr);
    if (suite.diag.errors || !has_facts)
        print_errors(&suite.diag);
    else if (!suite.cases.count)
        fputs("pratique test: no tests found; they are documents with \"apiVersion: pratique/v1\" "
              "and \"kind: Test\"\n",
              stderr);
    else
        status = pq_suite_run(&suite, &facts) ? PQ_EXIT_CLEAN : PQ_EXIT_FINDINGS;
    pq_suite_free(&suite);
    return status;
}
