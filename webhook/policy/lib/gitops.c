/* The sources of an Argo CD Application, and the image overrides of kustomize, Flux and Argo CD. */
#include "policy/lib/gitops.h"

#include "doc/build.h"
#include "doc/members.h"
#include "policy/lib/images.h"
#include "policy/lib/libraries.h"

static bool is_in_group(const pq_value *object, const char *group)
{
    pq_str own, version;

    pq_str_cut(pq_text(pq_get(object, "apiVersion")), '/', &own, &version);
    return pq_str_is(own, group);
}

const pq_value *pq_argo_application(const pq_value *object)
{
    const pq_value *kind = pq_get(object, "kind");

    if (pq_is_text(kind, "ApplicationSet"))
        return pq_dig(object, "spec.template");
    return pq_is_text(kind, "Application") ? object : NULL;
}

static void add_source(pq_arena *arena, pq_values *sources, const pq_value *source)
{
    if (pq_is(source, PQ_MAP))
        PQ_PUSH(arena, *sources, source);
}

static pq_values sources_of(cel_run *run, const pq_value *object)
{
    const pq_value *spec = pq_get(pq_argo_application(object), "spec");
    const pq_value *several = pq_get(spec, "sources");
    pq_values sources = {0};

    add_source(run->arena, &sources, pq_get(spec, "source"));
    for (size_t i = 0; i < pq_list_length(several) && cel_charge(run, 1); i++)
        add_source(run->arena, &sources, pq_items(several)[i]);
    add_source(run->arena, &sources, pq_dig(spec, "sourceHydrator.drySource"));
    return sources;
}

static const pq_value *argo_sources(cel_run *run, const pq_value *const args[])
{
    pq_values sources = sources_of(run, pq_present(args[0]));

    return run->budget < 0 ? cel_over_budget(run) : cel_list(run, sources.items, sources.count);
}

/* An override in the terms that both of its forms share. An empty part keeps the base's. */
typedef struct {
    const pq_value *field; /* the part at fault, or else the most specific one */
    pq_str name, new_name, tag, digest;
    const char *problem;
    bool is_templated;
} override;

static bool is_substituted(pq_str text)
{
    return pq_str_find_byte(text, '$') != PQ_NOT_FOUND || pq_holds_template(text);
}

/* A name may be a placeholder in capitals, so its case is not judged. */
static const char *join_problem(pq_arena *arena, pq_str name, pq_str tag, pq_str digest)
{
    pq_image named = pq_image_parse(name.len ? name : PQ_STR("x"));
    pq_buf folded = {.arena = arena};

    pq_buf_add(&folded, pq_str_lower(arena, named.repository));
    pq_buf_add(&folded, pq_str_slice(named.text, named.repository.len, named.text.len));
    return pq_image_parse(pq_image_text(arena, pq_buf_text(&folded), tag, digest)).problem;
}

static const pq_value *entry_part(const pq_value *entry, const char *key)
{
    const pq_value *part = pq_get_folded(entry, key);

    return pq_text(part).len ? part : NULL;
}

/* Reads {name, newName, newTag, digest}. */
static override read_entry(pq_arena *arena, const pq_value *entry)
{
    const pq_value *new_name = entry_part(entry, "newName"), *tag = entry_part(entry, "newTag"),
                   *digest = entry_part(entry, "digest");
    const pq_str none = {0};
    override read = {digest ? digest : tag, pq_text(entry_part(entry, "name")), pq_text(new_name),
                     pq_text(tag), pq_text(digest)};

    for (size_t i = 0; i < pq_count(entry); i++)
        read.is_templated |= is_substituted(pq_text(pq_member(entry, i)));
    read.problem = join_problem(arena, read.new_name, read.tag, read.digest);
    if (read.problem && !join_problem(arena, none, none, read.digest)) {
        if (!join_problem(arena, none, read.tag, none) &&
            join_problem(arena, read.new_name, none, none))
            read.field = new_name;
        else if (tag)
            read.field = tag;
    }
    if (!read.field)
        read.field = new_name ? new_name : entry;
    return read;
}

