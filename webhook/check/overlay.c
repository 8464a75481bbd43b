/* Follows the listings upwards, from the file to each overlay. Equal sets of images are one
 * pointer, so that ways which meet again, as in a diamond, are seen to be the same from there on.
 */
#include "check/overlay.h"

#include <stdlib.h>

typedef const pq_built_image *state;

typedef struct {
    pq_arena *arena;
    const pq_tree_file *file;
    const pq_image_fields *fields;
    pq_image_matcher matcher;
    pq_table states, climbed, components_built, builds_by_key;
    PQ_VECTOR(pq_build *) builds;
} trace;

static state intern(trace *run, pq_built_image *images)
{
    pq_buf key = {.arena = run->arena};

    for (size_t i = 0; i < run->fields->count; i++) {
        pq_buf_add(&key, PQ_KEY_OF(images[i].text.len));
        pq_buf_add(&key, images[i].text);
        pq_buf_add_byte(&key, images[i].may_be_replaced ? 'y' : 'n');
    }

    void **slot = pq_table_slot(&run->states, pq_buf_text(&key));
    if (!*slot)
        *slot = images;
    return *slot;
}

static bool may_replace(const trace *run, const pq_kustomization *node, pq_str owner)
{
    for (size_t i = 0; i < node->patches.count; i++) {
        const pq_patch *patch = &node->patches.items[i];

        if (patch->file != run->file && (patch->sets_any || pq_table_get(&patch->owners, owner)))
            return true;
    }
    return false;
}

static state apply_images_step(trace *run, const pq_kustomization *node, state before)
{
    if (!run->fields->count || (!node->images.count && !node->patches.count))
        return before;

    pq_built_image *after = PQ_NEW_ARRAY(run->arena, pq_built_image, run->fields->count);
    for (size_t i = 0; i < run->fields->count; i++) {
        after[i] = before[i];
        after[i].may_be_replaced |= may_replace(run, node, run->fields->items[i].owner);
        after[i].text = pq_image_rules_apply(&node->images, &run->matcher, after[i].text);
    }
    return intern(run, after);
}

static state apply_component(trace *run, const pq_kustomization *component, state images);

/* The rest of a kustomization's build, from one of its components on. */
static state finish(trace *run, const pq_kustomization *node, size_t component, state images)
{
    for (size_t i = component; run->fields->count && i < node->components.count; i++)
        images = apply_component(run, node->components.items[i], images);
    return apply_images_step(run, node, images);
}

static state apply_component(trace *run, const pq_kustomization *component, state images)
{
    const void *key[] = {component, images};
    state built = pq_table_get(&run->components_built, PQ_KEY_OF(key));

    if (!built) {
        built = finish(run, component, 0, images);
        *pq_table_slot(&run->components_built, PQ_KEY_OF(key)) = (void *)built;
    }
    return built;
}

static void add_build(trace *run, pq_build build)
{
    uintptr_t key[] = {(uintptr_t)build.images, build.is_patch, build.overlay->is_component};
    void **slot = pq_table_slot(&run->builds_by_key, PQ_KEY_OF(key));
    pq_build *known = *slot;

    if (!known) {
        *slot = known = PQ_NEW(run->arena, pq_build);
        *known = build;
        PQ_PUSH(run->arena, run->builds, known);
    } else if (strcmp(build.overlay->folder, known->overlay->folder) < 0) {
        known->overlay = build.overlay;
    }
}

static void climb(trace *run, const pq_listing *listing, state images, bool is_patch)
{
    const pq_kustomization *node = listing->by;

    images = finish(run, node, listing->next_component, images);
    uintptr_t key[] = {(uintptr_t)node, (uintptr_t)images, is_patch};
    if (!pq_table_add(&run->climbed, PQ_KEY_OF(key)))
        return;
    if (!node->is_listed)
        add_build(run, (pq_build){node, images, is_patch});
    for (const pq_listing *above = node->listings; above; above = above->next)
        climb(run, above, images, is_patch);
}

static int by_overlay(const void *a, const void *b)
{
    return strcmp(((const pq_build *)a)->overlay->folder, ((const pq_build *)b)->overlay->folder);
}

static state as_written(trace *run)
{
    pq_built_image *images = PQ_NEW_ARRAY(run->arena, pq_built_image, run->fields->count + 1);

    for (size_t i = 0; i < run->fields->count; i++)
        images[i].text = run->fields->items[i].node->string;
    return intern(run, images);
}

pq_builds pq_overlay_builds(pq_arena *arena, const pq_tree_file *file,
                            const pq_image_fields *images)
{
    trace run = {arena, file, images, {arena}, {arena}, {arena}, {arena}, {arena}};
    state written = as_written(&run);
    pq_builds builds = {0};
    bool only_patch = file->listings != NULL;

    for (const pq_listing *listing = file->listings; listing; listing = listing->next) {
        climb(&run, listing, written, listing->is_patch);
        only_patch &= listing->is_patch;
    }
    for (size_t i = 0; i < run.builds.count; i++)
        PQ_PUSH(arena, builds, *run.builds.items[i]);
    if (builds.count)
        qsort(builds.items, builds.count, sizeof *builds.items, by_overlay);
    else
        PQ_PUSH(arena, builds, (pq_build){.is_patch = only_patch});
    return builds;
}
