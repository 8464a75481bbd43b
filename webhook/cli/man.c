/* The manual page, as roff. */
#include "cli/commands.h"
#include "cli/usage.h"

#include <stdio.h>

/* Prints text so that roff keeps its dashes and quotes fit for pasting into a shell. */
static void print_escaped(const char *text)
{
    for (; *text; text++) {
        if (*text == '-')
            fputs("\\-", stdout);
        else if (*text == '\\')
            fputs("\\e", stdout);
        else if (*text == '\'')
            fputs("\\(aq", stdout);
        else if (*text == '~')
            fputs("\\(ti", stdout);
        else
            putchar(*text);
    }
}

static void print_between(const char *before, const char *text, const char *after)
{
    fputs(before, stdout);
    print_escaped(text);
    fputs(after, stdout);
}

static void print_flag(const pq_flag *flag)
{
    puts(".TP");
    if (flag->letter)
        printf("\\fB\\-%c\\fR, ", flag->letter);
    print_between("\\fB\\-\\-", flag->name, "\\fR");
    if (flag->placeholder)
        print_between(" \\fI", flag->placeholder, "\\fR");
    print_between("\n", flag->help, flag->repeatable ? ". Repeatable.\n" : ".\n");
}

static void print_command(const pq_command *command)
{
    printf(".SS pratique %s%s%s\n", command->name, *command->arguments ? " " : "",
           command->arguments);
    print_between("", command->description, "\n");
    PQ_EACH_FLAG (flag, command)
        print_flag(flag);
    for (const pq_example *example = command->examples; example->line; example++) {
        print_between(".PP\n", example->purpose, ":\n");
        print_between(".RS 4\n.EX\n", example->line, "\n.EE\n.RE\n");
    }
}

int pq_command_man(const pq_options *options)
{
    (void)options;
    puts(".TH PRATIQUE 1 \"\" \"pratique " PQ_VERSION "\" \"User Commands\"\n"
         ".nh\n.ad l\n"
         ".SH NAME\npratique \\- " PQ_TAGLINE "\n"
         ".SH SYNOPSIS\n\\fBpratique\\fR \\fICOMMAND\\fR [\\fIFLAGS\\fR] [\\fIARGUMENTS\\fR]\n"
         ".SH DESCRIPTION\n"
         "pratique judges Kubernetes objects by policies written in CEL: its own kind, and\n"
         "ValidatingAdmissionPolicy. Without \\fB\\-\\-policies\\fR it uses the built-in ones.\n"
         ".PP\n"
         "Flags may stand before or after arguments, as \\fB\\-\\-flag\\fR \\fIvalue\\fR or\n"
         "\\fB\\-\\-flag\\fR=\\fIvalue\\fR. Everything after \\fB\\-\\-\\fR is an argument.\n"
         "A duration is written like 500ms, 30s or 1h30m.\n"
         ".SH COMMANDS");
    for (const pq_command *command = pq_commands; command->name; command++)
        print_command(command);
    puts(".SH EXIT STATUS\n"
         ".TP\n.B 0\nClean, or only warnings.\n"
         ".TP\n.B 1\nDenials, failed tests, or mistakes that lint or eval found.\n"
         ".TP\n.B 2\nThe command could not do its job: a wrong flag, an unreadable file, or\n"
         "nothing to judge.\n"
         ".SH ENVIRONMENT\n"
         ".TP\n.B KUBECONFIG\nWhere audit looks for the cluster without \\-\\-kubeconfig.\n"
         ".TP\n.B NO_COLOR\nWhen set and not empty, reports have no colour.\n"
         ".SH SEE ALSO\n.BR kubectl (1)");
    return PQ_EXIT_CLEAN;
}
