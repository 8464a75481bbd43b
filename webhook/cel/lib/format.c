/* Named formats, as in format.dns1123Label().validate(name). A policy can read and compare what
 * validate() gives, so the messages have the API server's wording. */
#include "cel/lib/libraries.h"
#include "cel/lib/text.h"

#define LABEL "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
#define SUBDOMAIN LABEL "(\\." LABEL ")*"
#define LETTER_LABEL "[a-z]([-a-z0-9]*[a-z0-9])?"
#define NAME "([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]"
#define BASE64 "[A-Za-z0-9+/]"

#define WHOLE(pattern) "^(?:" pattern ")$"
#define ENDS "must start and end with an alphanumeric character"
#define EXAMPLES(examples, pattern)                                                                \
    " (e.g. " examples ", regex used for validation is '" pattern "')"
#define NAME_CHARACTERS "consist of alphanumeric characters, '-', '_' or '.', and " ENDS
#define NAME_RULE "must " NAME_CHARACTERS EXAMPLES("'MyName',  or 'my.name',  or '123-abc'", NAME)

typedef struct {
    cel_run *run;
    pq_values complaints;
    const char *subject; /* put before each complaint */
    const pq_value *error;
} report;

typedef struct {
    const char *name;
    void (*validate)(report *found, pq_str text);
    bool is_prefix; /* of a generated name, so it may end in a dash */
} format;

static void complain_unless(report *found, bool holds, const char *complaint)
{
    pq_arena *arena = found->run->arena;
    if (!holds)
        PQ_PUSH(arena, found->complaints,
                cel_string(found->run, pq_str_format(arena, "%s%s", found->subject, complaint)));
}

static bool matches(report *found, pq_str text, const char *pattern)
{
    const pq_value *result = cel_matches(found->run, text, pq_str_of(pattern));
    if (result->type == PQ_ERROR)
        found->error = result;
    return pq_is_true(result);
}

static void dns1123_label(report *found, pq_str text)
{
    complain_unless(found, text.len <= 63, "must be no more than 63 characters");
    if (matches(found, text, WHOLE(LABEL)))
        return;
    complain_unless(
        found, false,
        matches(found, text, WHOLE(SUBDOMAIN))
            ? "must not contain dots"
            : "a lowercase RFC 1123 label must consist of lower case alphanumeric "
              "characters or '-', and " ENDS EXAMPLES("'my-name',  or '123-abc'", LABEL));
}

static void dns1123_subdomain(report *found, pq_str text)
{
    complain_unless(found, text.len <= 253, "must be no more than 253 characters");
    complain_unless(found, matches(found, text, WHOLE(SUBDOMAIN)),
                    "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric "
                    "characters, '-' or '.', and " ENDS EXAMPLES("'example.com'", SUBDOMAIN));
}

static void dns1035_label(report *found, pq_str text)
{
    complain_unless(found, text.len <= 63, "must be no more than 63 characters");
    complain_unless(found, matches(found, text, WHOLE(LETTER_LABEL)),
                    "a DNS-1035 label must consist of lower case alphanumeric characters or '-', "
                    "start with an alphabetic character, and end with an alphanumeric "
                    "character" EXAMPLES("'my-name',  or 'abc-123'", LETTER_LABEL));
}

static void qualified_name(report *found, pq_str text)
{
    pq_str prefix, name;
    if (!pq_str_cut(text, '/', &prefix, &name)) {
        name = text;
    } else if (pq_str_find_byte(name, '/') != PQ_NOT_FOUND) {
        complain_unless(found, false,
                        "a qualified name " NAME_RULE " with an optional DNS subdomain prefix and "
                        "'/' (e.g. 'example.com/MyName')");
        return;
    } else {
        found->subject = "prefix part ";
        complain_unless(found, prefix.len > 0, "must be non-empty");
        if (prefix.len > 0)
            dns1123_subdomain(found, prefix);
    }
    found->subject = "name part ";
    complain_unless(found, name.len > 0, "must be non-empty");
    complain_unless(found, name.len <= 63, "must be no more than 63 characters");
    complain_unless(found, matches(found, name, WHOLE(NAME)), NAME_RULE);
}

static void label_value(report *found, pq_str text)
{
    complain_unless(found, text.len <= 63, "must be no more than 63 characters");
    complain_unless(found, text.len == 0 || matches(found, text, WHOLE(NAME)),
                    "a valid label must be an empty string or " NAME_CHARACTERS EXAMPLES(
                        "'MyValue',  or 'my_value',  or '12345'", "(" NAME ")?"));
}

static void uri(report *found, pq_str text)
{
    pq_buf complaint = {.arena = found->run->arena};
    const char *problem = cel_url_problem(complaint.arena, text);
    if (!problem)
        return;
    pq_buf_add_text(&complaint, "parse ");
    cel_add_quoted(&complaint, text);
    pq_buf_format(&complaint, ": %s", problem);
    complain_unless(found, false, pq_buf_text(&complaint).ptr);
}

