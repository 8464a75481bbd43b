"""No shipped rule is quadratic. One that is would spend its policy's budget on these objects, whatever the machine."""

import json
from pathlib import Path

import pytest
from cluster import resource
from harness import ROOT, pratique, review, write_yaml

MANY = range(5000)
UPDATER = "argocd-image-updater.argoproj.io/"
COMPUTE = "compute.cnrm.cloud.google.com/v1beta1"


def annotated(subject: dict, annotations: dict) -> dict:
    return subject | {"metadata": subject["metadata"] | {"annotations": annotations}}


def application(images: list[str], annotations: dict[str, str]) -> dict:
    subject = resource("argoproj.io/v1alpha1", "Application", "web", spec={"source": {"kustomize": {"images": images}}})
    return annotated(subject, {UPDATER + key: value for key, value in annotations.items()})


def deployment(**fields: object) -> dict:
    containers = [{"name": f"istio-{n}", "image": "web:1", **fields} for n in MANY]
    return resource("apps/v1", "Deployment", "web", "shop", spec={"template": {"spec": {"containers": containers}}})


def ingress(namespace: str) -> dict:
    rules = [{"host": f"{n}.example.com"} for n in MANY]
    return resource("networking.k8s.io/v1", "Ingress", "web", namespace, spec={"rules": rules})


TRACKED = {"image-list": ",".join(f"a{n}=shop/web{n}" for n in MANY)}
TAGGED = ",".join(f"a{n}=shop/web{n}:main" for n in MANY)
TRIGGERS = json.dumps([{"fieldPath": f"spec.template.spec.containers[{n + 1}].image"} for n in MANY])
AGENT = {"path": "/opt/bin/gardener-node-agent", "content": {"imageRef": {"image": "agent:v1.0.0"}}}
DISKS = [{"sourceImageRef": {"external": f"shop/image-{n}"}} for n in MANY]
FACTS = [
    ingress("ads"),
    resource(
        "extensions.gardener.cloud/v1alpha1",
        "Cluster",
        "shoot",
        spec={"shoot": {"status": {"gardener": {"version": "v1.92.0"}}}},
    ),
]

# By policy and a rule that must fire: the object, and for an UPDATE the stored one.
CASES = {
    "argocd-image-updater/unknown-alias": [application([], TRACKED | {f"b{n}.allow-tags": "any" for n in MANY})],
    "argocd-image-updater/untagged-rename": [application([f"old{n}=shop/web{n}" for n in MANY], TRACKED)],
    "argocd-image-updater/digest-needs-tag": [
        application([], {"image-list": TAGGED + ",web", "update-strategy": "digest"})
    ],
    "gitops-image-override/shadowed": [application([f"web:{n}" for n in MANY], {})],
    "workload-image-tag/untagged": [annotated(deployment(image="web"), {"image.openshift.io/triggers": TRIGGERS})],
    "workload-image-tag/placeholder": [
        resource("v1", "Pod", "web", spec=deployment(image="auto")["spec"]["template"]["spec"])
    ],
    "gardener-agent-version/version-mismatch": [
        resource(
            "extensions.gardener.cloud/v1alpha1",
            "OperatingSystemConfig",
            "a",
            "shoot",
            spec={"files": [AGENT] * len(MANY)},
        )
    ],
    "config-connector-boot-image/template-changed": [
        resource(COMPUTE, "ComputeInstanceTemplate", "web", spec={"disk": disks}) for disks in (DISKS, DISKS[1:])
    ],
    "pod-security/privileged": [deployment(securityContext={"privileged": True})],
    "allowed-registries/registry": [deployment()],
    "resource-limits/limit": [deployment()],
    "unique-ingress-host/host-taken": [ingress("shop")],
}


@pytest.mark.parametrize("case", CASES)
def test_thousands_of_items_stay_within_the_budget(case: str, tmp_path: Path) -> None:
    policy, rule = case.split("/")
    facts = write_yaml(tmp_path / "facts.yaml", *FACTS)
    flags = ["--policies", ROOT / "policies" / policy / "policy.yaml", "--enable", policy, "--facts", facts]
    done = pratique("check", *flags, "--output", "json", "-", stdin=json.dumps(review(*CASES[case])))
    findings = json.loads(done.stdout)["findings"]
    assert {finding["rule"] for finding in findings} == {rule}, done.stderr
    assert not [finding for finding in findings if "could not be evaluated" in finding["message"]]
