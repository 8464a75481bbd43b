/* How many CPUs this process may keep busy. */
#pragma once

#include <stddef.h>

/* By its affinity and its cgroup's quota; at least 1. */
size_t pq_cpus_allowed(void);

/* The smallest quota, rounded up to whole CPUs, of the cgroup that the file `membership` names and
 * of those above it, below the mount point `root`. SIZE_MAX if there is none. */
size_t pq_cpus_quota(const char *root, const char *membership);
