#include "policy/authorizer.h"

#include "api/names.h"
#include "doc/build.h"

/* The API server's cost of a check, which leaves room for two in an expression. */
#define CHECK_COST 350000

typedef enum {
    GROUP,
    RESOURCE,
    SUBRESOURCE,
    NAMESPACE,
    NAME,
    FIELD_SELECTOR,
    LABEL_SELECTOR,
    PATH,
    ATTRIBUTE_COUNT,
} attribute;

/* An access check while it is being built, from `authorizer` itself to the call of check(). */
typedef struct {
    pq_access_reviewer *review;
    const pq_value *user;
    pq_str attributes[ATTRIBUTE_COUNT];
} access_check;

typedef struct {
    bool allowed;
    pq_str reason, error;
} access_decision;

static const pq_opaque_type authorizer_type = {"kubernetes.authorization.Authorizer"};
static const pq_opaque_type path_type = {"kubernetes.authorization.PathCheck"};
static const pq_opaque_type group_type = {"kubernetes.authorization.GroupCheck"};
static const pq_opaque_type resource_type = {"kubernetes.authorization.ResourceCheck"};
static const pq_opaque_type decision_type = {"kubernetes.authorization.Decision"};

static const pq_value *wrap(pq_arena *arena, const pq_opaque_type *type, access_check check)
{
    access_check *stored = PQ_NEW(arena, access_check);
    *stored = check;
    return pq_opaque(arena, type, stored);
}

const pq_value *pq_authorizer(pq_arena *arena, pq_access_reviewer *review, const pq_value *user)
{
    return wrap(arena, &authorizer_type, (access_check){review, user});
}

const pq_value *pq_authorizer_for_request(pq_arena *arena, pq_access_reviewer *review,
                                          const pq_value *request)
{
    static const char *const paths[] = {"resource.group", "resource.resource", "subResource",
                                        "namespace", "name"};
    access_check check = {review, pq_get(request, "userInfo")};

    for (size_t i = 0; i < PQ_COUNT(paths); i++)
        check.attributes[i] = pq_text(pq_dig(request, paths[i]));
    return wrap(arena, &resource_type, check);
}

static const pq_value *narrow(cel_run *run, const pq_value *const args[], attribute which)
{
    access_check check = *(const access_check *)args[0]->opaque.data;

    if ((which == PATH || which == RESOURCE) && pq_str_trim(args[1]->string).len == 0)
        return cel_fail(run, "%s must not be empty", which == PATH ? "path" : "resource");
    check.attributes[which] = args[1]->string;
    return wrap(run->arena,
                which == PATH    ? &path_type
                : which == GROUP ? &group_type
                                 : &resource_type,
                check);
}

#define NARROWER(function, which)                                                                  \
    static const pq_value *function(cel_run *run, const pq_value *const args[])                    \
    {                                                                                              \
        return narrow(run, args, which);                                                           \
    }

NARROWER(with_path, PATH)
NARROWER(with_group, GROUP)
NARROWER(with_resource, RESOURCE)
NARROWER(with_subresource, SUBRESOURCE)
NARROWER(with_namespace, NAMESPACE)
NARROWER(with_name, NAME)
NARROWER(with_field_selector, FIELD_SELECTOR)
NARROWER(with_label_selector, LABEL_SELECTOR)

static const pq_value *as_service_account(cel_run *run, const pq_value *const args[])
{
    pq_arena *arena = run->arena;
    const access_check *check = args[0]->opaque.data;
    pq_str namespace = args[1]->string, name = args[2]->string;
    const pq_value **groups = PQ_NEW_ARRAY(arena, const pq_value *, 2);

    if (!pq_is_dns_label(namespace))
        return cel_fail(run, "invalid service account namespace");
    if (!pq_is_dns_subdomain(name))
        return cel_fail(run, "invalid service account name");
    groups[0] = pq_string(arena, PQ_STR("system:serviceaccounts"));
    groups[1] =
        pq_string(arena, pq_str_format(arena, "system:serviceaccounts:%.*s", PQ_FMT(namespace)));
    pq_entry user[] = {
        {pq_string(arena, PQ_STR("username")),
         pq_string(arena, pq_str_format(arena, "system:serviceaccount:%.*s:%.*s", PQ_FMT(namespace),
                                        PQ_FMT(name)))},
        {pq_string(arena, PQ_STR("groups")), pq_list(arena, groups, 2)},
    };
    return pq_authorizer(arena, check->review, pq_map(arena, user, PQ_COUNT(user)));
}

