/* The report for programs: one JSON object, with a finding on each line. */
#include "doc/json.h"
#include "doc/build.h"
#include "report/format.h"

static void add_member(pq_buf *out, const char *key, pq_str text)
{
    pq_buf_format(out, ", \"%s\": ", key);
    pq_buf_add_json(out, text);
}

static void add_location(pq_buf *out, pq_location location)
{
    if (location.file)
        add_member(out, "file", pq_str_of(location.file));
    if (location.line)
        pq_buf_format(out, ", \"line\": %u", location.line);
    if (location.column)
        pq_buf_format(out, ", \"column\": %u", location.column);
}

static void write_begin(pq_report *report, pq_buf *out)
{
    (void)report;
    pq_buf_add_text(out, "{\"findings\": [");
}

static void write_finding(pq_report *report, pq_buf *out, const pq_report_finding *finding)
{
    pq_buf_format(out, "%s\n  {\"action\": \"%s\"", report->findings ? "," : "",
                  pq_action_name(finding->action));
    add_member(out, "policy", finding->policy);
    add_member(out, "rule", finding->rule);
    add_member(out, "field", finding->field);
    add_member(out, "message", finding->message);
    add_member(out, "hint", finding->hint);
    add_member(out, "kind", finding->kind);
    add_member(out, "namespace", finding->namespace);
    add_member(out, "name", finding->name);
    if (finding->fix.len) {
        pq_buf_add_text(out, ", \"fix\": ");
        pq_buf_add(out, finding->fix);
    }
    add_location(out, finding->location);
    if (finding->overlay.len)
        add_member(out, "overlay", finding->overlay);
    pq_buf_add_byte(out, '}');
}

static void hold_message(pq_report *report, pq_buf *out, const pq_report_message *message)
{
    pq_buf *held = message->level == PQ_LEVEL_NOTE ? &report->held_notes : &report->held;

    (void)out;
    pq_buf_format(held, "%s\n  {\"level\": \"%s\"", held->len ? "," : "", pq_level_name(message));
    add_member(held, "message", message->text);
    add_location(held, message->location);
    pq_buf_add_byte(held, '}');
}

static void write_end(pq_report *report, pq_buf *out, const pq_report_totals *totals)
{
    pq_buf_add_text(out, "],\n \"problems\": [");
    pq_buf_add(out, pq_buf_text(&report->held));
    pq_buf_add_text(out, "],\n \"notes\": [");
    pq_buf_add(out, pq_buf_text(&report->held_notes));
    pq_buf_format(out,
                  "],\n \"summary\": {\"objects\": %zu, \"denied\": %zu, \"warned\": %zu, "
                  "\"files\": %zu, \"skipped\": %zu, \"broken\": %zu, \"ignored\": %zu, "
                  "\"baselined\": %zu, \"excepted\": %zu, \"errors\": %zu",
                  totals->objects, report->denied, report->warned, totals->files, totals->skipped,
                  totals->broken, totals->ignored, report->baselined, totals->excepted,
                  report->messages[PQ_LEVEL_ERROR]);
    if (totals->fixed)
        pq_buf_format(out, ", \"fixed\": %zu", totals->fixed);
    if (totals->names_policies) {
        pq_strs names = pq_format_policies(out->arena, report);
        pq_buf_add_text(out, ", \"policies\": ");
        pq_json_write(out, pq_string_list(out->arena, &names));
    }
    if (totals->advice.len)
        add_member(out, "advice", totals->advice);
    pq_buf_add_text(out, "}}\n");
}

const pq_format pq_format_json = {write_begin, write_finding, hold_message, write_end};
