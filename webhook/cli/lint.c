/* `pratique lint`: every mistake in policies, settings and tests, in one run. */
#include "cli/commands.h"
#include "policy/set.h"
#include "suite/suite.h"

#include <time.h>

static void warn_of_policy(pq_diag *diag, const pq_policy *policy)
{
    const char *name = pq_str_quote(diag->arena, policy->name);

    if (policy->bindings.count && policy->bindings.items[0].implied)
        pq_diag_warn(diag, policy->location,
                     "%s is unbound: check and test apply it as Deny, but serve does not run it; "
                     "add a ValidatingAdmissionPolicyBinding",
                     name);
    for (size_t i = 0; i < policy->exceptions.count; i++) {
        const pq_exception *exception = &policy->exceptions.items[i];

        if (exception->ends <= time(NULL))
            pq_diag_warn(diag, exception->location,
                         "this exception to %s has expired; remove it, or move its date", name);
    }
}

static void print_json(const pq_suite *suite, size_t warnings)
{
    pq_buf out = {.arena = suite->arena};

    pq_buf_add_text(&out, "{\"problems\":[");
    for (size_t i = 0; i < suite->diag.diagnostics.count; i++) {
        const pq_diagnostic *problem = &suite->diag.diagnostics.items[i];

        pq_buf_format(&out, "%s\n{\"severity\":\"%s\",\"file\":", i ? "," : "",
                      problem->is_warning ? "warning" : "error");
        pq_buf_add_json(&out, pq_str_of(problem->location.file));
        pq_buf_format(&out, ",\"line\":%u,\"column\":%u,\"message\":", problem->location.line,
                      problem->location.column);
        pq_buf_add_json(&out, problem->message);
        pq_buf_add_byte(&out, '}');
    }
    pq_buf_format(&out,
                  "],\n\"summary\":{\"policies\":%zu,\"settings\":%zu,\"cases\":%zu,\"errors\":%zu,"
                  "\"warnings\":%zu}}",
                  suite->own_policies, suite->settings, suite->cases.count, suite->diag.errors,
                  warnings);
    puts(pq_buf_text(&out).ptr);
}

static void print_count(size_t count, const char *one, const char *many, const char *after)
{
    printf("%zu %s%s", count, count == 1 ? one : many, after);
}

static void print_text(const pq_suite *suite, size_t warnings)
{
    pq_diag_print(&suite->diag, stdout);
    print_count(suite->diag.errors, "error", "errors", ", ");
    print_count(warnings, "warning", "warnings", " in ");
    print_count(suite->own_policies, "policy", "policies", ", ");
    print_count(suite->settings, "Settings document", "Settings documents", " and ");
    print_count(suite->cases.count, "test case", "test cases", "\n");
}

static int report(pq_suite *suite, const pq_options *options)
{
    for (size_t i = 0; suite->set && i < suite->set->policies.count; i++)
        warn_of_policy(&suite->diag, &suite->set->policies.items[i]);
    pq_suite_sort_diagnostics(suite);

    size_t warnings = suite->diag.diagnostics.count - suite->diag.errors;
    if (options->output == PQ_OUTPUT_JSON)
        print_json(suite, warnings);
    else
        print_text(suite, warnings);
    if (suite->unreadable)
        return PQ_EXIT_TROUBLE;
    return suite->diag.errors || (options->strict && warnings) ? PQ_EXIT_FINDINGS : PQ_EXIT_CLEAN;
}

int pq_command_lint(const pq_options *options)
{
    pq_strs builtin = {&PQ_STR(PQ_BUILTIN), 1, 1};
    bool has_paths = options->arguments.count || options->policies.count;
    pq_suite suite = pq_suite_load(options, has_paths ? &options->arguments : &builtin, false);
    int status = PQ_EXIT_TROUBLE;

    if (!has_paths)
        fputs("pratique lint: with no path this lints the built-in policies; for your own, write: "
              "pratique lint .\n",
              stderr);
    if (suite.own_policies || suite.settings || suite.tests || suite.diag.errors)
        status = report(&suite, options);
    else
        fputs("pratique lint: no policies, settings or tests found\n", stderr);
    pq_suite_free(&suite);
    return status;
}
