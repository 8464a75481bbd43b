/* An AVL tree with path copying. Functions that return a tree give the caller a reference to it. */
#include "engine/fact_tree.h"

#include "doc/edit.h"
#include "doc/json.h"
#include "doc/members.h"

#include <stdatomic.h>
#include <stdlib.h>

#define UNPARSED_BYTES_LIMIT 1024
#define UNPARSED_VALUES_LIMIT 12

/* A small object is held as compact JSON, which takes a tenth of the memory of its parsed form, and
 * is parsed by each review that reads it. */
struct pq_fact_object {
    atomic_uint references;
    uint32_t key_length, json_length;
    pq_arena *arena;        /* holds `parsed`; usually NULL */
    const pq_value *parsed; /* see is_kept_parsed */
    char text[];            /* the key, then the JSON */
};

struct pq_fact_tree {
    atomic_uint references;
    uint32_t height, count;
    pq_fact_object *object;
    pq_fact_tree *sides[2]; /* the lower keys and the higher ones */
};

pq_str pq_fact_object_key(const pq_fact_object *object)
{
    return (pq_str){object->text, object->key_length};
}

static pq_str json_of(const pq_fact_object *object)
{
    return (pq_str){object->text + object->key_length, object->json_length};
}

const pq_value *pq_fact_object_read(const pq_fact_object *object, pq_arena *arena)
{
    return object->parsed ? object->parsed : pq_json_read(arena, json_of(object), NULL);
}

static size_t count_values(const pq_value *value)
{
    size_t count = 1;

    for (size_t i = 0; i < pq_count(value); i++)
        count += count_values(pq_member(value, i));
    return count;
}

/* Parsing is worth saving for a large object, and for those that nearly every review reads:
 * parameters and named objects, which are few. An object with many values is kept parsed too, or a
 * loop over thousands of them would pass a review's memory limit. An index needs no such loop. */
static bool is_kept_parsed(const pq_source *source, const pq_value *kept, pq_str json)
{
    return json.len > UNPARSED_BYTES_LIMIT || source->kind.len || source->name.len ||
           (!source->index_by && count_values(kept) > UNPARSED_VALUES_LIMIT);
}

/* With no JSON, it is an index entry. */
static pq_fact_object *object_new(pq_str key, pq_str json)
{
    pq_fact_object *object = pq_alloc(sizeof *object + key.len + json.len);

    object->key_length = (uint32_t)key.len;
    object->json_length = (uint32_t)json.len;
    memcpy(object->text, key.ptr, key.len);
    memcpy(object->text + key.len, json.ptr, json.len);
    return object;
}

pq_fact_tree *pq_fact_tree_retain(pq_fact_tree *tree)
{
    if (tree)
        atomic_fetch_add(&tree->references, 1);
    return tree;
}

void pq_fact_tree_release(pq_fact_tree *tree)
{
    if (!tree || atomic_fetch_sub(&tree->references, 1) > 1)
        return;
    if (atomic_fetch_sub(&tree->object->references, 1) == 1) {
        pq_arena_free(tree->object->arena);
        free(tree->object);
    }
    pq_fact_tree_release(tree->sides[0]);
    pq_fact_tree_release(tree->sides[1]);
    free(tree);
}

size_t pq_fact_tree_count(const pq_fact_tree *tree)
{
    return tree ? tree->count : 0;
}

static uint32_t height_of(const pq_fact_tree *tree)
{
    return tree ? tree->height : 0;
}

/* A node with `near` on that side and `far` on the other. It takes over both references. */
static pq_fact_tree *node_new(pq_fact_object *object, bool side, pq_fact_tree *near,
                              pq_fact_tree *far)
{
    pq_fact_tree *node = pq_alloc(sizeof *node);

    atomic_init(&node->references, 1);
    atomic_fetch_add(&object->references, 1);
    node->object = object;
    node->sides[side] = near;
    node->sides[!side] = far;
    node->height = 1 + (height_of(near) > height_of(far) ? height_of(near) : height_of(far));
    node->count =
        (uint32_t)((object->json_length > 0) + pq_fact_tree_count(near) + pq_fact_tree_count(far));
    return node;
}

static pq_fact_tree *child(const pq_fact_tree *tree, bool side)
{
    return pq_fact_tree_retain(tree->sides[side]);
}

/* Like node_new, but rotates where one subtree is two levels taller than the other. */
static pq_fact_tree *balanced(pq_fact_object *object, bool side, pq_fact_tree *near,
                              pq_fact_tree *far)
{
    if (height_of(far) > height_of(near) + 1)
        return balanced(object, !side, far, near);
    if (!near || near->height <= height_of(far) + 1)
        return node_new(object, side, near, far);

    const pq_fact_tree *inner = near->sides[!side];
    pq_fact_tree *top =
        inner && inner->height > height_of(near->sides[side])
            ? node_new(inner->object, side,
                       node_new(near->object, side, child(near, side), child(inner, side)),
                       node_new(object, side, child(inner, !side), far))
            : node_new(near->object, side, child(near, side),
                       node_new(object, side, child(near, !side), far));
    pq_fact_tree_release(near);
    return top;
}

