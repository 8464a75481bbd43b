"""The tools of a policy's author: `test`, `lint` and `explain`."""

import json
import re
from pathlib import Path

import pytest
from harness import ROOT, pod, pratique, write_yaml

POLICY = """\
apiVersion: pratique/v1
kind: Policy
metadata: {name: teams}
spec:
  description: Pods name a known team. Others cannot be paged.
  incident: An outage lasted a night.
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}
  params: {teams: [shop]}
  facts:
    freeze: {apiVersion: v1, resource: configmaps, namespace: ops, name: freeze}
  validations:
  - name: known
    expression: object.metadata.labels.team in params.teams
    field: object.metadata.labels.team
    message: the team is unknown
    hint: Ask the platform team.
  - name: frozen
    expression: facts.freeze.optMap(f, f.data.state != 'on').orValue(true)
    action: warn
    message: changes are frozen
"""

UNBOUND = """\
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: few-replicas}
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [apps], apiVersions: [v1], resources: [deployments/scale], operations: [UPDATE]}
  validations:
  - expression: object.spec.replicas < 5 || request.userInfo.username == 'ops' || 'sre' in request.userInfo.groups
"""

GOOD, BAD, UNLABELLED = pod(labels={"team": "shop"}), pod(labels={"team": "other"}), pod()


def freeze(state: str) -> dict:
    metadata = {"name": "freeze", "namespace": "ops"}
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"state": state}}


def suite(*cases: dict, **spec: object) -> dict:
    named = [{"name": f"case-{index}"} | case for index, case in enumerate(cases)]
    return {"apiVersion": "pratique/v1", "kind": "Test", "metadata": {"name": "suite"}, "spec": spec | {"cases": named}}


def settings(policy: str, **values: object) -> dict:
    return {"apiVersion": "pratique/v1", "kind": "Settings", "spec": {"policies": {policy: values}}}


@pytest.fixture
def folder(tmp_path: Path) -> Path:
    (tmp_path / "policy.yaml").write_text(POLICY)
    return tmp_path


def run_tests(folder: Path, document: dict, *flags: object):
    write_yaml(folder / "tests.yaml", document)
    return pratique("test", *flags, cwd=folder)


@pytest.mark.parametrize(
    ("case", "passes"),
    [
        ({"object": GOOD, "expect": "allow"}, True),
        ({"object": GOOD, "expect": "deny"}, False),
        ({"object": GOOD, "expect": "warn"}, False),
        ({"object": BAD, "expect": "allow"}, False),
        ({"object": BAD, "expect": "warn"}, False),
        ({"object": BAD, "expect": "deny", "rule": "known", "field": "metadata.labels.team", "message": "unkn"}, True),
        ({"object": BAD, "expect": "deny", "rule": "frozen"}, False),
        ({"object": BAD, "expect": "deny", "field": "metadata.labels"}, False),
        ({"object": BAD, "expect": "deny", "message": "frozen"}, False),
        ({"object": GOOD, "facts": [freeze("on")], "expect": "warn"}, True),
        ({"object": GOOD, "facts": [freeze("on")], "expect": "allow"}, False),
        ({"object": BAD, "facts": [freeze("on")], "expect": "warn", "rule": "frozen"}, False),
        ({"object": BAD, "facts": [freeze("on")], "expect": "deny", "rule": "frozen"}, False),
        ({"object": BAD, "params": {"teams": ["other"]}, "expect": "allow"}, True),
        ({"object": BAD, "oldObject": BAD, "operation": "UPDATE", "expect": "warn"}, True),
        ({"object": BAD, "oldObject": GOOD, "operation": "UPDATE", "expect": "deny"}, True),
        ({"oldObject": BAD, "operation": "DELETE", "expect": "allow"}, True),
        ({"object": BAD, "oldObject": GOOD, "operation": "UPDATE", "subResource": "status", "expect": "allow"}, True),
        ({"object": UNLABELLED, "expect": "deny"}, False),
        ({"object": UNLABELLED, "expect": "deny", "message": "no such key"}, True),
    ],
)
def test_a_case_passes_only_on_the_expected_finding(folder: Path, case: dict, passes: bool):
    done = run_tests(folder, suite(case, policy="teams"))
    assert done.returncode == (0 if passes else 1), done.stderr
    assert done.stdout.endswith("1 passed, 0 failed\n" if passes else "0 passed, 1 failed\n")


def test_facts_and_params_of_one_case_do_not_reach_the_next(folder: Path):
    cases = [
        {"object": GOOD, "facts": [freeze("off")], "expect": "allow"},
        {"object": GOOD, "withoutFacts": True, "expect": "allow"},
        {"object": GOOD, "params": {"teams": []}, "expect": "deny"},
        {"object": GOOD, "expect": "warn"},
    ]
    assert run_tests(folder, suite(*cases, policy="teams", facts=[freeze("on")])).stdout == "4 passed, 0 failed\n"
    facts = write_yaml(folder / ".facts.yaml", freeze("on"))
    assert run_tests(folder, suite(*cases, policy="teams"), "--facts", facts).stdout == "4 passed, 0 failed\n"


