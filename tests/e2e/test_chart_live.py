"""The chart on a real API server with RBAC on. The tests do the kubelet's part."""

import base64
import contextlib
import json
import re
import time

import pytest
from cluster import resource, rule
from harness import BINARY, launch, make_certificate, pod, review, wait_for
from release import CA_SECRET, CONFIGURATION, NAME, NAMESPACE, cluster_for_releases, helm, installed
from vap import binding, bound, config_map, policy

MACHINE_CONFIG = resource(
    "machineconfiguration.openshift.io/v1", "MachineConfig", "99-mine", spec={"osImageURL": "os:1"}
)
MACHINE_CONFIG_CONTROLLER = "system:serviceaccount:openshift-machine-config-operator:machine-config-controller"
REPLICA_SETS = "system:serviceaccount:kube-system:replicaset-controller"
EVERYTHING = rule("*", ["*/*"], ["*"])


@pytest.fixture(scope="module")
def cluster():
    with cluster_for_releases() as own:
        own.define(MACHINE_CONFIG["apiVersion"], "MachineConfig", namespaced=False)
        yield own


@contextlib.contextmanager
def running(release, root, keeps_rights=True):
    """Runs the container's command under its service account, with its volumes below `root`."""
    release.mount_volumes(root)
    words = [word.replace("=/", f"={root}/") for word in release.container["args"]]
    with launch([BINARY, *words], release.container["ports"][0]["containerPort"], release.pod_environment()) as server:
        server.host, server.metrics_port = release.address, release.container["ports"][1]["containerPort"]
        wait_for(server.ready, "the pod to be ready")
        yield server
        assert not keeps_rights or not re.search("forbidden|HTTP 40[13]", server.log, re.IGNORECASE)


def entry_names(cluster):
    return sorted(entry["name"].partition(".")[0] for entry in cluster.get(CONFIGURATION)["webhooks"])


def entry_called(cluster, subject, user=""):
    """With no replica up: the entry that refused the write, or None if it was admitted."""
    reply = cluster.dry_run(subject, user=user, groups=["system:masters"] if user else [])
    return None if reply.ok else re.search(r'failed calling webhook "(\w+)', reply.message)[1]


def test_one_install_judges_the_cluster_and_an_upgrade_disturbs_nothing(cluster, tmp_path):
    with installed(cluster) as release, running(release, tmp_path) as server:
        assert "workload-image-tag/" in release.wait_until_judging().message
        assert "workload-image-tag/" in cluster.dry_run(pod("web", namespace="kube-system")).message
        owner = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "web", "uid": "1", "controller": True}
        replacement = cluster.dry_run(pod("web", ownerReferences=[owner]), user=REPLICA_SETS, groups=["system:masters"])
        assert replacement.ok and "workload-image-tag/" in replacement.warnings[0]
        assert "openshift-os-image/" in cluster.dry_run(MACHINE_CONFIG).message
        assert server.metric("pratique_decisions_total", policy="openshift-os-image", action="deny") == 1
        assert server.metric("pratique_fact_state", state="unknown") == 0
        assert wait_for(lambda: server.metric("pratique_policy_uncovered") is not None)
        assert server.metric("pratique_policy_uncovered") == 0

        before = cluster.get(CA_SECRET), cluster.get(CONFIGURATION), release.template
        release.upgrade()
        assert (cluster.get(CA_SECRET), cluster.get(CONFIGURATION), release.template) == before

        release.upgrade(settings={"workload-image-tag": {"action": "warn"}})
        release.mount_volumes(tmp_path)
        warnings = wait_for(lambda: cluster.dry_run(pod("web")).warnings, "the setting to hold with no restart")
        assert "workload-image-tag/" in warnings[0]

        cluster.delete(CONFIGURATION)
        release.upgrade()
        wait_for(lambda: cluster.dry_run(pod("web")).warnings, "an upgrade to undo the way out")

        release.upgrade(settings={})
        assert entry_names(cluster) == ["controllers", "system", "validate"]
    assert cluster.request("GET", cluster.path(CONFIGURATION)).status == 404
    assert cluster.dry_run(pod("web")).ok


def test_a_deleted_secret_comes_back_and_still_belongs_to_the_release(cluster, tmp_path):
    def stored():
        return cluster.request("GET", cluster.path(CA_SECRET))

    with contextlib.ExitStack() as pods:  # which outlive the release, as they do while they drain
        with installed(cluster, {"shutdownDelaySeconds": 0}) as release:
            pods.enter_context(running(release, tmp_path, keeps_rights=False))
            release.wait_until_judging()
            ca = stored().json["data"]
            cluster.delete(CA_SECRET)
            wait_for(lambda: stored().json.get("data") == ca, "the same CA to be back")
            release.upgrade(commonLabels={"changed": "yes"})
            assert (stored().json["data"], stored().json["metadata"]["labels"]["changed"]) == (ca, "yes")

            account, other = cluster.token(NAMESPACE, NAME), resource("v1", "Secret", "other", NAMESPACE)
            assert cluster.dry_run(other, token=account).status == 403
        time.sleep(3)
        assert stored().status == 404


