/* The objects of one source, in the order of their keys. A tree never changes: an edit gives a new
 * tree that shares all but O(log n) nodes with the old one. That is why a watch event costs about
 * the same however many objects are held, while reviews go on reading the trees that they have.
 * NULL is the empty tree. Trees are reference-counted and safe on any thread. */
#pragma once

#include "policy/source.h"

typedef struct pq_fact_tree pq_fact_tree;

/* One object, cut down to its source's `keep` paths. It lasts as long as a tree that holds it. */
typedef struct pq_fact_object pq_fact_object;

typedef PQ_VECTOR(const pq_fact_object *) pq_fact_objects;

/* These replace `*tree` by the edited tree, and return whether it differs. */
bool pq_fact_tree_put(pq_fact_tree **tree, const pq_source *source, const pq_value *object);
bool pq_fact_tree_remove(pq_fact_tree **tree, const pq_source *source, const pq_value *object);

pq_fact_tree *pq_fact_tree_retain(pq_fact_tree *tree);
void pq_fact_tree_release(pq_fact_tree *tree);

size_t pq_fact_tree_count(const pq_fact_tree *tree); /* of the objects alone */
const pq_fact_object *pq_fact_tree_find(const pq_fact_tree *tree, pq_str key); /* or NULL */

/* For a source with `index_by`, a tree also has an index entry for each text of each object. Such
 * an entry is only a key: the mark, the text, the mark again and the object's key. The mark is a
 * byte that UTF-8 never has. */
#define PQ_INDEX_MARK "\xFF"
pq_str pq_index_key(pq_arena *arena, pq_str text, pq_str object_key);

/* Appends the objects whose keys start with `prefix`, in order. Index entries are listed only for a
 * prefix that starts with their mark. */
void pq_fact_tree_list(const pq_fact_tree *tree, pq_str prefix, pq_arena *arena,
                       pq_fact_objects *objects);

pq_str pq_fact_object_key(const pq_fact_object *object);

/* The object as a document, which lives in the arena and borrows from the object. */
const pq_value *pq_fact_object_read(const pq_fact_object *object, pq_arena *arena);
