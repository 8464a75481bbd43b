#include "check/kustomize.h"

#include "base/file_names.h"
#include "check/scan.h"
#include "doc/members.h"
#include "doc/path.h"

#include <sys/stat.h>

#define AFTER_ALL_COMPONENTS SIZE_MAX

enum { DEEPEST_PATCH = 200 };

typedef struct {
    pq_tree *tree;
    pq_table by_folder;
    pq_kustomizations all; /* in the order found; they are read in that order too */
    pq_scanner scanner, patch_scanner;
    pq_kustomization *current;
    pq_patch patch; /* of the patch that is being read */
} loader;

static pq_arena *scratch(const loader *load)
{
    return load->scanner.arenas[PQ_FOR_PART];
}

static pq_kustomization *add_kustomization(loader *load, const char *folder, const char *real,
                                           const char *name)
{
    pq_arena *arena = load->tree->arena;
    void **slot = pq_table_slot(&load->by_folder, pq_str_of(real));

    if (!*slot) {
        pq_kustomization *added = PQ_NEW(arena, pq_kustomization);

        *added = (pq_kustomization){folder, pq_str_copy(arena, pq_str_of(real)).ptr, name};
        PQ_PUSH(arena, load->all, added);
        *slot = added;
    }
    return *slot;
}

/* The real path of `name` in `folder`, if it is of this file type. A URL leads to none. */
static const char *resolve(const loader *load, const char *folder, pq_str name, mode_t type)
{
    pq_arena *arena = scratch(load);
    const char *path = pq_name_join(arena, folder, pq_str_copy(arena, name).ptr);
    struct stat status;

    if (!name.len || stat(path, &status) != 0 || (status.st_mode & S_IFMT) != type)
        return NULL;
    return pq_name_real(arena, path);
}

static pq_kustomization *kustomization_in(loader *load, const char *real)
{
    static const char *const names[] = {"kustomization.yaml", "kustomization.yml", "Kustomization"};
    pq_kustomization *known = pq_table_get(&load->by_folder, pq_str_of(real));

    for (size_t i = 0; !known && i < PQ_COUNT(names); i++) {
        const char *file = resolve(load, real, pq_str_of(names[i]), S_IFREG);

        if (file) {
            pq_tree_follow(load->tree, file);
            known = add_kustomization(load, pq_tree_show(load->tree, real), real, names[i]);
        }
    }
    return known;
}

static void add_listing(pq_arena *arena, pq_listing **listings, pq_listing listing)
{
    listing.next = *listings;
    *listings = PQ_NEW(arena, pq_listing);
    **listings = listing;
}

static void pass_over(const loader *load, const pq_value *entry)
{
    pq_arena *arena = load->tree->arena;
    pq_diagnostic aside = {
        pq_location_of(pq_name_join(arena, load->current->folder, load->current->name), entry),
        pq_str_format(arena, "skipped %s: it is remote, missing, or a folder with no kustomization",
                      pq_str_quote(scratch(load), pq_text(entry)))};

    PQ_PUSH(arena, load->tree->asides, aside);
}

static void read_members(loader *load, const pq_value *list, pq_kustomizations *members)
{
    pq_kustomization *current = load->current;

    for (size_t i = 0; i < pq_list_length(list); i++) {
        pq_str name = pq_text(pq_items(list)[i]);
        const char *file = resolve(load, current->real_folder, name, S_IFREG);
        const char *folder = file ? NULL : resolve(load, current->real_folder, name, S_IFDIR);
        pq_kustomization *member = folder ? kustomization_in(load, folder) : NULL;

        if (!file && !member)
            pass_over(load, pq_items(list)[i]);
        if (file)
            add_listing(load->tree->arena, &pq_tree_follow(load->tree, file)->listings,
                        (pq_listing){.by = current});
        if (member) {
            member->is_listed = true;
            PQ_PUSH(load->tree->arena, *members, member);
        }
    }
}

