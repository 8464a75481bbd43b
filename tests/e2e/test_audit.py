"""`pratique audit` on a real API server, and on a mock for faults in paging."""

import base64
import itertools
import json
import os
import pty
import subprocess
import time

import pytest
from cluster import resource, rule
from harness import ASAN_BINARY, BINARY, PATIENCE, free_port, pod, pratique, unique, wait_for, write_yaml
from mock_api import DISCOVERY, mock_api, status
from probe import policy, release, write_probe

MARKED = {"expression": "!has(object.metadata.labels) || !('marked' in object.metadata.labels)", "message": "marked"}


def audit(kubeconfig, *flags):
    done = pratique("audit", "--kubeconfig", kubeconfig, "--output", "json", *flags, binary=ASAN_BINARY)
    done.report = json.loads(done.stdout)
    done.found = [(each["kind"], each["name"], each["action"]) for each in done.report["findings"]]
    return done


def marked(subject):
    subject["metadata"]["labels"] = {"marked": "yes"}
    return subject


def forbid_marks(folder, *rules):
    return write_yaml(folder / "marks.yaml", policy("marks", list(rules), MARKED))


def test_the_built_in_policies_judge_one_namespace(cluster):
    mine, other = cluster.namespace(), cluster.namespace()
    cluster.create(pod("web:1", "good", mine))
    assert audit(cluster.kubeconfig, "--namespace", mine).returncode == 0
    with cluster.holding(pod("mongo", "bad", mine), pod("mongo", "elsewhere", other)):
        done = audit(cluster.kubeconfig, "--namespace", mine)
    assert (done.returncode, done.found) == (1, [("Pod", "bad", "deny")]), done.stderr
    assert done.report["findings"][0]["field"] == "spec.containers[0].image"
    assert done.report["summary"]["objects"] == 2


def test_a_controller_s_pod_only_warns(cluster):
    namespace = cluster.namespace()
    owner = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "web", "uid": "1", "controller": True}
    with cluster.holding(pod("mongo", "owned", namespace, ownerReferences=[owner])):
        done = audit(cluster.kubeconfig, "--namespace", namespace)
    assert (done.returncode, done.found) == (0, [("Pod", "owned", "warn")])


def test_facts_come_from_the_cluster(cluster, tmp_path):
    namespace = cluster.namespace()
    cluster.create(release("7", namespace=namespace))
    cluster.create(pod(namespace=namespace))
    done = audit(cluster.kubeconfig, "--namespace", namespace, "--policies", write_probe(tmp_path, namespace=namespace))
    assert [each["message"] for each in done.report["findings"]] == ["saw <7>"]


def test_a_wildcard_judges_each_object_once_despite_a_dead_api(cluster, tmp_path):
    namespace, group = cluster.namespace(), f"{unique('twice')}.example.com"
    definition = cluster.define(f"{group}/v1", "AllowList")
    (version,) = definition["spec"]["versions"]
    cluster.patch(definition, {"spec": {"versions": [version, version | {"name": "v2", "storage": False}]}})
    wait_for(lambda: cluster.request("GET", f"/apis/{group}/v2").ok)
    cluster.create(marked(resource(f"{group}/v1", "AllowList", "list", namespace)))
    cluster.create(marked(resource("v1", "Event", "event", namespace, involvedObject={"namespace": namespace})))

    dead = f"{unique('dead')}.example.com"
    spec = {"group": dead, "version": "v1", "groupPriorityMinimum": 1, "versionPriority": 1}
    spec |= {"service": {"namespace": "default", "name": "missing"}, "insecureSkipTLSVerify": True}
    with cluster.holding(resource("apiregistration.k8s.io/v1", "APIService", f"v1.{dead}", spec=spec)):
        wait_for(lambda: dead in cluster.request("GET", "/apis").text)
        done = audit(cluster.kubeconfig, "--policies", forbid_marks(tmp_path, rule("*", ["*"])))
    assert (done.returncode, done.found) == (1, [("Event", "event", "deny"), ("AllowList", "list", "deny")])
    assert f"{dead}/v1 does not answer" in done.stderr

    older = rule(group, ["allowlists"]) | {"apiVersions": ["v1"]}
    report = {"expression": "false", "messageExpression": "object.apiVersion"}
    both = [policy("any", [rule(group, ["*"])], report), policy("older", [older], report)]
    done = audit(cluster.kubeconfig, "--policies", write_yaml(tmp_path / "versions.yaml", *both))
    found = [(each["policy"], each["message"]) for each in done.report["findings"]]
    assert found == [("any", f"{group}/v2"), ("older", f"{group}/v1")] and done.report["summary"]["objects"] == 1


def test_a_refused_list_is_an_error_and_the_rest_is_judged(cluster, tmp_path):
    namespace = cluster.namespace()
    cluster.create(marked(pod(namespace=namespace)))
    cluster.grant(f"system:serviceaccount:{namespace}:auditor", ["list"], ["pods"])
    kubeconfig = cluster.write_kubeconfig({"token": cluster.token(namespace, "auditor")})
    policies = forbid_marks(tmp_path, rule("", ["configmaps", "pods"]))
    done = audit(kubeconfig, "--namespace", namespace, "--policies", policies)
    assert (done.returncode, done.found) == (2, [("Pod", "web", "deny")])
    assert "cannot list configmaps" in done.stderr


