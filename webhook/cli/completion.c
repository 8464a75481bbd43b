/* Completion scripts for bash, zsh and fish. */
#include "cli/commands.h"
#include "cli/usage.h"

#include <stdio.h>

/* Without a terminal, `explain` starts each line with a policy's name. */
#define LIST_POLICIES "pratique explain 2>/dev/null | cut -d\" \" -f1"

#define EACH_COMMAND(command)                                                                      \
    for (const pq_command *(command) = pq_commands; (command)->name; (command)++)

static void print_command_names(void)
{
    EACH_COMMAND (command)
        printf("%s%s", command == pq_commands ? "" : " ", command->name);
}

/* Prints the words on offer; `open` starts the shell's command substitution. */
static void print_words(pq_takes takes, const char *choices, const char *open)
{
    if (takes == PQ_TAKES_CHOICE)
        fputs(choices, stdout);
    else if (takes == PQ_TAKES_POLICY)
        printf("%s%s)", open, LIST_POLICIES);
    else if (takes == PQ_TAKES_COMMAND)
        print_command_names();
}

/* Prints text that stands in single quotes, with a backslash before each of `special`. */
static void print_quoted(const char *text, const char *special)
{
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            printf("%s%c", strchr(special, *text) ? "\\" : "", *text);
    }
}

static void print_bash_offer(pq_takes takes, const char *choices)
{
    if (takes == PQ_TAKES_PATH) {
        puts(") files=1 ;;");
        return;
    }
    fputs(") words=\"", stdout);
    print_words(takes, choices, "$(");
    puts("\" ;;");
}

static void print_bash_cases(const pq_command *command)
{
    PQ_EACH_FLAG (flag, command) {
        if (flag->takes == PQ_TAKES_NOTHING)
            continue;
        printf("    \"%s --%s \"*", command->name, flag->name);
        if (flag->letter)
            printf(" | \"%s -%c \"*", command->name, flag->letter);
        print_bash_offer(flag->takes, flag->choices);
    }
    printf("    \"%s \"*\" -\") words=\"", command->name);
    PQ_EACH_FLAG (flag, command)
        printf("--%s ", flag->name);
    printf("--help\" ;;\n    \"%s \"*", command->name);
    print_bash_offer(command->takes, command->choices);
}

static void print_bash(void)
{
    fputs("# shellcheck shell=bash\n"
          "_pratique() {\n"
          "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}\n"
          "    local words='' files=''\n"
          "    # Bash splits --flag=value into three words.\n"
          "    if [[ $word == = ]]; then\n"
          "        word=''\n"
          "    elif [[ $before == = ]]; then\n"
          "        before=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "    fi\n"
          "    local place=\"${COMP_WORDS[1]} $before ${word:0:1}\"\n"
          "    ((COMP_CWORD > 1)) || place=''\n"
          "    case $place in\n"
          "    '') words=\"",
          stdout);
    print_command_names();
    puts(" --help --version\" ;;");
    EACH_COMMAND (command)
        print_bash_cases(command);
    puts("    esac\n"
         "    if [[ $files ]]; then\n"
         "        compopt -o filenames 2>/dev/null\n"
         "        mapfile -t COMPREPLY < <(compgen -f -- \"$word\")\n"
         "    else\n"
         "        mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
         "    fi\n"
         "}\n"
         "complete -F _pratique pratique");
}

static void print_zsh_action(const char *label, pq_takes takes, const char *choices)
{
    putchar(':');
    print_quoted(label, ":");
    if (takes == PQ_TAKES_PATH) {
        fputs(":_files", stdout);
    } else if (takes == PQ_TAKES_POLICY) {
        fputs(":_pratique_policies", stdout);
    } else if (takes == PQ_TAKES_CHOICE || takes == PQ_TAKES_COMMAND) {
        fputs(":(", stdout);
        print_words(takes, choices, "");
        putchar(')');
    } else {
        fputs(": ", stdout);
    }
}