static void find_replacements(pq_patch *patch, const pq_value *node, size_t depth)
{
    if (pq_str_has_suffix(pq_text(node), PQ_STR("/image")) ||
        pq_str_has_suffix(pq_text(node), PQ_STR(".image")))
        patch->sets_any = true;
    if (pq_get(node, "image") && pq_is(pq_get(node, "name"), PQ_STRING))
        pq_table_add(&patch->owners, pq_text(pq_get(node, "name")));
    for (size_t i = 0; depth < DEEPEST_PATCH && i < pq_count(node); i++)
        find_replacements(patch, pq_member(node, i), depth + 1);
}

static void visit_patch(void *context, const pq_values *documents)
{
    loader *load = context;

    for (size_t i = 0; i < documents->count; i++)
        find_replacements(&load->patch, documents->items[i], 0);
}

static void keep_patch(loader *load, const pq_tree_file *file)
{
    pq_arena *arena = load->tree->arena;

    load->patch.file = file;
    if (load->patch.sets_any || load->patch.owners.count)
        PQ_PUSH(arena, load->current->patches, load->patch);
    load->patch = (pq_patch){.owners = {.arena = arena}};
}

/* Reads the file at `path`, or else `text`. Most patches say nothing of images, and are not parsed
 * here. One that does not parse sets none. */
static void read_patch(loader *load, const char *path, const pq_str *text)
{
    pq_str word = PQ_STR("image");

    pq_scan_file(&load->patch_scanner,
                 &(pq_scan){path, text, &(pq_strs){&word, 1}, visit_patch, load});
}

/* An entry is a file's name, a patch as text, or a mapping with either or with a replacement. */
static void read_patch_entry(loader *load, const pq_value *entry, bool joins_build)
{
    pq_str name = pq_text(pq_is(entry, PQ_MAP) ? pq_get(entry, "path") : entry);
    pq_str text = pq_text(pq_is(entry, PQ_MAP) ? pq_get(entry, "patch") : entry);
    const char *real = resolve(load, load->current->real_folder, name, S_IFREG);
    pq_tree_file *file = real && joins_build ? pq_tree_follow(load->tree, real) : NULL;

    if (file)
        add_listing(load->tree->arena, &file->listings,
                    (pq_listing){NULL, load->current, AFTER_ALL_COMPONENTS, true});
    if (real)
        read_patch(load, real, NULL);
    else if (text.len)
        read_patch(load, "patch", &text);
    else
        find_replacements(&load->patch, entry, 0);
    keep_patch(load, file);
}

static void read_patches(loader *load, const pq_value *list, bool joins_build)
{
    for (size_t i = 0; i < pq_list_length(list); i++)
        read_patch_entry(load, pq_items(list)[i], joins_build);
}

static void read_images(loader *load, const pq_value *list)
{
    pq_arena *arena = load->tree->arena;

    for (size_t i = 0; i < pq_list_length(list); i++)
        PQ_PUSH(arena, load->current->images, pq_image_rule_read(arena, pq_items(list)[i]));
}

static void visit_kustomization(void *context, const pq_values *documents)
{
    loader *load = context;
    pq_kustomization *current = load->current;
    const pq_value *document = documents->count ? documents->items[0] : NULL;

    current->is_component |= pq_is_text(pq_get_folded(document, "kind"), "Component");
    read_members(load, pq_get_folded(document, "resources"), &current->bases);
    read_members(load, pq_get_folded(document, "bases"), &current->bases);
    read_members(load, pq_get_folded(document, "components"), &current->components);
    read_patches(load, pq_get_folded(document, "patchesStrategicMerge"), true);
    read_patches(load, pq_get_folded(document, "patches"), true);
    read_patches(load, pq_get_folded(document, "patchesJson6902"), false);
    read_patches(load, pq_get_folded(document, "replacements"), false);
    load->patch.sets_any = pq_list_length(pq_get_folded(document, "transformers")) > 0;
    keep_patch(load, NULL);
    read_images(load, pq_get_folded(document, "images"));
    read_images(load, pq_get_folded(document, "imageTags")); /* its older name */
}

