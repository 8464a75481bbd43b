#include "cli/check/finishers.h"

#include "cli/check/images.h"
#include "cli/check/members.h"
#include "policy/image.h"

/* An ApplicationSet's generators hold templates of their own, nested a few levels at most. */
enum { DEEPEST_ARGO_SOURCE = 20 };

static void add(pq_arena *arena, pq_strs *names, pq_str name)
{
    if (name.len)
        PQ_PUSH(arena, *names, pq_str_copy(arena, name));
}

static void read_artifacts(pq_arena *arena, const pq_value *holder, pq_strs *built)
{
    const pq_value *artifacts = pq_dig(holder, "build.artifacts");

    for (size_t i = 0; i < pq_list_length(artifacts); i++)
        add(arena, built, pq_text(pq_get(pq_items(artifacts)[i], "image")));
}

static void read_skaffold(pq_arena *arena, const pq_value *config, pq_strs *built)
{
    const pq_value *profiles = pq_get(config, "profiles");

    read_artifacts(arena, config, built);
    for (size_t i = 0; i < pq_list_length(profiles); i++)
        read_artifacts(arena, pq_items(profiles)[i], built);
}

static void read_flux(pq_arena *arena, const pq_value *images, pq_strs *tagged)
{
    for (size_t i = 0; i < pq_list_length(images); i++) {
        const pq_value *entry = pq_items(images)[i];

        if (pq_image_entry_part(arena, entry, "newTag").len ||
            pq_image_entry_part(arena, entry, "digest").len)
            add(arena, tagged, pq_text(pq_get(entry, "name")));
    }
}

/* An override is NAME:TAG or OLD=NEW:TAG, where the tag `*` keeps the one that is there. */
static void read_argo_override(pq_arena *arena, pq_str override, pq_strs *tagged)
{
    pq_str old, new;
    bool renames = pq_str_cut(override, '=', &old, &new);
    pq_image image = pq_image_parse(renames ? new : override);

    if ((image.tag.len && !pq_str_is(image.tag, "*")) || image.digest.len)
        add(arena, tagged, renames ? old : image.repository);
}

static void read_argo(pq_arena *arena, const pq_value *node, size_t depth, pq_strs *tagged)
{
    const pq_value *images = pq_get(pq_get(node, "kustomize"), "images");

    for (size_t i = 0; i < pq_list_length(images); i++)
        read_argo_override(arena, pq_text(pq_items(images)[i]), tagged);
    for (size_t i = 0; depth < DEEPEST_ARGO_SOURCE && i < pq_count(node); i++)
        read_argo(arena, pq_member(node, i), depth + 1, tagged);
}

void pq_finishers_read(pq_arena *arena, const char *name, const pq_value *document,
                       pq_finishers *finishers)
{
    pq_str api_version = pq_text(pq_get(document, "apiVersion"));

    if (pq_str_has_prefix(api_version, PQ_STR("skaffold/")))
        read_skaffold(arena, document, &finishers->built);
    else if (pq_str_has_prefix(api_version, PQ_STR("kustomize.toolkit.fluxcd.io/")))
        read_flux(arena, pq_dig(document, "spec.images"), &finishers->tagged);
    else if (pq_str_has_prefix(api_version, PQ_STR("argoproj.io/")))
        read_argo(arena, pq_get(document, "spec"), 0, &finishers->tagged);
    else if (pq_str_has_prefix(pq_str_of(name), PQ_STR(".argocd-source")))
        read_argo(arena, document, 0, &finishers->tagged);
}
