/* The settings of Argo CD Image Updater. Annotations and ImageUpdaters are read into one shape. */
#include "api/image.h"
#include "base/table.h"
#include "doc/build.h"
#include "doc/members.h"
#include "policy/lib/gitops.h"
#include "policy/lib/libraries.h"

#define PREFIX "argocd-image-updater.argoproj.io/"

/* Where an annotation may name an option: as OPTION, as ALIAS.OPTION, or both. */
enum { FOR_APPLICATION = 1, FOR_IMAGE = 2, FOR_EITHER = 3 };

static const struct {
    const char *name;
    const char *path; /* in an ImageUpdater; NULL if it has none */
    unsigned scope;
    bool is_list;     /* an annotation has commas between the items */
    bool keeps_empty; /* the updater does not take an empty value for an absent one */
} known[] = {
    {"image-list", NULL, FOR_APPLICATION},
    {"write-back-method", "writeBackConfig.method", FOR_APPLICATION},
    {"write-back-target", "writeBackConfig.gitConfig.writeBackTarget", FOR_APPLICATION},
    {"git-branch", "writeBackConfig.gitConfig.branch", FOR_APPLICATION},
    {"git-repository", "writeBackConfig.gitConfig.repository", FOR_APPLICATION},
    {"update-strategy", "commonUpdateSettings.updateStrategy", FOR_EITHER},
    {"allow-tags", "commonUpdateSettings.allowTags", FOR_EITHER},
    {"ignore-tags", "commonUpdateSettings.ignoreTags", FOR_EITHER, .is_list = true},
    {"force-update", NULL, FOR_EITHER, .keeps_empty = true},
    {"pull-secret", "commonUpdateSettings.pullSecret", FOR_EITHER},
    {"platforms", "commonUpdateSettings.platforms", FOR_IMAGE, .is_list = true},
    {"tag-match", NULL, FOR_IMAGE},
    {"kustomize.image-name", "manifestTargets.kustomize.name", FOR_IMAGE},
    {"helm.image-name", "manifestTargets.helm.name", FOR_IMAGE},
    {"helm.image-tag", "manifestTargets.helm.tag", FOR_IMAGE},
    {"helm.image-spec", "manifestTargets.helm.spec", FOR_IMAGE},
};
enum { OPTIONS = PQ_COUNT(known), UNKNOWN = OPTIONS };

/* The options that are set for an application or an image, by their index in `known`. */
typedef struct {
    const pq_value *options[OPTIONS];
} level;

typedef struct {
    cel_run *run;
    pq_arena *arena;
    const pq_value *names[OPTIONS];
    pq_values images, options[OPTIONS], unknown, orphaned;
} reader;

/* One entry of an image list: [alias=]name[:constraint][@digest]. */
typedef struct {
    pq_str text, alias;
    pq_image image;
} entry;

/* Takes the next item that is not blank from a list with commas. False at the end. */
static bool next_item(cel_run *run, pq_str *rest, pq_str *item)
{
    while (rest->len) {
        if (!pq_str_cut(*rest, ',', item, rest))
            *rest = PQ_STR("");
        if (!cel_charge(run, 1 + item->len / 16))
            return false;
        *item = pq_str_trim(*item);
        if (item->len)
            return cel_charge(run, PQ_RECORD_COST);
    }
    return false;
}

static entry read_entry(pq_str text)
{
    pq_str alias, reference;

    if (!pq_str_cut(text, '=', &alias, &reference))
        return (entry){text, PQ_STR(""), pq_image_parse(text)};
    return (entry){text, pq_str_trim(alias), pq_image_parse(pq_str_trim(reference))};
}

static const pq_value *updater_images(cel_run *run, const pq_value *const args[])
{
    pq_arena *arena = run->arena;
    pq_values entries = {0};

    for (pq_str rest = args[0]->string, text; next_item(run, &rest, &text);) {
        entry read = read_entry(text);
        const pq_value *record = PQ_MAP_OF(arena, {"text", pq_string(arena, text)},
                                           {"alias", pq_string(arena, read.alias)},
                                           {"name", pq_string(arena, read.image.repository)},
                                           {"constraint", pq_string(arena, read.image.tag)},
                                           {"digest", pq_string(arena, read.image.digest)});

        PQ_PUSH(arena, entries, record);
    }
    return run->budget < 0 ? cel_over_budget(run) : cel_list(run, entries.items, entries.count);
}

static const pq_value *list_of(reader *in, pq_values values)
{
    return pq_list(in->arena, values.items, values.count);
}

