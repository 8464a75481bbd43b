/* The report for code scanning: SARIF 2.1.0. The frame around its lists is written as text, so that
 * results can go out as they come. */
#include "doc/build.h"
#include "report/format.h"

#include <ctype.h>

#define SCHEMA                                                                                     \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

static bool holds_placeholder(pq_str text)
{
    for (size_t i = 0; i + 1 < text.len; i++)
        if (text.ptr[i] == '{' && isdigit((unsigned char)text.ptr[i + 1]))
            return true;
    return false;
}

/* In a message, {0} is a placeholder and [a](b) a link. Viewers undo the escapes only where they
 * look for those, so a text that holds neither stays as it is. */
static const pq_value *message_of(pq_arena *arena, pq_str text)
{
    bool has_link = pq_str_find(text, PQ_STR("](")) != PQ_NOT_FOUND;
    bool has_placeholder = holds_placeholder(text);
    pq_buf escaped = {.arena = arena};

    for (size_t i = 0; i < text.len; i++) {
        char byte = text.ptr[i];

        if (has_link && (byte == '[' || byte == ']' || byte == '\\'))
            pq_buf_add_byte(&escaped, '\\');
        if (has_placeholder && (byte == '{' || byte == '}'))
            pq_buf_add_byte(&escaped, byte);
        pq_buf_add_byte(&escaped, byte);
    }
    return PQ_MAP_OF(arena, {"text", pq_string(arena, pq_buf_text(&escaped))});
}

static const pq_value *artifact_of(pq_arena *arena, const char *path)
{
    pq_buf uri = {.arena = arena};

    pq_buf_add_text(&uri, path && *path == '/' ? "file://" : "");
    for (; path && *path; path++) {
        unsigned char byte = (unsigned char)*path;

        pq_buf_format(&uri, isalnum(byte) || strchr("/-._~", byte) ? "%c" : "%%%02X", byte);
    }
    return PQ_MAP_OF(arena, {"uri", pq_string(arena, pq_buf_text(&uri))});
}

/* `to` may be NULL. */
static const pq_value *region_of(pq_arena *arena, pq_location from, const pq_location *to)
{
    return PQ_MAP_OF(arena, {"startLine", pq_uint(arena, from.line)},
                     {"startColumn", pq_uint(arena, from.column ? from.column : 1)},
                     {"endLine", to ? pq_uint(arena, to->line) : NULL},
                     {"endColumn", to ? pq_uint(arena, to->column) : NULL});
}

/* `subject` may be NULL. */
static const pq_value *locations_of(pq_arena *arena, pq_location location, const pq_value *subject)
{
    const pq_value *physical =
        PQ_MAP_OF(arena, {"artifactLocation", artifact_of(arena, location.file)},
                  {"region", location.line ? region_of(arena, location, NULL) : NULL});
    const pq_value *logical =
        subject ? PQ_LIST_OF(arena, PQ_MAP_OF(arena, {"fullyQualifiedName", subject})) : NULL;

    return PQ_LIST_OF(
        arena, PQ_MAP_OF(arena, {"physicalLocation", physical}, {"logicalLocations", logical}));
}

/* Code scanning rejects a result that names no file, so a stored object is given a path. */
static pq_location location_of(pq_arena *arena, const pq_report_finding *finding)
{
    if (finding->location.file)
        return finding->location;
    return (pq_location){pq_str_format(arena, "cluster/%.*s%s%.*s/%.*s", PQ_FMT(finding->namespace),
                                       finding->namespace.len ? "/" : "", PQ_FMT(finding->kind),
                                       PQ_FMT(finding->name))
                             .ptr,
                         1, 1};
}

static const pq_value *fix_of(pq_arena *arena, const pq_report_finding *finding)
{
    const pq_report_edit *edit = &finding->edit;
    const pq_value *replacement =
        PQ_MAP_OF(arena, {"deletedRegion", region_of(arena, edit->from, &edit->to)},
                  {"insertedContent", PQ_MAP_OF(arena, {"text", pq_string(arena, edit->text)})});
    const pq_value *change =
        PQ_MAP_OF(arena, {"artifactLocation", artifact_of(arena, edit->from.file)},
                  {"replacements", PQ_LIST_OF(arena, replacement)});

    return PQ_MAP_OF(arena, {"artifactChanges", PQ_LIST_OF(arena, change)},
                     {"description", message_of(arena, pq_format_fix(arena, finding))});
}

