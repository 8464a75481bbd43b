#include "suite/test_report.h"

#include "engine/review.h"

static const char *shown(const pq_buf *out, pq_str text)
{
    return pq_str_printable(out->arena, text).ptr;
}

static void add_clause(pq_buf *out, const char *before, pq_str text)
{
    if (text.len)
        pq_buf_format(out, "%s%s", before, shown(out, text));
}

static void write_failure(pq_buf *out, const pq_test_result *result)
{
    const pq_test_case *test = result->test;

    add_clause(out, "\n    why:      ", pq_str_trim(test->why));
    pq_buf_format(out, "\n    expected: %s", pq_expectation_name(test->expectation));
    add_clause(out, " by ", test->policy);
    add_clause(out, ", rule ", test->rule);
    add_clause(out, ", at ", test->field);
    if (test->message.len)
        pq_buf_format(out, ", saying %s", pq_str_quote(out->arena, test->message));
    pq_buf_format(out, "\n    actual:   %s", pq_expectation_name(result->outcome));
    add_clause(out, ", as the policy did not apply: ", result->why_not);
    for (size_t i = 0; i < result->findings.count; i++) {
        const pq_finding *finding = &result->findings.items[i];

        pq_buf_format(out, "\n      %s%s: ", pq_action_name(finding->action),
                      finding->is_error ? " (evaluation error)" : "");
        pq_buf_add(out, pq_finding_text(out->arena, finding));
    }
    pq_buf_add_byte(out, '\n');
}

static void write_text(pq_buf *out, const pq_test_result *result)
{
    const pq_test_case *test = result->test;

    pq_buf_format(out, "%s:%u:%u: %s: %s/%s", shown(out, pq_str_of(test->location.file)),
                  test->location.line, test->location.column, result->passed ? "ok" : "FAIL",
                  shown(out, test->suite), shown(out, test->name));
    if (!result->passed)
        write_failure(out, result);
    pq_buf_add_byte(out, '\n');
}

/* `before` is the punctuation that precedes the member. */
static void add_member(pq_buf *out, const char *before, const char *key, pq_str text)
{
    pq_buf_format(out, "%s\"%s\":", before, key);
    pq_buf_add_json(out, text);
}

static void write_json_finding(pq_buf *out, const pq_finding *finding)
{
    add_member(out, "{", "action", pq_str_of(pq_action_name(finding->action)));
    add_member(out, ",", "policy", finding->policy_name);
    add_member(out, ",", "rule", finding->rule_name);
    add_member(out, ",", "field", finding->field);
    add_member(out, ",", "message", finding->message);
    pq_buf_format(out, ",\"error\":%s}", finding->is_error ? "true" : "false");
}

static void write_json(pq_buf *out, const pq_test_result *result)
{
    const pq_test_case *test = result->test;

    add_member(out, "{", "test", test->suite);
    add_member(out, ",", "name", test->name);
    add_member(out, ",", "file", pq_str_of(test->location.file));
    pq_buf_format(out,
                  ",\"line\":%u,\"passed\":%s,\"expected\":\"%s\",\"actual\":\"%s\",\"findings\":[",
                  test->location.line, result->passed ? "true" : "false",
                  pq_expectation_name(test->expectation), pq_expectation_name(result->outcome));
    for (size_t i = 0; i < result->findings.count; i++) {
        pq_buf_add_text(out, i ? "," : "");
        write_json_finding(out, &result->findings.items[i]);
    }
    pq_buf_add_text(out, "]}");
}

void pq_test_report_add(pq_test_report *report, pq_arena *scratch, const pq_test_result *result)
{
    pq_buf out = {.arena = scratch};

    if (report->options->output == PQ_OUTPUT_JSON) {
        pq_buf_add_text(&out, report->passed + report->failed ? ",\n" : "{\"cases\":[\n");
        write_json(&out, result);
    } else if (!result->passed || report->options->verbose) {
        write_text(&out, result);
    }
    fputs(pq_buf_text(&out).ptr, stdout);
    report->passed += result->passed;
    report->failed += !result->passed;
}

static void finish_json(pq_buf *out, const pq_test_report *report)
{
    pq_buf_add_text(out, "],\n\"untested\":[");
    for (size_t i = 0; i < report->untested.count; i++) {
        add_member(out, i ? ",{" : "{", "policy", report->untested.items[i].policy->name);
        add_member(out, ",", "rule", report->untested.items[i].rule->name);
        pq_buf_add_byte(out, '}');
    }
    pq_buf_format(out, "],\n\"summary\":{\"passed\":%zu,\"failed\":%zu,\"untested\":%zu}}\n",
                  report->passed, report->failed, report->untested.count);
}

static void finish_text(pq_buf *out, const pq_test_report *report)
{
    for (size_t i = 0; i < report->untested.count; i++) {
        const pq_policy *policy = report->untested.items[i].policy;

        pq_buf_format(out, "%s: %s: no test made %s/%s fire\n",
                      shown(out, pq_str_of(policy->location.file)),
                      report->options->strict ? "error" : "warning", shown(out, policy->name),
                      shown(out, report->untested.items[i].rule->name));
    }
    pq_buf_format(out, "%zu passed, %zu failed\n", report->passed, report->failed);
}

void pq_test_report_finish(const pq_test_report *report, pq_arena *scratch)
{
    pq_buf out = {.arena = scratch};

    if (report->options->output == PQ_OUTPUT_JSON)
        finish_json(&out, report);
    else
        finish_text(&out, report);
    fputs(pq_buf_text(&out).ptr, stdout);
}
