#include "cli/arguments.h"

#include "base/buf.h"
#include "base/time.h"

#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>

#define DEFAULT_SHUTDOWN_DELAY_MS 5000
/* A hundred years: its nanoseconds still fit in 64 bits. */
#define LONGEST_DURATION_MS (INT64_C(876000) * 3600000)

typedef struct {
    pq_arena *arena;
    pq_invocation result;
} parser;

__attribute__((format(printf, 2, 3))) static bool fail(parser *p, const char *format, ...)
{
    pq_buf out = {.arena = p->arena};
    va_list arguments;

    va_start(arguments, format);
    pq_buf_vformat(&out, format, arguments);
    va_end(arguments);
    p->result.error = pq_buf_text(&out).ptr;
    return false;
}

static const char *quote(const parser *p, const char *word)
{
    return pq_str_quote(p->arena, pq_str_of(word));
}

/* The name that `word` misspells or shortens, or an empty string. */
static pq_str suggestion(pq_str word, const pq_strs *names)
{
    pq_str nearest = pq_str_nearest(word, names->items, names->count);

    for (size_t i = 0; i < names->count && !nearest.len && word.len > 1; i++)
        if (pq_str_has_prefix(names->items[i], word))
            nearest = names->items[i];
    return nearest;
}

const pq_command *pq_command_named(pq_str name)
{
    for (const pq_command *command = pq_commands; command->name; command++)
        if (pq_str_is(name, command->name))
            return command;
    return NULL;
}

static bool fail_command(parser *p, const char *word)
{
    pq_strs names = {0};

    for (const pq_command *command = pq_commands; command->name; command++)
        PQ_PUSH(p->arena, names, pq_str_of(command->name));
    pq_str nearest = suggestion(pq_str_of(word), &names);
    if (nearest.len)
        return fail(p, "unknown command %s; did you mean \"%.*s\"?", quote(p, word),
                    PQ_FMT(nearest));
    if (word[0] == '-')
        return fail(p, "write the command before %s", quote(p, word));
    return fail(p, "unknown command %s", quote(p, word));
}

static bool fail_flag(parser *p, pq_str word)
{
    pq_strs names = {0};
    pq_str name = pq_str_slice(word, strspn(word.ptr, "-"), word.len);

    PQ_EACH_FLAG (flag, p->result.command)
        PQ_PUSH(p->arena, names, pq_str_of(flag->name));
    PQ_PUSH(p->arena, names, PQ_STR("help"));
    pq_str nearest = pq_strs_contain(&names, name) ? name : suggestion(name, &names);
    if (!nearest.len)
        return fail(p, "unknown flag %s", pq_str_quote(p->arena, word));
    return fail(p, "unknown flag %s; did you mean \"--%.*s\"?", pq_str_quote(p->arena, word),
                PQ_FMT(nearest));
}

static bool read_choice(parser *p, const char *what, const char *choices, const char *word,
                        size_t *index)
{
    pq_str rest = pq_str_of(choices), choice;

    *index = 0;
    for (bool more = true; more; ++*index) {
        more = pq_str_cut(rest, ' ', &choice, &rest);
        if (pq_str_equal_fold(choice, pq_str_of(word)))
            return true;
    }
    return fail(p, "unknown %s %s; write one of: %s", what, quote(p, word), choices);
}

static bool read_number(parser *p, const pq_flag *flag, const char *word, size_t *number)
{
    char *end;

    *number = strtoul(word, &end, 10);
    if (isdigit((unsigned char)word[0]) && !*end && *number >= 1 && *number <= flag->most)
        return true;
    return fail(p, "--%s takes a number from 1 to %zu, not %s", flag->name, flag->most,
                quote(p, word));
}

static bool read_duration(parser *p, const pq_flag *flag, const char *word, int64_t *ms)
{
    int64_t nanos = 0;
    int shortest = flag->takes == PQ_TAKES_LIFETIME;

    if (!pq_duration_parse(pq_str_of(word), &nanos) || nanos < 0)
        return fail(p, "--%s takes a duration such as 500ms, 30s or 1h30m, not %s", flag->name,
                    quote(p, word));
    *ms = nanos / 1000000;
    if (*ms < shortest || *ms > LONGEST_DURATION_MS)
        return fail(p, "--%s must be from %dms to 876000h", flag->name, shortest);
    return true;
}

static bool set_flag(parser *p, const pq_flag *flag, const char *word)
{
    void *field = (char *)&p->result.options + flag->offset;
    size_t index = 1;

    if (flag->takes == PQ_TAKES_NOTHING) {
        if (word && !read_choice(p, "value", "false true", word, &index))
            return false;
        *(bool *)field = index;
        return true;
    }
    if (!word || !*word)
        return fail(p, "--%s needs a value: --%s %s", flag->name, flag->name, flag->placeholder);
    if (flag->takes == PQ_TAKES_NUMBER)
        return read_number(p, flag, word, field);
    if (flag->takes == PQ_TAKES_DELAY || flag->takes == PQ_TAKES_LIFETIME)
        return read_duration(p, flag, word, field);
    if (flag->takes == PQ_TAKES_CHOICE) {
        if (!read_choice(p, "format", flag->choices, word, &index))
            return false;
        *(pq_output *)field = (pq_output)index;
    } else if (flag->repeatable) {
        PQ_PUSH(p->arena, *(pq_strs *)field, pq_str_of(word));
    } else {
        *(const char **)field = word;
    }
    return true;
}