static const pq_value *review_body(pq_arena *arena, const access_check *check, pq_str verb)
{
    static const char *const names[ATTRIBUTE_COUNT] = {
        "group", "resource",      "subresource",   "namespace",
        "name",  "fieldSelector", "labelSelector", "path",
    };
    pq_map_builder attributes = {arena};

    pq_map_add(&attributes, PQ_STR("verb"), pq_string(arena, verb));
    for (size_t i = 0; i < ATTRIBUTE_COUNT; i++) {
        const pq_value *text = pq_string_if_any(arena, check->attributes[i]);
        bool is_selector = i == FIELD_SELECTOR || i == LABEL_SELECTOR;
        if (text)
            pq_map_add(&attributes, pq_str_of(names[i]),
                       is_selector ? PQ_MAP_OF(arena, {"rawSelector", text}) : text);
    }
    const pq_value *spec = PQ_MAP_OF(
        arena, {"user", pq_get(check->user, "username")}, {"uid", pq_get(check->user, "uid")},
        {"groups", pq_get(check->user, "groups")}, {"extra", pq_get(check->user, "extra")},
        {check->attributes[PATH].len ? "nonResourceAttributes" : "resourceAttributes",
         pq_map_finish(&attributes)});
    return PQ_MAP_OF(arena, {"apiVersion", pq_cstring(arena, "authorization.k8s.io/v1")},
                     {"kind", pq_cstring(arena, "SubjectAccessReview")}, {"spec", spec});
}

/* The API server appends the selectors that it could not parse to this error. A policy does not
 * see those as an error, so they are cut off. */
static pq_str evaluation_error(const pq_value *review)
{
    pq_str text = pq_text(pq_dig(review, "status.evaluationError"));

    if (pq_str_has_prefix(text, PQ_STR("spec.resourceAttributes.")))
        return PQ_STR("");
    return pq_str_slice(text, 0, pq_str_find(text, PQ_STR("; spec.resourceAttributes.")));
}

/* As in Kubernetes, a review that fails is a decision that is errored and not allowed. */
static const pq_value *check_access(cel_run *run, const pq_value *const args[])
{
    const access_check *check = args[0]->opaque.data;

    /* Each is a call to the API server, so a loop of them must run out of budget soon. */
    if (!cel_charge(run, CEL_STEP_LIMIT / 32))
        return cel_over_budget(run);
    run->cost += CHECK_COST - 1; /* the call itself was one */
    const pq_value *reply = check->review(run, review_body(run->arena, check, args[1]->string));
    if (reply->type == PQ_ERROR)
        return reply;

    access_decision *decision = PQ_NEW(run->arena, access_decision);
    decision->allowed = pq_is_true(pq_dig(reply, "status.allowed"));
    decision->reason = pq_text(pq_dig(reply, "status.reason"));
    decision->error = reply->type == PQ_STRING ? reply->string : evaluation_error(reply);
    return pq_opaque(run->arena, &decision_type, decision);
}

static const access_decision *decision_of(const pq_value *const args[])
{
    return args[0]->opaque.data;
}

static const pq_value *is_allowed(cel_run *run, const pq_value *const args[])
{
    (void)run;
    return pq_bool(decision_of(args)->allowed);
}

static const pq_value *is_errored(cel_run *run, const pq_value *const args[])
{
    (void)run;
    return pq_bool(decision_of(args)->error.len > 0);
}

static const pq_value *reason_of(cel_run *run, const pq_value *const args[])
{
    return pq_string(run->arena, decision_of(args)->reason);
}

static const pq_value *error_of(cel_run *run, const pq_value *const args[])
{
    return pq_string(run->arena, decision_of(args)->error);
}

#define STEP(name, function, type)                                                                 \
    {                                                                                              \
        name, CEL_METHOD, {CEL_OPAQUE, CEL_STRING}, CEL_OPAQUE, function, &(type)                  \
    }

const cel_overload pq_authorizer_library[] = {
    STEP("path", with_path, authorizer_type),
    STEP("group", with_group, authorizer_type),
    STEP("resource", with_resource, group_type),
    STEP("subresource", with_subresource, resource_type),
    STEP("namespace", with_namespace, resource_type),
    STEP("name", with_name, resource_type),
    STEP("fieldSelector", with_field_selector, resource_type),
    STEP("labelSelector", with_label_selector, resource_type),
    STEP("check", check_access, resource_type),
    STEP("check", check_access, path_type),
    {"serviceAccount",
     CEL_METHOD,
     {CEL_OPAQUE, CEL_STRING, CEL_STRING},
     CEL_OPAQUE,
     as_service_account,
     &authorizer_type},
    {"allowed", CEL_METHOD, {CEL_OPAQUE}, CEL_BOOL, is_allowed, &decision_type},
    {"errored", CEL_METHOD, {CEL_OPAQUE}, CEL_BOOL, is_errored, &decision_type},
    {"reason", CEL_METHOD, {CEL_OPAQUE}, CEL_STRING, reason_of, &decision_type},
    {"error", CEL_METHOD, {CEL_OPAQUE}, CEL_STRING, error_of, &decision_type},
    {0},
};
