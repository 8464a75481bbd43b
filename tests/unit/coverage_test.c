#include "support/unit.h"

#include "doc/documents.h"
#include "policy/set.h"
#include "registration/coverage.h"

#define RULE(group, version, resources, operations)                                                \
    "{apiGroups: ['" group "'], apiVersions: ['" version "'], resources: [" resources              \
    "], operations: [" operations "]}"
#define PODS RULE("", "v1", "pods", "CREATE")
#define EVERYTHING RULE("*", "*", "'*'", "'*'")

#define POLICY                                                                                     \
    "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy,"               \
    " metadata: {name: p}, spec: {matchConstraints: {resourceRules: [%s]},"                        \
    " validations: [{expression: 'true'}]}}"
#define BINDING                                                                                    \
    "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding,"        \
    " metadata: {name: b}, spec: {policyName: p, validationActions: [Deny],"                       \
    " matchResources: {resourceRules: [%s]}}}"

typedef struct {
    const char *matched, *bound, *webhooks, *gap;
} coverage_case;

static const coverage_case cases[] = {
    {PODS, "", "{rules: [" PODS "]}", ""},
    {PODS, "", "{rules: [" EVERYTHING "]}", ""},
    {PODS, "", "", "CREATE pods"},
    {RULE("apps", "v1", "deployments", "CREATE"), "", "{rules: [" PODS "]}",
     "CREATE deployments.apps"},
    {RULE("", "v1", "pods", "CREATE, DELETE"), "", "{rules: [" PODS "]}", "DELETE pods"},
    {RULE("", "v1", "pods", "CREATE, DELETE"), "",
     "{rules: [" PODS "]}, {rules: [" RULE("", "v1", "pods", "DELETE") "]}", ""},
    {RULE("", "v1", "pods/exec", "CONNECT"), "", "{rules: [" EVERYTHING "]}", "CONNECT pods/exec"},
    {RULE("", "v1", "pods/exec", "CONNECT"), "", "{rules: [" RULE("", "v1", "'pods/*'", "'*'") "]}",
     ""},
    {RULE("", "v2", "pods", "CREATE"), "", "{rules: [" PODS "]}", ""},
    {RULE("", "v2", "pods", "CREATE"), "", "{matchPolicy: Exact, rules: [" PODS "]}",
     "CREATE pods"},
    {RULE("", "*", "pods", "CREATE"), "", "{matchPolicy: Exact, rules: [" PODS "]}", "CREATE pods"},
    {PODS, "", "{objectSelector: {matchLabels: {pratique/exceptions: 'true'}}, rules: [" PODS "]}",
     "CREATE pods"},
    {PODS, "", "{rules: []}", "CREATE pods"},
    {EVERYTHING, "", "{rules: [" PODS "]}", "CREATE *.*"},
    {EVERYTHING, PODS, "{rules: [" PODS "]}", ""},
};

static void gaps_are_named(void **state)
{
    for (const coverage_case *each = cases; each < cases + PQ_COUNT(cases); each++) {
        pq_diag diag = {.arena = *state};
        pq_file file = {"p.yaml", pq_str_format(*state, "---\n" POLICY "\n---\n" BINDING,
                                                each->matched, each->bound)};
        pq_policy_set *set = pq_policy_set_load(&(pq_files){&file, 1}, NULL, &diag);
        pq_values configuration = {0};

        pq_documents_parse(*state, "c.yaml",
                           pq_str_format(*state, "webhooks: [%s]", each->webhooks), &configuration,
                           &diag);
        pq_diag_print(&diag, stderr);
        assert_int_equal(diag.errors, 0);
        assert_text(pq_coverage_find_gaps(*state, set, configuration.items[0])[0], each->gap);
        pq_policy_set_release(set);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {ARENA_TEST(gaps_are_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