/* Whole names only: an accepted abbreviation would break when a later flag shares its start. */
static const pq_flag *flag_named(const pq_command *command, pq_str word)
{
    bool is_long = word.ptr[1] == '-';

    PQ_EACH_FLAG (flag, command)
        if (is_long ? pq_str_is(pq_str_slice(word, 2, word.len), flag->name)
                    : flag->letter && flag->letter == word.ptr[1])
            return flag;
    return NULL;
}

/* Reads the flag that starts `words`, and returns how many words it took; 0 on an error. */
static int read_flag(parser *p, int count, char *const words[])
{
    pq_str name, value;

    pq_str_cut(pq_str_of(words[0]), '=', &name, &value);
    const pq_flag *flag = flag_named(p->result.command, name);
    bool is_switch = flag && flag->takes == PQ_TAKES_NOTHING, is_short = words[0][1] != '-';
    bool lacks_dash = flag && pq_str_is(pq_str_slice(name, 1, name.len), flag->name);
    if (!flag || lacks_dash || (is_short && is_switch && name.len > 2))
        return fail_flag(p, name);

    const struct option longs[] = {{flag->name, is_switch ? optional_argument : required_argument},
                                   {0}};
    const char *shorts =
        pq_str_format(p->arena, "+:%c:%s", is_short ? flag->letter : 'h', is_switch ? ":" : "").ptr;
    optind = 0;
    /* getopt passes over the first word, taking it for the program's name. */
    bool has_value = getopt_long(count + 1, words - 1, shorts, longs, NULL) != ':';
    const char *word = has_value ? optarg : NULL;
    /* kubectl's users write -o=json. */
    if (is_short && word == words[0] + 2 && *word == '=')
        word++;
    return set_flag(p, flag, word) ? optind - 1 : 0;
}

static bool is_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static bool is_flag(const pq_command *command, const char *word)
{
    if (word[0] != '-' || !word[1])
        return false;
    if (command->takes != PQ_TAKES_TEXT)
        return true;
    /* An expression may start with minus signs: -1, --1, -object.spec.replicas. */
    if (word[1] == '-')
        return isalpha((unsigned char)word[2]);
    return !word[2] || word[2] == '=' ? isalpha((unsigned char)word[1]) : !strcmp(word, "-ojson");
}

static void ask_for_help(parser *p)
{
    pq_str name = pq_str_of(p->result.command->name);

    p->result = (pq_invocation){.command = pq_command_named(PQ_STR("help"))};
    PQ_PUSH(p->arena, p->result.options.arguments, name);
}

static bool read_words(parser *p, int count, char *const words[])
{
    bool flags_ended = false;

    for (int i = 0, taken; i < count; i += taken) {
        taken = 1;
        if (!flags_ended && strcmp(words[i], "--") == 0) {
            flags_ended = true;
        } else if (!flags_ended && is_help(words[i])) {
            ask_for_help(p);
            return true;
        } else if (!flags_ended && is_flag(p->result.command, words[i])) {
            taken = read_flag(p, count - i, words + i);
            if (!taken)
                return false;
        } else {
            PQ_PUSH(p->arena, p->result.options.arguments, pq_str_of(words[i]));
        }
    }
    return true;
}

static bool check_arguments(parser *p)
{
    const pq_command *command = p->result.command;
    const pq_strs *arguments = &p->result.options.arguments;
    size_t index;

    if (arguments->count < command->fewest)
        return fail(p, "no argument given; write: pratique %s %s", command->name,
                    command->arguments);
    if (arguments->count > command->most)
        return fail(p, "unexpected argument %s%s", quote(p, arguments->items[command->most].ptr),
                    command->takes == PQ_TAKES_TEXT ? "; put the whole expression in quotes" : "");
    if (!arguments->count)
        return true;
    if (command->takes == PQ_TAKES_COMMAND && !pq_command_named(arguments->items[0]))
        return fail_command(p, arguments->items[0].ptr);
    return command->takes != PQ_TAKES_CHOICE ||
           read_choice(p, "shell", command->choices, arguments->items[0].ptr, &index);
}

pq_invocation pq_arguments_parse(pq_arena *arena, int argc, char *const argv[])
{
    parser p = {arena, {.options.shutdown_delay_ms = DEFAULT_SHUTDOWN_DELAY_MS}};

    if (argc < 2) {
        fail(&p, "no command given");
        return p.result;
    }
    const char *name = is_help(argv[1]) ? "help" : argv[1];
    p.result.command = pq_command_named(pq_str_of(strcmp(name, "--version") ? name : "version"));
    if (!p.result.command)
        fail_command(&p, name);
    else if (read_words(&p, argc - 2, argv + 2))
        check_arguments(&p);
    return p.result;
}