def test_a_named_policy_hides_the_findings_of_others(folder: Path):
    untagged = pod("mongo", labels={"team": "shop"})
    cases = [{"object": untagged, "policy": "teams", "expect": "allow"}, {"object": untagged, "expect": "deny"}]
    assert run_tests(folder, suite(*cases), "--policies", "@builtin").returncode == 0


def test_an_unbound_kubernetes_policy_is_tested_as_deny(tmp_path: Path):
    (tmp_path / "policy.yaml").write_text(UNBOUND)
    scale = {"apiVersion": "autoscaling/v1", "kind": "Scale", "metadata": {"name": "web"}, "spec": {"replicas": 9}}
    request = {"operation": "UPDATE", "resource": "apps/v1/deployments", "subResource": "scale"}
    request |= {"object": scale, "oldObject": scale, "expect": "allow"}
    cases = [
        request | {"expect": "deny", "rule": "validation-1"},
        request | {"user": "ops"},
        request | {"groups": ["sre"]},
    ]
    assert run_tests(tmp_path, suite(*cases)).stdout == "3 passed, 0 failed\n"


def test_a_failure_shows_expected_against_actual(folder: Path):
    cases = [
        {"why": "Shop is \x1b[2Jknown.", "object": BAD, "expect": "allow"},
        {"object": GOOD | {"kind": "PodTemplate"}, "expect": "deny", "rule": "known"},
    ]
    report = run_tests(folder, suite(*cases, policy="teams")).stdout
    line = (folder / "tests.yaml").read_text().splitlines().index("  - name: case-0") + 1
    assert re.search(rf"^(\./)?tests.yaml:{line}:5: FAIL: suite/case-0$", report, re.MULTILINE)
    assert (
        "expected: allow by teams\n    actual:   deny\n      deny: teams/known: metadata.labels.team: the team"
        in report
    )
    assert "expected: deny by teams, rule known\n    actual:   allow, as the policy did not apply: " in report
    assert "known." in report and "\x1b" not in report


def test_rules_that_never_fire_are_named(folder: Path):
    document = suite({"object": BAD, "expect": "deny"})
    lenient, strict = run_tests(folder, document), run_tests(folder, document, "--strict")
    assert (lenient.returncode, strict.returncode) == (0, 1)
    assert re.findall(r"no test made (\S+) fire", lenient.stdout) == ["teams/frozen"]


def test_results_as_json(folder: Path):
    done = run_tests(folder, suite({"object": BAD, "expect": "deny"}, {"object": BAD, "expect": "allow"}), "-o", "json")
    report = json.loads(done.stdout)
    assert report["summary"] == {"passed": 1, "failed": 1, "untested": 1}
    assert report["untested"] == [{"policy": "teams", "rule": "frozen"}]
    failed = report["cases"][1]
    assert (failed["passed"], failed["expected"], failed["actual"]) == (False, "allow", "deny")
    assert [finding["rule"] for finding in failed["findings"]] == ["known"]


def test_settings_alone_are_tested_on_the_built_in_policies(tmp_path: Path):
    write_yaml(tmp_path / "settings.yaml", settings("workload-image-tag", action="warn"))
    done = run_tests(tmp_path, suite({"object": pod("mongo"), "expect": "warn"}), "--strict")
    assert (done.returncode, done.stdout) == (0, "1 passed, 0 failed\n")


def test_other_files_of_a_repository_do_not_stop_the_tests(folder: Path):
    (folder / "template.yaml").write_text("{{ if .Values.on }}\nkind: Pod\n{{ end }}: [\n")
    (folder / "old.yaml").write_bytes(b"# caf\xe9\nkind: Pod\n")
    write_yaml(folder / "pod.yaml", GOOD)
    document = suite({"object": GOOD, "expect": "allow"})
    assert run_tests(folder, document, "--policies", folder / "policy.yaml").returncode == 0
    (folder / "broken.yaml").write_text("apiVersion: pratique/v1\nkind: Test\nspec: [\n")
    done = run_tests(folder, document)
    assert (done.returncode, "pod.yaml" in done.stderr) == (2, False)


