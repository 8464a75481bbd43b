#include "doc/yaml_write.h"

#include "doc/json.h"

#include <ctype.h>
#include <yaml.h>

/* libyaml quotes for syntax alone, so it would let "true" or "1.10" change their type. */
static bool stays_a_string_unquoted(pq_str text)
{
    static const char *const words[] = {"y",   "n",    "yes",   "no",  "on",
                                        "off", "true", "false", "null"};
    for (size_t i = 0; i < PQ_COUNT(words); i++)
        if (pq_str_equal_fold(text, pq_str_of(words[i])))
            return false;
    return text.len > 0 && (isalpha((unsigned char)text.ptr[0]) || text.ptr[0] == '/');
}

static bool emit_scalar(yaml_emitter_t *emitter, pq_str text, bool may_be_plain)
{
    yaml_event_t event;
    yaml_scalar_style_t style =
        may_be_plain ? YAML_ANY_SCALAR_STYLE : YAML_SINGLE_QUOTED_SCALAR_STYLE;
    if (pq_str_find_byte(text, '\n') != PQ_NOT_FOUND)
        style = YAML_LITERAL_SCALAR_STYLE;
    return yaml_scalar_event_initialize(&event, NULL, NULL,
                                        (const yaml_char_t *)(text.len > 0 ? text.ptr : ""),
                                        (int)text.len, true, true, style) &&
           yaml_emitter_emit(emitter, &event);
}

static bool emit(yaml_emitter_t *emitter, const pq_value *value);

static bool emit_list(yaml_emitter_t *emitter, const pq_value *list)
{
    size_t count = pq_count(list);
    bool of_maps = count > 0 && pq_is(pq_items(list)[0], PQ_MAP);
    yaml_event_t event;
    bool ok = yaml_sequence_start_event_initialize(&event, NULL, NULL, true,
                                                   of_maps ? YAML_BLOCK_SEQUENCE_STYLE
                                                           : YAML_FLOW_SEQUENCE_STYLE) &&
              yaml_emitter_emit(emitter, &event);
    for (size_t i = 0; ok && i < count; i++)
        ok = emit(emitter, pq_items(list)[i]);
    return ok && yaml_sequence_end_event_initialize(&event) && yaml_emitter_emit(emitter, &event);
}

static bool emit_map(yaml_emitter_t *emitter, const pq_value *map)
{
    yaml_event_t event;
    bool ok =
        yaml_mapping_start_event_initialize(&event, NULL, NULL, true, YAML_BLOCK_MAPPING_STYLE) &&
        yaml_emitter_emit(emitter, &event);
    for (size_t i = 0; ok && i < pq_count(map); i++)
        ok = emit(emitter, pq_entries(map)[i].key) && emit(emitter, pq_entries(map)[i].value);
    return ok && yaml_mapping_end_event_initialize(&event) && yaml_emitter_emit(emitter, &event);
}

static bool emit(yaml_emitter_t *emitter, const pq_value *value)
{
    if (value->type == PQ_MAP)
        return emit_map(emitter, value);
    if (value->type == PQ_LIST)
        return emit_list(emitter, value);
    if (value->type == PQ_STRING)
        return emit_scalar(emitter, value->string, stays_a_string_unquoted(value->string));

    /* YAML reads JSON's numbers, booleans and null. */
    pq_arena *scratch = pq_arena_new(0);
    bool ok = emit_scalar(emitter, pq_json_text(scratch, value), true);
    pq_arena_free(scratch);
    return ok;
}

static bool emit_document(yaml_emitter_t *emitter, const pq_value *document)
{
    yaml_event_t event;
    return yaml_document_start_event_initialize(&event, NULL, NULL, NULL, false) &&
           yaml_emitter_emit(emitter, &event) && emit(emitter, document) &&
           yaml_document_end_event_initialize(&event, true) && yaml_emitter_emit(emitter, &event);
}

bool pq_yaml_print(FILE *stream, const pq_value *documents)
{
    yaml_emitter_t emitter;
    if (!yaml_emitter_initialize(&emitter))
        return false;
    yaml_emitter_set_output_file(&emitter, stream);
    yaml_emitter_set_unicode(&emitter, true);
    yaml_emitter_set_width(&emitter, -1);

    yaml_event_t event;
    bool ok = yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING) &&
              yaml_emitter_emit(&emitter, &event);
    for (size_t i = 0; ok && i < pq_count(documents); i++)
        ok = emit_document(&emitter, pq_items(documents)[i]);
    ok = ok && yaml_stream_end_event_initialize(&event) && yaml_emitter_emit(&emitter, &event);
    yaml_emitter_delete(&emitter);
    return ok;
}