static void link_members(loader *load, pq_kustomization *node, size_t depth);

/* Whether `member` can stay listed: it closes no cycle, and makes no chain too long. */
static bool admit(loader *load, pq_kustomization *node, pq_kustomization *member, size_t depth)
{
    pq_tree *tree = load->tree;
    bool is_cycle = member->visit == PQ_VISITING;

    if (member->visit == PQ_UNVISITED && depth < PQ_KUSTOMIZE_DEPTH_LIMIT)
        link_members(load, member, depth + 1);
    if (member->visit == PQ_VISITED && member->height < PQ_KUSTOMIZE_DEPTH_LIMIT) {
        node->height = member->height < node->height ? node->height : member->height + 1;
        return true;
    }

    pq_location location = {pq_name_join(tree->arena, node->folder, node->name)};
    const char *name = pq_str_quote(tree->arena, pq_str_of(member->folder));
    if (is_cycle)
        pq_diag_warn(&tree->diag, location, "listing %s makes a cycle, which kustomize refuses",
                     name);
    else
        pq_diag_fail(&tree->diag, location,
                     "listing %s passes the limit of %d nested kustomizations", name,
                     PQ_KUSTOMIZE_DEPTH_LIMIT);
    return false;
}

static void link_members(loader *load, pq_kustomization *node, size_t depth)
{
    pq_arena *arena = load->tree->arena;
    size_t kept = 0;

    node->visit = PQ_VISITING;
    for (size_t i = 0; i < node->bases.count; i++)
        if (admit(load, node, node->bases.items[i], depth))
            add_listing(arena, &node->bases.items[i]->listings, (pq_listing){.by = node});
    for (size_t i = 0; i < node->components.count; i++) {
        pq_kustomization *component = node->components.items[i];

        if (!admit(load, node, component, depth))
            continue;
        node->components.items[kept++] = component;
        add_listing(arena, &component->listings, (pq_listing){.by = node, .next_component = kept});
    }
    node->components.count = kept;
    node->visit = PQ_VISITED;
}

static void link_all(loader *load)
{
    /* Overlays go first, so that a cycle is cut where it closes and not where it is entered. */
    for (size_t i = 0; i < load->all.count; i++)
        if (!load->all.items[i]->is_listed)
            link_members(load, load->all.items[i], 0);
    for (size_t i = 0; i < load->all.count; i++)
        if (load->all.items[i]->visit == PQ_UNVISITED)
            link_members(load, load->all.items[i], 0);
}

/* A file that is judged under another name still makes its own folder a kustomization. */
static bool starts_kustomization(const pq_tree_file *file)
{
    return file->folder && pq_name_is_kustomization(file->name) &&
           (!file->skip || file->skip == PQ_SKIP_REPEATED || file->skip == PQ_SKIP_SECOND_LINK);
}

void pq_kustomize_load(pq_tree *tree)
{
    loader load = {tree, {.arena = tree->arena}, .patch = {.owners = {.arena = tree->arena}}};

    for (const pq_tree_file *file = tree->first; file; file = file->next)
        if (starts_kustomization(file))
            add_kustomization(&load, file->folder->path, file->folder->real, file->name);
    for (size_t i = 0; i < load.all.count; i++) {
        load.current = load.all.items[i];
        const char *path = pq_name_join(tree->arena, load.current->real_folder, load.current->name);

        /* If it cannot be read, judging it says so. */
        pq_scan_file(&load.scanner,
                     &(pq_scan){path, .visit = visit_kustomization, .context = &load});
    }
    link_all(&load);
    pq_scanner_free(&load.scanner);
    pq_scanner_free(&load.patch_scanner);
}
