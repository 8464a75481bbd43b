#include "engine/review.h"

#include "doc/json.h"

#define LONGEST_UID 256
#define LONGEST_PART ((size_t)6 * 1024)     /* of a field, message or hint */
#define LONGEST_DENIAL ((size_t)512 * 1024) /* findings past this are only counted */
/* Past 4,096 characters in all, the API server cuts each warning short and drops the later ones. */
#define WARNING_ROOM 4000

typedef struct {
    pq_arena *arena;
    pq_str body;
    pq_request *request;
    pq_review_result result;
} review_reading;

/* The uid of a review that cannot be read whole. The API server writes it first in `request`. */
static pq_str find_uid(pq_str body)
{
    pq_str uid = {0}, rest = body;

    for (const char *const *mark = (const char *const[]){"\"request\"", "\"uid\"", "\"", NULL};
         *mark; mark++) {
        size_t at = pq_str_find(rest, pq_str_of(*mark));
        if (at == PQ_NOT_FOUND)
            return uid;
        rest = pq_str_slice(rest, at + strlen(*mark), rest.len);
    }
    return pq_str_cut(rest, '"', &uid, &rest) ? uid : PQ_STR("");
}

static void refuse(review_reading *reading, pq_verdict refusal)
{
    *reading->request = (pq_request){.uid = find_uid(reading->body)};
    reading->result = (pq_review_result){PQ_REVIEW_UNREADABLE, NULL, refusal};
    if (reading->request->uid.len == 0)
        reading->result =
            (pq_review_result){PQ_REVIEW_INVALID, refusal.findings.items[0].message.ptr};
}

static void read_review(void *context)
{
    review_reading *reading = context;
    pq_json_error error;
    const pq_value *review = pq_json_read(reading->arena, reading->body, &error);

    if (review) {
        if (pq_request_from_review(reading->arena, review, reading->request,
                                   &reading->result.problem))
            reading->result.state = PQ_REVIEW_READ;
    } else if (strstr(error.reason, "limit")) {
        refuse(reading,
               pq_verdict_refusal(
                   pq_str_format(reading->arena, "the object could not be read: %s", error.reason)
                       .ptr));
    } else {
        reading->result.problem = pq_str_format(reading->arena, "invalid JSON at byte %zu: %s",
                                                error.offset, error.reason)
                                      .ptr;
    }
}

pq_review_result pq_review_read(pq_arena *arena, pq_str body, pq_request *request)
{
    review_reading reading = {arena, body, request, {PQ_REVIEW_INVALID}};

    *request = (pq_request){0};
    if (!pq_arena_guard(arena, read_review, &reading))
        refuse(&reading, pq_verdict_out_of_memory());
    if (request->uid.len > LONGEST_UID)
        return (pq_review_result){PQ_REVIEW_INVALID, "request.uid is past the limit of 256 bytes"};
    return reading.result;
}

static void add_part(pq_buf *out, const char *before, pq_str part, const char *after)
{
    if (part.len == 0)
        return;
    pq_str shown = pq_str_printable(out->arena, pq_str_shorten(part, LONGEST_PART));
    pq_buf_format(out, "%s%s%s%s", before, shown.ptr, part.len > LONGEST_PART ? "..." : "", after);
}

static pq_str describe(pq_arena *arena, const pq_finding *finding, bool with_field, bool with_hint)
{
    pq_buf out = {.arena = arena};

    pq_buf_format(&out, "%.*s/%.*s: ", PQ_FMT(finding->policy_name), PQ_FMT(finding->rule_name));
    if (with_field)
        add_part(&out, "", finding->field, ": ");
    add_part(&out, "", finding->message, "");
    if (with_hint)
        add_part(&out, " (fix: ", finding->hint, ")");
    return pq_buf_text(&out);
}

pq_str pq_finding_text(pq_arena *arena, const pq_finding *finding)
{
    return describe(arena, finding, true, false);
}

static size_t count_action(const pq_verdict *verdict, pq_action action)
{
    size_t count = 0;
    for (size_t i = 0; i < verdict->findings.count; i++)
        count += verdict->findings.items[i].action == action;
    return count;
}

static int status_code(pq_str reason)
{
    if (pq_str_is(reason, "Invalid"))
        return 422;
    if (pq_str_is(reason, "Unauthorized"))
        return 401;
    return pq_str_is(reason, "RequestEntityTooLarge") ? 413 : 403;
}

