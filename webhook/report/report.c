#include "report/report.h"

#include "cli/commands.h"
#include "report/format.h"

#include <stdlib.h>
#include <unistd.h>

static const pq_format *const formats[] = {
    [PQ_OUTPUT_TEXT] = &pq_format_text,     [PQ_OUTPUT_JSON] = &pq_format_json,
    [PQ_OUTPUT_SARIF] = &pq_format_sarif,   [PQ_OUTPUT_JUNIT] = &pq_format_junit,
    [PQ_OUTPUT_GITHUB] = &pq_format_github,
};

static bool shows_colour(FILE *stream)
{
    return isatty(fileno(stream)) && !pq_str_of(getenv("NO_COLOR")).len &&
           !pq_str_is(pq_str_of(getenv("TERM")), "dumb");
}

static void emit(pq_report *report, const pq_buf *out)
{
    if (out->len)
        fwrite(out->ptr, 1, out->len, report->out);
    pq_arena_reset(report->scratch);
}

pq_report *pq_report_begin(const pq_options *options, const pq_policy_set *policies, FILE *out,
                           FILE *errors)
{
    pq_arena *arena = pq_arena_new(0);
    pq_report *report = PQ_NEW(arena, pq_report);

    *report = (pq_report){.format = formats[options->output],
                          .policies = policies,
                          .out = out,
                          .errors = errors,
                          .strict = options->strict,
                          .verbose = options->verbose,
                          .coloured = shows_colour(out),
                          .arena = arena,
                          .scratch = pq_arena_new(0),
                          .held = {.arena = arena},
                          .held_notes = {.arena = arena}};
    pq_buf text = {.arena = report->scratch};
    if (report->format->begin)
        report->format->begin(report, &text);
    emit(report, &text);
    return report;
}

pq_report_finding pq_report_finding_of(const pq_finding *finding, const pq_request *request)
{
    return (pq_report_finding){.action = finding->action,
                               .policy = finding->policy_name,
                               .rule = finding->rule_name,
                               .field = finding->field,
                               .message = finding->message,
                               .hint = finding->hint,
                               .kind = request->kind,
                               .namespace = request->namespace,
                               .name = request->name};
}

void pq_report_add(pq_report *report, const pq_report_finding *findings, size_t count)
{
    size_t denials = report->denials, warnings = report->warnings;

    for (size_t i = 0; i < count; i++) {
        pq_buf text = {.arena = report->scratch};

        report->format->finding(report, &text, &findings[i]);
        emit(report, &text);
        report->findings++;
        report->denials += findings[i].action == PQ_DENY;
        report->warnings += findings[i].action == PQ_WARN;
    }
    if (report->denials > denials)
        report->denied++;
    else if (report->warnings > warnings)
        report->warned++;
}

static void add_remark(pq_report *report, const pq_remark *remark)
{
    pq_arena *arena = report->scratch;
    pq_str location = pq_str_printable(arena, pq_format_location(arena, remark->location));
    pq_str message = pq_str_printable(arena, remark->message);
    pq_buf text = {.arena = arena};

    /* Where both streams go to one log, this keeps them in order. */
    fflush(report->out);
    fprintf(report->errors, "%s: %s: %s\n", location.len ? location.ptr : "pratique",
            pq_remark_level_name(remark), message.ptr);
    if (report->format->remark)
        report->format->remark(report, &text, remark);
    report->remarks[remark->level]++;
    emit(report, &text);
}

void pq_report_diagnostic(pq_report *report, const pq_diagnostic *problem)
{
    add_remark(report, &(pq_remark){problem->is_warning ? PQ_REMARK_WARNING : PQ_REMARK_ERROR,
                                    problem->location, problem->message});
}

void pq_report_note(pq_report *report, pq_location location, pq_str text)
{
    add_remark(report, &(pq_remark){PQ_REMARK_NOTE, location, text});
}

static int exit_status(const pq_report *report)
{
    if (report->remarks[PQ_REMARK_ERROR])
        return PQ_EXIT_TROUBLE;
    if (report->denials ||
        (report->strict && (report->warnings || report->remarks[PQ_REMARK_WARNING])))
        return PQ_EXIT_FINDINGS;
    return PQ_EXIT_CLEAN;
}

int pq_report_end(pq_report *report, const pq_report_totals *totals)
{
    if (!totals->objects && !report->remarks[PQ_REMARK_ERROR])
        add_remark(report, &(pq_remark){.level = PQ_REMARK_ERROR,
                                        .message = PQ_STR("found no object to judge")});

    pq_buf text = {.arena = report->scratch};
    report->format->end(report, &text, totals);
    emit(report, &text);

    int status = exit_status(report);
    pq_arena_free(report->scratch);
    pq_arena_free(report->arena);
    return status;
}
