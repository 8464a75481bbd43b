"""Gatekeeper's constraints. The expected verdicts follow its source; Gatekeeper itself is not run."""

import json

import pytest
import yaml
from cluster import resource
from harness import pod, pratique, review, serve, write_yaml
from imported import constraint, findings, kinds, named, says, template, workload
from vap import config_map

NEVER = template("Never", "false")


def namespace(name, **labels):
    return {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels}}


def generated(prefix):
    return pod() | {"metadata": {"generateName": prefix, "namespace": "shop"}}


SUBJECTS = {
    "pod": pod(name="web-1", namespace="shop", labels={"tier": "web"}),
    "system": pod(name="dns", namespace="kube-system"),
    "generated": generated("web-"),
    "deployment": workload("Deployment", pod(name="old-web", namespace="shop")),
    "namespace": review(namespace("shop", stage="live"), namespace="shop"),
    "role": resource("rbac.authorization.k8s.io/v1", "ClusterRole", "view"),
    "custom": review(resource("zoo.example/v1", "Mouse", "jerry", "shop"), resource="mice"),
    "debug": review(*[pod(name="db", namespace="shop")] * 2, subresource="ephemeralcontainers"),
    "status": review(*[pod(name="db", namespace="shop")] * 2, subresource="status"),
    "scale": review(*[resource("autoscaling/v1", "Scale", "db", "shop")] * 2, subresource="scale"),
    "delete": review(None, pod(name="db", namespace="shop")),
}
SUBJECTS["scale"]["request"]["resource"] = {"group": "apps", "version": "v1", "resource": "deployments"}
ALL = set(SUBJECTS) - {"status", "delete"}
MATCHES = {
    "nothing": ({}, ALL),
    "pods": ({"kinds": kinds("", "Pod")}, {"pod", "system", "generated", "debug"}),
    "two-items": ({"kinds": kinds("", "Namespace") + kinds("apps", "Deployment")}, {"namespace", "deployment"}),
    "wrong-group": ({"kinds": kinds("", "Deployment")}, set()),
    "any-group": ({"kinds": [{"kinds": ["Deployment", "Mouse"]}]}, {"deployment", "custom"}),
    "any-kind": ({"kinds": kinds("apps", "*")}, {"deployment"}),
    "odd-plural": ({"kinds": kinds("zoo.example", "Mouse")}, {"custom"}),
    "other-custom": ({"kinds": kinds("zoo.example", "Cat")}, set()),
    "scale": ({"kinds": kinds("autoscaling", "Scale")}, {"scale"}),
    "cluster": ({"scope": "Cluster"}, {"namespace", "role"}),
    "namespaced": ({"scope": "Namespaced"}, ALL - {"namespace", "role"}),
    "prefix": ({"namespaces": ["kube-*"]}, {"system", "role"}),
    "suffix": ({"namespaces": ["*op"]}, ALL - {"system"}),
    "excluded": ({"excludedNamespaces": ["*ho*"]}, {"system", "role"}),
    "name": ({"name": "dns"}, {"system"}),
    "name-prefix": ({"name": "web-*"}, {"pod", "generated"}),
    "name-suffix": ({"name": "*-"}, set()),
    "labels": ({"labelSelector": {"matchLabels": {"tier": "web"}}}, {"pod"}),
    "namespace-labels": ({"namespaceSelector": {"matchLabels": {"stage": "live"}}}, ALL - {"system"}),
    "all-parts": ({"kinds": kinds("", "Pod"), "namespaces": ["shop"], "name": "d*", "source": "Original"}, {"debug"}),
}


@pytest.mark.parametrize("subject", SUBJECTS)
def test_each_part_of_match(tmp_path, subject):
    documents = [NEVER] + [constraint("Never", name, match=match) for name, (match, _) in MATCHES.items()]
    facts = [namespace("shop", stage="live"), namespace("kube-system")]
    found = findings(tmp_path, documents, SUBJECTS[subject], facts=facts)
    wanted = {(name, "deny") for name, (_, matched) in MATCHES.items() if subject in matched}
    assert {(each["policy"], each["action"]) for each in found} == wanted


def test_removing_a_label_does_not_escape(tmp_path):
    live = {"matchLabels": {"stage": "live"}}
    documents = [constraint("Never", key.lower(), match={key: live}) for key in ("labelSelector", "namespaceSelector")]
    assert len(findings(tmp_path, [NEVER, *documents], review(namespace("a"), namespace("a", stage="live")))) == 2


def test_a_manifest_without_a_namespace_is_not_denied_on_a_guess(tmp_path):
    documents = [
        constraint("Never", key.lower(), match={key: ["shop"]}) for key in ("namespaces", "excludedNamespaces")
    ]
    file = write_yaml(tmp_path / "policies.yaml", NEVER, *documents)
    manifest = json.dumps(resource("v1", "ConfigMap", "a"))
    found = json.loads(pratique("check", "--policies", file, "--output", "json", "-", stdin=manifest).stdout)[
        "findings"
    ]
    assert {each["policy"]: each["action"] for each in found} == {"excludednamespaces": "deny", "namespaces": "warn"}


def scoped(**points):
    actions = [{"action": action, "enforcementPoints": [{"name": name}]} for action, name in points.items()]
    return {"enforcementAction": "scoped", "scopedEnforcementActions": actions}


