"""ValidatingAdmissionPolicies served to a real API server, which also holds their parameters and Namespaces."""

import contextlib

import pytest
from cluster import resource, rule, start_cluster
from harness import serve, unique, wait_for, write_yaml
from vap import binding, bound, config_map, policy

# Enough tries that some objects are made, and used, before the watch has told of them.
ROUNDS = 25
LIMITS = "limits.example.com/v1"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("audit")
    rules = [{"level": "Metadata", "verbs": ["create"], "resources": [{"group": "", "resources": ["configmaps"]}]}]
    audit = write_yaml(folder / "policy.yaml", {"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": rules})
    with start_cluster(f"--audit-policy-file={audit}", "--audit-log-path=audit.log") as own:
        own.define(LIMITS, "Limit")
        yield own


@pytest.fixture
def enforcing(cluster, tmp_path):
    """Serves the documents for ConfigMaps, until the test ends."""
    with contextlib.ExitStack() as stack:

        def start(*documents):
            file = write_yaml(tmp_path / "policies.yaml", *documents)
            server = stack.enter_context(serve("--policies", file, "--kubeconfig", cluster.kubeconfig, metrics=True))
            outside = {"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": ["kube-system"]}
            selector = {"matchExpressions": [outside]}
            stack.enter_context(cluster.webhook(server, [rule("", ["configmaps"])], namespaceSelector=selector))
            cluster.settle_webhooks()
            return server

        yield start


def limited(**reference):
    return [
        policy("size", "size(object.data) <= params.most", paramKind={"apiVersion": LIMITS, "kind": "Limit"}),
        binding("size", paramRef=reference),
    ]


def limit(namespace, most, name="limit", **labels):
    subject = resource(LIMITS, "Limit", name, namespace, most=most)
    subject["metadata"]["labels"] = labels
    return subject


def test_a_parameter_named_a_moment_after_it_was_made_is_found(cluster, enforcing):
    enforcing(*limited(name="limit", parameterNotFoundAction="Deny"))
    for _ in range(ROUNDS):
        namespace = cluster.namespace()
        assert "denied the request" in cluster.dry_run(config_map("a", namespace, a="")).message
        cluster.create(limit(namespace, 1))
        assert cluster.dry_run(config_map("a", namespace, a="")).message == ""
        assert "refused by size" in cluster.dry_run(config_map("a", namespace, a="", b="")).message

    cluster.patch(limit(namespace, 1), {"most": 2})
    wait_for(lambda: cluster.dry_run(config_map("a", namespace, a="", b="")).ok, "the changed parameter")
    cluster.delete(limit(namespace, 1))
    wait_for(lambda: not cluster.dry_run(config_map("a", namespace, a="")).ok, "the parameter to be gone")


def test_a_parameter_selected_a_moment_after_it_was_made_is_found(cluster, enforcing):
    enforcing(*limited(selector={"matchLabels": {"for": "maps"}}, parameterNotFoundAction="Allow"))
    for _ in range(ROUNDS):
        namespace = cluster.namespace()
        cluster.create(limit(namespace, 0, "unselected"))
        assert cluster.dry_run(config_map("a", namespace, a="", b="")).message == ""
        cluster.create(limit(namespace, 1, **{"for": "maps"}))
        assert "refused by size" in cluster.dry_run(config_map("a", namespace, a="", b="")).message

    assert cluster.dry_run(config_map("a", namespace, a="")).ok
    cluster.create(limit(namespace, 0, "stricter", **{"for": "maps"}))
    wait_for(lambda: not cluster.dry_run(config_map("a", namespace, a="")).ok, "every selected parameter to apply")