static void write_cause(pq_buf *out, const pq_finding *finding)
{
    pq_buf_add_text(out, out->len ? ",{" : "{");
    pq_buf_add_text(out, "\"reason\":\"FieldValueInvalid\",\"message\":");
    pq_buf_add_json(out, describe(out->arena, finding, false, true));
    if (finding->field.len) {
        pq_buf_add_text(out, ",\"field\":");
        pq_buf_add_json(out,
                        pq_str_printable(out->arena, pq_str_shorten(finding->field, LONGEST_PART)));
    }
    pq_buf_add_byte(out, '}');
}

static void write_status(pq_buf *out, const pq_verdict *verdict)
{
    pq_buf message = {.arena = out->arena}, causes = {.arena = out->arena};
    size_t total = count_action(verdict, PQ_DENY), shown = 0;
    pq_str reason = PQ_STR("Forbidden");

    if (total > 1)
        pq_buf_format(&message, "%zu findings:", total);
    for (size_t i = 0; i < verdict->findings.count && message.len < LONGEST_DENIAL; i++) {
        const pq_finding *finding = &verdict->findings.items[i];
        if (finding->action != PQ_DENY)
            continue;
        if (shown++ == 0 && finding->reason.len)
            reason = finding->reason;
        pq_buf_add_text(&message, total > 1 ? "\n- " : "");
        pq_buf_add(&message, describe(out->arena, finding, true, true));
        write_cause(&causes, finding);
    }
    if (shown < total)
        pq_buf_format(&message, "\n- and %zu more; `pratique check` lists them all", total - shown);

    pq_buf_format(out, ",\"status\":{\"status\":\"Failure\",\"code\":%d,\"reason\":\"%.*s\",",
                  status_code(reason), PQ_FMT(reason));
    pq_buf_add_text(out, "\"message\":");
    pq_buf_add_json(out, pq_buf_text(&message));
    pq_buf_format(out, ",\"details\":{\"causes\":[%s]}}", pq_buf_text(&causes).ptr);
}

/* The warnings that fit, in order. The first always does, cut short if need be. */
static pq_strs fitting_warnings(pq_arena *arena, const pq_verdict *verdict, bool with_hints)
{
    pq_strs warnings = {0};
    size_t used = 0;

    for (size_t i = 0; i < verdict->findings.count; i++) {
        if (verdict->findings.items[i].action != PQ_WARN)
            continue;
        pq_str text =
            pq_str_format(arena, "pratique: %s",
                          describe(arena, &verdict->findings.items[i], true, with_hints).ptr);
        used += text.len;
        if (used > WARNING_ROOM && warnings.count)
            break;
        PQ_PUSH(arena, warnings, pq_str_shorten(text, WARNING_ROOM));
    }
    return warnings;
}

static void write_warnings(pq_buf *out, const pq_verdict *verdict)
{
    size_t total = count_action(verdict, PQ_WARN);
    if (total == 0)
        return;

    pq_strs warnings = fitting_warnings(out->arena, verdict, true);
    if (warnings.count < total)
        warnings = fitting_warnings(out->arena, verdict, false);
    for (size_t i = 0; i < warnings.count; i++) {
        pq_buf_add_text(out, i ? "," : ",\"warnings\":[");
        pq_buf_add_json(out, warnings.items[i]);
    }
    if (warnings.count < total)
        pq_buf_format(out, ",\"pratique: and %zu more warnings\"", total - warnings.count);
    pq_buf_add_byte(out, ']');
}

static void write_annotations(pq_buf *out, const pq_verdict *verdict)
{
    for (size_t i = 0; i < verdict->annotations.count; i++) {
        pq_buf_add_text(out, i ? "," : ",\"auditAnnotations\":{");
        pq_buf_add_json(out, verdict->annotations.items[i].key);
        pq_buf_add_byte(out, ':');
        pq_buf_add_json(out, verdict->annotations.items[i].value);
    }
    if (verdict->annotations.count)
        pq_buf_add_byte(out, '}');
}

void pq_review_write(pq_buf *out, pq_str uid, const pq_verdict *verdict)
{
    pq_buf_add_text(out, "{\"apiVersion\":\"admission.k8s.io/v1\",\"kind\":\"AdmissionReview\","
                         "\"response\":{\"uid\":");
    pq_buf_add_json(out, uid);
    pq_buf_add_text(out, verdict->allowed ? ",\"allowed\":true" : ",\"allowed\":false");
    if (!verdict->allowed)
        write_status(out, verdict);
    write_warnings(out, verdict);
    write_annotations(out, verdict);
    pq_buf_add_text(out, "}}");
}