ACTIONS = {
    "default": ({}, "deny", "deny"),
    "deny": ({"enforcementAction": "deny"}, "deny", "deny"),
    "warn": ({"enforcementAction": "warn"}, "warn", "warn"),
    "dryrun": ({"enforcementAction": "dryrun"}, "audit", "audit"),
    "both": (scoped(warn="validation.gatekeeper.sh", deny="audit.gatekeeper.sh"), "warn", "deny"),
    "strongest": (scoped(dryrun="*", deny="validation.gatekeeper.sh"), "deny", "audit"),
    "audit-only": (scoped(warn="audit.gatekeeper.sh"), None, "warn"),
    "elsewhere": (scoped(deny="vap.k8s.io"), None, None),
}


def test_each_enforcement_action_at_admission_and_in_an_audit(module_cluster, tmp_path):
    documents = [
        constraint("Never", name, match={"kinds": kinds("", "ConfigMap"), "name": name}, **spec)
        for name, (spec, _, _) in ACTIONS.items()
    ]
    file = write_yaml(tmp_path / "policies.yaml", NEVER, *documents)
    with serve("--policies", file) as server:
        for name, (_, action, _) in ACTIONS.items():
            reply = server.validate(review(config_map(name)))
            signs = {"deny": not reply["allowed"], "warn": "warnings" in reply, "audit": "auditAnnotations" in reply}
            assert next((key for key, sign in signs.items() if sign), None) == action, name

    with module_cluster.holding(*map(config_map, ACTIONS)):
        done = pratique("audit", "--policies", file, "--kubeconfig", module_cluster.kubeconfig, "--output", "json")
    found = {each["policy"]: each["action"] for each in json.loads(done.stdout)["findings"]}
    assert found == {name: action for name, (_, _, action) in ACTIONS.items() if action}


def test_parameters_get_the_defaults_of_the_schema(tmp_path):
    item = {"type": "object", "properties": {"port": {"type": "integer", "default": 80}}}
    properties = {"mode": {"default": "strict"}, "ports": {"type": "array", "items": item}}
    properties |= {"nested": {"default": {}, **item}, "byName": {"additionalProperties": item}}
    shown = "variables.params == null ? 'none' : '%s'.format([variables.params])"
    given = {"absent": None, "empty": {}, "given": {"mode": None, "ports": [{}, {"port": 1}], "byName": {"a": {}}}}
    documents = [constraint("Shows", name, parameters=each) for name, each in given.items()]
    documents.append(template("Shows", says(shown), schema={"type": "object", "properties": properties}))
    assert [each["message"].replace(" ", "").replace('"', "") for each in findings(tmp_path, documents, pod())] == [
        "none",
        "{mode:strict,nested:{port:80}}",
        "{byName:{a:{port:80}},mode:strict,nested:{port:80},ports:[{port:80},{port:1}]}",
    ]


def test_every_false_validation_counts_and_conditions_see_variables(tmp_path):
    source = {"variables": named(name="params.metadata.name"), "matchCondition": named(on="variables.name == 'on'")}
    documents = [template("Two", "false", "true", "1 > 2", **source), constraint("Two", "on"), constraint("Two", "off")]
    assert [(each["policy"], each["rule"]) for each in findings(tmp_path, documents, pod())] == [
        ("on", "validation-1"),
        ("on", "validation-3"),
    ]


@pytest.mark.parametrize(("failure", "action"), [("Fail", "deny"), ("Ignore", "audit")])
def test_the_failure_policy_decides_on_an_error(tmp_path, failure, action):
    documents = [template("Broken", "object.nothing", failurePolicy=failure), constraint("Broken", "broken")]
    assert [each["action"] for each in findings(tmp_path, documents, pod())] == [action]


def test_a_delete_is_judged_by_a_template_that_asks_for_it(tmp_path):
    name = says("variables.anyObject.metadata.name")
    listing = template("Lists", name)
    listing["spec"]["targets"][0]["operations"] = ["DELETE"]
    templates = [listing, template("Tests", name | {"expression": 'request.operation != "DELETE"'}), NEVER]
    documents = templates + [constraint(kind, "same") for kind in ("Lists", "Tests", "Never")]
    found = findings(tmp_path, documents, review(None, pod(name="db")))
    assert [(each["policy"], each["message"]) for each in found] == [("lists.same", "db"), ("tests.same", "db")]


def test_the_config_excludes_namespaces_from_a_process(tmp_path):
    entries = [{"excludedNamespaces": [name], "processes": [name]} for name in ("webhook", "audit")]
    entries.append({"excludedNamespaces": ["kube-*"], "processes": ["*"]})
    config = resource("config.gatekeeper.sh/v1alpha1", "Config", "config", spec={"match": entries})
    subjects = [pod(namespace=name) for name in ("webhook", "audit", "kube-system")]
    found = findings(tmp_path, [NEVER, constraint("Never", "never"), config], *subjects)
    assert [each["namespace"] for each in found] == ["audit"]


def test_registration_covers_the_kinds_and_no_more(tmp_path):
    match = {"kinds": kinds("", "Pod") + kinds("networking.k8s.io", "Ingress") + kinds("zoo.example", "Mouse")}
    documents = [NEVER, constraint("Never", "never", match=match), template("Unused", "false")]
    done = pratique("registration", "--policies", write_yaml(tmp_path / "p.yaml", *documents), check=True)
    assert "this template does nothing" in done.stderr
    (configuration,) = [each for each in yaml.safe_load_all(done.stdout) if "webhooks" in each]
    rules = [rule for entry in configuration["webhooks"] for rule in entry["rules"]]
    assert {(rule["apiGroups"][0], name) for rule in rules for name in rule["resources"]} == {
        ("", "pods"),
        ("", "pods/ephemeralcontainers"),
        ("", "pods/resize"),
        ("networking.k8s.io", "ingresses"),
        ("zoo.example", "*"),
    }
    assert {name for rule in rules for name in rule["operations"]} == {"CREATE", "UPDATE"}
