#include "engine/fact_files.h"

#include "doc/documents.h"
#include "doc/path.h"

bool pq_fact_files_parse(pq_arena *arena, const pq_files *files, pq_values *objects, pq_diag *diag)
{
    size_t errors = diag->errors;

    for (size_t i = 0; i < files->count; i++) {
        pq_values documents = {0};
        size_t first = objects->count;

        pq_documents_read(arena, &files->items[i], &documents, diag);
        for (size_t j = 0; j < documents.count; j++)
            pq_documents_unwrap(arena, documents.items[j], objects);
        for (size_t j = first; j < objects->count; j++) {
            const pq_value *object = objects->items[j];
            if (!pq_text(pq_get(object, "apiVersion")).len ||
                !pq_text(pq_get(object, "kind")).len ||
                !pq_text(pq_dig(object, "metadata.name")).len)
                pq_diag_fail(diag, pq_location_of(files->items[i].path, object),
                             "a fact needs apiVersion, kind and metadata.name, as "
                             "`kubectl get -o yaml` prints them");
        }
    }
    return diag->errors == errors;
}

bool pq_fact_files_read(const pq_strs *paths, pq_values *objects, pq_diag *diag)
{
    size_t errors = diag->errors;
    pq_files files = {0};

    for (size_t i = 0; i < paths->count; i++)
        pq_files_add(diag->arena, &files, paths->items[i].ptr, diag);
    return pq_fact_files_parse(diag->arena, &files, objects, diag) && diag->errors == errors;
}
