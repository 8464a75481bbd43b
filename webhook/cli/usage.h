/* The one description of commands and flags. Parsing, help, completion and the man page read it. */
#pragma once

#include "cli/options.h"

#define PQ_TAGLINE "Kubernetes admission webhook that stops fleet-breaking configuration mistakes"

/* What a flag or an argument holds, which says how it is parsed and completed. */
typedef enum {
    PQ_TAKES_NOTHING,  /* bool */
    PQ_TAKES_TEXT,     /* const char *, or pq_strs if repeatable */
    PQ_TAKES_PATH,     /* likewise */
    PQ_TAKES_POLICY,   /* likewise: a policy's name */
    PQ_TAKES_NUMBER,   /* size_t, from 1 to `most` */
    PQ_TAKES_DELAY,    /* int64_t milliseconds */
    PQ_TAKES_LIFETIME, /* likewise, but never zero */
    PQ_TAKES_CHOICE,   /* pq_output: the index in `choices` */
    PQ_TAKES_COMMAND,  /* a command's name */
} pq_takes;

typedef struct {
    const char *name;
    unsigned commands; /* the bits of those that accept it */
    pq_takes takes;
    size_t offset; /* in pq_options */
    const char *placeholder, *help;
    char letter;
    bool repeatable;
    size_t most;
    const char *choices; /* separated by spaces */
} pq_flag;

typedef struct {
    const char *purpose, *line;
} pq_example;

typedef struct {
    const char *name;
    int (*run)(const pq_options *options);
    const char *arguments; /* as the usage line shows them */
    unsigned bit;
    pq_takes takes;
    size_t fewest, most;
    const char *choices; /* separated by spaces */
    const char *summary, *description;
    pq_example examples[5]; /* ends with a zeroed row */
} pq_command;

/* Both end with a zeroed row. */
extern const pq_command pq_commands[];
extern const pq_flag pq_flags[];

/* The command's first flag for NULL, else the one after `flag`; NULL at the end. */
const pq_flag *pq_flag_next(const pq_command *command, const pq_flag *flag);

#define PQ_EACH_FLAG(flag, command)                                                                \
    for (const pq_flag *(flag) = pq_flag_next((command), NULL); (flag);                            \
         (flag) = pq_flag_next((command), (flag)))