static const pq_value *rule_of(pq_arena *arena, const pq_policy *policy, const pq_rule *rule)
{
    pq_str id =
        pq_format_rule(arena, &(pq_report_finding){.policy = policy->name, .rule = rule->name});
    pq_str full = pq_str_trim(policy->description);
    pq_str summary = rule->description.len ? pq_str_trim(rule->description) : full;

    return PQ_MAP_OF(arena, {"id", pq_string(arena, id)},
                     {"shortDescription", message_of(arena, summary.len ? summary : id)},
                     {"fullDescription", full.len ? message_of(arena, full) : NULL},
                     {"help", rule->hint.len ? message_of(arena, rule->hint) : NULL});
}

static void write_begin(pq_report *report, pq_buf *out)
{
    size_t written = 0;

    pq_buf_add_text(out, "{\"$schema\": \"" SCHEMA "\",\n"
                         " \"version\": \"2.1.0\", \"runs\": [{\"tool\": {\"driver\": {\"name\": "
                         "\"pratique\", \"version\": \"" PQ_VERSION "\", \"rules\": [");
    for (size_t i = 0; i < report->policies->policies.count; i++) {
        const pq_policy *policy = &report->policies->policies.items[i];

        for (size_t j = 0; j < policy->rules.count; j++)
            pq_format_item(out, !written++, rule_of(out->arena, policy, &policy->rules.items[j]));
    }
    pq_buf_add_text(out, "]}},\n \"columnKind\": \"unicodeCodePoints\", \"results\": [");
}

static void write_finding(pq_report *report, pq_buf *out, const pq_report_finding *finding)
{
    const char *level = finding->action == PQ_DENY   ? "error"
                        : finding->action == PQ_WARN ? "warning"
                                                     : "note";
    pq_arena *arena = out->arena;
    const pq_value *subject = pq_string(arena, pq_format_subject(arena, finding));
    const pq_value *result = PQ_MAP_OF(
        arena, {"level", pq_cstring(arena, level)},
        {"ruleId", pq_string(arena, pq_format_rule(arena, finding))},
        {"message", message_of(arena, pq_format_description(arena, finding))},
        {"locations", locations_of(arena, location_of(arena, finding), subject)},
        {"fixes", finding->edit.from.line ? PQ_LIST_OF(arena, fix_of(arena, finding)) : NULL});

    pq_format_item(out, !report->findings, result);
}

static void hold_message(pq_report *report, pq_buf *out, const pq_report_message *message)
{
    pq_arena *arena = out->arena;
    const pq_value *notification =
        PQ_MAP_OF(arena, {"level", pq_cstring(arena, pq_level_name(message))},
                  {"message", message_of(arena, pq_str_printable(arena, message->text))},
                  {"locations",
                   message->location.file ? locations_of(arena, message->location, NULL) : NULL});

    pq_format_item(&report->held, !report->held.len, notification);
}

static void write_end(pq_report *report, pq_buf *out, const pq_report_totals *totals)
{
    if (totals->advice.len)
        hold_message(report, out, &(pq_report_message){.text = totals->advice});
    hold_message(report, out,
                 &(pq_report_message){.text = pq_format_summary(out->arena, report, totals)});
    pq_buf_format(out,
                  "],\n \"invocations\": [{\"executionSuccessful\": %s, "
                  "\"toolExecutionNotifications\": [",
                  report->messages[PQ_LEVEL_ERROR] ? "false" : "true");
    pq_buf_add(out, pq_buf_text(&report->held));
    pq_buf_add_text(out, "]}]}]}\n");
}

const pq_format pq_format_sarif = {write_begin, write_finding, hold_message, write_end};
