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
    pq_files fact_files = {0};
    pq_values facts = {0};
    int status = PQ_EXIT_TROUBLE;

    pq_str here = PQ_STR(".");
    if (!wanted.paths.count)
        wanted.paths = (pq_strs){&here, 1, 1};
    wanted.skips_foreign = true;
    pq_suite suite = pq_suite_load(&wanted);
    for (size_t i = 0; i < options->facts.count; i++)
        pq_files_add(suite.arena, &fact_files, options->facts.items[i].ptr, &suite.diag);
    pq_fact_files_parse(suite.arena, &fact_files, &facts, &suite.diag);
    if (suite.diag.errors)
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
