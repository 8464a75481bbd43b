/* Built-in kinds are compared with a real server's discovery in e2e/test_defaults.py. */
#include "api/kinds.h"

#include "support/unit.h"

static void custom_kinds_get_the_usual_plural(void **state)
{
    static const char *const rows[][2] = {
        {"Rollout", "rollouts"},
        {"ClusterPolicy", "clusterpolicies"},
        {"Gateway", "gateways"},
        {"Prometheus", "prometheuses"},
        {"Elasticsearch", "elasticsearches"},
        {"SecurityContextConstraints", "securitycontextconstraints"},
        {"", "s"},
    };

    for (size_t i = 0; i < PQ_COUNT(rows); i++)
        assert_text(pq_kind_resource(*state, PQ_STR("example.com"), pq_str_of(rows[i][0])),
                    rows[i][1]);
}

static void a_definition_may_choose_another_plural(void **state)
{
    static const struct {
        const char *kind, *resource;
        bool expected;
    } rows[] = {
        {"Gateway", "gateways", true},
        {"Gateway", "gatewaies", true},
        {"Redis", "redis", true},
        {"Redis", "redises", true},
        {"Analysis", "analyses", true},
        {"Index", "indices", true},
        {"NetworkAttachmentDefinition", "network-attachment-definitions", true},
        {"Pod", "pod", false},
        {"Pod", "podtemplates", false},
        {"Application", "applicationsets", false},
        {"ApplicationSet", "applications", false},
        {"Pod", "", false},
    };

    (void)state;
    for (size_t i = 0; i < PQ_COUNT(rows); i++)
        if (pq_kind_may_be(pq_str_of(rows[i].kind), pq_str_of(rows[i].resource)) !=
            rows[i].expected)
            fail_msg("%s as %s", rows[i].kind, rows[i].resource);
}

static void a_scope_belongs_to_a_kind_in_its_group(void **state)
{
    static const struct {
        const char *group, *kind;
        pq_scope expected;
    } rows[] = {
        {"", "Node", PQ_CLUSTER_SCOPE},
        {"", "Nod", PQ_ANY_SCOPE},
        {"example.com", "Node", PQ_ANY_SCOPE},
        {"argoproj.io", "Application", PQ_NAMESPACED},
        {"argoproj.io", "ClusterWorkflowTemplate", PQ_CLUSTER_SCOPE},
        {"core.cnrm.cloud.google.com", "ConfigConnector", PQ_CLUSTER_SCOPE},
        {"compute.cnrm.cloud.google.com", "ComputeDisk", PQ_NAMESPACED},
        {"extensions.gardener.cloud", "Cluster", PQ_CLUSTER_SCOPE},
        {"extensions.gardener.cloud", "OperatingSystemConfig", PQ_NAMESPACED},
        {"machineconfiguration.openshift.io", "MachineConfig", PQ_CLUSTER_SCOPE},
        {"notistio.io", "Gateway", PQ_ANY_SCOPE},
    };

    (void)state;
    for (size_t i = 0; i < PQ_COUNT(rows); i++)
        if (pq_kind_scope(pq_str_of(rows[i].group), pq_str_of(rows[i].kind)) != rows[i].expected)
            fail_msg("%s in \"%s\"", rows[i].kind, rows[i].group);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(custom_kinds_get_the_usual_plural),
        cmocka_unit_test(a_definition_may_choose_another_plural),
        cmocka_unit_test(a_scope_belongs_to_a_kind_in_its_group),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
