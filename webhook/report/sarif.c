/* The report for code scanning: SARIF 2.1.0. */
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
static void add_text(pq_buf *out, const char *key, pq_str text)
{
    bool has_link = pq_str_find(text, PQ_STR("](")) != PQ_NOT_FOUND;
    bool has_placeholder = holds_placeholder(text);
    pq_buf escaped = {.arena = out->arena};

    for (size_t i = 0; i < text.len; i++) {
        char byte = text.ptr[i];

        if (has_link && (byte == '[' || byte == ']' || byte == '\\'))
            pq_buf_add_byte(&escaped, '\\');
        if (has_placeholder && (byte == '{' || byte == '}'))
            pq_buf_add_byte(&escaped, byte);
        pq_buf_add_byte(&escaped, byte);
    }
    pq_buf_format(out, ", \"%s\": {\"text\": ", key);
    pq_buf_add_json(out, pq_buf_text(&escaped));
    pq_buf_add_byte(out, '}');
}

static void add_artifact(pq_buf *out, pq_str path)
{
    pq_buf_format(out, "\"artifactLocation\": {\"uri\": \"%s",
                  pq_str_has_prefix(path, PQ_STR("/")) ? "file://" : "");
    for (size_t i = 0; i < path.len; i++) {
        unsigned char byte = (unsigned char)path.ptr[i];

        pq_buf_format(out, isalnum(byte) || (byte && strchr("/-._~", byte)) ? "%c" : "%%%02X",
                      byte);
    }
    pq_buf_add_text(out, "\"}");
}

static void add_physical_location(pq_buf *out, pq_location location)
{
    pq_buf_add_text(out, "\"physicalLocation\": {");
    add_artifact(out, pq_str_of(location.file));
    if (location.line)
        pq_buf_format(out, ", \"region\": {\"startLine\": %u, \"startColumn\": %u}", location.line,
                      location.column ? location.column : 1);
    pq_buf_add_byte(out, '}');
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

static void add_fix(pq_buf *out, const pq_report_finding *finding)
{
    const pq_report_edit *edit = &finding->edit;

    pq_buf_add_text(out, ", \"fixes\": [{\"artifactChanges\": [{");
    add_artifact(out, pq_str_of(edit->from.file));
    pq_buf_format(
        out,
        ", \"replacements\": [{\"deletedRegion\": {\"startLine\": %u, \"startColumn\": %u, "
        "\"endLine\": %u, \"endColumn\": %u}, \"insertedContent\": {\"text\": ",
        edit->from.line, edit->from.column, edit->to.line, edit->to.column);
    pq_buf_add_json(out, edit->text);
    pq_buf_add_text(out, "}}]}]");
    add_text(out, "description", pq_format_fix(out->arena, finding));
    pq_buf_add_text(out, "}]");
}

static void add_rule(pq_buf *out, const pq_policy *policy, const pq_rule *rule)
{
    pq_str id = pq_format_rule(out->arena,
                               &(pq_report_finding){.policy = policy->name, .rule = rule->name});
    pq_str summary = rule->description.len ? rule->description : policy->description;

    pq_buf_add_text(out, "\n  {\"id\": ");
    pq_buf_add_json(out, id);
    add_text(out, "shortDescription", summary.len ? pq_str_trim(summary) : id);
    if (policy->description.len)
        add_text(out, "fullDescription", pq_str_trim(policy->description));
    if (rule->hint.len)
        add_text(out, "help", rule->hint);
    pq_buf_add_byte(out, '}');
}

static void write_begin(pq_report *report, pq_buf *out)
{
    size_t written = 0;

    pq_buf_add_text(out, "{\"$schema\": \"" SCHEMA "\",\n"
                         " \"version\": \"2.1.0\", \"runs\": [{\"tool\": {\"driver\": {\"name\": "
                         "\"pratique\", \"version\": \"" PQ_VERSION "\", \"rules\": [");
    for (size_t i = 0; i < report->policies->policies.count; i++) {
        const pq_policy *policy = &report->policies->policies.items[i];

        for (size_t j = 0; j < policy->rules.count; j++) {
            pq_buf_add_text(out, written++ ? "," : "");
            add_rule(out, policy, &policy->rules.items[j]);
        }
    }
    pq_buf_add_text(out, "]}},\n \"columnKind\": \"unicodeCodePoints\", \"results\": [");
}

static void write_finding(pq_report *report, pq_buf *out, const pq_report_finding *finding)
{
    const char *level = finding->action == PQ_DENY   ? "error"
                        : finding->action == PQ_WARN ? "warning"
                                                     : "note";

    pq_buf_format(out, "%s\n  {\"level\": \"%s\", \"ruleId\": ", report->findings ? "," : "",
                  level);
    pq_buf_add_json(out, pq_format_rule(out->arena, finding));
    add_text(out, "message", pq_format_description(out->arena, finding));
    pq_buf_add_text(out, ", \"locations\": [{");
    add_physical_location(out, location_of(out->arena, finding));
    pq_buf_add_text(out, ", \"logicalLocations\": [{\"fullyQualifiedName\": ");
    pq_buf_add_json(out, pq_format_subject(out->arena, finding));
    pq_buf_add_text(out, "}]}]");
    if (finding->edit.from.line)
        add_fix(out, finding);
    pq_buf_add_byte(out, '}');
}

static void hold_message(pq_report *report, pq_buf *out, const pq_report_message *message)
{
    pq_buf entry = {.arena = out->arena};

    pq_buf_format(&entry, "%s\n  {\"level\": \"%s\"", report->held.len ? "," : "",
                  pq_level_name(message));
    add_text(&entry, "message", pq_str_printable(out->arena, message->text));
    if (message->location.file) {
        pq_buf_add_text(&entry, ", \"locations\": [{");
        add_physical_location(&entry, message->location);
        pq_buf_add_text(&entry, "}]");
    }
    pq_buf_add_byte(&entry, '}');
    pq_buf_add(&report->held, pq_buf_text(&entry));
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
