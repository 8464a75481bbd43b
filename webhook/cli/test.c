/* `pratique test`: runs every case, and finds the rules that none made fire. */
#include "cli/commands.h"
#include "engine/fact_files.h"
#include "policy/set.h"
#include "suite/suite.h"
#include "suite/test_report.h"

typedef struct {
    pq_suite suite;
    pq_values facts;
    bool **fired; /* by policy, then rule */
} session;

static void read_facts(session *s, const pq_strs *paths)
{
    pq_files files = {0};

    for (size_t i = 0; i < paths->count; i++)
        pq_files_add(s->suite.arena, &files, paths->items[i].ptr, &s->suite.diag);
    pq_fact_files_parse(s->suite.arena, &files, &s->facts, &s->suite.diag);
}

/* A case with params has a set of its own, so its policy is found by name. */
static void note_fired(session *s, const pq_test_result *result)
{
    const pq_policy_set *set = s->suite.set;

    for (size_t i = 0; i < result->findings.count; i++) {
        const pq_finding *finding = &result->findings.items[i];

        if (finding->rule && !finding->is_error)
            s->fired[pq_policy_named(set, finding->policy_name) - set->policies.items]
                    [finding->rule - finding->policy->rules.items] = true;
    }
}

/* The built-in policies have tests of their own, so a user's need not cover them. */
static void list_untested(const session *s, pq_test_report *report)
{
    for (size_t i = 0; i < s->suite.set->policies.count; i++) {
        const pq_policy *policy = &s->suite.set->policies.items[i];

        if (pq_policy_is_builtin(policy) || policy->max_action == PQ_DISABLED)
            continue;
        for (size_t j = 0; j < policy->rules.count; j++)
            if (!s->fired[i][j])
                PQ_PUSH(s->suite.arena, report->untested,
                        (pq_untested_rule){policy, &policy->rules.items[j]});
    }
}

static int run_cases(session *s, const pq_options *options)
{
    pq_arena *scratch = pq_arena_new(0);
    pq_test_report report = {options};
    const pq_policy_set *base = s->suite.set;

    s->fired = PQ_NEW_ARRAY(s->suite.arena, bool *, base->policies.count);
    for (size_t i = 0; i < base->policies.count; i++)
        s->fired[i] = PQ_NEW_ARRAY(s->suite.arena, bool, base->policies.items[i].rules.count);
    for (size_t i = 0; i < s->suite.cases.count; i++) {
        pq_policy_set *set = s->suite.case_sets[i];
        pq_test_result result = pq_test_run(scratch, &s->suite.cases.items[i], set, &s->facts);

        note_fired(s, &result);
        pq_test_report_add(&report, scratch, &result);
        pq_arena_reset(scratch);
    }
    list_untested(s, &report);
    pq_test_report_finish(&report, scratch);
    pq_arena_free(scratch);
    return report.failed || (options->strict && report.untested.count) ? PQ_EXIT_FINDINGS
                                                                       : PQ_EXIT_CLEAN;
}

/* In a repository, a warning for each manifest would bury the mistake. */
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
    pq_strs here = {&PQ_STR("."), 1, 1};
    session s = {
        pq_suite_load(options, options->arguments.count ? &options->arguments : &here, true)};
    int status = PQ_EXIT_TROUBLE;

    read_facts(&s, &options->facts);
    if (s.suite.diag.errors)
        print_errors(&s.suite.diag);
    else if (!s.suite.cases.count)
        fputs("pratique test: no tests found; they are documents with \"apiVersion: pratique/v1\" "
              "and \"kind: Test\"\n",
              stderr);
    else
        status = run_cases(&s, options);
    pq_suite_free(&s.suite);
    return status;
}
