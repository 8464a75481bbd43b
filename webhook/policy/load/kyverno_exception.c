/* Loads Kyverno's PolicyExceptions. One is compiled once for each policy that it names, because
 * its conditions can call `resource` as that policy does. */
#include "policy/kyverno.h"
#include "policy/load/import.h"

#include "doc/path.h"

bool pq_exception_names(const pq_value *exception, const pq_policy_document *policy)
{
    const pq_value *references = pq_dig(exception, "spec.policyRefs");

    for (size_t i = 0; pq_is(references, PQ_LIST) && i < pq_count(references); i++) {
        const pq_value *reference = pq_items(references)[i];
        if (pq_str_equal(pq_text(pq_get(reference, "name")), policy->written_name) &&
            pq_str_equal(pq_text(pq_get(reference, "kind")), pq_text(pq_get(policy->root, "kind"))))
            return true;
    }
    return false;
}

/* Everything but the conditions. */
static pq_kyverno_exception read_exception(pq_policy_document *document)
{
    pq_reader *reader = &document->reader;
    const pq_value *spec = pq_read_field(reader, document->root, "spec", PQ_MAP);
    const pq_value *expiry = pq_read_field(reader, spec, "expiresAt", PQ_STRING);
    pq_str namespace = pq_text(pq_dig(document->root, "metadata.namespace"));
    pq_time ends = {INT64_MAX};

    if (expiry && !pq_time_parse(expiry->string, &ends))
        pq_read_fail(reader, expiry, "write expiresAt like 2027-03-31T00:00:00Z");
    return (pq_kyverno_exception){
        pq_str_format(reader->arena, "PolicyException %s%s%s",
                      pq_str_printable(reader->diag->arena, namespace).ptr,
                      namespace.len ? "/" : "", pq_load_object_name(document).ptr),
        .images = pq_read_texts(reader, spec, "images"),
        .values = pq_read_texts(reader, spec, "allowedValues"), .ends = ends.seconds};
}

static void check_references(pq_reader *reader, const pq_value *spec)
{
    pq_read_require(reader, spec, "policyRefs");
    const pq_value *references = pq_read_field(reader, spec, "policyRefs", PQ_LIST);

    for (size_t i = 0; i < pq_count(references); i++) {
        if (!pq_read_keys(reader, pq_items(references)[i], PQ_NAMES("name", "kind")))
            continue;
        pq_load_name(reader, pq_items(references)[i], "name");
        pq_load_name(reader, pq_items(references)[i], "kind");
    }
}

void pq_check_kyverno_exception(const pq_loader *loader, pq_policy_document *document)
{
    const pq_policy_documents *policies = &loader->documents[PQ_DOCUMENT_IMPORTED_POLICY];
    pq_reader *reader = &document->reader;
    const pq_value *spec = pq_get(document->root, "spec");

    pq_read_keys(reader, document->root,
                 PQ_NAMES("apiVersion", "kind", "metadata", "spec", "status"));
    pq_str label = read_exception(document).label;
    if (!pq_read_require(reader, document->root, "spec") || !pq_is(spec, PQ_MAP))
        return;
    pq_read_keys(reader, spec,
                 PQ_NAMES("policyRefs", "matchConditions", "images", "allowedValues", "expiresAt",
                          "reportResult", "properties", "evaluationMode"));
    check_references(reader, spec);
    for (size_t i = 0; i < policies->count; i++)
        if (pq_exception_names(document->root, &policies->items[i]))
            return;
    pq_diag_warn(reader->diag, pq_location_of(reader->file, document->root),
                 "%s does nothing: no loaded policy has a name and kind of its policyRefs",
                 label.ptr);
}

pq_policy_documents pq_kyverno_exceptions_of(const pq_draft *draft)
{
    const pq_policy_documents *parts = &draft->loader->documents[PQ_DOCUMENT_IMPORTED_PART];
    pq_policy_documents found = {0};

    for (size_t i = 0; i < parts->count; i++)
        if (!parts->items[i].has_errors &&
            pq_is_kind(parts->items[i].root, PQ_KYVERNO_GROUP, "PolicyException") &&
            pq_exception_names(parts->items[i].root, draft->document))
            PQ_PUSH(draft->loader->diag.arena, found, parts->items[i]);
    return found;
}

void pq_load_kyverno_exception(pq_draft *draft, const pq_policy_document *exception,
                               pq_kyverno_policy *kyverno)
{
    pq_policy_document *own = draft->document, document = *exception;
    pq_kyverno_exception loaded = read_exception(&document);

    /* An error in a condition is then reported in the exception's file. */
    draft->document = &document;
    pq_load_conditions(draft, pq_get(document.root, "spec"));
    draft->document = own;
    loaded.conditions = draft->policy.conditions;
    PQ_PUSH(document.reader.arena, kyverno->exceptions, loaded);
    pq_add_match_note(draft, "%s %s applies",
                      loaded.images.count || loaded.values.count ? "with more values allowed where"
                                                                 : "except where",
                      loaded.label.ptr);
}
