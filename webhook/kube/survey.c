#include "kube/survey.h"

#include "kube/discovery.h"

#include <stdlib.h>

#define EXPIRIES_IN_A_ROW 3

/* How well the policies fit a resource at one version, in rising order. */
typedef enum { UNMATCHED, AT_ANOTHER_VERSION, BY_WILDCARD, BY_NAME } fit;

typedef struct {
    pq_collection collection;
    pq_scope scope;
    fit fit;
} candidate;

typedef struct {
    pq_client *client;
    const pq_policy_set *policies;
    pq_str namespace;
    pq_arena *arena;
    pq_diag *diag;
    PQ_VECTOR(candidate) found;
} survey;

static bool names(const pq_strs *written, pq_str name)
{
    return pq_strs_contain(written, name) || pq_strs_contain(written, PQ_STR("*"));
}

static bool names_resource(const pq_strs *written, pq_str resource)
{
    for (size_t i = 0; i < written->count; i++) {
        pq_str main, sub;
        bool has_sub = pq_str_cut(written->items[i], '/', &main, &sub);
        if ((!has_sub || pq_str_is(sub, "*")) &&
            (pq_str_is(main, "*") || pq_str_equal(main, resource)))
            return true;
    }
    return false;
}

/* A candidate with no resource stands for its whole group. */
static fit rule_fit(const pq_resource_rule *rule, const candidate *subject)
{
    const pq_collection *where = &subject->collection;

    if (!(rule->operations & (PQ_CREATE | PQ_UPDATE)) || !names(&rule->groups, where->group))
        return UNMATCHED;
    if (where->resource.len && (!names_resource(&rule->resources, where->resource) ||
                                (rule->scope != PQ_ANY_SCOPE && rule->scope != subject->scope)))
        return UNMATCHED;
    if (pq_strs_contain(&rule->versions, where->version))
        return BY_NAME;
    return names(&rule->versions, where->version) ? BY_WILDCARD : AT_ANOTHER_VERSION;
}

static bool excludes_all(const pq_resource_rule *rule, const candidate *subject)
{
    unsigned writes = PQ_CREATE | PQ_UPDATE;

    return subject->collection.resource.len && !rule->names.count &&
           (rule->operations & writes) == writes && rule_fit(rule, subject) >= BY_WILDCARD;
}

static fit match_fit(const pq_match *match, const candidate *subject)
{
    fit best = match->include.count ? UNMATCHED : BY_WILDCARD;

    for (size_t i = 0; i < match->exclude.count; i++)
        if (excludes_all(&match->exclude.items[i], subject))
            return UNMATCHED;
    for (size_t i = 0; i < match->include.count; i++) {
        fit each = rule_fit(&match->include.items[i], subject);
        best = each > best ? each : best;
    }
    return best == AT_ANOTHER_VERSION && match->exact ? UNMATCHED : best;
}

static fit set_fit(const pq_policy_set *set, const candidate *subject)
{
    fit best = UNMATCHED;

    for (size_t i = 0; i < set->policies.count; i++) {
        const pq_policy *policy = &set->policies.items[i];
        bool bound = !policy->bindings.count;
        for (size_t j = 0; j < policy->bindings.count; j++)
            bound |= match_fit(&policy->bindings.items[j].match, subject) != UNMATCHED;
        fit each = match_fit(&policy->match, subject);
        if (bound && policy->strongest != PQ_DISABLED && each > best)
            best = each;
    }
    return best;
}

static bool has_verb(const pq_value *resource, const char *verb)
{
    const pq_value *verbs = pq_get(resource, "verbs");

    for (size_t i = 0; pq_is(verbs, PQ_LIST) && i < pq_count(verbs); i++)
        if (pq_is_text(pq_items(verbs)[i], verb))
            return true;
    return false;
}

/* The core group and events.k8s.io serve the same Events. */
static bool is_same_storage(const pq_collection *a, const pq_collection *b)
{
    bool events =
        pq_str_is(a->resource, "events") && !a->group.len && pq_str_is(b->group, "events.k8s.io");

    return pq_str_equal(a->resource, b->resource) && (events || pq_str_equal(a->group, b->group));
}

static void consider(survey *run, pq_str group, pq_str version, const pq_value *resource)
{
    pq_str name = pq_text(pq_get(resource, "name"));
    bool namespaced = pq_is_true(pq_get(resource, "namespaced"));
    candidate subject = {{group, version, name, run->namespace},
                         namespaced ? PQ_NAMESPACED : PQ_CLUSTER_SCOPE};

    /* What cannot be written, such as metrics, never meets admission. */
    if (!name.len || pq_str_find_byte(name, '/') != PQ_NOT_FOUND || !has_verb(resource, "list") ||
        !(has_verb(resource, "create") || has_verb(resource, "update")) ||
        (run->namespace.len && !namespaced))
        return;
    subject.fit = set_fit(run->policies, &subject);
    if (subject.fit == UNMATCHED)
        return;
    subject.collection.resource = pq_str_copy(run->arena, name);
    for (size_t i = 0; i < run->found.count; i++) {
        candidate *earlier = &run->found.items[i];
        if (is_same_storage(&earlier->collection, &subject.collection)) {
            if (subject.fit > earlier->fit)
                *earlier = subject;
            return;
        }
    }
    PQ_PUSH(run->arena, run->found, subject);
}