def test_users_policies_get_the_access_that_they_need(cluster, tmp_path):
    namespace = cluster.namespace(labels={"tier": "gold"})
    cluster.create(config_map("limits", namespace, owner="team"))
    expression = (
        "object.data.owner == params.data.owner && namespaceObject.metadata.labels.tier == 'gold'"
        " && authorizer.group('').resource('pods').check('delete').allowed()"
    )
    policies = [
        policy("owner", expression, paramKind={"apiVersion": "v1", "kind": "ConfigMap"}),
        binding("owner", paramRef={"name": "limits", "parameterNotFoundAction": "Deny"}),
    ]
    values = {"policies": {"mine": policies}, "shutdownDelaySeconds": 0}
    with installed(cluster, values) as release, running(release, tmp_path):
        release.wait_until_judging()
        assert cluster.dry_run(config_map("a", namespace, owner="team")).message == ""
        assert "refused by owner" in cluster.dry_run(config_map("a", namespace, owner="other")).message


def test_a_users_own_certificate_is_served(cluster, tmp_path):
    made = make_certificate(tmp_path / "made", hosts=[f"{NAME}.{NAMESPACE}.svc"])
    data = {"tls.crt": made.base64, "tls.key": base64.b64encode(made.key.read_bytes()).decode()}
    values = {"tls": {"existingSecret": "mine", "caBundle": made.cert.read_text()}, "shutdownDelaySeconds": 0}
    with (
        cluster.holding(resource("v1", "Secret", "mine", NAMESPACE, data=data)),
        installed(cluster, values) as release,
        running(release, tmp_path),
    ):
        assert "workload-image-tag/" in release.wait_until_judging().message


def test_with_a_client_ca_only_its_callers_are_heard(cluster, tmp_path):
    values = {"tls": {"clientCA": cluster.ca.cert.read_text()}, "shutdownDelaySeconds": 0}
    with installed(cluster, values) as release, running(release, tmp_path) as server:
        assert not server.validate(review(pod("web")), client=cluster.client_certificate("apiserver"))["allowed"]
        assert server.request("POST", "/validate", json.dumps(review(pod())).encode()).status == 403


def test_with_no_replica_up_only_peoples_writes_are_refused(cluster):
    lenient, excluded = cluster.namespace(), cluster.namespace()
    webhook = {"failOpenNamespaces": [lenient], "excludedNamespaces": [excluded], "failOpenUsers": ["eks:a.b*"]}
    with installed(cluster, {"webhook": webhook}) as release:
        own = pod(namespace=NAMESPACE) | {"spec": release.template["spec"]}
        assert entry_called(cluster, own) is None, "it passes restricted pod security"
        for namespace in ("kube-system", lenient, excluded):
            assert entry_called(cluster, pod(namespace=namespace)) is None
        for user in (
            REPLICA_SETS,
            "system:serviceaccount:argo:argo-rollouts",
            "system:kube-controller-manager",
            "system:node:a",
            "eks:a.b:c",
        ):
            assert entry_called(cluster, pod(), user) is None
        assert entry_called(cluster, MACHINE_CONFIG, MACHINE_CONFIG_CONTROLLER) is None
        assert entry_called(cluster, config_map("unmatched")) is None

        for user in ("", "system:serviceaccount:default:deployer", "not-system:node:a", "eks:axb"):
            assert entry_called(cluster, pod(), user) == "validate"
        assert entry_called(cluster, MACHINE_CONFIG) == "validate"

        release.upgrade(webhook=webhook | {"failurePolicy": "Ignore"})
        assert entry_called(cluster, pod()) is None


def test_an_install_whose_pods_never_start_can_undo_itself(cluster):
    done = helm("install", {}, "--kubeconfig", cluster.kubeconfig, "--rollback-on-failure", "--timeout", "10s")
    assert done.returncode != 0 and "has been uninstalled" in done.stderr, done.stderr
    cluster.settle_webhooks()
    assert entry_called(cluster, pod()) is None


def test_a_policy_for_everything_stops_neither_the_cluster_nor_its_own_upgrade(cluster):
    lease = resource("coordination.k8s.io/v1", "Lease", "leader", "default")
    event = resource("v1", "Event", "a", "default", involvedObject={"namespace": "default"})
    with installed(cluster, {"policies": {"all": bound("all", "true", [EVERYTHING])}}) as release:
        assert entry_called(cluster, config_map("a")) == "validate"
        assert entry_called(cluster, resource("v1", "Namespace", "new")) == "validate"
        assert entry_called(cluster, lease) is None
        assert entry_called(cluster, event) is None
        assert not cluster.may("nobody", "get", "pods")
        release.upgrade(commonLabels={"changed": "everywhere"})

        cluster.restart_apiserver()
        assert entry_called(cluster, config_map("a")) == "validate"
        assert cluster.request("DELETE", cluster.path(CONFIGURATION)).ok
        wait_for(lambda: cluster.dry_run(config_map("a")).ok, "the way out to work")
