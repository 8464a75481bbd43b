"""`pratique registration`, and that the chart derives the same objects from the same policies."""

import json

import pytest
import yaml
from cluster import resource, rule
from harness import make_certificate, pod, pratique, serve, unique, wait_for, write_yaml
from release import NAMESPACE, of_kind, only, render
from vap import FEATURES, binding, bound, config_map, policy

KINDS = ("ServiceAccount", "ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding", "Secret")
EVERYTHING = rule("*", ["*"])
LEASES = rule("coordination.k8s.io", ["leases"], ["DELETE"])


def own_policy(**spec):
    spec = {
        "description": "A user's own.",
        "matchConstraints": {"resourceRules": [rule("example.com", ["widgets"])]},
        "validations": [{"name": "never", "expression": "true", "message": "never"}],
    } | spec
    return resource("pratique/v1", "Policy", "own", spec=spec)


def settings(policies):
    return {"apiVersion": "pratique/v1", "kind": "Settings", "spec": {"policies": policies}}


def fact(name_of_resource, **more):
    return {"apiVersion": "v1", "resource": name_of_resource, **more}


def printed(*flags):
    done = pratique("registration", *flags)
    assert done.returncode == 0, done.stderr
    return list(yaml.safe_load_all(done.stdout))


def printed_for(folder, *documents):
    return printed("--policies", write_yaml(folder / "policies.yaml", *documents))


def entries(objects):
    webhooks = only(objects, "ValidatingWebhookConfiguration")["webhooks"]
    return {entry["name"].partition(".")[0]: entry for entry in webhooks}


def registered(entry):
    return {
        (group, name, operation)
        for each in entry["rules"]
        for group in each["apiGroups"]
        for name in each["resources"]
        for operation in each["operations"]
    }


def granted(objects):
    return {
        (role["metadata"].get("namespace"), each["resources"][0], *each.get("resourceNames", []))
        for role in of_kind(objects, "Role", "ClusterRole")
        for each in role["rules"]
    }


def comparable(value):
    """Without Helm's labels, and with every list in one order."""
    if isinstance(value, dict):
        return {key: comparable(member) for key, member in value.items() if key != "labels"}
    if isinstance(value, list):
        return sorted(map(comparable, value), key=lambda item: json.dumps(item, sort_keys=True))
    return value


def own(*documents, shipped=False):
    return {"shippedPolicies": shipped, "policies": {"mine": list(documents)}}


def with_params(kind, *references):
    bindings = [binding(f"a-{i}", policyName="a", paramRef=each) for i, each in enumerate(references)]
    beside = resource("example.com/v1", kind, "a")
    return own(policy("a", "true", paramKind={"apiVersion": "example.com/v1", "kind": kind}), *bindings, beside)


