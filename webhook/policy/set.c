#include "policy/set.h"

#include "doc/documents.h"
#include "doc/edit.h"
#include "doc/path.h"
#include "policy/builtin.h"
#include "policy/index.h"
#include "policy/load/loader.h"

#include <stdlib.h>

#define SET_MEMORY_LIMIT (256 * PQ_MIB)
#define OWN_VERSION "pratique/v1"
#define KUBERNETES_GROUP "admissionregistration.k8s.io/"

/* In the order of loading. */
typedef enum { POLICY, KUBERNETES_POLICY, BINDING, SETTINGS, TEST, OTHER, MISTAKEN } document_kind;

static const char *const kind_names[] = {
    "Policy", "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "Settings", "Test",
    NULL,
};

typedef struct {
    const pq_files *files;
    pq_policy_set *set;
    pq_arena *file_arena; /* emptied after each file, so that tests take no lasting memory */
    pq_diag diag;         /* its arena also holds everything that only loading needs */
    const pq_file *current;
    PQ_VECTOR(pq_policy_document) documents[OTHER + 1];
    pq_drafts drafts;
    bool fitted;
} set_loader;

bool pq_policy_files(pq_arena *arena, const pq_strs *paths, pq_files *files, pq_diag *diag)
{
    size_t count = paths ? paths->count : 0, errors = diag->errors;

    for (size_t i = 0; i < count || i == 0; i++) {
        if (count && !pq_str_is(paths->items[i], PQ_BUILTIN)) {
            pq_files_add(arena, files, pq_str_copy(arena, paths->items[i]).ptr, diag);
            continue;
        }
        for (const pq_file *file = pq_builtin_files; file->path; file++)
            PQ_PUSH(arena, *files, *file);
    }
    return diag->errors == errors;
}

/* Whatever looks meant for us must load or fail: passing over a typo would drop a policy. */
static document_kind classify(pq_reader *reader, const pq_value *root)
{
    pq_arena *scratch = reader->diag->arena;
    pq_str version = pq_str_lower(scratch, pq_text(pq_get(root, "apiVersion")));
    pq_str kind = pq_str_lower(scratch, pq_text(pq_get(root, "kind")));
    bool is_ours = pq_str_nearest(version, &PQ_STR(OWN_VERSION), 1).len ||
                   pq_str_has_prefix(version, PQ_STR("pratique")) ||
                   (!version.len && (pq_str_is(kind, "policy") || pq_str_is(kind, "settings")));
    bool is_admission = pq_str_has_prefix(version, PQ_STR(KUBERNETES_GROUP)) ||
                        pq_str_has_prefix(kind, PQ_STR("validatingadmission"));

    if (pq_str_has_suffix(kind, PQ_STR("webhookconfiguration")) || !(is_ours || is_admission))
        return OTHER;
    if (pq_str_has_prefix(kind, PQ_STR("mutatingadmission"))) {
        pq_read_fail(reader, pq_get(root, "kind"),
                     "MutatingAdmissionPolicy is not supported, as pratique changes no object; "
                     "apply it to the cluster instead");
        return MISTAKEN;
    }
    if (!pq_read_require(reader, root, "kind") || !pq_read_require(reader, root, "apiVersion"))
        return MISTAKEN;
    int found = pq_read_choice(reader, root, "kind", kind_names, -1);
    if (found < 0)
        return MISTAKEN;
    pq_read_choice(reader, root, "apiVersion",
                   found == KUBERNETES_POLICY || found == BINDING
                       ? PQ_NAMES(KUBERNETES_GROUP "v1", KUBERNETES_GROUP "v1beta1",
                                  KUBERNETES_GROUP "v1alpha1")
                       : PQ_NAMES(OWN_VERSION),
                   0);
    return found;
}

static void collect_documents(void *context)
{
    set_loader *loader = context;
    const pq_file *file = loader->current;
    pq_arena *scratch = loader->diag.arena;
    pq_policy_document document = {{loader->set->arena, &loader->diag, file->path}};
    pq_values parsed = {0}, roots = {0};

    if (!pq_file_decode(scratch, file->path, file->bytes, &document.text, &loader->diag))
        return;
    pq_documents_parse(loader->file_arena, file->path, document.text, &parsed, &loader->diag);
    for (size_t i = 0; i < parsed.count; i++)
        pq_documents_unwrap(loader->file_arena, parsed.items[i], &roots);
    for (size_t i = 0; i < roots.count; i++) {
        document_kind kind = classify(&document.reader, roots.items[i]);
        if (kind == TEST || kind == MISTAKEN)
            continue;
        document.root = pq_value_copy(scratch, roots.items[i]);
        PQ_PUSH(scratch, loader->documents[kind], document);
    }
}

static void add_draft(set_loader *loader, pq_policy_document *document, void (*load)(pq_draft *))
{
    pq_draft *draft = PQ_NEW(loader->diag.arena, pq_draft);

    draft->document = document;
    load(draft);
    const pq_draft *twin = pq_draft_named(&loader->drafts, draft->policy.name);
    if (twin)
        pq_read_fail(&document->reader, pq_dig(document->root, "metadata.name"),
                     "policy %s is also defined at %s:%u; rename one, or load only one",
                     twin->policy.name.ptr, twin->policy.location.file, twin->policy.location.line);
    else if (draft->policy.name.len)
        PQ_PUSH(loader->diag.arena, loader->drafts, draft);
}