static int compare(pq_str key, const pq_fact_tree *node)
{
    return pq_str_compare(key, pq_fact_object_key(node->object));
}

static pq_fact_tree *with(const pq_fact_tree *tree, pq_fact_object *object)
{
    if (!tree)
        return node_new(object, 0, NULL, NULL);
    int order = compare(pq_fact_object_key(object), tree);
    if (order == 0)
        return node_new(object, 0, child(tree, 0), child(tree, 1));
    bool side = order > 0;
    return balanced(tree->object, side, with(tree->sides[side], object), child(tree, !side));
}

static pq_fact_tree *without(const pq_fact_tree *tree, pq_str key)
{
    if (!tree)
        return NULL;
    int order = compare(key, tree);
    bool side = order > 0;
    if (order != 0)
        return balanced(tree->object, side, without(tree->sides[side], key), child(tree, !side));
    if (!tree->sides[1])
        return child(tree, 0);

    const pq_fact_tree *next = tree->sides[1];
    while (next->sides[0])
        next = next->sides[0];
    return balanced(next->object, 0, child(tree, 0),
                    without(tree->sides[1], pq_fact_object_key(next->object)));
}

const pq_fact_object *pq_fact_tree_find(const pq_fact_tree *tree, pq_str key)
{
    while (tree) {
        int order = compare(key, tree);
        if (order == 0)
            return tree->object;
        tree = tree->sides[order > 0];
    }
    return NULL;
}

void pq_fact_tree_list(const pq_fact_tree *tree, pq_str prefix, pq_arena *arena,
                       pq_fact_objects *objects)
{
    if (!tree)
        return;
    int order =
        pq_str_has_prefix(pq_fact_object_key(tree->object), prefix) ? 0 : compare(prefix, tree);
    if (order <= 0)
        pq_fact_tree_list(tree->sides[0], prefix, arena, objects);
    if (order == 0 &&
        (tree->object->json_length || pq_str_has_prefix(prefix, PQ_STR(PQ_INDEX_MARK))))
        PQ_PUSH(arena, *objects, tree->object);
    if (order >= 0)
        pq_fact_tree_list(tree->sides[1], prefix, arena, objects);
}

static void replace(pq_fact_tree **tree, pq_fact_tree *edited)
{
    pq_fact_tree_release(*tree);
    *tree = edited;
}

pq_str pq_index_key(pq_arena *arena, pq_str text, pq_str object_key)
{
    pq_buf key = {.arena = arena};

    pq_buf_add_text(&key, PQ_INDEX_MARK);
    pq_buf_add(&key, text);
    pq_buf_add_text(&key, PQ_INDEX_MARK);
    pq_buf_add(&key, object_key);
    return pq_buf_text(&key);
}

/* Adds or removes the index entries of an object that the tree holds. */
static void index_object(pq_fact_tree **tree, const pq_source *source, const pq_fact_object *object,
                         bool adds, pq_arena *scratch)
{
    if (!source->index_by || !object)
        return;

    pq_strs texts =
        pq_source_index_texts(scratch, source, pq_json_read(scratch, json_of(object), NULL));
    for (size_t i = 0; i < texts.count; i++) {
        pq_str key = pq_index_key(scratch, texts.items[i], pq_fact_object_key(object));
        replace(tree, adds ? with(*tree, object_new(key, PQ_STR(""))) : without(*tree, key));
    }
}

bool pq_fact_tree_put(pq_fact_tree **tree, const pq_source *source, const pq_value *object)
{
    pq_arena *scratch = pq_arena_new(0);
    const pq_value *kept = pq_value_keep(
        scratch, source->convert ? source->convert(scratch, object) : object, &source->keep);
    pq_str key = pq_source_key(scratch, source, object), json = pq_json_text(scratch, kept);
    const pq_fact_object *old = pq_fact_tree_find(*tree, key);
    bool differs = !old || !pq_str_equal(json_of(old), json);

    if (differs) {
        pq_fact_object *fresh = object_new(key, json);
        if (is_kept_parsed(source, kept, json)) {
            fresh->arena = pq_arena_new(0);
            fresh->parsed = pq_value_copy(fresh->arena, kept);
        }
        index_object(tree, source, old, false, scratch);
        replace(tree, with(*tree, fresh));
        index_object(tree, source, fresh, true, scratch);
    }
    pq_arena_free(scratch);
    return differs;
}

bool pq_fact_tree_remove(pq_fact_tree **tree, const pq_source *source, const pq_value *object)
{
    pq_arena *scratch = pq_arena_new(0);
    pq_str key = pq_source_key(scratch, source, object);
    const pq_fact_object *old = pq_fact_tree_find(*tree, key);
    bool is_held = old != NULL;

    index_object(tree, source, old, false, scratch);
    if (is_held)
        replace(tree, without(*tree, key));
    pq_arena_free(scratch);
    return is_held;
}
