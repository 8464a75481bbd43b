"""Facts, Namespaces, parameters and the authorizer, from a real API server."""

import concurrent.futures

import pytest
from cluster import resource, rule
from harness import ASAN_BINARY, TSAN_BINARY, pod, review, serve, unique, wait_for, write_yaml
from probe import ABSENT, UNKNOWN, belief, policy, release, wait_for_belief, write_probe

ADMISSION = "admissionregistration.k8s.io/v1"


def follow(cluster, policies, *flags, kubeconfig=None, binary=ASAN_BINARY):
    kubeconfig = kubeconfig or cluster.kubeconfig
    return serve("--policies", policies, "--kubeconfig", kubeconfig, *flags, binary=binary, metrics=True)


def write_kubernetes_policy(folder, expression, binding=None, **spec):
    spec |= {"matchConstraints": {"resourceRules": [rule("", ["pods"])]}, "validations": [{"expression": expression}]}
    binding = {"policyName": "test", "validationActions": ["Deny"]} | (binding or {})
    return write_yaml(
        folder / "policy.yaml",
        resource(ADMISSION, "ValidatingAdmissionPolicy", "test", spec=spec),
        resource(ADMISSION, "ValidatingAdmissionPolicyBinding", "test", spec=binding),
    )


def test_a_fact_is_made_changed_and_deleted(cluster, tmp_path):
    subject = release("1", namespace=cluster.namespace())
    with follow(cluster, write_probe(tmp_path, namespace=subject["metadata"]["namespace"])) as server:
        wait_for_belief(server, ABSENT)
        cluster.create(subject)
        wait_for_belief(server, "1")
        cluster.patch(subject, {"data": {"version": "2"}})
        wait_for_belief(server, "2")
        assert server.metric("pratique_fact_objects") == 1
        cluster.delete(subject)
        wait_for_belief(server, ABSENT)


def test_listed_objects_have_their_kind_and_only_the_kept_fields(cluster, tmp_path):
    namespace = cluster.namespace()
    cluster.create(release("1", namespace=namespace) | {"binaryData": {"large": "AAAA"}})
    seen = "facts.it.optMap(o, o.kind + o.data.version + string(has(o.binaryData))).value()"
    with follow(cluster, write_probe(tmp_path, seen, namespace=namespace, keep=["kind", "data"])) as server:
        wait_for_belief(server, "ConfigMap1false")


def test_a_fact_file_overrides_the_cluster(cluster, tmp_path):
    namespace = cluster.namespace()
    cluster.create(release("live", namespace=namespace))
    facts = write_yaml(tmp_path / "facts.yaml", release("file", namespace=namespace))
    with follow(cluster, write_probe(tmp_path, namespace=namespace), "--facts", facts) as server:
        wait_for_belief(server, "file")


def test_a_kind_is_installed_and_removed(cluster, tmp_path):
    version = f"{unique('late')}.example.com/v1"
    probe = write_probe(tmp_path, apiVersion=version, resource="widgets")
    with follow(cluster, probe, "--fact-max-age", "9s") as server:
        wait_for_belief(server, ABSENT)
        assert server.metric("pratique_fact_state", state="not_installed") == 1
        definition = cluster.define(version, "Widget")
        cluster.create(release("1") | {"apiVersion": version, "kind": "Widget"})
        wait_for_belief(server, "1")
        cluster.delete(definition)
        wait_for(lambda: server.metric("pratique_fact_state", state="not_installed"))
        assert belief(server) == ABSENT


def test_a_kind_served_only_at_another_version_is_unknown(cluster, tmp_path):
    group = f"{unique('moved')}.example.com"
    cluster.define(f"{group}/v2", "Widget")
    with follow(cluster, write_probe(tmp_path, apiVersion=f"{group}/v1", resource="widgets")) as server:
        wait_for(lambda: "at v2, but not at v1" in server.log)
        assert belief(server) == UNKNOWN


