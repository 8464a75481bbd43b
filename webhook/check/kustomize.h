/* The tree's kustomizations as a graph, with all that they can do to an image. It lives in the
 * tree's arena, has no cycle, and is only read once it is loaded. */
#pragma once

#include "check/image_rule.h"
#include "check/tree.h"

#define PQ_KUSTOMIZE_DEPTH_LIMIT 100

typedef struct pq_kustomization pq_kustomization;

/* How a file or a kustomization joins the build of one that lists it. */
typedef struct pq_listing {
    struct pq_listing *next;
    const pq_kustomization *by;
    size_t next_component; /* the first of `by`'s components that is built on top of it */
    bool is_patch;
} pq_listing;

/* A patch, replacement or transformer that may set images, in ways that are not followed. */
typedef struct {
    const pq_tree_file *file; /* NULL if it is inline */
    bool sets_any;
    pq_table owners; /* else the names of the containers whose images it sets */
} pq_patch;

typedef PQ_VECTOR(pq_kustomization *) pq_kustomizations;

struct pq_kustomization {
    const char *folder, *real_folder, *name;
    bool is_component;
    bool is_listed; /* else it is an overlay */
    pq_image_rules images;
    PQ_VECTOR(pq_patch) patches;
    pq_kustomizations bases, components;
    pq_listing *listings;

    /* While the graph is linked. */
    enum { PQ_UNVISITED, PQ_VISITING, PQ_VISITED } visit;
    size_t height;
};

/* Reads the kustomizations that the walk found and all that they list, adds the listed files that
 * the tree lacks, and gives each its listings. Cycles are warnings in the tree's `diag`. */
void pq_kustomize_load(pq_tree *tree);
