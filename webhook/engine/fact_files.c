#include "engine/fact_files.h"

#include "api/kinds.h"
#include "doc/documents.h"
#include "doc/path.h"
#include "engine/snapshot.h"

#define WARNING_LIMIT 10

typedef struct {
    const pq_value *object;
    const char *file;
} unread_object;

typedef struct {
    const pq_policy_set *policies;
    bool *has_object; /* by source */
    PQ_VECTOR(unread_object) unread;
    pq_known_resources known;
} usage;

static void note_usage(pq_arena *arena, usage *used, const char *file, const pq_value *object)
{
    bool is_read = false;

    for (size_t i = 0; i < used->policies->sources.count; i++)
        if (pq_source_holds(&used->policies->sources.items[i], object))
            is_read = used->has_object[i] = true;
    if (!is_read)
        PQ_PUSH(arena, used->unread, (unread_object){object, file});
}

/* The lengths must be close too, or a FooTemplate would pass for a misspelt Foo. */
static bool is_near(pq_str written, pq_str wanted)
{
    return written.len + 2 >= wanted.len && written.len <= wanted.len + 2 &&
           pq_str_nearest(written, &wanted, 1).len;
}

static bool is_known(const usage *used, pq_str group, pq_str resource)
{
    for (size_t i = 0; i < used->known.count; i++)
        if (pq_str_equal(used->known.items[i].group, group) &&
            pq_str_equal(used->known.items[i].resource, resource))
            return true;
    return false;
}

/* The field whose typo keeps the object out of the source, or NULL. A fact file may hold much that
 * no policy reads, so a similar name counts only while the wanted object is missing. */
static const char *misspelt_field(pq_arena *arena, const usage *used, size_t index,
                                  const pq_value *object)
{
    const pq_source *source = &used->policies->sources.items[index];
    pq_str kind = pq_text(pq_get(object, "kind")), group, version;
    pq_str name = pq_text(pq_dig(object, "metadata.name"));
    pq_str namespace = pq_text(pq_dig(object, "metadata.namespace"));

    pq_split_api_version(pq_text(pq_get(object, "apiVersion")), &group, &version);
    bool same_group = pq_str_equal(group, source->group),
         same_kind = pq_source_is_of_kind(source, kind);
    bool same_name = !source->name.len || pq_str_equal(name, source->name);
    bool same_namespace =
        !source->namespace.len || !namespace.len || pq_str_equal(namespace, source->namespace);

    if (same_group + same_kind + same_name + same_namespace != 3)
        return NULL;
    pq_str resource = pq_kind_resource(arena, group, kind);
    if (!same_group)
        return !is_known(used, group, resource) && (!group.len || is_near(group, source->group))
                   ? "apiVersion"
                   : NULL;
    if (!same_kind)
        return !is_known(used, group, resource) &&
                       (is_near(kind, source->kind) || is_near(resource, source->resource))
                   ? "kind"
                   : NULL;
    if (used->has_object[index])
        return NULL;
    if (!same_name)
        return pq_source_is_version(source) || is_near(name, source->name) ? "metadata.name" : NULL;
    return is_near(namespace, source->namespace) ? "metadata.namespace" : NULL;
}

static bool warn_of_typo(const usage *used, const unread_object *unread, pq_diag *diag)
{
    for (size_t i = 0; i < used->policies->sources.count; i++) {
        const pq_source *source = &used->policies->sources.items[i];
        const char *field = misspelt_field(diag->arena, used, i, unread->object);
        if (!field)
            continue;
        const pq_value *node = pq_dig(unread->object, field);
        pq_diag_warn(diag, pq_location_of(unread->file, node),
                     "no policy reads this object; if it is meant as %s, correct its %s, %s",
                     source->label.ptr, field, pq_str_quote(diag->arena, pq_text(node)));
        return true;
    }
    return false;
}

static bool is_whole(const pq_value *object)
{
    return pq_text(pq_get(object, "apiVersion")).len && pq_text(pq_get(object, "kind")).len &&
           pq_text(pq_dig(object, "metadata.name")).len;
}

bool pq_fact_files_parse(pq_arena *arena, const pq_files *files, const pq_policy_set *policies,
                         pq_values *objects, pq_diag *diag)
{
    usage used = {policies, PQ_NEW_ARRAY(arena, bool, policies ? policies->sources.count : 0)};
    size_t errors = diag->errors, warnings = 0;

    for (size_t i = 0; i < files->count; i++) {
        const char *file = files->items[i].path;
        pq_values documents = {0};
        size_t first = objects->count;

        pq_documents_read(arena, &files->items[i], &documents, diag);
        for (size_t j = 0; j < documents.count; j++)
            pq_documents_unwrap(arena, documents.items[j], objects);
        for (size_t j = first; j < objects->count; j++) {
            if (!is_whole(objects->items[j]))
                pq_diag_fail(diag, pq_location_of(file, objects->items[j]),
                             "a fact needs apiVersion, kind and metadata.name, as "
                             "`kubectl get -o yaml` prints them");
            else if (policies)
                note_usage(arena, &used, file, objects->items[j]);
        }
    }
    if (used.unread.count)
        used.known = pq_list_known_resources(arena);
    for (size_t i = 0; i < used.unread.count && warnings < WARNING_LIMIT; i++)
        warnings += warn_of_typo(&used, &used.unread.items[i], diag);
    return diag->errors == errors;
}

bool pq_fact_files_read(const pq_strs *paths, const pq_policy_set *policies, pq_values *objects,
                        pq_diag *diag)
{
    size_t errors = diag->errors;
    pq_files files = {0};

    for (size_t i = 0; i < paths->count; i++)
        pq_files_add(diag->arena, &files, paths->items[i].ptr, diag);
    return pq_fact_files_parse(diag->arena, &files, policies, objects, diag) &&
           diag->errors == errors;
}
