#include "registration/release.h"

#include "doc/build.h"
#include "doc/documents.h"
#include "doc/json.h"
#include "doc/reader.h"

#include <stdlib.h>

#define RELEASE_ANNOTATION "pratique/release"

/* Text that is written so that each part stands where it does in the file that it came from. */
typedef struct {
    pq_buf out;
    uint32_t line;
    size_t line_start;
} placed_text;

static void move_to(placed_text *text, uint32_t line, uint32_t column)
{
    for (; text->line < line; text->line++) {
        pq_buf_add_byte(&text->out, '\n');
        text->line_start = text->out.len;
    }
    while (text->line == line && text->out.len - text->line_start + 1 < column)
        pq_buf_add_byte(&text->out, ' ');
}

/* Writes JSON. Lines are kept exactly, and columns as far as the added quotes allow. */
static void place_value(placed_text *text, const pq_value *value)
{
    bool is_map = value->type == PQ_MAP;

    if (!is_map && value->type != PQ_LIST) {
        move_to(text, value->line, value->column);
        pq_json_write(&text->out, value);
        return;
    }
    move_to(text, value->line, value->column > 0 ? value->column - 1 : 0);
    pq_buf_add_byte(&text->out, is_map ? '{' : '[');
    for (size_t i = 0; i < pq_count(value); i++) {
        pq_buf_add_text(&text->out, i > 0 ? "," : "");
        if (is_map) {
            place_value(text, pq_entries(value)[i].key);
            pq_buf_add_byte(&text->out, ':');
        }
        place_value(text, is_map ? pq_entries(value)[i].value : pq_items(value)[i]);
    }
    pq_buf_add_byte(&text->out, is_map ? '}' : ']');
}

static pq_str place_document(pq_arena *arena, const pq_value *document)
{
    placed_text text = {{.arena = arena}, 1};

    place_value(&text, document);
    return pq_buf_text(&text.out);
}

/* The spaces before the first character that is no white space, on that character's line. */
static size_t indent_of(pq_str text)
{
    pq_str before = {text.ptr, (size_t)(pq_str_trim(text).ptr - text.ptr)};
    size_t line_break = pq_str_find_last_byte(before, '\n');

    return line_break == PQ_NOT_FOUND ? before.len : before.len - line_break - 1;
}

/* A file that is held as a string. Only a literal block (`|`) keeps its lines in the source. */
static pq_str place_string(pq_arena *arena, pq_str source, const pq_value *string)
{
    pq_str from = pq_str_slice(
        source, pq_offset_of(source, (pq_location){NULL, string->line, string->column}),
        source.len);
    pq_str line, block, rest = string->string;
    bool is_literal = pq_str_has_prefix(from, PQ_STR("|")) && pq_str_cut(from, '\n', &line, &block);
    size_t outer = is_literal ? indent_of(block) : 0, inner = indent_of(rest);
    size_t indent = outer > inner ? outer - inner : 0;
    placed_text text = {{.arena = arena}, 1};

    if (pq_str_has_prefix(rest, PQ_STR("\xEF\xBB\xBF")))
        rest = pq_str_slice(rest, 3, rest.len);
    for (uint32_t number = string->line + is_literal, more = true; more; number++) {
        more = pq_str_cut(rest, '\n', &line, &rest);
        /* Document markers and directives count only in the first column. */
        bool is_marker = pq_str_has_prefix(line, PQ_STR("---")) ||
                         pq_str_has_prefix(line, PQ_STR("...")) ||
                         pq_str_has_prefix(line, PQ_STR("%"));
        move_to(&text, number, is_marker || line.len == 0 ? 0 : (uint32_t)indent + 1);
        pq_buf_add(&text.out, line);
    }
    return pq_buf_text(&text.out);
}

static void add_file(pq_arena *arena, pq_release *release, const char *path, pq_str bytes)
{
    PQ_PUSH(arena, release->files, (pq_file){path, bytes, .named = true});
}

static int compare_keys(const void *a, const void *b)
{
    return pq_str_compare(((const pq_entry *)a)->key->string, ((const pq_entry *)b)->key->string);
}

static const pq_value *annotation_of(const pq_value *config_map)
{
    return pq_get(pq_dig(config_map, "metadata.annotations"), RELEASE_ANNOTATION);
}

static void read_choices(pq_reader *reader, const pq_value *choices, pq_release *release)
{
    const pq_value *shipped = pq_read_field(reader, choices, "shippedPolicies", PQ_BOOL);

    release->shipped = !shipped || shipped->boolean;
    release->enable = pq_read_texts(reader, choices, "enable");
}

