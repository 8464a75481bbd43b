"""The benchmark's inputs, all derived from the two captured reviews and the shipped policies."""

import copy
import json
from pathlib import Path

import yaml
from harness import ROOT, review, write_yaml

HERE = Path(__file__).resolve().parent
POD = HERE / "review-pod.json"
DEPLOYMENT = HERE / "review-deployment.json"
GARDENER = "extensions.gardener.cloud/v1alpha1"


def violation(body: Path) -> dict:
    """The review with one image's tag taken off, in the new object only."""
    document = json.loads(body.read_text())
    request = document["request"]
    request["object"] = json.loads(json.dumps(request["object"]).replace("busybox:1.36", "busybox"))
    return document


def more_policies(folder: Path, times: int, same_kinds: bool) -> Path:
    """Renamed copies of the shipped policies, which make `times` as many beside them."""
    shipped = [yaml.safe_load(path.read_text()) for path in sorted(ROOT.glob("policies/*/policy.yaml"))]
    copies = []
    for number in range(1, times):
        for policy in copy.deepcopy(shipped):
            policy["metadata"]["name"] += f"-{number}"
            if not same_kinds:
                for rule in policy["spec"]["matchConstraints"]["resourceRules"]:
                    rule["apiGroups"], rule["resources"] = ["example.com"], [f"widgets-{number}"]
            copies.append(policy)
    # JSON is read as YAML is, and is far quicker to write.
    path = folder / f"policies-{times}-{same_kinds}.json"
    path.write_text("\n".join(json.dumps(policy, indent=1) for policy in copies))
    return path


def larger_deployment(folder: Path, times: int) -> Path:
    """The Deployment review with `times` the containers, annotations and managed fields."""
    document = json.loads(DEPLOYMENT.read_text())
    for subject in (document["request"]["object"], document["request"]["oldObject"]):
        spec = subject["spec"]["template"]["spec"]
        for key in ("containers", "initContainers"):
            spec[key] = [each | {"name": f"{each['name']}-{n}"} for n in range(times) for each in spec[key]]
        metadata = subject["metadata"]
        metadata["managedFields"] *= times
        metadata["annotations"] = {f"{k}-{n}": v for n in range(times) for k, v in metadata["annotations"].items()}
    path = folder / "larger.json"
    path.write_text(json.dumps(document, separators=(",", ":")))
    return path


def gardener_facts(folder: Path, count: int) -> Path:
    def cluster(number: int) -> dict:
        shoot = {"spec": {"kubernetes": {"version": "1.34.1"}}, "status": {"gardener": {"version": "v1.92.0"}}}
        metadata = {"name": f"shoot--dev--{number}"}
        return {"apiVersion": GARDENER, "kind": "Cluster", "metadata": metadata, "spec": {"shoot": shoot}}

    return write_yaml(folder / f"facts-{count}.yaml", *map(cluster, range(count)))


def gardener_review(folder: Path) -> Path:
    """A review whose verdict depends on one of those facts."""
    image = {"image": "registry.example.com/gardener/node-agent:v1.92.0", "filePathInImage": "/gardener-node-agent"}
    config = {
        "apiVersion": GARDENER,
        "kind": "OperatingSystemConfig",
        "metadata": {"name": "workers", "namespace": "shoot--dev--42"},
        "spec": {"files": [{"path": "/opt/bin/gardener-node-agent", "content": {"imageRef": image}}]},
    }
    path = folder / "gardener.json"
    path.write_text(json.dumps(review(config)))
    return path


def manifests(folder: Path, count: int) -> Path:
    """A tree of `count` Deployment files, a hundred to a folder."""
    stored = json.loads(DEPLOYMENT.read_text())["request"]["object"]
    metadata = {"name": "NAME", "namespace": "shop", "labels": stored["metadata"].get("labels", {})}
    text = yaml.safe_dump({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": stored["spec"]})
    tree = folder / f"manifests-{count}"
    for number in range(count):
        path = tree / f"team-{number // 100}" / f"web-{number}.yaml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text.replace("NAME", f"web-{number}"))
    return tree
