/* Prose for a terminal. */
#pragma once

#include "base/str.h"

#include <stdio.h>

/* Prints the words of `text` in lines of 80 columns, and ends the last. The cursor stands at
 * `indent`, where each further line starts too. */
void pq_print_wrapped(FILE *stream, pq_str text, int indent);
