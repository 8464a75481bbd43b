#include "suite/suite.h"

#include "doc/documents.h"
#include "policy/set.h"

#include <limits.h>
#include <stdlib.h>

typedef struct {
    const char *file;
    const pq_value *document;
} test_document;

typedef PQ_VECTOR(test_document) test_documents;

/* Such as a Helm template: it cannot be parsed, and nothing in it suggests a policy or a test. */
static bool is_foreign(const pq_file *file)
{
    pq_arena *scratch = pq_arena_new(0);
    pq_diag ignored = {.arena = scratch};
    pq_values documents = {0};
    pq_str text;

    /* A file in an old encoding is refused, but its text can still be searched. */
    pq_file_decode(scratch, file->path, file->bytes, &text, &ignored);
    bool foreign = !file->named && pq_str_find(text, PQ_STR("pratique/v")) == PQ_NOT_FOUND &&
                   pq_str_find(text, PQ_STR("ValidatingAdmissionPolicy")) == PQ_NOT_FOUND &&
                   !pq_documents_read(scratch, file, &documents, &ignored);

    pq_arena_free(scratch);
    return foreign;
}

/* A file may be reached twice, as in `pratique test --policies policies .`. */
static void add_files(pq_suite *suite, pq_str path, bool skips_foreign, pq_strs *seen)
{
    pq_files found = {0};

    if (!pq_policy_files(suite->arena, &(pq_strs){&path, 1, 1}, &found, &suite->diag))
        suite->unreadable = true;
    for (size_t i = 0; i < found.count; i++) {
        char real[PATH_MAX];
        pq_str identity =
            pq_str_of(realpath(found.items[i].path, real) ? real : found.items[i].path);

        if (pq_strs_contain(seen, identity) || (skips_foreign && is_foreign(&found.items[i])))
            continue;
        PQ_PUSH(suite->arena, *seen, pq_str_copy(suite->arena, identity));
        PQ_PUSH(suite->arena, suite->files, found.items[i]);
    }
}

static void take_stock(pq_suite *suite, const pq_file *file, test_documents *tests)
{
    pq_diag ignored = {.arena = suite->arena}; /* the policy loader reports the same */
    pq_values documents = {0}, objects = {0};

    pq_documents_read(suite->arena, file, &documents, &ignored);
    for (size_t i = 0; i < documents.count; i++)
        pq_documents_unwrap(suite->arena, documents.items[i], &objects);
    for (size_t i = 0; i < objects.count; i++) {
        const pq_value *kind = pq_get(objects.items[i], "kind");
        bool is_ours = pq_is_text(pq_get(objects.items[i], "apiVersion"), "pratique/v1");

        if (pq_is_test(objects.items[i]))
            PQ_PUSH(suite->arena, *tests, (test_document){file->path, objects.items[i]});
        suite->settings += is_ours && pq_is_text(kind, "Settings");
        suite->own_policies += (is_ours && pq_is_text(kind, "Policy")) ||
                               pq_is_text(kind, "ValidatingAdmissionPolicy");
    }
}

static int compare_problems(const void *left, const void *right)
{
    const pq_diagnostic *a = left, *b = right;
    int order = pq_str_compare(pq_str_of(a->location.file), pq_str_of(b->location.file));

    if (order)
        return order;
    if (a->location.line != b->location.line)
        return a->location.line < b->location.line ? -1 : 1;
    if (a->location.column != b->location.column)
        return a->location.column < b->location.column ? -1 : 1;
    return pq_str_compare(a->message, b->message);
}

void pq_suite_sort_diagnostics(pq_suite *suite)
{
    if (suite->diag.diagnostics.count)
        qsort(suite->diag.diagnostics.items, suite->diag.diagnostics.count, sizeof(pq_diagnostic),
              compare_problems);
}

static void load_case_sets(pq_suite *suite)
{
    suite->case_sets = PQ_NEW_ARRAY(suite->arena, pq_policy_set *, suite->cases.count);
    for (size_t i = 0; suite->set && i < suite->cases.count; i++) {
        const pq_test_case *test = &suite->cases.items[i];

        suite->case_sets[i] = test->params ? pq_test_policies(test, &suite->files, &suite->diag)
                                           : pq_policy_set_retain(suite->set);
    }
}

pq_suite pq_suite_load(const pq_options *options, const pq_strs *paths, bool skips_foreign)
{
    pq_arena *arena = pq_arena_new(0);
    pq_suite suite = {arena, {.arena = arena}};
    test_documents tests = {0};
    pq_strs seen = {0};

    for (size_t i = 0; i < options->policies.count; i++)
        add_files(&suite, options->policies.items[i], false, &seen);
    for (size_t i = 0; i < paths->count; i++)
        add_files(&suite, paths->items[i], skips_foreign, &seen);
    for (size_t i = 0; i < suite.files.count; i++)
        take_stock(&suite, &suite.files.items[i], &tests);
    if (!suite.own_policies)
        add_files(&suite, PQ_STR(PQ_BUILTIN), false, &seen);

    pq_load_options load = {options->enable, .compiles_all = true};
    suite.set = pq_policy_set_load(&suite.files, &load, &suite.diag);
    suite.tests = tests.count;
    for (size_t i = 0; i < tests.count; i++)
        pq_test_read(arena, tests.items[i].file, tests.items[i].document, suite.set, &suite.cases,
                     &suite.diag);
    load_case_sets(&suite);
    pq_suite_sort_diagnostics(&suite);
    return suite;
}

void pq_suite_free(pq_suite *suite)
{
    for (size_t i = 0; i < suite->cases.count; i++)
        pq_policy_set_release(suite->case_sets[i]);
    pq_policy_set_release(suite->set);
    pq_arena_free(suite->arena);
}

bool pq_policy_is_builtin(const pq_policy *policy)
{
    return pq_str_has_prefix(pq_str_of(policy->location.file), PQ_STR(PQ_BUILTIN "/"));
}