VALUES = {
    "shipped": {},
    "disabled": {"settings": {name: {"action": "disabled"} for name in ("openshift-os-image", "workload-image-tag")}},
    "other writers": {
        "settings": {
            "openshift-os-image": {"params": {"trustedUsers": ["backup.(prod)+*", 'a"b\\c<d>é']}},
            "workload-image-tag": {"params": {"controllerUsers": ["system:serviceaccount:*:kruise"]}},
        }
    },
    "extra resources": {
        "settings": {
            "workload-image-tag": {
                "params": {"extraPodSpecs": [{"apiGroup": "example.com", "resource": "apps", "path": "spec.pod"}]}
            }
        }
    },
    "settings in a file": own(settings({"gardener-agent-version": {"action": "disabled"}}), shipped=True),
    "nothing enabled": own(own_policy(), settings({"own": {"action": "disabled"}})),
    "facts": own(
        own_policy(
            facts={
                "one": fact("configmaps", namespace="logging", name="agent"),
                "again": fact("configmaps", namespace="logging", name="agent", keep=["data"]),
                "some": fact("pods", namespace="logging"),
                "secret": fact("secrets", namespace=NAMESPACE, name="licence"),
                "all": {"apiVersion": "storage.k8s.io/v1", "resource": "storageclasses"},
            }
        )
    ),
    "writers": own(own_policy(params={"admins": ["root", "ci-*"]}, trustedWriters=["admins"])),
    "vital": own(*bound("a", "true", [EVERYTHING, LEASES, rule("", ["events", "pods/*", "pods/log", "*/scale"])])),
    "authorizer": own(*bound("a", "true &&\nauthorizer.path('/metrics').check('get').allowed()")),
    "unbound": own(policy("a", "true")),
    **{
        f"params of kind {kind}": with_params(kind, {"name": "a"}, {"name": "b"})
        for kind in ("Policy", "Gateway", "Mesh", "Class", "Box", "Constraints")
    },
    "params in one namespace": with_params(
        "Limit", {"name": "a", "namespace": "x"}, {"selector": {}, "namespace": "x"}
    ),
    "params of one name": with_params("Limit", {"name": "a", "namespace": "x"}, {"name": "a"}),
    "namespaces by name": own(
        policy("a", "true"),
        binding("a", matchResources={"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "x"}}}),
    ),
    **{name: own(*entry["policies"]) for name, entry in FEATURES.items()},
}


@pytest.mark.parametrize("name", VALUES)
def test_the_chart_derives_what_the_binary_prints(name, tmp_path):
    rendered = render(VALUES[name])
    for file, text in only(rendered, "ConfigMap")["data"].items():
        (tmp_path / file).write_text(text)
    flags = ["--policies", "@builtin"] if VALUES[name].get("shippedPolicies", True) else []
    flags += ["--policies", tmp_path, "--ca-secret", f"{NAMESPACE}/pratique-ca", "--port", 10250]
    assert comparable(of_kind(rendered, *KINDS, "ValidatingWebhookConfiguration")) == comparable(printed(*flags))


def test_the_shipped_policies_need_no_wildcard_and_no_write():
    objects = printed()
    for each in only(objects, "ClusterRole")["rules"]:
        assert set(each["verbs"]) <= {"get", "list", "watch"}
        assert "*" not in str(each)
    assert (None, "configmaps", "machine-config-osimageurl") in granted(objects)
    assert not of_kind(objects, "Role", "Secret")
    assert objects[-1]["kind"] == "ValidatingWebhookConfiguration"
    assert {name: entry["failurePolicy"] for name, entry in entries(objects).items()} == {
        "validate": "Fail",
        "controllers": "Ignore",
        "system": "Ignore",
    }


def test_json_holds_the_same_objects():
    flags = ["--name", "no", "--namespace", "1e3"]
    assert json.loads(pratique("registration", "--output", "json", *flags).stdout)["items"] == printed(*flags)


def test_a_disabled_policy_asks_for_nothing(tmp_path):
    file = write_yaml(tmp_path / "settings.yaml", settings({"gardener-agent-version": {"action": "disabled"}}))
    assert "gardener" in str(printed())
    assert "gardener" not in str(printed("--policies", "@builtin", "--policies", file))


def test_facts_are_granted_as_narrowly_as_an_install_allows(tmp_path):
    assert granted(printed_for(tmp_path, *VALUES["facts"]["policies"]["mine"])) == {
        (None, "configmaps", "agent"),
        (None, "storageclasses"),
        (None, "validatingwebhookconfigurations", "pratique"),
        ("logging", "pods"),
        (NAMESPACE, "secrets", "licence"),
    }


def test_a_binding_narrows_a_policy_for_everything(tmp_path):
    narrow = binding("a", matchResources={"resourceRules": [rule("apps", ["deployments"], ["CREATE"])]})
    objects = printed_for(tmp_path, policy("a", "true", [EVERYTHING]), narrow)
    assert registered(entries(objects)["validate"]) == {("apps", "deployments", "CREATE")}


def test_an_unbound_policy_is_not_registered_and_a_warning_says_so(tmp_path):
    done = pratique("registration", "--policies", write_yaml(tmp_path / "a.yaml", policy("a", "true")))
    assert done.returncode == 0
    assert "unbound" in done.stderr
    assert "configmaps" not in done.stdout


def test_the_output_connects_a_real_cluster(fresh_cluster, tmp_path):
    cluster, namespace = fresh_cluster, unique("webhook")
    cluster.namespace(namespace)
    rules = [EVERYTHING, LEASES, rule("", ["pods", "pods/*", "pods/log"])]
    file = write_yaml(tmp_path / "a.yaml", *bound("a", "request.name != 'bad'", rules))
    lease = resource("coordination.k8s.io/v1", "Lease", "bad", "default")
    with serve("--policies", file, metrics=True) as server:
        flags = ["--policies", file, "-n", namespace, "--url", server.url, "--ca-bundle", server.certificate.cert]
        cluster.kubectl("apply", "-f", "-", stdin=pratique("registration", *flags).stdout, check=True)
        cluster.settle_webhooks()
        assert cluster.dry_run(pod()).ok
        assert cluster.dry_run(config_map("bad", namespace)).ok

        for subject, user, entry in [
            (pod(name="bad"), "", "validate"),
            (resource("v1", "Namespace", "bad"), "", "validate"),
            (config_map("bad"), "system:node:a", "controllers"),
            (config_map("bad", "kube-system"), "", "system"),
            (config_map("bad", "kube-system"), "system:node:a", "system"),
        ]:
            before = server.metric("pratique_reviews_total", result="denied")
            message = cluster.dry_run(subject, user=user, groups=["system:masters"] if user else []).message
            assert f'"{entry}.pratique.svc" denied' in message
            assert server.metric("pratique_reviews_total", result="denied") == before + 1

        cluster.create(lease)
        assert '"vital.pratique.svc" denied' in cluster.request("DELETE", cluster.path(lease)).message
    wait_for(lambda: cluster.request("DELETE", cluster.path(lease)).ok, "Leases to fail open")


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--name", "Web_Hook"], '--name "Web_Hook" is not a valid name'),
        (["--namespace", "a'b"], "--namespace"),
        (["--ca-secret", "pratique-ca"], "NAMESPACE/NAME"),
        (["--ca-secret", "a/b..c"], "NAMESPACE/NAME"),
        (["--url", "http://localhost/validate"], "https://HOST:PORT/validate"),
        (["--url", "https://localhost:8443"], "https://HOST:PORT/validate"),
        (["--url", "https://localhost/validate", "--port", "1"], "write the port in the URL"),
        (["--ca-bundle", "tls.key"], "private key"),
        (["--ca-bundle", "/dev/null"], "no PEM certificate"),
        (["--ca-bundle", "missing.crt"], "missing.crt"),
        (["--ca-bundle", "tls.crt", "--ca-secret", "a/b"], "not both"),
        (["--policies", "missing"], "missing"),
    ],
)
def test_a_wrong_flag_prints_nothing_to_apply(flags, complaint, tmp_path):
    make_certificate(tmp_path)
    done = pratique("registration", *flags, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert complaint in done.stderr
