/* Mistakes in policies, bindings and settings, and what a loaded set needs from the cluster. */
#include "support/unit.h"

#include "base/buf.h"
#include "support/policy_text.h"

#define MATCH                                                                                      \
    "  matchConstraints: {resourceRules: [{apiGroups: [''], apiVersions: [v1], resources: "        \
    "[pods], operations: [CREATE]}]}\n"
/* Each of these has five lines, so what follows starts on line 6. */
#define POLICY "apiVersion: pratique/v1\nkind: Policy\nmetadata: {name: sample}\nspec:\n" MATCH
#define KUBERNETES_POLICY                                                                          \
    "apiVersion: admissionregistration.k8s.io/v1\nkind: ValidatingAdmissionPolicy\n"               \
    "metadata: {name: sample}\nspec:\n" MATCH
#define RULE "  validations: [{name: always, expression: 'true'}]\n"
#define TUNED(settings)                                                                            \
    POLICY "  params: {strict: false, users: [a], hosts: [], level: warn}\n"                       \
           "  paramConstraints: {hosts: {items: string}, level: {enum: [deny, warn]}}\n" RULE      \
           "---\n{apiVersion: pratique/v1, kind: Settings, spec: {policies: " settings "}}"
#define NESTED(params)                                                                             \
    POLICY RULE                                                                                    \
        "  params: {most: {cpu: 2}, spared: [{image: a}, {image: b, port: 1}], more: []}\n"        \
        "  extraResources: more\n---\n{apiVersion: pratique/v1, kind: Settings, "                  \
        "spec: {policies: {sample: {params: " params "}}}}"
#define BINDING(spec)                                                                              \
    "---\n{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, "  \
    "metadata: {name: b}, spec: {policyName: sample, " spec "}}\n"

static pq_str problems_of(pq_arena *arena, const char *text, bool loads)
{
    pq_diag diag = {.arena = arena};
    pq_buf all = {.arena = arena};
    pq_policy_set *set = load_policy_text(pq_str_of(text), &diag);

    for (size_t i = 0; i < diag.diagnostics.count; i++)
        pq_buf_format(&all, "%s\n", pq_diagnostic_text(arena, &diag.diagnostics.items[i]).ptr);
    if ((set != NULL) != loads)
        fail_msg("%s\ngave: %s", text, pq_buf_text(&all).ptr);
    pq_policy_set_release(set);
    return pq_buf_text(&all);
}

static void mistakes_give_line_and_remedy(void **state)
{
    static const char *const cases[][3] = {
        {POLICY RULE "  validatons: []", "p.yaml:7:3:", "did you mean \"validations\"?"},
        {POLICY "  validations: [{name: a}]", "p.yaml:6:", "lacks \"expression\""},
        {POLICY "  validations: [{name: a, expression: true}]", "p.yaml:6:", "put it in quotes"},
        {POLICY "  validations: [{name: a, expression: '1'}]", "p.yaml:6:", "must give true or"},
        {POLICY "  validations: [{name: a b, expression: 'true'}]", "p.yaml:6:", "no valid name"},
        {POLICY "  validations: [{name: a, expression: 'true', action: Deny}]", ":6:", "\"deny\"?"},
        {POLICY "  validations:\n  - name: a\n    expression: >\n      true &&\n      objet.x",
         "p.yaml:10:7:", "object"},
        {POLICY "  validations:\n  - {name: a, expression: '''a'' == params.nope'}", ":7:", "nope"},
        {POLICY "  validations: [{name: a, expression: 'true'}, {name: a, expression: 'true'}]",
         "p.yaml:6:", "named a too"},
        {POLICY "  validations: [{name: a, forEach: {object: '[]'}, expression: 'true'}]",
         ":6:", "already defined"},
        {POLICY RULE "  facts: {a: {apiVersion: v1, resource: pods, keep: ['a[0]']}}",
         ":7:", "no path to keep"},
        {POLICY RULE "  facts: {a: {apiVersion: apps, resource: daemonsets}}",
         ":7:", "no apiVersion"},
        {POLICY RULE "  facts: {a: {apiVersion: core/v1, resource: pods}}", ":7:", "no apiVersion"},
        {POLICY RULE "---\n" POLICY RULE, "p.yaml:10:", "also defined at p.yaml:1"},
        {"apiVersion: pratique/v1\nkind: policy", "p.yaml:2:", "did you mean \"Policy\"?"},
        {"apiVersion: pratiqe/v1\nkind: Settings", "p.yaml:1:", "did you mean \"pratique/v1\"?"},
        {"apiVersion: admissionregistration.k8s.io/v1beta1\nkind: MutatingAdmissionPolicy",
         "p.yaml:2:", "not supported"},
        {"# nothing\n", "error:", "no policy was found"},
        {TUNED("{sampel: {}}"), "p.yaml:10:", "did you mean \"sample\"?"},
        {TUNED("{workload-image-tag: {}}"), "p.yaml:10:", "add --policies @builtin"},
        {TUNED("{sample: {params: {strikt: true}}}"), ":10:", "did you mean \"strict\"?"},
        {TUNED("{sample: {params: {strict: 'true'}}}"), ":10:", "without quotes"},
        {TUNED("{sample: {params: {users: a}}}"), ":10:", "[brackets]"},
        {TUNED("{sample: {params: {users: [1]}}}"), ":10:", "must be a string"},
        {TUNED("{sample: {params: {hosts: [1.10]}}}"), ":10:", "must be a string"},
        {TUNED("{sample: {params: {level: wran}}}"), ":10:", "did you mean \"warn\"?"},
        {NESTED("{most: {cpu: '4'}}"), ":10:", "most.cpu must be an integer"},
        {NESTED("{spared: [{image: c, port: null}]}"), ":10:", "port must be an integer"},
        {NESTED("{more: [{apiGroup: a, resource: b, path: 'c[*].d'}]}"), ":10:", "no field path"},
        {NESTED("{more: [{apiGroup: a, resource: b, path: null}]}"), ":10:", "must be a string"},
        {TUNED("{sample: {exceptions: [{expires: '2027-03-31T18:00:00.Z'}]}}"),
         ":10:", "a date like"},
        {TUNED("{sample: {exceptions: [{rules: [alway]}]}}"), ":10:", "did you mean \"always\"?"},
        {TUNED("{sample: {exceptions: [{namespaces: []}]}}"), ":10:", "namespaces is empty"},
        {TUNED("{sample: {exceptions: [{expires: 2027-02-30}]}}"), ":10:", "a date like"},
        {TUNED("{sample: {exceptions: [{expires: 31-03-27}]}}"), ":10:", "a date like"},
        {KUBERNETES_POLICY "  validations: [{expression: 'params.x'}]", ":6:", "params"},
        {KUBERNETES_POLICY "  validations: [{expression: '[1].sort() == [1]'}]", ":6:", "sort"},
        {KUBERNETES_POLICY
         "  validations: [{expression: 'true'}]\n" BINDING("validationActions: [Deny, Warn]"),
         "p.yaml:8:", "Deny or Warn"},
    };
    for (size_t i = 0; i < PQ_COUNT(cases); i++) {
        pq_str problems = problems_of(*state, cases[i][0], false);
        assert_holds(problems, cases[i][1]);
        assert_holds(problems, cases[i][2]);
    }
}