/* Libraries of Kubernetes policies keep their parameters, and other things, beside them. */
static void load_other(set_loader *loader, const pq_policy_document *document)
{
    pq_str kind = pq_text(pq_get(document->root, "kind")), group, version;
    pq_policy_set *set = loader->set;

    pq_split_api_version(pq_text(pq_get(document->root, "apiVersion")), &group, &version);
    for (size_t i = 0; i < loader->drafts.count && kind.len; i++) {
        const pq_source *wanted = &loader->drafts.items[i]->param_kind;
        if (pq_str_equal(wanted->kind, kind) && pq_str_equal(wanted->group, group)) {
            PQ_PUSH(set->arena, set->param_objects, pq_value_copy(set->arena, document->root));
            return;
        }
    }
    pq_diag_warn(&loader->diag, pq_location_of(document->reader.file, document->root),
                 "%s%s is no policy, and is not used; cluster objects go to --facts",
                 kind.len ? "this " : "a document without a kind",
                 kind.len ? pq_str_quote(loader->diag.arena, kind) : "");
}

static int by_name(const void *a, const void *b)
{
    return pq_str_compare((*(pq_draft *const *)a)->policy.name,
                          (*(pq_draft *const *)b)->policy.name);
}

static void finish(pq_policy_set *set, pq_drafts *drafts)
{
    qsort(drafts->items, drafts->count, sizeof *drafts->items, by_name);
    for (size_t i = 0; i < drafts->count; i++) {
        pq_policy *policy = &drafts->items[i]->policy;
        if (policy->is_kubernetes && policy->bindings.count == 0)
            PQ_PUSH(set->arena, policy->bindings, (pq_binding){.denies = true, .implied = true});
        pq_finish_params(drafts->items[i]);
        pq_add_sources(set, drafts->items[i]);
        PQ_PUSH(set->arena, set->policies, *policy);
    }
    pq_add_namespace_source(set);
    set->index = pq_policy_index_new(set->arena, set);
}

static void load_set(void *context)
{
    set_loader *loader = context;

    for (size_t i = 0; i < loader->files->count; i++) {
        loader->current = &loader->files->items[i];
        if (!pq_arena_guard(loader->file_arena, collect_documents, loader))
            return;
        pq_arena_reset(loader->file_arena);
    }
    loader->current = NULL;
    for (size_t i = 0; i < loader->documents[POLICY].count; i++)
        add_draft(loader, &loader->documents[POLICY].items[i], pq_load_policy);
    for (size_t i = 0; i < loader->documents[KUBERNETES_POLICY].count; i++)
        add_draft(loader, &loader->documents[KUBERNETES_POLICY].items[i],
                  pq_load_kubernetes_policy);
    for (size_t i = 0; i < loader->documents[BINDING].count; i++)
        pq_load_binding(&loader->documents[BINDING].items[i], &loader->drafts);
    for (size_t i = 0; i < loader->documents[SETTINGS].count; i++)
        pq_load_settings(&loader->documents[SETTINGS].items[i], &loader->drafts);
    for (size_t i = 0; i < loader->documents[OTHER].count; i++)
        load_other(loader, &loader->documents[OTHER].items[i]);

    if (loader->diag.errors == 0 && loader->drafts.count == 0)
        pq_diag_fail(&loader->diag, (pq_location){0},
                     "no policy was found; name a file that holds one, or add --policies @builtin");
    if (loader->diag.errors == 0)
        finish(loader->set, &loader->drafts);
    loader->fitted = true;
}

static void load_guarded(void *context)
{
    set_loader *loader = context;
    pq_arena_guard(loader->set->arena, load_set, loader);
}

pq_policy_set *pq_policy_set_load(const pq_files *files, pq_diag *diag)
{
    pq_policy_set *set = pq_alloc(sizeof *set);
    set_loader loader = {
        files, set, pq_arena_new(SET_MEMORY_LIMIT), {.arena = pq_arena_new(SET_MEMORY_LIMIT)}};

    atomic_init(&set->references, 1);
    set->arena = pq_arena_new(SET_MEMORY_LIMIT);
    pq_arena_guard(loader.diag.arena, load_guarded, &loader);
    pq_diag_append(diag, &loader.diag);
    if (!loader.fitted)
        pq_diag_fail(diag, (pq_location){loader.current ? loader.current->path : NULL},
                     "out of memory, or past the limit of %zu MiB for policies",
                     SET_MEMORY_LIMIT / PQ_MIB);
    pq_arena_free(loader.file_arena);
    pq_arena_free(loader.diag.arena);
    if (loader.fitted && loader.diag.errors == 0)
        return set;
    pq_policy_set_release(set);
    return NULL;
}

pq_policy_set *pq_policy_set_retain(pq_policy_set *set)
{
    atomic_fetch_add(&set->references, 1);
    return set;
}

void pq_policy_set_release(pq_policy_set *set)
{
    if (!set || atomic_fetch_sub(&set->references, 1) > 1)
        return;
    pq_arena_free(set->arena);
    free(set);
}

const pq_policy *pq_policy_named(const pq_policy_set *set, pq_str name)
{
    for (size_t i = 0; i < set->policies.count; i++)
        if (pq_str_equal(set->policies.items[i].name, name))
            return &set->policies.items[i];
    return NULL;
}
