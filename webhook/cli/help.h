/* Help for a terminal. */
#pragma once

#include <stdio.h>

void pq_help_overview(FILE *stream);