@pytest.mark.parametrize(
    "validation",
    [
        {"expression": "false", "messageExpression": "object.data.word", "hintExpression": "object.data.word"},
        {"expression": "{'a': true}[object.data.word]"},
    ],
    ids=["message", "error"],
)
def test_a_secret_s_content_is_never_printed(cluster, tmp_path, validation):
    namespace, word = cluster.namespace(), base64.b64encode(b"open sesame!").decode()
    cluster.create(resource("v1", "Secret", "door", namespace, data={"word": word}))
    policies = write_yaml(tmp_path / "policy.yaml", policy("nosy", [rule("", ["secrets"])], validation))
    done = audit(cluster.kubeconfig, "--namespace", namespace, "--policies", policies)
    assert done.found == [("Secret", "door", "deny")]
    assert word not in done.stdout + done.stderr


def test_no_object_and_no_cluster_are_trouble(cluster):
    done = audit(cluster.kubeconfig, "--namespace", cluster.namespace())
    assert done.returncode == 2 and "no object" in done.stderr
    done = pratique("audit", "--kubeconfig", cluster.write_kubeconfig({}, server=f"https://127.0.0.1:{free_port()}"))
    assert done.returncode == 2 and "cannot use the cluster at https://127.0.0.1" in done.stderr


@pytest.fixture
def api(tmp_path):
    with mock_api(tmp_path) as mock:
        for number in range(600):
            mock.put(marked(release("1", f"map-{number:05}")))
        mock.policies = forbid_marks(tmp_path, rule("", ["configmaps"]))
        yield mock


@pytest.mark.parametrize(
    "fault",
    [
        lambda call: call.reply(410, status(410, metadata={"continue": call.query["continue"]})),
        lambda call: call.refuse(429, {"Retry-After": "1"}),
    ],
    ids=["expired", "throttled"],
)
def test_paging_goes_on_after_a_fault(api, fault):
    counter = itertools.count()
    api.fault = lambda call: "continue" in call.query and next(counter) == 0 and fault(call)
    done = audit(api.kubeconfig, "--policies", api.policies)
    assert done.returncode == 1 and [name for _, name, _ in done.found] == sorted(api.objects)


def test_a_list_that_breaks_off_is_an_error(api):
    api.fault = lambda call: "continue" in call.query and call.refuse(410)
    done = audit(api.kubeconfig, "--policies", api.policies)
    assert done.returncode == 2 and done.found and "cannot list configmaps: HTTP 410" in done.stderr


@pytest.mark.parametrize(
    ("group", "failing", "code", "is_left_out"),
    [
        ("example.com", "discovery", 503, True),
        ("example.com", "list", 503, True),
        ("example.com", "list", 404, True),
        ("example.com", "discovery", 401, False),
        ("example.com", "discovery", 500, False),
        ("example.com", "later page", 503, False),
        ("example.com", "whole server", 503, False),
        ("apps", "discovery", 503, False),
        ("apps", "list", 503, False),
    ],
)
def test_only_a_dead_aggregated_api_may_be_left_out(api, group, failing, code, is_left_out):
    def fault(call):
        in_group = call.route.startswith(f"/apis/{group}/")
        fails = {
            "discovery": in_group,
            "list": in_group and call.verb == "list",
            "later page": in_group and "continue" in call.query,
            "whole server": any(each.route.startswith(f"/apis/{group}/") for each in api.seen("list")),
        }
        if fails[failing]:
            return call.refuse(code)
        if call.route == "/apis":
            return call.reply(200, {"groups": [{"name": group, "versions": [{"version": "v1"}]}]})
        return in_group and call.verb == "get" and call.reply(200, DISCOVERY["/api/v1"])

    api.fault = fault
    done = audit(api.kubeconfig, "--policies", forbid_marks(api.folder, rule("*", ["configmaps"])))
    assert (done.returncode, "left out" in done.stderr) == (1 if is_left_out else 2, is_left_out), done.stderr


def test_memory_does_not_grow_with_the_cluster(api):
    def peak_mb(count):
        for number in range(count):
            api.put(marked(release("x" * 10_000, f"map-{number:05}")), announce=False)
        command = [BINARY, "audit", "--kubeconfig", api.kubeconfig, "--policies", api.policies]
        peaks = []

        def measure(call):
            with open(f"/proc/{process.pid}/status") as lines:
                peaks.extend(int(line.split()[1]) / 1024 for line in lines if line.startswith("VmHWM"))

        api.fault = lambda call: call.verb == "list" and measure(call)
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        assert process.wait(PATIENCE) == 1
        return peaks[-1]

    assert peak_mb(800) + 15 > peak_mb(8000)


def test_progress_shows_on_a_terminal_only(api):
    api.fault = lambda call: call.verb == "list" and time.sleep(0.5)
    flags = ["--kubeconfig", api.kubeconfig, "--policies", api.policies]
    assert "configmaps: " not in pratique("audit", *flags).stderr
    screen, terminal = pty.openpty()
    with open(screen, "rb", buffering=0) as shown, open(terminal, "wb") as stderr:
        environment = os.environ | {"TERM": "xterm"}
        subprocess.run([BINARY, "audit", *flags], stdout=subprocess.DEVNULL, stderr=stderr, env=environment)
        stderr.write(b"\n")
        stderr.flush()
        assert b" of 600" in shown.read(65536)


def test_another_version_shows_the_kubelets_that_an_upgrade_leaves_behind(cluster):
    minor = int(cluster.request("GET", "/version").json["minor"].rstrip("+"))
    node = resource("v1", "Node", unique("old"), status={"nodeInfo": {"kubeletVersion": f"v1.{minor - 3}.9"}})
    with cluster.holding(node):
        for flags, count in [((), 0), (("--kubernetes-version", f"1.{minor + 1}"), 1)]:
            done = audit(cluster.kubeconfig, "--enable", "kubelet-version", *flags)
            assert [name for _, name, _ in done.found].count(node["metadata"]["name"]) == count, done.stderr
