"""`check --fix` changes only the bytes of a fix, and only where every user of the file wants it."""

import json

import pytest
from checking import (
    application,
    chart,
    check,
    dump,
    flux_kustomization,
    kustomization,
    manifest,
    pod_policy,
    write_tree,
)
from harness import ASAN_BINARY, pratique

MOVED = pod_policy(
    "moved",
    expression="!container.image.startsWith('old.io/')",
    field="container.image",
    fix="container.image.replace('old.io', 'new.io')",
)
OLD = manifest("'old.io/web:1'  # signed off")
NEW = OLD.replace("old.io", "new.io")
BASE = {"base/pod.yaml": OLD, "base/kustomization.yaml": "resources: [pod.yaml]\n"}
MODES = pytest.mark.parametrize("mode", [[], ["--render"]], ids=["plain", "render"])


def fix(folder, files, *args, policy=MOVED):
    policies = write_tree(folder, {"policy.yaml": policy}) / "policy.yaml"
    return check(folder / "repo", files, *args, "--policies", policies, "--fix")


def overlays(**fields):
    return {
        "a/kustomization.yaml": "resources: [../base]\n",
        "b/kustomization.yaml": kustomization(resources=["../base"], **fields),
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_keeps_its_encoding_and_every_other_byte(tmp_path, encoding):
    run = fix(tmp_path, {"a.yaml": f"{OLD}---\n{OLD}".replace("\n", "\r\n").encode(encoding)}, ".")
    assert (run.status, run.findings, run.summary["fixed"]) == (0, [], 2)
    assert (tmp_path / "repo/a.yaml").read_bytes() == f"{NEW}---\n{NEW}".replace("\n", "\r\n").encode(encoding)


@MODES
def test_a_base_is_fixed_if_every_overlay_wants_that(tmp_path, mode):
    assert fix(tmp_path, BASE | overlays(namespace="b"), ".", *mode).status == 0
    assert (tmp_path / "repo/base/pod.yaml").read_text() == NEW


@MODES
@pytest.mark.parametrize("change", [{"newTag": "2"}, {"newName": "mirror.io/web"}], ids=str)
def test_a_base_is_left_alone_if_an_overlay_depends_on_it(tmp_path, mode, change):
    run = fix(tmp_path, BASE | overlays(images=[{"name": "old.io/web"} | change]), ".", *mode)
    assert (run.status, (tmp_path / "repo/base/pod.yaml").read_text()) == (1, OLD)
    assert "--fix left it" in run.findings[0]["message"]


MIRROR = [{"name": "old.io/web", "newName": "mirror.io/web"}]
DEPENDENTS = {
    "flux": {"flux.yaml": dump(flux_kustomization("web", "./base", images=MIRROR))},
    "argo": {"app.yaml": dump(application("web", {"path": "base", "kustomize": {"images": ["old.io/web:2"]}}))},
    "same tag": overlays(images=[{"name": "old.io/web", "newTag": "1"}]),
    "one build": overlays(images=MIRROR, namePrefix="b-") | {"all/kustomization.yaml": "resources: [../a, ../b]"},
    "not rendered": overlays()
    | {"b/kustomization.yaml": kustomization(resources=["https://127.0.0.1:1/a.yaml", "../base"], images=MIRROR)},
}


@MODES
@pytest.mark.parametrize("case", DEPENDENTS)
def test_an_image_keeps_the_name_by_which_an_entry_finds_it(tmp_path, mode, case):
    fix(tmp_path, BASE | DEPENDENTS[case] | {"other.yaml": manifest("old.io/db:1")}, ".", *mode)
    assert (tmp_path / "repo/base/pod.yaml").read_text() == OLD
    assert "new.io/db" in (tmp_path / "repo/other.yaml").read_text()


@MODES
def test_a_base_outside_the_checked_folder_is_left_alone(tmp_path, mode):
    assert fix(tmp_path, BASE | overlays() | {".git/HEAD": ""}, "a", *mode).status == 1
    assert (tmp_path / "repo/base/pod.yaml").read_text() == OLD


@MODES
def test_a_missing_field_is_added(tmp_path, mode):
    policy = pod_policy(
        "tier", expression="object.label('tier').hasValue()", field="object.label('tier')", fix="'1.10'"
    )
    assert fix(tmp_path, BASE | overlays(), ".", *mode, policy=policy).status == 0
    assert "tier" in (tmp_path / "repo/base/pod.yaml").read_text()


def test_a_patch_and_a_charts_value_are_fixed_where_they_stand(tmp_path):
    files = BASE | {"base/pod.yaml": NEW, "b/patch.yaml": OLD} | overlays(patches=[{"path": "patch.yaml"}]) | chart()
    files |= {"chart/values.yaml": "image: old.io/web:1\n", "chart/templates/pod.yaml": manifest("{{ .Values.image }}")}
    assert fix(tmp_path, files, ".", "--render").status == 0
    assert (tmp_path / "repo/b/patch.yaml").read_text() == NEW
    assert (tmp_path / "repo/chart/values.yaml").read_text() == "image: new.io/web:1\n"


@MODES
def test_a_charts_number_tag_is_quoted(tmp_path, mode):
    check(tmp_path, chart(tag="2.10"), ".", "--enable", "helm-values-image-tag", "--fix", *mode)
    assert (tmp_path / "chart/values.yaml").read_text().replace("'", '"').endswith('tag: "2.10"\n')


def test_an_ignored_finding_is_not_fixed(tmp_path):
    ignored = manifest("old.io/web:1 # pratique: ignore moved")
    fix(tmp_path, {"a.yaml": ignored}, ".")
    assert (tmp_path / "repo/a.yaml").read_text() == ignored


def test_reports_carry_the_fix(tmp_path):
    write_tree(tmp_path, {"policy.yaml": MOVED, "a.yaml": OLD})

    def report(output):
        return pratique(
            "check", "a.yaml", "--policies", "policy.yaml", "-o", output, cwd=tmp_path, binary=ASAN_BINARY
        ).stdout

    assert 'fix: set it to "new.io/web:1"' in report("text")
    assert json.loads(report("json"))["findings"][0]["fix"] == "new.io/web:1"
    (change,) = json.loads(report("sarif"))["runs"][0]["results"][0]["fixes"][0]["artifactChanges"]
    (edit,) = change["replacements"]
    region, rows = edit["deletedRegion"], OLD.splitlines(keepends=True)
    row = rows[region["startLine"] - 1]
    rows[region["startLine"] - 1] = (
        row[: region["startColumn"] - 1] + edit["insertedContent"]["text"] + row[region["endColumn"] - 1 :]
    )
    assert (change["artifactLocation"]["uri"], "".join(rows)) == ("a.yaml", NEW)
