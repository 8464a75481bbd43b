/* Printing documents as YAML in block style, which kubectl reads back as the same values. */
#pragma once

#include "doc/value.h"

/* Prints each item of the list as a document. They hold only what JSON can. */
bool pq_yaml_print(FILE *stream, const pq_value *documents);