static void print_zsh_flag(const pq_flag *flag)
{
    bool has_value = flag->takes != PQ_TAKES_NOTHING;

    printf(" \\\n        %s", flag->repeatable ? "'*'" : "");
    if (flag->letter)
        printf("{-%c%s,--%s%s}", flag->letter, has_value ? "+" : "", flag->name,
               has_value ? "=" : "");
    else
        printf("--%s%s", flag->name, has_value ? "=" : "");
    fputs("'[", stdout);
    print_quoted(flag->help, "[]:");
    putchar(']');
    if (has_value)
        print_zsh_action(flag->placeholder, flag->takes, flag->choices);
    putchar('\'');
}

static void print_zsh_case(const pq_command *command)
{
    printf("    %s) _arguments -S {-h,--help}'[Show help]'", command->name);
    PQ_EACH_FLAG (flag, command)
        print_zsh_flag(flag);
    if (command->most) {
        printf(" \\\n        '%s", command->most > 1 ? "*" : "1");
        print_zsh_action(command->arguments, command->takes, command->choices);
        putchar('\'');
    }
    puts(" ;;");
}

static void print_zsh(void)
{
    puts("#compdef pratique\n"
         "_pratique_policies() {\n"
         "    compadd -- $(" LIST_POLICIES ")\n"
         "}\n"
         "_pratique() {\n"
         "    local -a subcommands=(");
    EACH_COMMAND (command) {
        printf("        '%s:", command->name);
        print_quoted(command->summary, "");
        puts("'");
    }
    puts("    )\n"
         "    if ((CURRENT == 2)); then\n"
         "        _describe command subcommands\n"
         "        return\n"
         "    fi\n"
         "    shift words\n"
         "    ((CURRENT--))\n"
         "    case $words[1] in");
    EACH_COMMAND (command)
        print_zsh_case(command);
    puts("    esac\n"
         "}\n"
         "# Found on $fpath, this file is the function's body; sourced, it only registers it.\n"
         "if [[ $funcstack[1] == _pratique ]]; then\n"
         "    _pratique \"$@\"\n"
         "else\n"
         "    compdef _pratique pratique\n"
         "fi");
}

static void print_fish_start(const pq_command *command, pq_takes takes, const char *choices)
{
    printf("complete -c pratique -n '__pratique_runs %s'", command->name);
    if (takes == PQ_TAKES_PATH) {
        fputs(" -F", stdout);
    } else if (takes != PQ_TAKES_NOTHING) {
        fputs(" -f -a '", stdout);
        print_words(takes, choices, "(");
        putchar('\'');
    }
}

static void print_fish_command(const pq_command *command)
{
    printf("complete -c pratique -n __fish_use_subcommand -a %s -d '", command->name);
    print_quoted(command->summary, "");
    puts("'");
    if (command->most) {
        print_fish_start(command, command->takes, command->choices);
        putchar('\n');
    }
    PQ_EACH_FLAG (flag, command) {
        print_fish_start(command, flag->takes, flag->choices);
        if (flag->letter)
            printf(" -s %c", flag->letter);
        printf(" -l %s%s -d '", flag->name, flag->takes == PQ_TAKES_NOTHING ? "" : " -r");
        print_quoted(flag->help, "");
        puts("'");
    }
}

static void print_fish(void)
{
    puts("function __pratique_runs\n"
         "    set -l words (commandline -opc)\n"
         "    test \"$words[2]\" = $argv[1]\n"
         "end\n"
         "complete -c pratique -f\n"
         "complete -c pratique -s h -l help -d 'Show help'");
    EACH_COMMAND (command)
        print_fish_command(command);
}

int pq_command_completion(const pq_options *options)
{
    pq_str shell = options->arguments.items[0];

    if (pq_str_equal_fold(shell, PQ_STR("bash")))
        print_bash();
    else if (pq_str_equal_fold(shell, PQ_STR("zsh")))
        print_zsh();
    else
        print_fish();
    return PQ_EXIT_CLEAN;
}
