/* The commands, one file each. They return the exit status. */
#pragma once

#include "cli/options.h"

enum { PQ_EXIT_CLEAN = 0, PQ_EXIT_FINDINGS = 1, PQ_EXIT_TROUBLE = 2 };

int pq_command_serve(const pq_options *options);
int pq_command_check(const pq_options *options);
int pq_command_audit(const pq_options *options);
int pq_command_test(const pq_options *options);
int pq_command_lint(const pq_options *options);
int pq_command_eval(const pq_options *options);
int pq_command_explain(const pq_options *options);
int pq_command_registration(const pq_options *options);
int pq_command_completion(const pq_options *options);
int pq_command_man(const pq_options *options);
int pq_command_version(const pq_options *options);
int pq_command_help(const pq_options *options);
