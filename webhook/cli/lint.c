/* `pratique lint`: every error in policies, settings and tests, in one run. */
#include "cli/commands.h"
#include "cli/setup.h"
#include "policy/set.h"

int pq_command_lint(const pq_options *options)
{
    pq_suite_options wanted = pq_setup_suite(options);
    pq_str builtin = PQ_STR(PQ_BUILTIN);
    int status = PQ_EXIT_TROUBLE;

    if (!wanted.paths.count && !wanted.policies.count) {
        wanted.paths = (pq_strs){&builtin, 1, 1};
        fputs("pratique lint: with no path this lints the built-in policies; for your own, write: "
              "pratique lint .\n",
              stderr);
    }
    pq_suite suite = pq_suite_load(&wanted);
    if (suite.own_policies || suite.settings || suite.tests || suite.imports.documents.count ||
        suite.diag.errors)
        status = pq_suite_lint(&suite) ? PQ_EXIT_CLEAN : PQ_EXIT_FINDINGS;
    else
        fputs("pratique lint: no policies, settings or tests found\n", stderr);
    status = suite.unreadable ? PQ_EXIT_TROUBLE : status;
    pq_suite_free(&suite);
    return status;
}
