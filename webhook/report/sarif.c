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
static void add_message(pq_buf *out, const char *key, pq_str text)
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

static void add_physical_location(pq_buf *out, pq_location location)
{
    pq_buf_format(out, "\"physicalLocation\": {\"artifactLocation\": {\"uri\": \"%s",
                  location.file[0] == '/' ? "file://" : "");
    for (const unsigned char *at = (const unsigned char *)location.file; *at; at++)
        pq_buf_format(out, isalnum(*at) || strchr("/-._~", *at) ? "%c" : "%%%02X", *at);
    pq_buf_add_text(out, "\"}");
    if (location.line)
        pq_buf_format(out, ", \"region\": {\"startLine\": %u, \"startColumn\": %u}", location.line,
                      location.column ? location.column : 1);
    pq_buf_add_byte(out, '}');
}

static void add_rule(pq_buf *out, const pq_policy *policy, const pq_rule *rule)
{
    pq_str id = pq_format_rule(out->arena,
                               &(pq_report_finding){.policy = policy->name, .rule = rule->name});
    pq_str summary = rule->description.len ? rule->description : policy->description;

    pq_buf_add_text(out, "\n  {\"id\": ");
    pq_buf_add_json(out, id);
    add_message(out, "shortDescription", summary.len ? pq_str_trim(summary) : id);
    if (policy->description.len)
        add_message(out, "fullDescription", pq_str_trim(policy->description));
    if (rule->hint.len)
        add_message(out, "help", rule->hint);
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
    add_message(out, "message", pq_format_description(out->arena, finding));
    pq_buf_add_text(out, ", \"locations\": [{");
    if (finding->location.file) {
        add_physical_location(out, finding->location);
        pq_buf_add_text(out, ", ");
    }
    pq_buf_add_text(out, "\"logicalLocations\": [{\"fullyQualifiedName\": ");
    pq_buf_add_json(out, pq_format_subject(out->arena, finding));
    pq_buf_add_text(out, "}]}]}");
}

static void hold_remark(pq_report *report, pq_buf *out, const pq_remark *remark)
{
    pq_buf entry = {.arena = out->arena};

    pq_buf_format(&entry, "%s\n  {\"level\": \"%s\"", report->held.len ? "," : "",
                  pq_remark_level_name(remark));
    add_message(&entry, "message", pq_str_printable(out->arena, remark->message));
    if (remark->location.file) {
        pq_buf_add_text(&entry, ", \"locations\": [{");
        add_physical_location(&entry, remark->location);
        pq_buf_add_text(&entry, "}]");
    }
    pq_buf_add_byte(&entry, '}');
    pq_buf_add(&report->held, pq_buf_text(&entry));
}

static void write_end(pq_report *report, pq_buf *out, const pq_report_totals *totals)
{
    if (totals->advice.len)
        hold_remark(report, out, &(pq_remark){.message = totals->advice});
    hold_remark(report, out,
                &(pq_remark){.message = pq_format_summary(out->arena, report, totals)});
    pq_buf_format(out,
                  "],\n \"invocations\": [{\"executionSuccessful\": %s, "
                  "\"toolExecutionNotifications\": [",
                  report->remarks[PQ_REMARK_ERROR] ? "false" : "true");
    pq_buf_add(out, pq_buf_text(&report->held));
    pq_buf_add_text(out, "]}]}]}\n");
}

const pq_format pq_format_sarif = {write_begin, write_finding, hold_remark, write_end};
