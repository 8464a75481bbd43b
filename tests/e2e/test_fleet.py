"""What the fleet policies' own tests cannot show: Helm's rendering, real reviews, and large objects."""

import json
import random
import re
from collections.abc import Iterator
from pathlib import Path

import pytest
from checking import check, write_tree
from harness import ASAN_BINARY, Server, review, run, serve, write_yaml

SERVER_VERSION = {
    "apiVersion": "pratique/v1",
    "kind": "ClusterVersion",
    "metadata": {"name": "cluster"},
    "gitVersion": "v1.34.3",
}


@pytest.fixture(scope="module")
def server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    facts = write_yaml(tmp_path_factory.mktemp("fleet") / "facts.yaml", SERVER_VERSION)
    with serve("--enable", "fleet", "--facts", facts, binary=ASAN_BINARY) as running:
        yield running


def resource(api_version: str, kind: str, **spec: object) -> dict:
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": "web", "namespace": "shop"}, "spec": spec}


def k3s_chart(values: str) -> dict:
    return resource("helm.cattle.io/v1", "HelmChart", valuesContent=values)


def rendered(folder: Path, values: str) -> list[str]:
    """The imageTag of each of the values' `parts`, as Helm prints it."""
    files = {
        "Chart.yaml": "apiVersion: v2\nname: web\nversion: 0.1.0\n",
        "values.yaml": values,
        "templates/tags.yaml": "kind: Tags\n{{ range .Values.parts }}#={{ .imageTag }}\n{{ end }}",
    }
    lines = run("helm", "template", write_tree(folder, files), check=True).stdout.splitlines()
    return [line.removeprefix("#=") for line in lines if line.startswith("#=")]


def test_every_tag_that_helm_changes_is_found(tmp_path: Path) -> None:
    chance = random.Random(1)
    generated = ("".join(chance.choices("0000112389.e_x", k=chance.randint(1, 9))) for _ in range(400))
    tags = sorted({"1.10", "1.0", "0362525", "12e3", "20250101", "999999", "1.25", "0o17", "1.20.0", *generated})
    values = "parts: [\n" + "".join(f"   {{imageTag: {tag}}},\n" for tag in tags) + "   ]\n"
    release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: web}\nspec:\n values:\n  "
    checked = check(tmp_path / "repository", {"release.yaml": release + values}, "--enable", "fleet", ".")
    found = {tags[int(re.search(r"\d+", finding["field"])[0])]: finding for finding in checked.findings}

    changed = {tag for tag, word in zip(tags, rendered(tmp_path / "chart", values), strict=True) if word != tag}
    assert len(changed) > 50
    assert changed <= set(found)
    for tag, finding in found.items():
        assert finding["fix"] == tag
        assert tag in changed or ("." in tag and finding["action"] == "warn")


def test_fixed_values_render_as_they_were_written(tmp_path: Path) -> None:
    chart = k3s_chart("parts:\n- imageTag: 1.10 # web\n- {imageTag: 20250101}\n")
    checked = check(tmp_path / "repository", {"chart.json": json.dumps(chart)}, "--enable", "fleet", ".")
    (fix,) = {finding["fix"] for finding in checked.findings}
    assert rendered(tmp_path / "chart", fix) == ["1.10", "20250101"]


@pytest.mark.parametrize(("tag", "warnings"), [(1.1, 1), (3.0, 0), (20250101, 1)])
def test_a_review_does_not_show_how_a_number_was_written(server: Server, tag: float, warnings: int) -> None:
    release = resource("helm.toolkit.fluxcd.io/v2", "HelmRelease", values={"image": {"tag": tag}})
    answer = server.validate(review(release))
    assert answer["allowed"]
    assert len(answer.get("warnings", [])) == warnings


def test_a_json_file_shows_how_a_number_was_written(tmp_path: Path) -> None:
    release = """{"apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "metadata": {"name": "web"},
                  "spec": {"values": {"imageTag": 1.10}}}"""
    checked = check(tmp_path, {"release.json": release}, "--enable", "fleet", ".")
    assert [(finding["action"], finding["fix"]) for finding in checked.findings] == [("deny", "1.10")]


def test_a_megabyte_of_values_stays_within_the_limits(server: Server) -> None:
    values = "".join(f"part{number}:\n  image: {{repository: web, tag: v{number}}}\n" for number in range(20_000))
    assert server.allows(k3s_chart(values))
    assert (
        "imageTag is written 1.10" in server.validate(review(k3s_chart(values + "imageTag: 1.10")))["status"]["message"]
    )


def test_thousands_of_stored_findings_only_warn(server: Server) -> None:
    values = "".join(f"part{number}: {{imageTag: 1.10}}\n" for number in range(3000))
    images = ["gcr.io/kubebuilder/kube-rbac-proxy:v0.8.0", "registry.k8s.io/kube-proxy:v1.36.0"] * 1500
    containers = [{"name": f"c{number}", "image": image} for number, image in enumerate(images)]
    terms = [{"name": "amazon-eks-node-1.36-*"}] * 3000
    for subject in (
        k3s_chart(values),
        resource("apps/v1", "DaemonSet", template={"spec": {"containers": containers}}),
        resource("karpenter.k8s.aws/v1", "EC2NodeClass", amiSelectorTerms=terms),
    ):
        assert not server.allows(subject)
        assert server.validate(review(subject, subject))["allowed"]


def test_values_that_are_too_costly_to_read_are_not_admitted_unread(server: Server) -> None:
    # The reader starts again at each \', which kubectl accepts and libyaml does not.
    values = "".join(f'key{number}: "it\\\'s"\n' for number in range(3000)) + "imageTag: 1.10"
    answer = server.validate(review(k3s_chart(values)))
    assert not answer["allowed"]
    assert "limit" in answer["status"]["message"]
