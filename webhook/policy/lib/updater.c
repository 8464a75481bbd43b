/* Argo CD Image Updater's image list: [alias=]name[:constraint][@digest], with commas between. */
#include "api/image.h"
#include "policy/lib/libraries.h"

static const pq_value *read_entry(pq_arena *arena, pq_str text)
{
    static const pq_value text_key = PQ_KEY("text"), alias_key = PQ_KEY("alias"),
                          name_key = PQ_KEY("name"), constraint_key = PQ_KEY("constraint"),
                          digest_key = PQ_KEY("digest");
    pq_str alias, reference;

    if (!pq_str_cut(text, '=', &alias, &reference)) {
        alias = PQ_STR("");
        reference = text;
    }

    pq_image image = pq_image_parse(reference);
    const pq_entry entries[] = {
        {&text_key, pq_string(arena, text)},
        {&alias_key, pq_string(arena, alias)},
        {&name_key, pq_string(arena, image.repository)},
        {&constraint_key, pq_string(arena, image.tag)},
        {&digest_key, pq_string(arena, image.digest)},
    };
    return pq_map(arena, entries, PQ_COUNT(entries));
}

static const pq_value *updater_images(cel_run *run, const pq_value *const args[])
{
    pq_str rest = args[0]->string, text;
    pq_values entries = {0};

    for (bool more = true; more;) {
        more = pq_str_cut(rest, ',', &text, &rest);
        if (!cel_charge(run, 8 + text.len / 16))
            return cel_over_budget(run);
        text = pq_str_trim(text);
        if (text.len)
            PQ_PUSH(run->arena, entries, read_entry(run->arena, text));
    }
    return pq_list(run->arena, entries.items, entries.count);
}

const cel_overload pq_updater_library[] = {
    {"updaterImages", CEL_GLOBAL, {CEL_STRING}, CEL_LIST, updater_images, NULL},
    {0},
};
