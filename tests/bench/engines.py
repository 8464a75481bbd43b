"""The same rules, run by pratique and by other engines: the API server itself, Kyverno's CLI and conftest."""

import json
import statistics
import time
from pathlib import Path

import measure
import report
import yaml
from cluster import ADMIN_TOKEN, Cluster, resource, rule, start_cluster
from harness import BINARY, Certificate, run, wait_for, write_yaml
from workloads import HERE, POD

RULES = yaml.safe_load((HERE / "common-rules.yaml").read_text())
BAD_EVERY = 10


def admission_policies() -> list[dict]:
    """A ValidatingAdmissionPolicy and its binding for each rule."""
    documents, version = [], "admissionregistration.k8s.io/v1"
    for each in RULES:
        name, expression = each["name"], each["cel"]
        if each.get("each"):
            expression = f"object.spec.containers.all(c, {expression})"
        spec = {"matchConstraints": {"resourceRules": [rule("", ["pods"])]}}
        spec["validations"] = [{"expression": expression, "message": name}]
        binding = {"policyName": name, "validationActions": ["Deny"]}
        documents.append(resource(version, "ValidatingAdmissionPolicy", name, spec=spec))
        documents.append(resource(version, "ValidatingAdmissionPolicyBinding", name, spec=binding))
    return documents


def rego() -> str:
    def deny(each: dict) -> str:
        loop = "some c in input.spec.containers; " if each.get("each") else ""
        return f'deny contains "{each["name"]}" if {{ {loop}{each["rego"]} }}\n'

    return "package main\n" + "".join(map(deny, RULES))


def pod(name: str, is_bad: bool = False) -> dict:
    stored = json.loads(POD.read_text())["request"]["object"]
    subject = resource("v1", "Pod", name, "default", spec=stored["spec"] | ({"hostPID": True} if is_bad else {}))
    subject["metadata"]["labels"] = stored["metadata"]["labels"]
    return subject


def write_cost(cluster: Cluster, pids: list[int], manifest: Path, writes: int) -> float:
    """Microseconds of CPU, in all these processes, for one dry-run CREATE."""
    url = f"{cluster.url}/api/v1/namespaces/default/pods?dryRun=All"
    headers = ["-H", "content-type: application/json", "-H", f"authorization: Bearer {ADMIN_TOKEN}"]
    before = sum(map(measure.cpu_seconds, pids))
    output = run("h2load", "-n", writes, "-c", 2, "-d", manifest, *headers, url, check=True).stdout
    if f"status codes: {writes} 2xx" not in output:
        raise RuntimeError(f"some writes failed:\n{output}")
    return (sum(map(measure.cpu_seconds, pids)) - before) * 1e6 / writes


def in_the_api_server(folder: Path, certificate: Certificate, rounds: int, writes: int) -> str:
    manifest, documents = folder / "pod.json", admission_policies()
    manifest.write_text(json.dumps(pod("web")))
    command = [BINARY, "serve", "--policies", write_yaml(folder / "rules.yaml", *documents)]
    with start_cluster() as cluster, measure.started(command, certificate) as server:

        def cost(is_enforced: bool) -> float:
            wait_for(lambda: cluster.dry_run(pod("bad", True)).ok != is_enforced, "the change to take effect")
            time.sleep(2)  # The API server takes up its policies once a second, and not all in one go.
            pids = [cluster.apiserver_pid, server.pid]
            after_warm_up = [write_cost(cluster, pids, manifest, writes) for _ in range(1 + rounds)][1:]
            return statistics.median(after_warm_up)

        costs = {"Nowhere": cost(False)}
        with cluster.webhook(server, [rule("", ["pods"])]):
            costs["In pratique, as a webhook"] = cost(True)
        with cluster.holding(*documents):
            costs["In the API server"] = cost(True)
    rows = [[name, f"{each:,.0f} µs", f"{each - costs['Nowhere']:+,.0f} µs"] for name, each in costs.items()]
    header = [f"The {len(RULES)} policies run", "CPU per write, both processes", "Added by the policies"]
    return report.table("Beside the API server's ValidatingAdmissionPolicy", header, rows)


def on_files(folder: Path, rounds: int, count: int) -> str:
    """Each tool must find exactly the bad Pods."""
    tree, bad = folder / "pods", count // BAD_EVERY
    for number in range(count):
        write_yaml(tree / f"web-{number}.yaml", pod(f"web-{number}", number % BAD_EVERY == 0))
    policies = write_yaml(folder / "rules.yaml", *admission_policies())
    (folder / "rules.rego").write_text(rego())
    tools = {
        "`pratique check`": ([BINARY, "check", "--policies", policies, tree], rf"\b{bad} denied"),
        "`kyverno apply`": (["kyverno", "apply", policies, "--resource", tree], rf"fail: {bad}, warn: 0, error: 0"),
        "`conftest test`": (["conftest", "test", "--policy", folder / "rules.rego", tree], rf"\b{bad} failures"),
    }
    runs = {name: measure.timed(command, expected, rounds, status=1) for name, (command, expected) in tools.items()}
    ours = next(iter(runs.values()))
    rows = []
    for name, each in runs.items():
        times = [f"{each.seconds:.2f} s", f"{each.cpu_seconds:.2f} s"]
        rows.append([name, *times, f"{each.peak_mb:.0f} MB", f"{each.cpu_seconds / ours.cpu_seconds:.1f}×"])
    header = [f"{len(RULES)} rules on {count:,} Pod files", "Time", "CPU", "Peak memory", "CPU against pratique"]
    return report.table("Beside Kyverno's CLI and conftest", header, rows)
