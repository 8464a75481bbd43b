/* The types that kubectl gives unquoted YAML scalars, which follow YAML 1.1 only loosely. */
#pragma once

#include "doc/value.h"

/* A fresh node for the text, which ends in a NUL. A string borrows it. */
pq_value *pq_yaml_plain_scalar(pq_arena *arena, pq_str text);
