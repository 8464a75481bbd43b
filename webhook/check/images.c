#include "check/images.h"

#include "api/image.h"
#include "doc/json.h"
#include "doc/members.h"

#include <ctype.h>

/* JSON may nest far deeper than any pod spec lies, and each level takes stack. */
enum { DEEPEST_POD_SPEC = 100 };

static void add_owners(pq_arena *arena, const pq_value *owners, const char *path,
                       pq_image_fields *fields)
{
    for (size_t i = 0; i < pq_list_length(owners); i++) {
        const pq_value *owner = pq_items(owners)[i], *image = pq_dig(owner, path);

        if (pq_is(image, PQ_STRING))
            PQ_PUSH(arena, *fields, (pq_image_field){image, pq_text(pq_get(owner, "name"))});
    }
}

static void collect(pq_arena *arena, const pq_value *node, size_t depth, pq_image_fields *fields)
{
    for (size_t i = 0; depth < DEEPEST_POD_SPEC && i < pq_count(node); i++) {
        pq_str key = node->type == PQ_MAP ? pq_text(pq_entries(node)[i].key) : PQ_STR("");
        const pq_value *value = pq_member(node, i);

        if (pq_str_is(key, "containers") || pq_str_is(key, "initContainers"))
            add_owners(arena, value, "image", fields);
        else if (pq_str_is(key, "volumes"))
            add_owners(arena, value, "image.reference", fields);
        collect(arena, value, depth + 1, fields);
    }
}

pq_image_fields pq_images_of(pq_arena *arena, const pq_value *object)
{
    pq_image_fields fields = {0};

    if (!pq_is_text(pq_get(object, "kind"), "CustomResourceDefinition"))
        collect(arena, object, 0, &fields);
    return fields;
}

void pq_image_field_set(const pq_image_field *field, pq_str image)
{
    ((pq_value *)field->node)->string = image;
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

pq_str pq_image_join(pq_arena *arena, pq_str name, pq_str tag, pq_str digest)
{
    pq_buf image = {.arena = arena};

    pq_buf_add(&image, name);
    pq_buf_add_text(&image, tag.len ? ":" : "");
    pq_buf_add(&image, tag);
    pq_buf_add_text(&image, digest.len ? "@" : "");
    pq_buf_add(&image, digest);
    return pq_buf_text(&image);
}

static bool holds(pq_str text, const char *part)
{
    return pq_str_find(text, pq_str_of(part)) != PQ_NOT_FOUND;
}

static bool holds_word_of_capitals(pq_str text)
{
    size_t letters = 0, capitals = 0;

    for (size_t i = 0; i <= text.len; i++) {
        unsigned char byte = i < text.len ? (unsigned char)text.ptr[i] : 0;

        if (!isalpha(byte) && letters >= 3 && capitals == letters)
            return true;
        capitals = isalpha(byte) ? capitals + !!isupper(byte) : 0;
        letters = isalpha(byte) ? letters + 1 : 0;
    }
    return false;
}

static bool holds_blank_to_fill(pq_str text)
{
    return holds(text, "$") || holds(text, "<") || holds(text, "%") || holds_word_of_capitals(text);
}

static bool is_unfinished_image(pq_str text)
{
    return pq_image_parse(text).problem && (holds_blank_to_fill(text) || holds(text, "://"));
}

/* The key that a node is the value of; empty for a list's item. */
static pq_str key_of(const pq_value *node)
{
    bool in_map = node && pq_is(node->parent, PQ_MAP) && node->slot < pq_count(node->parent);

    return pq_text(in_map ? pq_entries(node->parent)[node->slot].key : NULL);
}

static bool is_in_images_list(const pq_value *node)
{
    return node && pq_is(node->parent, PQ_LIST) && pq_str_is(key_of(node->parent), "images");
}

static pq_str without_alias(pq_str text)
{
    pq_str alias, image;

    return pq_str_cut(text, '=', &alias, &image) ? image : text;
}

/* In an updater's list a version constraint such as <2 may follow each name. */
static bool lists_unfinished_image(pq_str rest)
{
    for (bool more = true; more;) {
        pq_str entry;

        more = pq_str_cut(rest, ',', &entry, &rest);
        if (is_unfinished_image(pq_image_parse(without_alias(pq_str_trim(entry))).repository))
            return true;
    }
    return false;
}

static bool is_unfinished_entry(pq_arena *arena, const pq_value *entry)
{
    pq_str name = pq_image_entry_part(arena, entry, "newName");

    return is_unfinished_image(pq_image_join(arena, name.len ? name : PQ_STR("x"),
                                             pq_image_entry_part(arena, entry, "newTag"),
                                             pq_image_entry_part(arena, entry, "digest")));
}

bool pq_is_placeholder(pq_arena *arena, const pq_value *node)
{
    /* YAML reads newTag: {TAG} as a mapping, and [TAG] as a list. */
    if (pq_is(node, PQ_MAP) || pq_is(node, PQ_LIST))
        return is_in_images_list(node->parent) && is_unfinished_entry(arena, node->parent);
    if (!pq_is(node, PQ_STRING))
        return false;

    pq_str text = node->string, key = key_of(node);
    if (holds(text, "${") || holds(text, "$(") || holds(text, "{{"))
        return true;

    /* The other signs mean something only in an image: `://` is at home in a URL. */
    if (pq_str_is(key, "imageName") || pq_str_has_suffix(key, PQ_STR("/image-list")))
        return lists_unfinished_image(text);
    if (is_in_images_list(node))
        return is_unfinished_image(without_alias(text));
    if (is_in_images_list(node->parent))
        return is_unfinished_entry(arena, node->parent);
    /* Config Connector's boot image, which may well be a URL. */
    if (pq_str_is(key, "external"))
        return pq_str_has_suffix(pq_str_lower(arena, key_of(node->parent)), PQ_STR("imageref")) &&
               holds_blank_to_fill(text);
    if (pq_str_is(key, "reference"))
        key = key_of(node->parent);
    key = pq_str_lower(arena, key);
    return (pq_str_has_suffix(key, PQ_STR("image")) ||
            pq_str_has_suffix(key, PQ_STR("imageurl"))) &&
           is_unfinished_image(text);
}