def test_a_dead_aggregated_api_is_unknown_and_does_not_stop_the_start(cluster, tmp_path):
    group = f"{unique('dead')}.example.com"
    spec = {"group": group, "version": "v1", "groupPriorityMinimum": 1, "versionPriority": 1}
    spec |= {"service": {"namespace": "default", "name": "missing"}, "insecureSkipTLSVerify": True}
    with cluster.holding(resource("apiregistration.k8s.io/v1", "APIService", f"v1.{group}", spec=spec)):
        wait_for(lambda: cluster.request("GET", f"/apis/{group}/v1").status == 503)
        with follow(cluster, write_probe(tmp_path, apiVersion=f"{group}/v1", resource="widgets")) as server:
            wait_for(lambda: "HTTP 503" in server.log)
            assert belief(server) == UNKNOWN


def test_rbac_by_name_is_enough_and_a_refusal_is_unknown(cluster, tmp_path):
    namespace, rbac = cluster.namespace(), "rbac.authorization.k8s.io"
    cluster.create(release("1", namespace=namespace))
    grant = {"apiGroups": [""], "resources": ["configmaps"], "resourceNames": ["release"], "verbs": ["list", "watch"]}
    binding = {
        "roleRef": {"apiGroup": rbac, "kind": "Role", "name": "reader"},
        "subjects": [{"kind": "ServiceAccount", "name": "reader", "namespace": namespace}],
    }
    probe, environment = write_probe(tmp_path, namespace=namespace), cluster.pod_environment(namespace, "reader")
    with serve("--policies", probe, env=environment, binary=ASAN_BINARY) as server:
        wait_for(lambda: "forbidden" in server.log)
        assert belief(server) == UNKNOWN
        cluster.create(resource(f"{rbac}/v1", "Role", "reader", namespace, rules=[grant]))
        cluster.create(resource(f"{rbac}/v1", "RoleBinding", "reader", namespace, **binding))
        wait_for_belief(server, "1")


def test_a_kind_that_is_not_installed_is_absent_without_any_rights(cluster, tmp_path):
    probe = write_probe(tmp_path, apiVersion="nowhere.example.com/v1", resource="widgets")
    with serve("--policies", probe, env=cluster.pod_environment("default", unique("nobody"))) as server:
        wait_for_belief(server, ABSENT)


def limited_to(cluster, verbs, resources, group=""):
    """A kubeconfig with these rights alone. Without list and watch, only lookups can find an object."""
    user = unique("user")
    cluster.grant(user, verbs, resources, group)
    certificate = cluster.client_certificate(user)
    return cluster.write_kubeconfig({"client-certificate": str(certificate.cert), "client-key": str(certificate.key)})


@pytest.mark.parametrize("verbs", [["get", "list", "watch"], ["get", "list"]], ids=["watched", "behind"])
def test_a_selector_sees_a_namespace_made_a_moment_ago(cluster, tmp_path, verbs):
    document = policy("strict", [rule("", ["pods"])], {"expression": "false", "message": "no"})
    document["spec"]["matchConstraints"]["namespaceSelector"] = {"matchLabels": {"strict": "yes"}}
    kubeconfig = limited_to(cluster, verbs, ["namespaces"])
    with follow(cluster, write_yaml(tmp_path / "policy.yaml", document), kubeconfig=kubeconfig) as server:
        for label in ["yes", "no"] * 5:
            response = server.validate(review(pod(namespace=cluster.namespace(labels={"strict": label}))))
            assert response["allowed"] == (label == "no") and "warnings" not in response, response


@pytest.mark.parametrize("namespaced", [True, False])
def test_parameters_made_a_moment_ago_are_found_by_kind(cluster, tmp_path, namespaced):
    group = f"{unique('params')}.example.com"
    kind = "Goose" if namespaced else "Mouse"
    name = "geese" if namespaced else "mice"
    cluster.define(f"{group}/v1", kind, namespaced=namespaced, resource_name=name)
    policies = write_kubernetes_policy(
        tmp_path,
        "object.spec.containers[0].image == params.image",
        {"paramRef": {"name": "allowed", "parameterNotFoundAction": "Deny"}},
        paramKind={"apiVersion": f"{group}/v1", "kind": kind},
    )
    with follow(cluster, policies, kubeconfig=limited_to(cluster, ["get", "list"], [name], group)) as server:
        namespace = cluster.namespace()
        cluster.create(resource(f"{group}/v1", kind, "allowed", namespace if namespaced else "", image="web:1"))
        assert server.allows(pod("web:1", namespace=namespace))
        assert not server.allows(pod("web:2", namespace=namespace))
        assert server.allows(pod("web:1", namespace=cluster.namespace())) != namespaced


