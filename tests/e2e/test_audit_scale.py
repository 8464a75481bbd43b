"""`audit` on a mock of a large cluster: its memory, the size of its reports, and lookups side by side."""

import json
import subprocess
import threading
from pathlib import Path

import pytest
from cluster import resource, rule
from harness import BINARY, PATIENCE, pratique, write_yaml
from mock_api import VERBS, mock_api
from probe import policy, release

REPORTS = "/apis/wgpolicyk8s.io/v1alpha2"


@pytest.fixture
def api(tmp_path):
    with mock_api(tmp_path) as mock:
        yield mock


def serve_many(api, count, namespaces):
    """Makes the mock list that many ConfigMaps and take reports, and returns the list that gets those."""
    written = []

    def config_map(number):
        subject = release("1", f"a-name-of-ordinary-length-{number:06}", f"team-{number % namespaces:04}")
        subject["metadata"]["uid"] = f"{number:036}"
        return subject

    def answer(call):
        if call.route == REPORTS:
            return call.reply(200, {"resources": [{"name": "policyreports", "verbs": VERBS}]})
        if call.verb == "create":
            written.append(call.body)
            return call.reply(201, {})
        if call.verb != "list":
            return False
        first = int(call.query.get("continue", 0))
        last = min(count, first + int(call.query["limit"])) if call.route.endswith("/configmaps") else 0
        metadata = {"continue": str(last)} if 0 < last < count else {}
        return call.reply(200, {"metadata": metadata, "items": [config_map(each) for each in range(first, last)]})

    api.fault = answer
    return written


def publish(api, message):
    """Returns the peak of resident memory, in MB."""
    document = policy("none", [rule("", ["configmaps"])], {"expression": "false", "messageExpression": message})
    flags = ["--kubeconfig", api.kubeconfig, "--policies", write_yaml(api.folder / "policy.yaml", document)]
    peaks, answer = [], api.fault
    with (api.folder / "out").open("w") as out:
        process = subprocess.Popen([BINARY, "audit", "--publish", *flags], stdout=out)

        def measure(call):
            status = Path(f"/proc/{process.pid}/status").read_text()
            peaks.append(int(status.split("VmHWM:")[1].split()[0]) / 1024)
            return answer(call)

        api.fault = measure
        assert process.wait(5 * PATIENCE) == 0
    return peaks[-1]


def test_100_000_violating_objects_take_under_64_mb(api):
    written = serve_many(api, 100_000, 200)
    assert publish(api, "'a message of ordinary length that differs for each object, ' + object.metadata.name") < 64
    assert len(written) == 200 and all(report["results"] for report in written)
    assert sum(report["summary"]["fail"] for report in written) == 100_000


@pytest.mark.parametrize("message", ["short", "long " * 1000], ids=["by number", "by size"])
def test_a_report_is_capped_and_counts_what_it_leaves_out(api, message):
    written = serve_many(api, 600, 1)
    publish(api, repr(message))
    (report,) = written
    assert 100 < len(report["results"]) <= 500 and len(json.dumps(report, separators=",:")) < 260 * 1024
    assert report["summary"]["fail"] == 600
    assert report["metadata"]["annotations"] == {"pratique/omitted-results": str(600 - len(report["results"]))}


def test_lookups_run_side_by_side_and_findings_keep_their_order(api):
    together = threading.Barrier(8, timeout=10)

    def answer(call):
        if call.route == "/api/v1/namespaces":
            return call.reply(200, {"items": []})
        if call.route.startswith("/api/v1/namespaces/"):
            together.wait()
            return call.reply(200, resource("v1", "Namespace", call.route.split("/")[-1]))

    for number in range(24):
        api.put(release("1", f"map-{number:02}", f"team-{number % 8}"))
    api.fault = answer
    validation = {"expression": "false", "messageExpression": "namespaceObject.metadata.name"}
    policies = write_yaml(api.folder / "policy.yaml", policy("none", [rule("", ["configmaps"])], validation))
    done = pratique("audit", "--kubeconfig", api.kubeconfig, "--policies", policies, "-o", "json")
    assert [each["message"] for each in json.loads(done.stdout)["findings"]] == [f"team-{n % 8}" for n in range(24)]
    assert sum(call.route.startswith("/api/v1/namespaces/") for call in api.calls) == 8
