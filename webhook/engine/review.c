#include "engine/review.h"

#include "doc/build.h"
#include "doc/json.h"

#define LONGEST_UID 256
#define LONGEST_NAME 320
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
    } else if (error.is_over_limit) {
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

static const pq_value *cause_of(pq_arena *arena, const pq_finding *finding)
{
    pq_str field = pq_str_printable(arena, pq_str_shorten(finding->field, LONGEST_PART));

    return PQ_MAP_OF(arena, {"reason", pq_cstring(arena, "FieldValueInvalid")},
                     {"message", pq_string(arena, describe(arena, finding, false, true))},
                     {"field", pq_string_if_any(arena, field)});
}

static pq_str shown_name(pq_arena *arena, pq_str name)
{
    return pq_str_printable(arena, pq_str_shorten(name, LONGEST_NAME));
}

/* "Deployment shop/web". The API server does not say which object a webhook denied. */
static void add_subject(pq_buf *out, const pq_request *request, pq_str name)
{
    pq_arena *arena = out->arena;

    pq_buf_add(out, shown_name(arena, request->kind.len ? request->kind : request->resource));
    pq_buf_add_byte(out, ' ');
    if (pq_request_is_namespaced(request))
        pq_buf_format(out, "%s/", shown_name(arena, request->namespace).ptr);
    pq_buf_add(out, shown_name(arena, name));
}

static const pq_value *details_of(pq_arena *arena, const pq_verdict *verdict, pq_values causes)
{
    static const pq_request unread;
    const pq_request *request = verdict->request ? verdict->request : &unread;

    return PQ_MAP_OF(arena, {"name", pq_string_if_any(arena, shown_name(arena, verdict->name))},
                     {"group", pq_string_if_any(arena, shown_name(arena, request->group))},
                     {"kind", pq_string_if_any(arena, shown_name(arena, request->kind))},
                     {"causes", pq_list(arena, causes.items, causes.count)});
}

/* An event shows only the message's first line, so that holds the object and a whole finding. */
static const pq_value *status_of(pq_arena *arena, const pq_verdict *verdict)
{
    pq_buf message = {.arena = arena};
    pq_values causes = {0};
    size_t total = count_action(verdict, PQ_DENY);
    pq_str reason = PQ_STR("Forbidden");

    if (verdict->request) {
        add_subject(&message, verdict->request, verdict->name);
        if (total > 1)
            pq_buf_format(&message, " has %zu findings", total);
        pq_buf_add_text(&message, ": ");
    }
    for (size_t i = 0; i < verdict->findings.count && message.len < LONGEST_DENIAL; i++) {
        const pq_finding *finding = &verdict->findings.items[i];
        if (finding->action != PQ_DENY)
            continue;
        if (causes.count == 0 && finding->reason.len)
            reason = finding->reason;
        pq_buf_add_text(&message, causes.count ? "\n- " : "");
        pq_buf_add(&message, describe(arena, finding, true, true));
        PQ_PUSH(arena, causes, cause_of(arena, finding));
    }
    if (causes.count < total)
        pq_buf_format(&message, "\n- and %zu more; `pratique check` lists them all",
                      total - causes.count);
    return PQ_MAP_OF(arena, {"status", pq_cstring(arena, "Failure")},
                     {"code", pq_int(arena, status_code(reason))},
                     {"reason", pq_string(arena, reason)},
                     {"message", pq_string(arena, pq_buf_text(&message))},
                     {"details", details_of(arena, verdict, causes)});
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

static const pq_value *warnings_of(pq_arena *arena, const pq_verdict *verdict)
{
    size_t total = count_action(verdict, PQ_WARN);
    if (total == 0)
        return NULL;

    pq_strs warnings = fitting_warnings(arena, verdict, true);
    if (warnings.count < total)
        warnings = fitting_warnings(arena, verdict, false);
    size_t left_out = total - warnings.count;
    if (left_out)
        PQ_PUSH(arena, warnings, pq_str_format(arena, "pratique: and %zu more warnings", left_out));
    return pq_string_list(arena, &warnings);
}

static const pq_value *annotations_of(pq_arena *arena, const pq_verdict *verdict)
{
    pq_map_builder map = {arena};

    for (size_t i = 0; i < verdict->annotations.count; i++)
        pq_map_add(&map, verdict->annotations.items[i].key,
                   pq_string(arena, verdict->annotations.items[i].value));
    return map.entries.count ? pq_map_finish(&map) : NULL;
}

static const pq_value *response_of(pq_arena *arena, pq_str uid, const pq_verdict *verdict)
{
    bool patches = verdict->patch.len > 0;

    return PQ_MAP_OF(
        arena, {"uid", pq_string(arena, uid)}, {"allowed", pq_bool(verdict->allowed)},
        {"status", verdict->allowed ? NULL : status_of(arena, verdict)},
        {"patchType", patches ? pq_cstring(arena, "JSONPatch") : NULL},
        {"patch", patches ? pq_string(arena, pq_base64_encode(arena, verdict->patch)) : NULL},
        {"warnings", warnings_of(arena, verdict)},
        {"auditAnnotations", annotations_of(arena, verdict)});
}

void pq_review_write(pq_buf *out, pq_str uid, const pq_verdict *verdict)
{
    /* Nearly every reply is a plain "allowed", so its constant parts are not built each time. */
    pq_buf_add_text(out, "{\"apiVersion\":\"admission.k8s.io/v1\",\"kind\":\"AdmissionReview\","
                         "\"response\":");
    if (verdict->allowed && !verdict->findings.count && !verdict->annotations.count) {
        pq_buf_add_text(out, "{\"uid\":");
        pq_buf_add_json(out, uid);
        pq_buf_add_text(out, ",\"allowed\":true}");
    } else {
        pq_json_write(out, response_of(out->arena, uid, verdict));
    }
    pq_buf_add_byte(out, '}');
}
