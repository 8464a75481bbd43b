/* The report for GitHub Actions: workflow commands, which become annotations on the diff. */
#include "report/format.h"

#define IN_MESSAGE "%\r\n"
#define IN_PROPERTY IN_MESSAGE ":,"

static void add_escaped(pq_buf *out, pq_str text, const char *special)
{
    for (size_t i = 0; i < text.len; i++) {
        if (strchr(special, text.ptr[i]))
            pq_buf_format(out, "%%%02X", (unsigned)text.ptr[i]);
        else
            pq_buf_add_byte(out, text.ptr[i]);
    }
}

static void add_command(pq_buf *out, const char *level, pq_location location, pq_str title,
                        pq_str printable_message)
{
    pq_buf_format(out, "::%s ", level);
    if (location.file) {
        pq_buf_add_text(out, "file=");
        add_escaped(out, pq_str_printable(out->arena, pq_str_of(location.file)), IN_PROPERTY);
        pq_buf_add_byte(out, ',');
    }
    if (location.line)
        pq_buf_format(out, "line=%u,col=%u,", location.line, location.column ? location.column : 1);
    pq_buf_add_text(out, "title=");
    add_escaped(out, pq_str_printable(out->arena, title), IN_PROPERTY);
    pq_buf_add_text(out, "::");
    add_escaped(out, printable_message, IN_MESSAGE);
    pq_buf_add_byte(out, '\n');
}

static void write_finding(pq_report *report, pq_buf *out, const pq_report_finding *finding)
{
    const char *level = finding->action == PQ_DENY   ? "error"
                        : finding->action == PQ_WARN ? "warning"
                                                     : "notice";

    (void)report;
    add_command(out, level, finding->location, pq_format_rule(out->arena, finding),
                pq_format_description(out->arena, finding));
}

/* A step may make only a few annotations, so notes stay in its log. */
static void write_message(pq_report *report, pq_buf *out, const pq_report_message *message)
{
    (void)report;
    if (message->level != PQ_LEVEL_NOTE)
        add_command(out, pq_level_name(message), message->location, PQ_STR("pratique"),
                    pq_str_printable(out->arena, message->text));
}

static void write_end(pq_report *report, pq_buf *out, const pq_report_totals *totals)
{
    if (totals->advice.len)
        add_command(out, "notice", (pq_location){0}, PQ_STR("pratique"), totals->advice);
    pq_buf_add(out, pq_format_summary(out->arena, report, totals));
    pq_buf_add_byte(out, '\n');
}

const pq_format pq_format_github = {NULL, write_finding, write_message, write_end};