static pq_str unless_star(pq_str part)
{
    return pq_str_is(part, "*") ? PQ_STR("") : part;
}

/* Reads [OLD=]NEW[:TAG][@DIGEST], the argument of `kustomize edit set image`. */
static override read_string(pq_arena *arena, const pq_value *node)
{
    override read = {.field = node, .is_templated = is_substituted(pq_text(node))};
    pq_str given = pq_text(node);
    bool renames = pq_str_cut(given, '=', &read.name, &given);
    pq_image image = pq_image_parse(renames ? given : pq_text(node));

    if (!renames)
        read.name = image.repository;
    read.new_name = unless_star(image.repository);
    read.tag = unless_star(image.tag);
    read.digest = unless_star(image.digest);
    if (node->type != PQ_STRING)
        read.problem = "it is not a string";
    else if (image.text.len == 0)
        read.problem = image.problem;
    else if (image.has_tag && image.tag.len == 0)
        read.problem = "the tag is empty";
    else if (image.has_digest && image.digest.len == 0)
        read.problem = "the digest is empty";
    else
        read.problem = join_problem(arena, read.new_name, read.tag, read.digest);
    return read;
}

static const pq_value *describe(cel_run *run, const pq_value *item, const override *read)
{
    pq_arena *arena = run->arena;
    pq_str name = read->new_name.len ? read->new_name : read->name;
    pq_image *image = PQ_NEW(arena, pq_image);

    *image = pq_image_parse(pq_image_text(arena, name, read->tag, read->digest));
    cel_charge(run, PQ_RECORD_COST + pq_count(item) + (image->text.len + read->name.len) / 2);
    return PQ_MAP_OF(arena, {"item", item}, {"field", read->field},
                     {"name", pq_string(arena, read->name)},
                     {"image", pq_opaque(arena, &pq_image_type, image)},
                     {"problem", pq_string(arena, pq_str_of(read->problem))},
                     {"isTemplated", pq_bool(read->is_templated)});
}

static void add_overrides(cel_run *run, const pq_value *list, bool are_entries, pq_values *found)
{
    for (size_t i = 0; i < pq_list_length(list) && cel_charge(run, 1); i++) {
        const pq_value *item = pq_items(list)[i];

        if (are_entries ? item->type != PQ_MAP : item->type == PQ_NULL)
            continue;
        override read = are_entries ? read_entry(run->arena, item) : read_string(run->arena, item);
        const pq_value *described = describe(run, item, &read);
        PQ_PUSH(run->arena, *found, described);
    }
}

static const pq_value *image_overrides(cel_run *run, const pq_value *const args[])
{
    const pq_value *object = pq_present(args[0]);
    pq_values sources = sources_of(run, object), found = {0};

    /* A kustomization file needs no header. */
    if (is_in_group(object, "kustomize.config.k8s.io") || !pq_get(object, "apiVersion"))
        add_overrides(run, pq_get_folded(object, "images"), true, &found);
    else if (is_in_group(object, "kustomize.toolkit.fluxcd.io"))
        add_overrides(run, pq_dig(object, "spec.images"), true, &found);
    for (size_t i = 0; i < sources.count; i++)
        add_overrides(run, pq_dig(sources.items[i], "kustomize.images"), false, &found);
    return run->budget < 0 ? cel_over_budget(run) : cel_list(run, found.items, found.count);
}

static const pq_value *is_templated_value(cel_run *run, const pq_value *const args[])
{
    pq_str text = pq_text(pq_present(args[0]));

    return cel_charge_bytes(run, text.len) ? pq_bool(is_substituted(text)) : cel_over_budget(run);
}

const cel_overload pq_gitops_library[] = {
    {"isTemplated", CEL_GLOBAL, {CEL_ANY}, CEL_BOOL, is_templated_value, NULL},
    {"argoSources", CEL_GLOBAL, {CEL_ANY}, CEL_LIST, argo_sources, NULL},
    {"imageOverrides", CEL_GLOBAL, {CEL_ANY}, CEL_LIST, image_overrides, NULL},
    {0},
};
