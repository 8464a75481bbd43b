#include "report/format.h"

#include "doc/json.h"

static void add_part(pq_buf *out, const char *separator, pq_str part)
{
    if (out->len && part.len)
        pq_buf_add_text(out, separator);
    pq_buf_add(out, part);
}

pq_str pq_format_rule(pq_arena *arena, const pq_report_finding *finding)
{
    pq_buf out = {.arena = arena};

    pq_buf_add(&out, finding->policy.len ? finding->policy : PQ_STR("pratique"));
    add_part(&out, "/", finding->rule);
    return pq_buf_text(&out);
}

pq_str pq_format_subject(pq_arena *arena, const pq_report_finding *finding)
{
    pq_buf out = {.arena = arena};

    pq_buf_add(&out, finding->kind);
    if (finding->name.len)
        add_part(&out, " ", finding->namespace);
    add_part(&out, finding->namespace.len ? "/" : " ", finding->name);
    add_part(&out, ": ", finding->field);
    return pq_buf_text(&out);
}

pq_str pq_format_location(pq_arena *arena, pq_location location)
{
    pq_buf out = {.arena = arena};

    /* A place starts a line, and a CI runner takes a line that starts with :: for a command. */
    if (pq_str_has_prefix(pq_str_trim(pq_str_of(location.file)), PQ_STR("::")))
        pq_buf_add_text(&out, "./");
    pq_buf_add(&out, pq_str_of(location.file));
    if (location.file && location.line)
        pq_buf_format(&out, ":%u", location.line);
    if (location.file && location.line && location.column)
        pq_buf_format(&out, ":%u", location.column);
    return pq_buf_text(&out);
}

pq_str pq_format_fix(pq_arena *arena, const pq_report_finding *finding)
{
    if (pq_str_is(finding->fix, "null"))
        return PQ_STR("remove the field");
    return finding->fix.len ? pq_str_format(arena, "set it to %.*s", PQ_FMT(finding->fix))
                            : PQ_STR("");
}

pq_str pq_format_description(pq_arena *arena, const pq_report_finding *finding)
{
    pq_buf out = {.arena = arena};

    pq_buf_add(&out, pq_str_printable(arena, pq_format_subject(arena, finding)));
    add_part(&out, ": ", pq_str_printable(arena, finding->message));
    add_part(&out, "\nhint: ", pq_str_printable(arena, finding->hint));
    add_part(&out, "\nfix: ", pq_str_printable(arena, pq_format_fix(arena, finding)));
    return pq_buf_text(&out);
}

static void add_count(pq_buf *out, size_t count, const char *noun)
{
    pq_buf_format(out, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static void add_clause(pq_buf *out, size_t count, const char *noun, const char *what)
{
    if (!count)
        return;
    pq_buf_add_text(out, "; ");
    add_count(out, count, noun);
    pq_buf_format(out, " %s", what);
}

pq_str pq_format_summary(pq_arena *arena, const pq_report *report, const pq_report_totals *totals)
{
    pq_buf out = {.arena = arena};

    add_count(&out, totals->objects, "object");
    if (totals->files) {
        pq_buf_add_text(&out, " in ");
        add_count(&out, totals->files, "file");
    }
    pq_buf_format(&out, ": %zu denied, %zu warned", report->denied, report->warned);
    add_clause(&out, totals->fixed, "finding", "fixed");
    add_clause(&out, totals->ignored, "finding", "ignored by comment");
    add_clause(&out, report->baselined, "finding", "in the baseline");
    add_clause(&out, totals->excepted, "finding", "excepted by settings");
    add_clause(&out, totals->skipped, "file", "skipped");
    if (totals->broken)
        pq_buf_format(&out, ", %zu as broken", totals->broken);
    if (totals->skipped && !report->verbose)
        pq_buf_add_text(&out, " (--verbose says why)");
    add_clause(&out, report->messages[PQ_LEVEL_ERROR], "error", "left the job unfinished");
    return pq_buf_text(&out);
}

const char *pq_level_name(const pq_report_message *message)
{
    static const char *const names[] = {"note", "warning", "error"};

    return names[message->level];
}

pq_strs pq_format_policies(pq_arena *arena, const pq_report *report)
{
    pq_strs names = {0};

    for (size_t i = 0; i < report->policies->policies.count; i++) {
        const pq_policy *policy = &report->policies->policies.items[i];
        if (policy->max_action != PQ_DISABLED && !policy->is_off)
            PQ_PUSH(arena, names, policy->name);
    }
    return names;
}

void pq_format_item(pq_buf *out, bool is_first, const pq_value *item)
{
    pq_buf_add_text(out, is_first ? "\n  " : ",\n  ");
    pq_json_write_spaced(out, item);
}
