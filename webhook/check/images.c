#include "check/images.h"

#include "api/pod_spec.h"
#include "doc/json.h"
#include "doc/members.h"

pq_values pq_images_of(pq_arena *arena, const pq_value *object)
{
    pq_values images = {0}, specs = {0};

    if (!pq_is_text(pq_get(object, "kind"), "CustomResourceDefinition"))
        specs = pq_pod_specs_within(arena, object);
    for (size_t i = 0; i < specs.count; i++)
        for (pq_pod_walk walk = {specs.items[i], PQ_POD_NON_EPHEMERAL | PQ_POD_VOLUMES};
             pq_pod_next(&walk);)
            if (pq_is(pq_pod_image(&walk), PQ_STRING))
                PQ_PUSH(arena, images, pq_pod_image(&walk));
    return images;
}

pq_str pq_image_entry_part(pq_arena *arena, const pq_value *entry, const char *key)
{
    const pq_value *part = pq_get_folded(entry, key);

    if (!part || part->type == PQ_NULL || part->type == PQ_STRING)
        return pq_text(part);

    /* The commit 1234e56 is printed as 1.234e+59, whose plus sign nobody wrote. */
    pq_str text = pq_json_text(arena, part), before, after;
    if (part->type == PQ_DOUBLE && pq_str_cut(text, '+', &before, &after))
        return pq_str_format(arena, "%.*s%.*s", PQ_FMT(before), PQ_FMT(after));
    return text;
}
