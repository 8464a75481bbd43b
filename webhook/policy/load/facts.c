/* Loads the `facts` of a Policy. */
#include "doc/path.h"
#include "policy/load/loader.h"

static pq_values load_kept_paths(pq_reader *reader, const pq_value *fact)
{
    const pq_value *list = pq_read_field(reader, fact, "keep", PQ_LIST);
    pq_values paths = {0};

    for (size_t i = 0; i < pq_count(list); i++) {
        const pq_value *text = pq_items(list)[i];
        if (!pq_read_expect(reader, text, PQ_STRING))
            continue;
        const pq_value *path = pq_path_parse(reader->arena, text->string);
        for (size_t step = 0; step < pq_count(path); step++)
            if (pq_items(path)[step]->type != PQ_STRING)
                path = NULL;
        if (path)
            PQ_PUSH(reader->arena, paths, path);
        else
            pq_read_fail(reader, text,
                         "%s is no path to keep; write it like spec.containers.image or "
                         "metadata.annotations['a.b/c'], without list indexes",
                         pq_str_quote(reader->diag->arena, text->string));
    }
    return paths;
}

/* A kind that no cluster serves is an absent fact, so a slip here would switch rules off. */
static void load_fact_version(pq_reader *reader, const pq_value *fact, pq_source *source)
{
    const pq_value *node = pq_get(fact, "apiVersion");

    pq_read_require(reader, fact, "apiVersion");
    pq_split_api_version(pq_read_text(reader, fact, "apiVersion"), &source->group,
                         &source->version);
    bool is_whole = source->group.len ? source->version.len > 0 && !pq_str_is(source->group, "core")
                                      : pq_str_is(source->version, "v1");
    if (pq_is(node, PQ_STRING) && !is_whole)
        pq_read_fail(reader, node, "%s is no apiVersion; write v1, or GROUP/VERSION like apps/v1",
                     pq_str_quote(reader->diag->arena, node->string));
}

static void load_fact(pq_draft *draft, pq_entry entry)
{
    pq_reader *reader = &draft->document->reader;
    const pq_value *node = entry.value;
    pq_source source = {0};

    pq_read_keys(reader, node, PQ_NAMES("apiVersion", "resource", "namespace", "name", "keep"));
    load_fact_version(reader, node, &source);
    source.resource = pq_load_name(reader, node, "resource");
    if (!pq_str_equal(source.resource, pq_str_lower(reader->diag->arena, source.resource)))
        pq_read_fail(reader, pq_get(node, "resource"),
                     "a resource is a lower-case plural, like daemonsets");
    source.namespace = pq_read_text(reader, node, "namespace");
    source.name = pq_read_text(reader, node, "name");
    source.keep = load_kept_paths(reader, node);

    PQ_PUSH(reader->diag->arena, draft->fact_sources, source);
    PQ_PUSH(reader->arena, draft->policy.facts,
            (pq_fact){pq_str_copy(reader->arena, entry.key->string), PQ_NO_SOURCE});
    pq_declare(draft, "facts.", entry.key);
}

void pq_load_facts(pq_draft *draft, const pq_value *spec)
{
    pq_reader *reader = &draft->document->reader;
    const pq_value *facts = pq_read_field(reader, spec, "facts", PQ_MAP);

    for (size_t i = 0; i < pq_count(facts); i++)
        load_fact(draft, pq_entries(facts)[i]);
}
