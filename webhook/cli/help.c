#include "cli/help.h"

#include "base/wrap.h"
#include "cli/arguments.h"
#include "cli/commands.h"

enum { FLAG_HELP_COLUMN = 30 };

void pq_help_overview(FILE *stream)
{
    fputs(PQ_TAGLINE ".\n\nUsage: pratique COMMAND [FLAGS] [ARGUMENTS]\n\nCommands:\n", stream);
    for (const pq_command *command = pq_commands; command->name; command++)
        fprintf(stream, "  %-14s%s\n", command->name, command->summary);
    fputs("\nExamples:\n"
          "  pratique check .\n"
          "  pratique explain workload-image-tag\n"
          "  pratique serve --tls-cert tls.crt --tls-key tls.key\n\n"
          "Exit status: 0 clean or only warnings, 1 denials or failures, 2 trouble.\n"
          "Run \"pratique COMMAND --help\" for a command's flags and examples.\n",
          stream);
}

static void print_flag(pq_arena *arena, const pq_flag *flag)
{
    int column = flag->letter ? printf("  -%c, ", flag->letter) : printf("      ");

    column += printf("--%s", flag->name);
    if (flag->placeholder)
        column += printf(" %s", flag->placeholder);
    if (column + 2 > FLAG_HELP_COLUMN) {
        putchar('\n');
        column = 0;
    }
    printf("%*s", FLAG_HELP_COLUMN - column, "");
    pq_print_wrapped(
        stdout, pq_str_format(arena, "%s%s", flag->help, flag->repeatable ? " (repeatable)" : ""),
        FLAG_HELP_COLUMN);
}

static void print_example(const pq_example *example)
{
    pq_str rest = pq_str_of(example->line), line;

    printf("  # %s\n", example->purpose);
    for (bool more = true; more;) {
        more = pq_str_cut(rest, '\n', &line, &rest);
        printf("  %.*s\n", PQ_FMT(line));
    }
}

static void print_command(const pq_command *command)
{
    pq_arena *arena = pq_arena_new(0);

    printf("Usage: pratique %s%s%s%s\n\n", command->name, command->bit ? " [FLAGS]" : "",
           *command->arguments ? " " : "", command->arguments);
    pq_print_wrapped(stdout, pq_str_of(command->description), 0);
    puts("\nFlags:");
    PQ_EACH_FLAG (flag, command)
        print_flag(arena, flag);
    print_flag(arena, &(pq_flag){.name = "help", .help = "Show this help", .letter = 'h'});
    fputs("\nExamples:", stdout);
    for (const pq_example *example = command->examples; example->line; example++) {
        putchar('\n');
        print_example(example);
    }
    pq_arena_free(arena);
}

int pq_command_help(const pq_options *options)
{
    if (options->arguments.count)
        print_command(pq_command_named(options->arguments.items[0]));
    else
        pq_help_overview(stdout);
    return PQ_EXIT_CLEAN;
}

int pq_command_version(const pq_options *options)
{
    (void)options;
    puts("pratique " PQ_VERSION);
    return PQ_EXIT_CLEAN;
}
