/* The Namespaces and policy parameters that stand among the checked files. */
#pragma once

#include "check/pool.h"

/* A snapshot like `base` with those of them that a policy needs and `base` lacks. The files are
 * searched only if a policy needs any. Doubts are warnings in the tree's `diag`. */
pq_snapshot *pq_tree_facts(pq_snapshot *base, pq_tree *tree, pq_pool *pool);