def test_running_no_test_is_no_success(folder: Path):
    done = pratique("test", folder)
    assert done.returncode == 2 and "no tests" in done.stderr


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ({"expcet": "deny"}, 'did you mean "expect"?'),
        ({"expect": "denied"}, "deny"),
        ({"policy": "team"}, 'did you mean "teams"?'),
        ({"rule": "knwon"}, 'did you mean "known"?'),
        ({"params": {"team": []}}, 'did you mean "teams"?'),
        ({"params": {"teams": "shop"}}, "must be a list"),
        ({"oldObject": BAD}, "operation: UPDATE"),
        ({"operation": "UPDATE"}, "oldObject"),
        ({"resource": "pods/status"}, "subResource"),
        ({"expect": "allow", "rule": "known"}, "remove rule"),
        ({"object": {"kind": "Pod"}}, "apiVersion"),
    ],
)
def test_a_mistake_in_a_case_is_a_load_error(folder: Path, change: dict, advice: str):
    done = run_tests(folder, suite({"object": BAD, "expect": "deny"} | change, policy="teams"))
    assert (done.returncode, done.stdout) == (2, "")
    assert re.search(rf"tests.yaml:\d+:\d+: error: .*{re.escape(advice)}", done.stderr), done.stderr
    assert pratique("lint", folder).returncode == 1


def test_lint_with_no_path_says_that_it_read_none(folder: Path):
    assert "pratique lint ." in pratique("lint", cwd=folder, check=True).stderr


def test_lint_reports_every_mistake_in_one_run(folder: Path):
    (folder / "policy.yaml").write_text(POLICY.replace("hint:", "hnit:").replace("params.teams", "params.taems"))
    write_yaml(folder / "settings.yaml", settings("teams", action="wran"))
    (folder / "syntax.yaml").write_text("a: [\n")
    write_yaml(folder / "tests.yaml", suite({"object": GOOD}, {"name": "case-0", "object": GOOD, "expect": "allow"}))
    done = pratique("lint", folder, "--output", "json")
    files = [Path(problem["file"]).stem for problem in json.loads(done.stdout)["problems"]]
    assert (done.returncode, files) == (1, ["policy", "policy", "settings", "syntax", "tests", "tests"])
    assert f"{folder}/policy.yaml:18:5: error: " in pratique("lint", folder).stdout


def test_lint_warns_of_what_has_no_effect(folder: Path):
    (folder / "unbound.yaml").write_text(UNBOUND)
    exceptions = [{"names": ["a"], "expires": "2001-01-01"}, {"names": ["b"], "expires": "2999-01-01"}]
    write_yaml(folder / "settings.yaml", settings("teams", exceptions=exceptions))
    done = pratique("lint", folder, check=True)
    assert re.search(r"settings.yaml:\d+:\d+: warning: .*expired", done.stdout)
    assert re.search(r"unbound.yaml:1:1: warning: .*few-replicas.* is unbound", done.stdout)
    assert "0 errors, 2 warnings" in done.stdout
    assert pratique("lint", "--strict", folder).returncode == 1


def test_lint_cannot_do_its_job_without_files(tmp_path: Path):
    assert pratique("lint", tmp_path / "absent").returncode == 2
    empty = pratique("lint", tmp_path)
    assert empty.returncode == 2 and "no policies" in empty.stderr


def test_the_shipped_policies_are_clean():
    assert pratique("lint", "--strict", ROOT / "policies", check=True).stdout.startswith("0 errors, 0 warnings")


def test_explain_lists_the_policies(folder: Path):
    names = [line.split()[0] for line in pratique("explain", check=True).stdout.splitlines()]
    assert names == sorted(path.parent.name for path in ROOT.glob("policies/*/policy.yaml"))
    assert pratique("explain", "--policies", folder).stdout == "teams  deny      Pods name a known team.\n"


def test_explain_describes_a_policy_with_its_settings(folder: Path):
    exception = {"namespaces": ["old-*"], "reason": "moving", "expires": "2001-02-03"}
    write_yaml(folder / "s.yaml", settings("teams", action="warn", params={"teams": ["web"]}, exceptions=[exception]))
    text = " ".join(pratique("explain", "teams", "--policies", folder, check=True).stdout.split())
    for part in [
        "Incident: An outage lasted a night.",
        "CREATE, UPDATE of pods",
        "known (deny) the team is unknown Requires: object.metadata.labels.team in params.teams",
        "Fix: Ask the platform team. frozen (warn)",
        'teams: ["web"] Default: ["shop"]',
        "freeze: configmaps ops/freeze",
        "Strongest action: warn",
        "Exception: moving (ended 2001-02-03 00:00 UTC); namespaces: old-*",
    ]:
        assert part in text


def test_the_guide_to_testing_is_true(tmp_path: Path):
    blocks = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs" / "testing-policies.md").read_text(), re.DOTALL)
    documents = [text for language, text in blocks if language == "yaml"]
    (tmp_path / "policy.yaml").write_text(documents[0])
    (tmp_path / "tests.yaml").write_text(documents[1])
    assert ("console", "$ pratique test\n" + pratique("test", cwd=tmp_path).stdout) in blocks
