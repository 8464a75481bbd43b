"""Who writes a manifest, what it replaces, and the exceptions that cover it."""

import datetime

import pytest
from checking import BAD, Checked, check, dump, pod_policy, write_tree


def settings(folder, **entry):
    spec = {"policies": {"workload-image-tag": entry}}
    write_tree(folder, {"settings.yaml": dump({"apiVersion": "pratique/v1", "kind": "Settings", "spec": spec})})
    return "--policies", "@builtin", "--policies", folder / "settings.yaml"


def test_as_names_the_user(tmp_path):
    policy = pod_policy("who", expression="'system:serviceaccounts:ci' in request.userInfo.groups")
    flags = "a.yaml", "--policies", "policy.yaml"
    assert check(tmp_path, {"a.yaml": BAD, "policy.yaml": policy}, *flags).status == 1
    assert Checked(tmp_path, *flags, "--as", "system:serviceaccount:ci:deployer").status == 0


def test_a_stored_object_makes_its_manifest_an_update(tmp_path):
    files = {"a.yaml": BAD, "b.yaml": BAD.replace("name: web", "name: new"), "old.yaml": BAD}
    run = check(tmp_path, files, "a.yaml", "b.yaml", "--old-object", "old.yaml")
    assert run.verdicts == [("a.yaml", "warn"), ("b.yaml", "deny")]


@pytest.mark.parametrize("flags", [["--why", "workload-image-tag"], ["--verbose"]], ids=str)
def test_an_exception_is_named_with_its_reason(tmp_path, flags):
    policies = settings(tmp_path, exceptions=[{"names": ["web"], "reason": "migration"}])
    said = check(tmp_path, {"a.yaml": BAD}, "a.yaml", *policies, *flags).said_of("a.yaml")
    assert "workload-image-tag/untagged" in said
    assert '"migration"' in said


@pytest.mark.parametrize("mode", [[], ["--render"]], ids=str)
def test_a_teams_exception_holds_in_the_namespace_that_it_is_deployed_to(tmp_path, mode):
    ends = datetime.date.today() + datetime.timedelta(days=20)
    exceptions = {
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": "exceptions", "labels": {"pratique/exceptions": "true"}},
        "data": {
            "exceptions.yaml": f"- {{policy: workload-image-tag, names: [web], reason: migration, expires: {ends}}}"
        },
    }
    files = {
        "base/pod.yaml": BAD,
        "base/kustomization.yaml": "resources: [pod.yaml]",
        "shop/exceptions.yaml": dump(exceptions),
        "shop/kustomization.yaml": "namespace: shop\nresources: [../base, exceptions.yaml]",
    }
    flags = ".", *mode, *settings(tmp_path, teamExceptions={"maxDays": 30})
    run = check(tmp_path / "repo", files, *flags)
    assert (run.status, run.summary["excepted"]) == (0, 1)
    run = check(tmp_path / "repo", {"bank/kustomization.yaml": "namespace: bank\nresources: [../base]"}, *flags)
    assert [each["namespace"] for each in run.findings] == ["bank"]
