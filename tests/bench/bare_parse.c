/* The floor for `check`: reads each file below a folder with libyaml, and prints how many it read.
 */
#include <ftw.h>
#include <yaml.h>

static size_t files;

static int parse(const char *path, const struct stat *status, int type)
{
    yaml_parser_t parser;
    yaml_event_t event;
    int parsed, ended;

    (void)status;
    FILE *file = type == FTW_F ? fopen(path, "rb") : NULL;
    if (!file)
        return 0;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_file(&parser, file);
    do {
        parsed = yaml_parser_parse(&parser, &event);
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    } while (parsed && !ended);
    yaml_parser_delete(&parser);
    fclose(file);
    files++;
    return !parsed;
}

int main(int count, char **arguments)
{
    if (count != 2 || ftw(arguments[1], parse, 16) != 0)
        return 2;
    printf("%zu\n", files);
    return 0;
}