def test_a_namespace_made_a_moment_ago_is_selected_by_its_labels(cluster, enforcing):
    selected = {"namespaceSelector": {"matchLabels": {"env": "prod"}}}
    expression = "object.data.team == namespaceObject.metadata.labels.team"
    enforcing(policy("team", expression), binding("team", matchResources=selected))
    for _ in range(ROUNDS):
        production = cluster.namespace(labels={"env": "prod", "team": "shop"})
        assert "refused by team" in cluster.dry_run(config_map("a", production, team="other")).message
        assert cluster.dry_run(config_map("a", production, team="shop")).message == ""
        reply = cluster.dry_run(config_map("a", cluster.namespace(labels={"env": "dev"}), team="other"))
        assert (reply.message, reply.warnings) == ("", [])


def test_the_authorizer_answers_for_the_requests_user(cluster, enforcing):
    owner, guest = unique("owner"), unique("guest")
    cluster.grant(owner, ["create", "delete"], ["configmaps"])
    cluster.grant(guest, ["create"], ["configmaps"])
    server = enforcing(*bound("may-delete", "authorizer.requestResource.check('delete').allowed()"))
    for _ in range(3):
        assert cluster.dry_run(config_map("a"), user=owner).message == ""
        assert "refused by may-delete" in cluster.dry_run(config_map("a"), user=guest).message
    assert cluster.dry_run(config_map("a"), user=guest, groups=["system:masters"]).ok
    assert server.metric("pratique_cluster_questions_total", result="cached") > 0

    cluster.grant(guest, ["delete"], ["configmaps"])
    wait_for(lambda: cluster.dry_run(config_map("a"), user=guest).ok, "the cached refusal to end")


def test_an_unbound_policy_does_nothing_and_the_server_says_so(cluster, enforcing):
    server = enforcing(policy("loose", "false"), *bound("tied", "object.metadata.name != 'bad'"))
    reply = cluster.dry_run(config_map("good"))
    assert (reply.message, reply.warnings) == ("", [])
    assert "loose" not in cluster.dry_run(config_map("bad")).message
    assert "refused by tied" in cluster.dry_run(config_map("bad")).message
    assert any("unbound" in line and "loose" in line for line in server.log.splitlines())
    assert server.metric("pratique_policies_unbound") == 1


def test_the_api_server_converts_to_the_version_that_a_policy_names(cluster, tmp_path):
    target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}
    spec = {"scaleTargetRef": target, "maxReplicas": 2, "targetCPUUtilizationPercentage": 99}
    old_style = resource("autoscaling/v1", "HorizontalPodAutoscaler", "web", "default", spec=spec)
    rules = [rule("autoscaling", ["horizontalpodautoscalers"]) | {"apiVersions": ["v2"]}]
    exact = {"resourceRules": rules, "matchPolicy": "Exact"}
    documents = bound("equivalent", "object.spec.metrics[0].resource.target.averageUtilization < 90", rules)
    documents += bound("exact", "false", matchConstraints=exact)
    with serve("--policies", write_yaml(tmp_path / "a.yaml", *documents)) as server, cluster.webhook(server, rules):
        message = wait_for(lambda: cluster.dry_run(old_style).message, "the first denial")
    assert "refused by equivalent" in message
    assert "refused by exact" not in message


def test_the_client_gets_the_reason_and_the_audit_log_the_annotations(cluster, enforcing):
    validations = [{"expression": "object.data.owner != 'nobody'", "reason": "Forbidden"}]
    annotations = [{"key": "owner", "valueExpression": "'owned by ' + object.data.owner"}]
    enforcing(
        *bound("owner.example.com", "", validations=validations, auditAnnotations=annotations),
        policy("noted", "false"),
        binding("noted", validationActions=["Audit"]),
    )
    reply = cluster.dry_run(config_map("a", owner="nobody"))
    assert (reply.status, reply.json["reason"]) == (403, "Forbidden")

    assert cluster.dry_run(config_map("a", owner="us")).ok
    log = cluster.folder / "audit.log"
    (event,) = wait_for(lambda: [line for line in log.read_text().splitlines() if '"owned by us"' in line], "the event")
    assert "refused by noted" in event
