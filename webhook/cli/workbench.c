#include "cli/workbench.h"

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
static void add_files(pq_workbench *bench, pq_str path, bool skips_foreign, pq_strs *seen)
{
    pq_files found = {0};

    if (!pq_policy_files(bench->arena, &(pq_strs){&path, 1, 1}, &found, &bench->diag))
        bench->unreadable = true;
    for (size_t i = 0; i < found.count; i++) {
        char real[PATH_MAX];
        pq_str identity =
            pq_str_of(realpath(found.items[i].path, real) ? real : found.items[i].path);

        if (pq_strs_contain(seen, identity) || (skips_foreign && is_foreign(&found.items[i])))
            continue;
        PQ_PUSH(bench->arena, *seen, pq_str_copy(bench->arena, identity));
        PQ_PUSH(bench->arena, bench->files, found.items[i]);
    }
}

static void take_stock(pq_workbench *bench, const pq_file *file, test_documents *tests)
{
    pq_diag ignored = {.arena = bench->arena}; /* the policy loader reports the same */
    pq_values documents = {0}, objects = {0};

    pq_documents_read(bench->arena, file, &documents, &ignored);
    for (size_t i = 0; i < documents.count; i++)
        pq_documents_unwrap(bench->arena, documents.items[i], &objects);
    for (size_t i = 0; i < objects.count; i++) {
        const pq_value *kind = pq_get(objects.items[i], "kind");
        bool is_ours = pq_is_text(pq_get(objects.items[i], "apiVersion"), "pratique/v1");

        if (pq_is_test(objects.items[i]))
            PQ_PUSH(bench->arena, *tests, (test_document){file->path, objects.items[i]});
        bench->settings += is_ours && pq_is_text(kind, "Settings");
        bench->own_policies += (is_ours && pq_is_text(kind, "Policy")) ||
                               pq_is_text(kind, "ValidatingAdmissionPolicy");
    }
}

static int compare_problems(const void *left, const void *right)
{
    const pq_problem *a = left, *b = right;
    int order = pq_str_compare(pq_str_of(a->place.file), pq_str_of(b->place.file));

    if (order)
        return order;
    if (a->place.line != b->place.line)
        return a->place.line < b->place.line ? -1 : 1;
    if (a->place.column != b->place.column)
        return a->place.column < b->place.column ? -1 : 1;
    return pq_str_compare(a->message, b->message);
}

void pq_workbench_sort_problems(pq_workbench *bench)
{
    if (bench->diag.problems.count)
        qsort(bench->diag.problems.items, bench->diag.problems.count, sizeof(pq_problem),
              compare_problems);
}

static void load_case_sets(pq_workbench *bench)
{
    bench->case_sets = PQ_NEW_ARRAY(bench->arena, pq_policy_set *, bench->cases.count);
    for (size_t i = 0; bench->set && i < bench->cases.count; i++) {
        const pq_test_case *test = &bench->cases.items[i];

        bench->case_sets[i] = test->params ? pq_test_policies(test, &bench->files, &bench->diag)
                                           : pq_policy_set_retain(bench->set);
    }
}

pq_workbench pq_workbench_load(const pq_options *options, const pq_strs *paths, bool skips_foreign)
{
    pq_arena *arena = pq_arena_new(0);
    pq_workbench bench = {arena, {.arena = arena}};
    test_documents tests = {0};
    pq_strs seen = {0};

    for (size_t i = 0; i < options->policies.count; i++)
        add_files(&bench, options->policies.items[i], false, &seen);
    for (size_t i = 0; i < paths->count; i++)
        add_files(&bench, paths->items[i], skips_foreign, &seen);
    for (size_t i = 0; i < bench.files.count; i++)
        take_stock(&bench, &bench.files.items[i], &tests);
    if (!bench.own_policies)
        add_files(&bench, PQ_STR(PQ_BUILTIN), false, &seen);

    bench.set = pq_policy_set_load(&bench.files, &bench.diag);
    bench.tests = tests.count;
    for (size_t i = 0; i < tests.count; i++)
        pq_test_read(arena, tests.items[i].file, tests.items[i].document, bench.set, &bench.cases,
                     &bench.diag);
    load_case_sets(&bench);
    pq_workbench_sort_problems(&bench);
    return bench;
}

void pq_workbench_free(pq_workbench *bench)
{
    for (size_t i = 0; i < bench->cases.count; i++)
        pq_policy_set_release(bench->case_sets[i]);
    pq_policy_set_release(bench->set);
    pq_arena_free(bench->arena);
}

bool pq_policy_is_builtin(const pq_policy *policy)
{
    return pq_str_has_prefix(pq_str_of(policy->place.file), PQ_STR(PQ_BUILTIN "/"));
}