/* `source` is the text of the file that holds the ConfigMap, or empty if there is no such file. */
static bool read_config_map(pq_reader *reader, pq_str source, const pq_value *config_map,
                            pq_release *release)
{
    pq_arena *arena = reader->arena;
    pq_json_error error;
    const pq_value *choices = pq_json_read(arena, pq_text(annotation_of(config_map)), &error);
    const pq_value *data = pq_read_field(reader, config_map, "data", PQ_MAP);
    PQ_VECTOR(pq_entry) files = {0};

    if (!pq_is(choices, PQ_MAP))
        return pq_read_fail(reader, config_map,
                            "the annotation " RELEASE_ANNOTATION " is missing or damaged; "
                            "`helm upgrade` with this version's chart writes it");
    read_choices(reader, choices, release);
    release->excluded_namespaces = pq_read_texts(reader, choices, "excludedNamespaces");

    /* The pods load the volume's documents by name, and a later Settings overrides an earlier. */
    for (size_t i = 0; i < pq_count(data); i++)
        PQ_PUSH(arena, files, pq_entries(data)[i]);
    if (files.count > 0)
        qsort(files.items, files.count, sizeof(pq_entry), compare_keys);
    for (size_t i = 0; i < files.count; i++) {
        const pq_value *content = files.items[i].value;
        pq_str path =
            pq_str_format(arena, "%s/%.*s", reader->file, PQ_FMT(files.items[i].key->string));
        if (!pq_file_is_document(path.ptr) || !pq_read_expect(reader, content, PQ_STRING))
            continue;
        if (source.len > 0)
            add_file(arena, release, reader->file, place_string(arena, source, content));
        else
            add_file(arena, release, path.ptr, content->string);
    }
    return true;
}

bool pq_release_of_config_map(pq_arena *arena, const pq_value *config_map, pq_release *release,
                              pq_diag *diag)
{
    pq_str name = pq_str_copy(arena, pq_text(pq_dig(config_map, "metadata.name")));
    pq_reader reader = {arena, diag, name.ptr};
    size_t errors = diag->errors;

    *release = (pq_release){0};
    return read_config_map(&reader, PQ_STR(""), config_map, release) && diag->errors == errors;
}

static void add_settings(pq_reader *reader, const char *key, const pq_value *value,
                         pq_release *release)
{
    pq_arena *arena = reader->arena;
    const pq_value *document = PQ_MAP_OF(arena, {"apiVersion", pq_cstring(arena, "pratique/v1")},
                                         {"kind", pq_cstring(arena, "Settings")},
                                         {"spec", PQ_MAP_OF(arena, {key, value})});

    add_file(arena, release, reader->file, place_document(arena, document));
}

/* `defaultAction` gets a document of its own, because its line may lie between two policies'. */
static void read_settings(pq_reader *reader, const pq_value *settings, pq_release *release)
{
    const pq_value *default_action = pq_read_given(settings, "defaultAction");
    PQ_VECTOR(pq_entry) policies = {0};

    for (size_t i = 0; i < pq_count(settings); i++) {
        pq_entry entry = pq_entries(settings)[i];
        /* To Helm, null removes a value. */
        if (entry.value != default_action && entry.value->type != PQ_NULL)
            PQ_PUSH(reader->arena, policies, entry);
    }
    add_settings(reader, "policies", pq_map(reader->arena, policies.items, policies.count),
                 release);
    if (default_action)
        add_settings(reader, "defaultAction", default_action, release);
}

static void read_values(pq_reader *reader, pq_str source, const pq_value *values,
                        pq_release *release)
{
    pq_arena *arena = reader->arena;
    const pq_value *policies = pq_read_field(reader, values, "policies", PQ_MAP);
    const pq_value *settings = pq_read_field(reader, values, "settings", PQ_MAP);

    read_choices(reader, values, release);
    for (size_t i = 0; i < pq_count(policies); i++) {
        const pq_value *content = pq_entries(policies)[i].value;
        if (content->type == PQ_STRING)
            add_file(arena, release, reader->file, place_string(arena, source, content));
        else if (content->type == PQ_LIST)
            for (size_t j = 0; j < pq_count(content); j++)
                add_file(arena, release, reader->file, place_document(arena, pq_items(content)[j]));
        else if (content->type != PQ_NULL && pq_read_expect(reader, content, PQ_MAP) &&
                 pq_count(content) > 0)
            add_file(arena, release, reader->file, place_document(arena, content));
    }
    read_settings(reader, settings, release);
}

static bool is_values(const char *path, const pq_value *document)
{
    const char *slash = strrchr(path, '/');

    return pq_is(document, PQ_MAP) && !pq_get(document, "kind") &&
           !pq_get(document, "apiVersion") &&
           (strstr(slash ? slash : path, "values") || pq_get(document, "policies") ||
            pq_get(document, "settings") || pq_get(document, "enable") ||
            pq_get(document, "shippedPolicies"));
}

bool pq_release_of_file(pq_arena *arena, const pq_file *file, pq_release *release, pq_diag *diag)
{
    pq_reader reader = {arena, diag, file->path};
    pq_diag ignored = {.arena = arena}; /* the policy loader reports the same */
    pq_values documents = {0}, objects = {0};
    pq_str source;

    *release = (pq_release){0};
    if (!pq_file_decode(arena, file->path, file->bytes, &source, &ignored) ||
        !(file->named || pq_str_find(source, PQ_STR(RELEASE_ANNOTATION)) != PQ_NOT_FOUND) ||
        !pq_documents_parse(arena, file->path, source, &documents, &ignored))
        return false;
    /* In a folder, a values file is more likely another chart's. */
    if (file->named && documents.count == 1 && is_values(file->path, documents.items[0])) {
        read_values(&reader, source, documents.items[0], release);
        return true;
    }
    for (size_t i = 0; i < documents.count; i++)
        pq_documents_unwrap(arena, documents.items[i], &objects);
    for (size_t i = 0; i < objects.count; i++) {
        if (pq_is_text(pq_get(objects.items[i], "kind"), "ConfigMap") &&
            annotation_of(objects.items[i])) {
            read_config_map(&reader, source, objects.items[i], release);
            return true;
        }
    }
    return false;
}