static void add_item(reader *in, pq_values *items, const pq_value *field, pq_str value)
{
    if (value.len && !pq_holds_template(value))
        PQ_PUSH(in->arena, *items,
                PQ_MAP_OF(in->arena, {"field", field}, {"value", pq_string(in->arena, value)}));
}

static const pq_value *items_of(reader *in, const pq_value *node)
{
    pq_values items = {0};

    for (pq_str rest = pq_text(node), text; next_item(in->run, &rest, &text);)
        add_item(in, &items, node, text);
    for (size_t i = 0; i < pq_list_length(node) && cel_charge(in->run, PQ_RECORD_COST); i++)
        add_item(in, &items, pq_items(node)[i], pq_str_trim(pq_text(pq_items(node)[i])));
    return list_of(in, items);
}

static const pq_value *option_record(reader *in, const pq_value *node, pq_str alias, bool is_list)
{
    pq_arena *arena = in->arena;

    cel_charge(in->run, PQ_RECORD_COST + pq_text(node).len / 16);
    return PQ_MAP_OF(arena, {"field", node}, {"alias", pq_string(arena, alias)},
                     {"value", pq_string(arena, pq_str_trim(pq_text(node)))},
                     {"items", is_list ? items_of(in, node) : &pq_empty_list});
}

static void set_option(reader *in, level *at, size_t which, const pq_value *node, pq_str alias)
{
    bool is_set = pq_str_trim(pq_text(node)).len ||
                  (known[which].is_list && pq_is(node, PQ_LIST)) ||
                  (known[which].keeps_empty && pq_is(node, PQ_STRING));

    if (!is_set)
        return;
    at->options[which] = option_record(in, node, alias, known[which].is_list);
    if (!pq_holds_template(pq_text(node)))
        PQ_PUSH(in->arena, in->options[which], at->options[which]);
}

/* Adds an image, with its own options and those of `inherited` that it does not set. */
static void add_image(reader *in, const pq_value *field, const entry *read, const level *own,
                      const level *inherited)
{
    pq_arena *arena = in->arena;
    pq_entry in_force[OPTIONS];
    size_t count = 0;

    for (size_t i = 0; i < OPTIONS; i++) {
        const pq_value *option = own->options[i] ? own->options[i] : inherited->options[i];

        if (option)
            in_force[count++] = (pq_entry){in->names[i], option};
    }
    const pq_value *image =
        PQ_MAP_OF(arena, {"field", field}, {"text", pq_string(arena, read->text)},
                  {"alias", pq_string(arena, read->alias)},
                  {"name", pq_string(arena, read->image.repository)},
                  {"constraint", pq_string(arena, read->image.tag)},
                  {"options", pq_map(arena, in_force, count)});
    PQ_PUSH(arena, in->images, image);
}

/* The option that an annotation's key names. Aliases may hold dots, so it is found by its end. */
static size_t option_of_key(pq_str key, pq_str *alias)
{
    *alias = PQ_STR("");
    for (size_t i = 0; i < OPTIONS; i++) {
        pq_str name = pq_str_of(known[i].name);

        if (known[i].scope & FOR_APPLICATION && pq_str_equal(key, name))
            return i;
        if (known[i].scope & FOR_IMAGE && key.len > name.len + 1 && pq_str_has_suffix(key, name) &&
            key.ptr[key.len - name.len - 1] == '.') {
            *alias = pq_str_slice(key, 0, key.len - name.len - 1);
            return i;
        }
    }
    return UNKNOWN;
}

/* The options of an alias. A key cannot hold `/`, so it has `_` there. */
static level *level_of_alias(pq_table *levels, pq_str alias)
{
    pq_buf key = {.arena = levels->arena};

    for (size_t i = 0; i < alias.len; i++)
        pq_buf_add_byte(&key, (char)(alias.ptr[i] == '/' ? '_' : alias.ptr[i]));

    void **slot = pq_table_slot(levels, pq_buf_text(&key));
    if (!*slot)
        *slot = PQ_NEW(levels->arena, level);
    return *slot;
}

/* Files an annotation under its level, or as unknown or orphaned. `levels` has the application's
 * under "". While the image list is a template, any alias may turn out to be in it. */
static void read_annotation(reader *in, const pq_entry *annotation, pq_table *levels,
                            bool list_is_templated)
{
    pq_str key = pq_text(annotation->key), alias;

    if (!pq_str_has_prefix(key, PQ_STR(PREFIX)) || pq_holds_template(key))
        return;

    size_t which = option_of_key(pq_str_slice(key, strlen(PREFIX), key.len), &alias);
    level *at = list_is_templated ? level_of_alias(levels, alias) : pq_table_get(levels, alias);
    pq_values *unread = which == UNKNOWN ? &in->unknown : &in->orphaned;

    if (which != UNKNOWN && at)
        set_option(in, at, which, annotation->value, alias);
    else if (pq_str_trim(pq_text(annotation->value)).len)
        PQ_PUSH(in->arena, *unread, option_record(in, annotation->value, alias, false));
}

