/* Reports what loading a suite found, with warnings that only matter to an author. */
#include "policy/lint.h"
#include "doc/build.h"
#include "doc/json.h"
#include "suite/suite.h"

#include <time.h>

static const pq_value *diagnostic_value(pq_arena *arena, const pq_diagnostic *diagnostic)
{
    return PQ_MAP_OF(arena,
                     {"severity", pq_cstring(arena, diagnostic->is_warning ? "warning" : "error")},
                     {"file", pq_string(arena, pq_str_of(diagnostic->location.file))},
                     {"line", pq_int(arena, diagnostic->location.line)},
                     {"column", pq_int(arena, diagnostic->location.column)},
                     {"message", pq_string(arena, diagnostic->message)});
}

/* NULL if the files hold nothing of Kyverno's or Gatekeeper's. */
static const pq_value *imports_value(pq_arena *arena, const pq_imports *imports)
{
    pq_values listed = {0};

    for (size_t i = 0; i < imports->documents.count; i++) {
        const pq_import *each = &imports->documents.items[i];
        PQ_PUSH(arena, listed,
                PQ_MAP_OF(arena, {"kind", pq_string(arena, each->kind)},
                          {"name", pq_string(arena, each->name)}, {"runs", pq_bool(each->runs)}));
    }
    return listed.count ? pq_list(arena, listed.items, listed.count) : NULL;
}

static void print_imports(const pq_imports *imports, bool runs, const char *heading)
{
    for (size_t i = 0; i < imports->documents.count; i++) {
        const pq_import *each = &imports->documents.items[i];
        if (each->runs != runs)
            continue;
        printf("%s  %s %s\n", heading, pq_str_printable(imports->arena, each->kind).ptr,
               pq_str_printable(imports->arena, each->name).ptr);
        heading = "";
    }
}

static void print_json(const pq_suite *suite, size_t warnings)
{
    pq_arena *arena = suite->arena;
    pq_values listed = {0};

    for (size_t i = 0; i < suite->diag.diagnostics.count; i++)
        PQ_PUSH(arena, listed, diagnostic_value(arena, &suite->diag.diagnostics.items[i]));
    const pq_value *summary = PQ_MAP_OF(arena, {"policies", pq_uint(arena, suite->own_policies)},
                                        {"settings", pq_uint(arena, suite->settings)},
                                        {"cases", pq_uint(arena, suite->cases.count)},
                                        {"errors", pq_uint(arena, suite->diag.errors)},
                                        {"warnings", pq_uint(arena, warnings)});
    puts(pq_json_text(arena,
                      PQ_MAP_OF(arena, {"problems", pq_list(arena, listed.items, listed.count)},
                                {"imports", imports_value(arena, &suite->imports)},
                                {"summary", summary}))
             .ptr);
}

static void print_count(size_t count, const char *one, const char *many, const char *after)
{
    printf("%zu %s%s", count, count == 1 ? one : many, after);
}

static void print_text(const pq_suite *suite, size_t warnings)
{
    pq_diag_print(&suite->diag, stdout);
    print_imports(&suite->imports, true, "Would run:\n");
    print_imports(&suite->imports, false, "Would not run:\n");
    print_count(suite->diag.errors, "error", "errors", ", ");
    print_count(warnings, "warning", "warnings", " in ");
    print_count(suite->own_policies, "policy", "policies", ", ");
    print_count(suite->settings, "Settings document", "Settings documents", " and ");
    print_count(suite->cases.count, "test case", "test cases", "\n");
}

bool pq_suite_lint(pq_suite *suite)
{
    for (size_t i = 0; suite->set && i < suite->set->policies.count; i++)
        pq_lint_policy(&suite->set->policies.items[i], time(NULL), &suite->diag);
    pq_suite_sort_diagnostics(suite);

    size_t warnings = suite->diag.diagnostics.count - suite->diag.errors;
    if (suite->options->as_json)
        print_json(suite, warnings);
    else
        print_text(suite, warnings);
    return !suite->diag.errors && !(suite->options->strict && warnings);
}
