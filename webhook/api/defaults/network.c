/* Services, Ingresses and NetworkPolicies. */
#include "api/defaults/shapes.h"
#include "doc/edit.h"

/* Stand-ins for what the cluster allocates, so that a policy finds those fields set. */
#define STAND_IN_ADDRESS "10.96.0.0"
#define STAND_IN_NODE_PORT 32767

#define AFFINITY_SECONDS 10800

static void finish_port(pq_arena *arena, pq_value *port)
{
    if (pq_is(pq_get(port, "port"), PQ_INT))
        pq_fill(arena, port, "targetPort", pq_get(port, "port"));
}

static const pq_shape service_port = {
    PQ_FIELDS(PQ_TEXT_OR("protocol", "TCP"), PQ_OMIT_ZERO("targetPort"), PQ_OMIT_ZERO("nodePort")),
    finish_port};

static void fill_affinity(pq_arena *arena, pq_value *spec)
{
    if (!pq_is_text(pq_get(spec, "sessionAffinity"), "ClientIP")) {
        if (pq_get(spec, "sessionAffinityConfig"))
            pq_map_remove(arena, spec, PQ_STR("sessionAffinityConfig"));
        return;
    }
    pq_value *config = pq_fill_map(arena, spec, "sessionAffinityConfig");
    pq_fill_int(arena, pq_fill_map(arena, config, "clientIP"), "timeoutSeconds", AFFINITY_SECONDS);
}

/* As a cluster with only IPv4 does. */
static void fill_addresses(pq_arena *arena, pq_value *spec)
{
    const pq_value *address = pq_fill_text(arena, spec, "clusterIP", STAND_IN_ADDRESS);
    bool is_unbacked = pq_is_text(address, "None") && !pq_get(spec, "selector");
    bool has_families = pq_get(spec, "ipFamilies");
    const pq_value *policy = pq_fill_text(arena, spec, "ipFamilyPolicy",
                                          is_unbacked ? "RequireDualStack" : "SingleStack");

    pq_fill_list(arena, spec, "clusterIPs", address);
    pq_fill_list(arena, spec, "ipFamilies", pq_string(arena, PQ_STR("IPv4")));
    if (is_unbacked && !has_families && !pq_is_text(policy, "SingleStack"))
        pq_append(arena, spec, "ipFamilies", pq_string(arena, PQ_STR("IPv6")));
}

static void fill_node_ports(pq_arena *arena, pq_value *spec, bool is_balancer)
{
    pq_value *ports = pq_edit_dig(spec, "ports");
    int64_t next = STAND_IN_NODE_PORT;

    if (is_balancer && pq_is_text(pq_get(spec, "externalTrafficPolicy"), "Local"))
        pq_fill_int(arena, spec, "healthCheckNodePort", next--);
    if (is_balancer &&
        !pq_is_true(pq_fill(arena, spec, "allocateLoadBalancerNodePorts", &pq_true_value)))
        return;
    PQ_EACH_ITEM (port, ports)
        pq_fill_int(arena, port, "nodePort", next--);
}

static void finish_service_spec(pq_arena *arena, pq_value *spec)
{
    const pq_value *type = pq_get(spec, "type");
    bool is_balancer = pq_is_text(type, "LoadBalancer");
    bool is_on_nodes = is_balancer || pq_is_text(type, "NodePort");

    fill_affinity(arena, spec);
    if (pq_is_text(type, "ExternalName"))
        return;
    if (is_on_nodes || pq_get(spec, "externalIPs"))
        pq_fill_text(arena, spec, "externalTrafficPolicy", "Cluster");
    pq_fill_text(arena, spec, "internalTrafficPolicy", "Cluster");
    fill_addresses(arena, spec);
    if (is_on_nodes)
        fill_node_ports(arena, spec, is_balancer);
}

static const pq_shape service_spec = {
    PQ_FIELDS(PQ_NESTED("ports", &service_port), PQ_STRINGS("selector"),
              PQ_TEXT_OR("type", "ClusterIP"), PQ_TEXT_OR("sessionAffinity", "None"),
              PQ_OMIT_ZERO("publishNotReadyAddresses"), PQ_OMIT_ZERO("healthCheckNodePort")),
    finish_service_spec};

static const pq_shape balancer_status = {PQ_FIELDS(PQ_STRUCT("loadBalancer", NULL))};

const pq_shape pq_service_shape = {
    PQ_FIELDS(PQ_STRUCT("spec", &service_spec), PQ_STRUCT("status", &balancer_status))};

const pq_shape pq_ingress_shape = {
    PQ_FIELDS(PQ_STRUCT("spec", NULL), PQ_STRUCT("status", &balancer_status))};

static void finish_network_policy_spec(pq_arena *arena, pq_value *spec)
{
    if (pq_get(spec, "policyTypes"))
        return;
    pq_append(arena, spec, "policyTypes", pq_string(arena, PQ_STR("Ingress")));
    if (pq_get(spec, "egress"))
        pq_append(arena, spec, "policyTypes", pq_string(arena, PQ_STR("Egress")));
}

static const pq_shape traffic_rule = {
    PQ_FIELDS(PQ_NESTED("ports", PQ_SHAPE(PQ_TEXT_OR("protocol", "TCP"))))};

static const pq_shape network_policy_spec = {PQ_FIELDS(PQ_STRUCT("podSelector", NULL),
                                                       PQ_NESTED("ingress", &traffic_rule),
                                                       PQ_NESTED("egress", &traffic_rule)),
                                             finish_network_policy_spec};

const pq_shape pq_network_policy_shape = {PQ_FIELDS(PQ_STRUCT("spec", &network_policy_spec))};