static void read_annotations(reader *in, const pq_value *annotations)
{
    const pq_value *list = pq_get(annotations, PREFIX "image-list");
    bool is_templated = pq_holds_template(pq_text(list));
    pq_table levels = {.arena = in->arena};
    const level *application = level_of_alias(&levels, PQ_STR(""));
    PQ_VECTOR(entry) entries = {0};

    for (pq_str rest = pq_text(list), text; next_item(in->run, &rest, &text);) {
        /* A template may hold a comma, which leaves its end in the next entry. */
        if (is_templated && (pq_holds_template(text) || pq_str_glob(PQ_STR("*}}*"), text)))
            continue;
        PQ_PUSH(in->arena, entries, read_entry(text));
        level_of_alias(&levels, entries.items[entries.count - 1].alias);
    }
    for (size_t i = 0; pq_is(annotations, PQ_MAP) && i < pq_count(annotations); i++)
        if (cel_charge(in->run, 1 + pq_text(pq_entries(annotations)[i].key).len / 16))
            read_annotation(in, &pq_entries(annotations)[i], &levels, is_templated);
    for (size_t i = 0; i < entries.count; i++)
        add_image(in, list, &entries.items[i], level_of_alias(&levels, entries.items[i].alias),
                  application);
}

/* The options of an ImageUpdater's spec, reference or image, laid over those of `inherited`. */
static level read_level(reader *in, const pq_value *node, level inherited)
{
    for (size_t i = 0; i < OPTIONS; i++)
        if (known[i].path)
            set_option(in, &inherited, i, pq_dig(node, known[i].path),
                       pq_text(pq_get(node, "alias")));
    return inherited;
}

static void read_reference(reader *in, const pq_value *reference, const level *top)
{
    const pq_value *images = pq_get(reference, "images");
    level shared = read_level(in, reference, *top);

    for (size_t i = 0; i < pq_list_length(images) && cel_charge(in->run, PQ_RECORD_COST); i++) {
        const pq_value *item = pq_items(images)[i], *name = pq_get(item, "imageName");
        level own = read_level(in, item, (level){0});
        pq_str text = pq_str_trim(pq_text(name));
        entry read = {text, pq_text(pq_get(item, "alias")), pq_image_parse(text)};

        if (text.len && !pq_holds_template(text))
            add_image(in, name, &read, &own, &shared);
    }
}

static void read_resource(reader *in, const pq_value *spec)
{
    const pq_value *references = pq_get(spec, "applicationRefs");
    level top = read_level(in, spec, (level){0});

    for (size_t i = 0; i < pq_list_length(references) && cel_charge(in->run, OPTIONS); i++)
        if (!pq_is_true(pq_get(pq_items(references)[i], "useAnnotations")))
            read_reference(in, pq_items(references)[i], &top);
}

static const pq_value *updater_settings(cel_run *run, const pq_value *const args[])
{
    const pq_value *object = pq_present(args[0]);
    reader in = {run, run->arena};
    pq_entry by_name[OPTIONS];

    for (size_t i = 0; i < OPTIONS; i++)
        in.names[i] = pq_string(run->arena, pq_str_of(known[i].name));
    if (pq_is_text(pq_get(object, "kind"), "ImageUpdater"))
        read_resource(&in, pq_get(object, "spec"));
    else
        read_annotations(&in, pq_dig(pq_argo_application(object), "metadata.annotations"));
    if (!cel_charge(run, 2 * (size_t)PQ_RECORD_COST))
        return cel_over_budget(run);
    for (size_t i = 0; i < OPTIONS; i++)
        by_name[i] = (pq_entry){in.names[i], list_of(&in, in.options[i])};
    return PQ_MAP_OF(run->arena, {"images", list_of(&in, in.images)},
                     {"options", pq_map(run->arena, by_name, OPTIONS)},
                     {"unknown", list_of(&in, in.unknown)},
                     {"orphaned", list_of(&in, in.orphaned)});
}

const cel_overload pq_updater_library[] = {
    {"updaterImages", CEL_GLOBAL, {CEL_STRING}, CEL_LIST, updater_images, NULL},
    {"updaterSettings", CEL_GLOBAL, {CEL_ANY}, CEL_MAP, updater_settings, NULL},
    {0},
};
