/* Applies a document of `kind: Settings`. A later one overrides an earlier, and adds exceptions. */
#include "doc/path.h"
#include "policy/builtin.h"
#include "policy/load/loader.h"

#include <time.h>

#define DIGITS "0123456789"

/* Reads "T18:00:00.5Z" as strptime would, less the fraction. */
static const char *parse_time_of_day(const char *text, struct tm *calendar)
{
    const char *rest = strptime(text, "T%T", calendar);

    if (rest && *rest == '.' && strspn(rest + 1, DIGITS))
        rest += 1 + strspn(rest + 1, DIGITS);
    return rest ? strptime(rest, "%z", calendar) : NULL;
}

/* Unix time from a date, whose day starts at 00:00 UTC, or from an RFC 3339 time. */
static bool parse_time(const char *text, int64_t *seconds)
{
    struct tm calendar = {0};
    const char *rest = strspn(text, DIGITS) == 4 ? strptime(text, "%F", &calendar) : NULL;

    if (rest && *rest)
        rest = parse_time_of_day(rest, &calendar);
    if (!rest || *rest)
        return false;
    int day = calendar.tm_mday;
    long zone = calendar.tm_gmtoff;
    *seconds = timegm(&calendar) - zone;
    return calendar.tm_mday == day; /* timegm moves 30 February into March */
}

static int64_t load_time(pq_reader *reader, const pq_value *map, const char *key, int64_t fallback)
{
    const pq_value *node = pq_read_given(map, key);
    int64_t seconds = fallback;

    if (node && !parse_time(pq_str_copy(reader->diag->arena, pq_text(node)).ptr, &seconds))
        pq_read_fail(reader, node,
                     "%s must be a date like 2027-03-31, or a time like 2027-03-31T18:00:00Z", key);
    return seconds;
}

static void check_rule_names(pq_reader *reader, const pq_policy *policy, const pq_value *list)
{
    pq_strs names = {0};

    for (size_t i = 0; i < policy->rules.count; i++)
        PQ_PUSH(reader->diag->arena, names, policy->rules.items[i].name);
    for (size_t i = 0; pq_items(list) && i < pq_count(list); i++) {
        const pq_value *name = pq_items(list)[i];
        if (name->type == PQ_STRING && !pq_strs_contain(&names, name->string))
            pq_read_unknown(reader, name, "rule", &names);
    }
}

/* A list that is left out allows anything, so an empty one must not be taken to mean the same. */
static pq_strs load_limit(pq_reader *reader, const pq_value *exception, const char *key)
{
    const pq_value *list = pq_get(exception, key);
    if (pq_is(list, PQ_NULL) || (pq_is(list, PQ_LIST) && pq_count(list) == 0))
        pq_read_fail(reader, list, "%s is empty; list some, or remove the key to except all", key);
    return pq_read_texts(reader, exception, key);
}

static void load_exception(pq_reader *reader, pq_policy *policy, const pq_value *node)
{
    pq_exception exception;

    if (!pq_read_keys(
            reader, node,
            PQ_NAMES("namespaces", "names", "kinds", "users", "rules", "reason", "expires")))
        return;
    exception.namespaces = load_limit(reader, node, "namespaces");
    exception.names = load_limit(reader, node, "names");
    exception.kinds = load_limit(reader, node, "kinds");
    exception.users = load_limit(reader, node, "users");
    exception.rules = load_limit(reader, node, "rules");
    check_rule_names(reader, policy, pq_get(node, "rules"));
    exception.reason = pq_read_text(reader, node, "reason");
    exception.location =
        pq_location_of(pq_str_copy(reader->arena, pq_str_of(reader->file)).ptr, node);
    exception.ends = load_time(reader, node, "expires", INT64_MAX);
    PQ_PUSH(reader->arena, policy->exceptions, exception);
}

static void load_tolerance(pq_reader *reader, pq_policy *policy, const pq_value *node)
{
    const pq_value *tolerates = pq_read_field(reader, node, "tolerateExisting", PQ_BOOL);
    const pq_value *until = pq_read_given(node, "tolerateExistingUntil");

    if (policy->is_kubernetes && (until || pq_is_true(tolerates)))
        pq_read_fail(reader, until ? until : tolerates,
                     "a ValidatingAdmissionPolicy never excuses old violations; add an exception");
    else if (until && tolerates && !tolerates->boolean)
        pq_read_fail(reader, until, "tolerateExisting is false, so remove one of the two");
    if (tolerates)
        policy->tolerance_ends = tolerates->boolean ? INT64_MAX : INT64_MIN;
    policy->tolerance_ends =
        load_time(reader, node, "tolerateExistingUntil", policy->tolerance_ends);
}

static void tune(pq_reader *reader, pq_draft *draft, const pq_value *node)
{
    pq_policy *policy = &draft->policy;

    if (!pq_read_keys(reader, node,
                      PQ_NAMES("action", "params", "exceptions", "tolerateExisting",
                               "tolerateExistingUntil")))
        return;
    policy->max_action =
        pq_read_choice(reader, node, "action", PQ_NAMES("disabled", "audit", "warn", "deny"),
                       (int)policy->max_action);
    pq_override_params(reader, draft, pq_read_field(reader, node, "params", PQ_MAP));
    load_tolerance(reader, policy, node);
    const pq_value *exceptions = pq_read_field(reader, node, "exceptions", PQ_LIST);
    for (size_t i = 0; i < pq_count(exceptions); i++)
        load_exception(reader, policy, pq_items(exceptions)[i]);
}

static void report_unknown(pq_reader *reader, const pq_value *name, const pq_drafts *drafts)
{
    pq_arena *scratch = reader->diag->arena;
    pq_str path = pq_str_format(scratch, "@builtin/%.*s/policy.yaml", PQ_FMT(name->string));

    for (const pq_file *file = pq_builtin_files; file->path; file++) {
        if (pq_str_is(path, file->path)) {
            pq_read_fail(reader, name, "policy %s is not loaded; add --policies @builtin",
                         pq_str_quote(scratch, name->string));
            return;
        }
    }
    pq_strs names = pq_draft_names(scratch, drafts);
    pq_read_unknown(reader, name, "policy", &names);
}

void pq_load_settings(pq_policy_document *document, const pq_drafts *drafts)
{
    pq_reader *reader = &document->reader;
    const pq_value *spec = pq_read_given(document->root, "spec");

    pq_read_keys(reader, document->root, PQ_NAMES("apiVersion", "kind", "metadata", "spec"));
    pq_read_field(reader, document->root, "metadata", PQ_MAP);
    pq_read_keys(reader, spec, PQ_NAMES("policies"));
    const pq_value *policies = pq_read_field(reader, spec, "policies", PQ_MAP);
    for (size_t i = 0; i < pq_count(policies); i++) {
        pq_entry entry = pq_entries(policies)[i];
        pq_draft *draft = pq_draft_named(drafts, entry.key->string);
        if (!draft)
            report_unknown(reader, entry.key, drafts);
        else if (entry.value->type != PQ_NULL)
            tune(reader, draft, entry.value);
    }
}
