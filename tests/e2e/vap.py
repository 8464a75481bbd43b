"""Building ValidatingAdmissionPolicies, and reading the recorded ones."""

import json
from collections.abc import Sequence

from cluster import resource, rule
from harness import DATA

API = "admissionregistration.k8s.io/v1"
FEATURES = {entry["name"]: entry for entry in map(json.loads, (DATA / "vap" / "features.jsonl").open("rb"))}


def policy(name: str, expression: str, rules: Sequence[dict] = (), **spec: object) -> dict:
    """One validation with the message "refused by NAME", by default on ConfigMaps."""
    spec = {
        "matchConstraints": {"resourceRules": list(rules) or [rule("", ["configmaps"])]},
        "validations": [{"expression": expression, "message": f"refused by {name}"}],
    } | spec
    return resource(API, "ValidatingAdmissionPolicy", name, spec=spec)


def binding(name: str, **spec: object) -> dict:
    spec = {"policyName": name, "validationActions": ["Deny"]} | spec
    return resource(API, "ValidatingAdmissionPolicyBinding", name, spec=spec)


def bound(name: str, expression: str, rules: Sequence[dict] = (), **spec: object) -> list[dict]:
    return [policy(name, expression, rules, **spec), binding(name)]


def config_map(name: str, namespace: str = "default", labels: dict[str, str] | None = None, **data: str) -> dict:
    subject = resource("v1", "ConfigMap", name, namespace, data=data)
    if labels:
        subject["metadata"]["labels"] = labels
    return subject
