/* From argv to a command and its options. */
#pragma once

#include "cli/usage.h"

typedef struct {
    const pq_command *command; /* NULL if none was recognised */
    pq_options options;
    const char *error; /* NULL if the command can run */
} pq_invocation;

/* Borrows argv. --help and --version become the commands `help` and `version`. It uses getopt's
 * globals, so only one thread may call it. */
pq_invocation pq_arguments_parse(pq_arena *arena, int argc, char *const argv[]);

const pq_command *pq_command_named(pq_str name); /* or NULL */