static void one_run_reports_every_mistake(void **state)
{
    pq_str problems = problems_of(*state,
                                  POLICY "  descripton: x\n"
                                         "  validations:\n"
                                         "  - {name: a, expression: '1 +'}\n"
                                         "  - {name: b, expression: 'true', hnt: x}\n",
                                  false);
    assert_holds(problems, "p.yaml:6:");
    assert_holds(problems, "p.yaml:8:");
    assert_holds(problems, "p.yaml:9:");
}

static void what_kubernetes_accepts_only_warns(void **state)
{
    assert_holds(problems_of(*state, POLICY RULE "---\n{apiVersion: v1, kind: ConfigMap}", true),
                 "p.yaml:8:1: warning: this \"ConfigMap\" is no policy");
    assert_holds(problems_of(*state,
                             "apiVersion: admissionregistration.k8s.io/v1\n"
                             "kind: ValidatingAdmissionPolicy\nmetadata: {name: samples}\n"
                             "spec:\n" MATCH "  validations: [{expression: 'true'}]\n" BINDING(
                                 "validationActions: [Deny]"),
                             true),
                 "did you mean \"samples\"?");
}

static void an_extra_resource_that_matches_nothing_warns(void **state)
{
    pq_str problems =
        problems_of(*state, NESTED("{more: [{apiGroup: a/v1, resource: Service}]}"), true);

    assert_holds(problems, "\"a/v1\" matches nothing");
    assert_holds(problems, "\"Service\" matches nothing");
}

static pq_str sources_of(pq_arena *arena, const char *text)
{
    pq_diag diag = {.arena = arena};
    pq_buf labels = {.arena = arena};
    pq_policy_set *set = load_policy_text(pq_str_of(text), &diag);

    assert_non_null(set);
    for (size_t i = 0; i < set->sources.count; i++)
        pq_buf_format(&labels, "%s;", set->sources.items[i].label.ptr);
    pq_policy_set_release(set);
    return pq_buf_text(&labels);
}

#define FACTS "  facts: {a: &a {apiVersion: apps/v1, resource: daemonsets, name: x}, b: *a}\n"
#define WITH_PARAMS                                                                                \
    KUBERNETES_POLICY "  paramKind: {apiVersion: v1, kind: ConfigMap}\n"                           \
                      "  validations: [{expression: 'true'}]\n"
#define BOUND(more) BINDING("validationActions: [Deny], " more)

static void a_set_watches_no_more_than_it_reads(void **state)
{
    static const char *const cases[][2] = {
        {POLICY FACTS RULE, "daemonsets.apps x;"},
        {POLICY FACTS RULE "---\n{apiVersion: pratique/v1, kind: Settings, "
                           "spec: {policies: {sample: {action: disabled}}}}",
         ""},
        {WITH_PARAMS, ""},
        {WITH_PARAMS BOUND("paramRef: {name: a, namespace: ops}"), "ConfigMap ops/a;"},
        {WITH_PARAMS BOUND("paramRef: {name: a, namespace: ops}")
             BOUND("paramRef: {name: b, namespace: ops}"),
         "ConfigMap ops/*;"},
        {WITH_PARAMS BOUND("matchResources: {namespaceSelector: {matchLabels: {env: prod}}}"),
         "namespaces;"},
        {WITH_PARAMS BOUND("matchResources: {namespaceSelector: {matchLabels: "
                           "{kubernetes.io/metadata.name: prod}}}"),
         ""},
    };
    for (size_t i = 0; i < PQ_COUNT(cases); i++)
        assert_text(sources_of(*state, cases[i][0]), cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(mistakes_give_line_and_remedy),
        ARENA_TEST(one_run_reports_every_mistake),
        ARENA_TEST(what_kubernetes_accepts_only_warns),
        ARENA_TEST(an_extra_resource_that_matches_nothing_warns),
        ARENA_TEST(a_set_watches_no_more_than_it_reads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