static pq_reply discover(survey *run, pq_str path, pq_arena *arena)
{
    pq_call_options options = {.path = path, .timeout_ms = PQ_DISCOVERY_TIMEOUT_MS};
    return pq_client_fetch(run->client, options, arena);
}

static void survey_version(survey *run, pq_str group, pq_str version)
{
    if (set_fit(run->policies, &(candidate){{group, version}}) == UNMATCHED)
        return;

    pq_arena *scratch = pq_arena_new(0);
    pq_str path = pq_group_path(scratch, group, version);
    pq_reply reply = discover(run, path, scratch);
    const pq_value *resources = pq_get(reply.document, "resources");
    if (reply.error.len && group.len)
        pq_diag_warn(run->diag, (pq_place){0}, "%.*s/%.*s does not answer and was left out: %.*s",
                     PQ_FMT(group), PQ_FMT(version), PQ_FMT(reply.error));
    else if (reply.error.len)
        pq_diag_fail(run->diag, (pq_place){0}, "cannot read %s: %.*s", path.ptr,
                     PQ_FMT(reply.error));
    for (size_t i = 0; pq_is(resources, PQ_LIST) && i < pq_count(resources); i++)
        consider(run, group, version, pq_items(resources)[i]);
    pq_arena_free(scratch);
}

static int by_name(const void *left, const void *right)
{
    const pq_collection *a = left, *b = right;
    int order = pq_str_compare(a->group, b->group);

    return order ? order : pq_str_compare(a->resource, b->resource);
}

pq_collections pq_survey_resources(pq_client *client, const pq_policy_set *policies,
                                   pq_str namespace, pq_arena *arena, pq_diag *diag)
{
    survey run = {client, policies, namespace, arena, diag};
    pq_collections collections = {0};

    survey_version(&run, PQ_STR(""), PQ_STR("v1"));
    pq_reply reply = discover(&run, PQ_STR("/apis"), arena);
    const pq_value *groups = pq_get(reply.document, "groups");
    if (reply.error.len)
        pq_diag_fail(diag, (pq_place){0}, "cannot read /apis: %.*s", PQ_FMT(reply.error));
    for (size_t i = 0; pq_is(groups, PQ_LIST) && i < pq_count(groups); i++) {
        const pq_value *group = pq_items(groups)[i];
        pq_strs versions =
            pq_group_versions(arena, group, pq_text(pq_dig(group, "preferredVersion.version")));
        for (size_t j = 0; j < versions.count; j++)
            survey_version(&run, pq_text(pq_get(group, "name")), versions.items[j]);
    }
    for (size_t i = 0; i < run.found.count; i++)
        PQ_PUSH(arena, collections, run.found.items[i].collection);
    if (collections.count)
        qsort(collections.items, collections.count, sizeof *collections.items, by_name);
    return collections;
}

pq_str pq_collection_label(pq_arena *arena, const pq_collection *collection)
{
    return pq_str_format(arena, "%.*s%s%.*s", PQ_FMT(collection->resource),
                         collection->group.len ? "." : "", PQ_FMT(collection->group));
}

static void report_unlisted(const pq_collection *collection, const pq_reply *reply, pq_diag *diag)
{
    const char *label = pq_collection_label(reply->arena, collection).ptr;

    /* 503 is a dead aggregated API, and 404 a kind that was removed since discovery. */
    if (collection->group.len && (reply->status == 503 || reply->status == 404))
        pq_diag_warn(diag, (pq_place){0}, "%s does not answer and was left out: %.*s", label,
                     PQ_FMT(reply->error));
    else
        pq_diag_fail(diag, (pq_place){0}, "cannot list %s: %.*s", label, PQ_FMT(reply->error));
}

static void read_page(pq_reply *reply, pq_page_reader *read, void *context)
{
    const pq_value *remaining = pq_dig(reply->document, "metadata.remainingItemCount");
    bool is_counted = pq_is(remaining, PQ_INT) && remaining->integer > 0;
    pq_values objects = {0};

    if (pq_page_items(reply->arena, reply->document, &objects))
        read(context, &objects, is_counted ? (size_t)remaining->integer : 0);
    else
        reply->error = PQ_STR("the answer is no list");
}

void pq_survey_objects(pq_client *client, const pq_collection *collection, pq_page_reader *read,
                       void *context, pq_diag *diag)
{
    pq_arena *page = pq_arena_new(0), *cursor = pq_arena_new(0);
    pq_str token = {0};
    size_t size = PQ_PAGE_SIZE;
    int expiries = 0;

    for (bool more = true; more; pq_arena_reset(page)) {
        pq_call_options options = {.path = pq_page_path(page, collection, size, token),
                                   .timeout_ms = PQ_LIST_TIMEOUT_MS};
        pq_reply reply = pq_client_fetch(client, options, page);
        if (pq_page_shrink(&reply, size)) {
            size = pq_page_shrink(&reply, size);
            continue;
        }
        if (!reply.error.len)
            read_page(&reply, read, context);

        /* A token that has expired is answered with one that goes on in the newest data. */
        pq_arena_reset(cursor);
        token = pq_str_copy(cursor, pq_text(pq_dig(reply.document, "metadata.continue")));
        expiries = reply.status == 410 ? expiries + 1 : 0;
        bool resumes = token.len && expiries > 0 && expiries <= EXPIRIES_IN_A_ROW;
        if (reply.error.len && !resumes)
            report_unlisted(collection, &reply, diag);
        more = resumes || (token.len && !reply.error.len);
    }
    pq_arena_free(cursor);
    pq_arena_free(page);
}