static void uuid(report *found, pq_str text)
{
    complain_unless(found,
                    matches(found, text, WHOLE("(?i)[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}")),
                    "does not match the UUID format");
}

static void base64(report *found, pq_str text)
{
    bool valid = text.len % 4 == 0 && matches(found, text, WHOLE(BASE64 "+={0,2}"));
    complain_unless(found, valid, "invalid base64");
}

static void date(report *found, pq_str text)
{
    complain_unless(found, pq_date_parse(text, &(int64_t){0}), "invalid date");
}

/* The API server takes any character as the decimal point, and ignores all from a second T on. */
static void date_time(report *found, pq_str text)
{
    pq_str day, time, ignored;
    pq_str_cut(pq_str_lower(found->run->arena, text), 't', &day, &time);
    pq_str_cut(time, 't', &time, &ignored);
    const char *pattern = WHOLE("([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(.\\d+)?(z|[+-]\\d\\d:\\d\\d)");
    complain_unless(found, pq_date_parse(day, &(int64_t){0}) && matches(found, time, pattern),
                    "invalid datetime");
}

#define EACH_FORMAT(X)                                                                             \
    X(dns1123Label, dns1123_label, false)                                                          \
    X(dns1123Subdomain, dns1123_subdomain, false)                                                  \
    X(dns1035Label, dns1035_label, false)                                                          \
    X(dns1123LabelPrefix, dns1123_label, true)                                                     \
    X(dns1123SubdomainPrefix, dns1123_subdomain, true)                                             \
    X(dns1035LabelPrefix, dns1035_label, true)                                                     \
    X(qualifiedName, qualified_name, false)                                                        \
    X(labelValue, label_value, false)                                                              \
    X(uri, uri, false)                                                                             \
    X(uuid, uuid, false)                                                                           \
    X(byte, base64, false)                                                                         \
    X(date, date, false)                                                                           \
    X(datetime, date_time, false)

#define DESCRIPTION(name, validate, is_prefix) {#name, validate, is_prefix},
static const format formats[] = {EACH_FORMAT(DESCRIPTION)};

static bool formats_equal(const void *a, const void *b)
{
    return a == b;
}

static void write_format(pq_buf *out, const void *data)
{
    pq_buf_add_text(out, ((const format *)data)->name);
}

const pq_opaque_type cel_format_type = {"kubernetes.NamedFormat", formats_equal, write_format};

static const pq_value *find_format(cel_run *run, pq_str name)
{
    for (size_t i = 0; i < PQ_COUNT(formats); i++) {
        if (pq_str_is(name, formats[i].name))
            return cel_opaque(run, &cel_format_type, &formats[i]);
    }
    return NULL;
}

static const pq_value *named(cel_run *run, const pq_value *const args[])
{
    const pq_value *found = find_format(run, args[0]->string);
    return found ? pq_some(run->arena, found) : &pq_none_value;
}

static const pq_value *validate(cel_run *run, const pq_value *const args[])
{
    const format *wanted = args[0]->opaque.data;
    pq_str text = args[1]->string;
    if (!cel_charge(run, 40 + 2 * text.len))
        return cel_over_budget(run);
    /* Kubernetes puts one letter in place of the dash and of the byte before it. */
    if (wanted->is_prefix && text.len > 1 && text.ptr[text.len - 1] == '-') {
        pq_buf masked = {.arena = run->arena};
        pq_buf_add(&masked, pq_str_slice(text, 0, text.len - 2));
        pq_buf_add_byte(&masked, 'a');
        text = pq_buf_text(&masked);
    }
    report found = {run, .subject = ""};
    wanted->validate(&found, text);
    if (found.error)
        return found.error;
    if (found.complaints.count == 0)
        return &pq_none_value;
    return pq_some(run->arena, cel_list(run, found.complaints.items, found.complaints.count));
}

#define CONSTRUCTOR(name, validate, is_prefix)                                                     \
    static const pq_value *format_##name(cel_run *run, const pq_value *const args[])               \
    {                                                                                              \
        (void)args;                                                                                \
        return find_format(run, PQ_STR(#name));                                                    \
    }
EACH_FORMAT(CONSTRUCTOR)

#define ROW(name, validate, is_prefix)                                                             \
    {"format." #name, CEL_GLOBAL, {0}, CEL_OPAQUE, format_##name},

const cel_overload cel_format_library[] = {
    {"format.named", CEL_GLOBAL, {CEL_STRING}, CEL_OPTIONAL, named},
    {"validate", CEL_METHOD, {CEL_OPAQUE, CEL_STRING}, CEL_OPTIONAL, validate, &cel_format_type},
    EACH_FORMAT(ROW){0},
};