def test_the_authorizer_answers_many_reviews_at_once(cluster, tmp_path):
    trusted = unique("trusted")
    cluster.grant(trusted, ["get"], ["secrets"])
    policies = write_kubernetes_policy(tmp_path, "authorizer.group('').resource('secrets').check('get').allowed()")
    users = [trusted if number % 3 == 0 else f"user-{number}" for number in range(60)]
    with follow(cluster, policies, binary=TSAN_BINARY) as server, concurrent.futures.ThreadPoolExecutor(6) as pool:
        responses = list(pool.map(lambda user: server.validate(review(pod(), user=user)), users))
    assert [response["allowed"] for response in responses] == [user == trusted for user in users]


def test_edits_and_changes_race_safely(cluster, tmp_path):
    namespace = cluster.namespace()
    subjects = [cluster.create(release("0", name, namespace)) for name in ("a", "b")]
    with follow(cluster, write_probe(tmp_path, namespace=namespace, name="a"), binary=TSAN_BINARY) as server:
        for version, subject in enumerate(subjects * 3):
            write_probe(tmp_path, namespace=namespace, name=subject["metadata"]["name"])
            cluster.patch(subject, {"data": {"version": f"v{version}"}})
            wait_for(lambda: server.metrics() and belief(server) == f"v{version}")  # noqa: B023


def test_facts_outlast_a_restart_of_the_api_server(fresh_cluster, tmp_path):
    subject = fresh_cluster.create(release("1"))
    with follow(fresh_cluster, write_probe(tmp_path)) as server:
        wait_for_belief(server, "1")
        fresh_cluster.stop_apiserver()
        wait_for(lambda: "cannot follow source" in server.log)
        assert belief(server) == "1"
        fresh_cluster.start_apiserver()
        fresh_cluster.patch(subject, {"data": {"version": "2"}})
        wait_for_belief(server, "2")


def test_a_selector_holds_only_the_objects_with_those_labels(cluster, tmp_path):
    namespace = cluster.namespace()
    subjects = [cluster.create(release("1", name, namespace)) for name in "abc"]
    selector = {
        "matchLabels": {"app": "istiod"},
        "matchExpressions": [
            {"key": "a.b/tier", "operator": "NotIn", "values": ["x", "z"]},
            {"key": "old", "operator": "DoesNotExist"},
        ],
    }
    names = "'only ' + facts.it.map(name, name).join(',')"
    with follow(cluster, write_probe(tmp_path, names, namespace=namespace, name=None, selector=selector)) as server:
        for subject in subjects:
            cluster.patch(subject, {"metadata": {"labels": {"app": "istiod"}}})
        wait_for_belief(server, "only a,b,c")
        cluster.patch(subjects[0], {"metadata": {"labels": {"a.b/tier": "z"}}})
        cluster.patch(subjects[2], {"metadata": {"labels": {"old": ""}}})
        wait_for_belief(server, "only b")


def test_a_fact_is_read_at_the_first_of_its_versions_that_is_served(cluster, tmp_path):
    group, namespace = f"{unique('versions')}.example.com", cluster.namespace()
    definition = cluster.define(f"{group}/v1beta1", "Widget")
    cluster.create(resource(f"{group}/v1beta1", "Widget", "release", namespace))
    fact = {"apiVersion": [f"{group}/v1beta2", f"{group}/v1beta1"], "resource": "widgets", "namespace": namespace}
    with follow(
        cluster, write_probe(tmp_path, "facts.it.value().apiVersion", **fact), "--fact-max-age", "10s"
    ) as server:
        wait_for_belief(server, f"{group}/v1beta1")
        (version,) = definition["spec"]["versions"]
        cluster.patch(definition, {"spec": {"versions": [version, version | {"name": "v1beta2", "storage": False}]}})
        wait_for_belief(server, f"{group}/v1beta2")


def test_the_server_s_version_needs_no_rights(cluster, tmp_path):
    fact = {"apiVersion": "pratique/v1", "resource": "clusterversions", "namespace": None, "name": "cluster"}
    probe = write_probe(tmp_path, "facts.it.value().gitVersion", **fact)
    with serve("--policies", probe, env=cluster.pod_environment("default", unique("nobody"))) as server:
        wait_for_belief(server, cluster.request("GET", "/version").json["gitVersion"])
