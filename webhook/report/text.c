/* The report for people: each finding with its source line and a caret. */
#include "report/format.h"

#include <uniwidth.h>

#define BOLD "1"
#define FAINT "2"
#define RED "1;31"
#define GREEN "1;32"
#define YELLOW "1;33"
#define CYAN "1;36"

static const char *action_style(pq_action action)
{
    return action == PQ_DENY ? RED : action == PQ_WARN ? YELLOW : CYAN;
}

static void add_plain(pq_buf *out, pq_str text)
{
    pq_buf_add(out, pq_str_printable(out->arena, text));
}

static void add_styled(const pq_report *report, pq_buf *out, const char *style, pq_str text)
{
    if (report->coloured)
        pq_buf_format(out, "\033[%sm", style);
    add_plain(out, text);
    if (report->coloured)
        pq_buf_add_text(out, "\033[0m");
}

/* The terminal cells that the first `characters` of the text take once they are made printable. */
static int cells_before(pq_arena *arena, pq_str text, size_t characters)
{
    pq_str shown = pq_str_printable(arena, pq_str_first_characters(text, characters));
    return u8_width((const uint8_t *)shown.ptr, shown.len, "UTF-8");
}

static void add_excerpt(const pq_report *report, pq_buf *out, const pq_report_finding *finding)
{
    pq_str number = pq_str_format(out->arena, "%5u |", finding->location.line);

    add_styled(report, out, FAINT, number);
    pq_buf_add_byte(out, ' ');
    add_plain(out, finding->excerpt);
    pq_buf_add_byte(out, '\n');
    add_styled(report, out, FAINT, pq_str_format(out->arena, "%*s", (int)number.len, "|"));
    pq_buf_format(out, " %*s", cells_before(out->arena, finding->excerpt, finding->caret), "");
    add_styled(report, out, action_style(finding->action), PQ_STR("^"));
    pq_buf_add_byte(out, '\n');
}

static void add_detail(const pq_report *report, pq_buf *out, pq_str label, pq_str text)
{
    if (!text.len)
        return;
    add_styled(report, out, FAINT, label);
    add_plain(out, text);
    pq_buf_add_byte(out, '\n');
}

static void write_finding(pq_report *report, pq_buf *out, const pq_report_finding *finding)
{
    pq_str location = pq_format_location(out->arena, finding->location);
    pq_str subject = pq_format_subject(out->arena, finding);

    add_styled(report, out, BOLD, location.len ? location : subject);
    pq_buf_add_text(out, ": ");
    add_styled(report, out, action_style(finding->action),
               pq_str_of(pq_action_name(finding->action)));
    pq_buf_add_text(out, ": ");
    add_plain(out, pq_format_rule(out->arena, finding));
    pq_buf_add_text(out, ": ");
    add_plain(out, finding->message);
    pq_buf_add_byte(out, '\n');
    if (finding->excerpt.len)
        add_excerpt(report, out, finding);
    if (location.len)
        add_detail(report, out, PQ_STR("   in: "), subject);
    add_detail(report, out, PQ_STR(" hint: "), finding->hint);
    add_detail(report, out, PQ_STR("  fix: "), pq_format_fix(out->arena, finding));
    pq_buf_add_byte(out, '\n');
}

static void add_policies(const pq_report *report, pq_buf *out, pq_str release)
{
    pq_strs names = pq_format_policies(out->arena, report);

    pq_buf_format(out, "policies%s%.*s:%s", release.len ? " of release " : "", PQ_FMT(release),
                  names.count ? "" : " none");
    for (size_t i = 0; i < names.count; i++) {
        pq_buf_add_text(out, i ? ", " : " ");
        add_plain(out, names.items[i]);
    }
    pq_buf_add_byte(out, '\n');
}

static void write_end(pq_report *report, pq_buf *out, const pq_report_totals *totals)
{
    const char *style = report->denials || report->messages[PQ_LEVEL_ERROR] ? RED
                        : report->warnings                                  ? YELLOW
                                                                            : GREEN;

    add_styled(report, out, style, pq_format_summary(out->arena, report, totals));
    pq_buf_add_byte(out, '\n');
    if (totals->names_policies)
        add_policies(report, out, totals->policies_from);
    if (totals->advice.len) {
        add_plain(out, totals->advice);
        pq_buf_add_byte(out, '\n');
    }
}

const pq_format pq_format_text = {.finding = write_finding, .end = write_end};
