/* The shipped policies, which builtin.cmake puts into the binary. */
#pragma once

#include "base/file.h"

/* Ends with a zeroed row. */
extern const pq_file pq_builtin_files[];
