"""Builders of Kyverno's and Gatekeeper's documents, and of the objects that they judge."""

import json
from collections.abc import Sequence
from pathlib import Path

from cluster import resource
from harness import pod, pratique, review, write_yaml

KYVERNO = "policies.kyverno.io/v1"


def match(*resources: str, group: str = "", operations: Sequence[str] = ("CREATE", "UPDATE"), **more: object) -> dict:
    rule = {"apiGroups": [group], "apiVersions": ["v1"], "resources": list(resources), "operations": list(operations)}
    return {"resourceRules": [rule], **more}


def named(**expressions: str) -> list[dict]:
    return [{"name": name, "expression": expression} for name, expression in expressions.items()]


def _validations(checks: Sequence[str | dict]) -> list[dict]:
    return [{"expression": each, "message": f"not {each}"} if isinstance(each, str) else each for each in checks]


def says(expression: str) -> dict:
    """A validation that fails, with that expression as its message."""
    return {"expression": "false", "messageExpression": expression}


def kyverno(name: str, *checks: str | dict, namespace: str = "", **spec: object) -> dict:
    spec = {"matchConstraints": match("pods"), "validations": _validations(checks)} | spec
    return resource(KYVERNO, f"{'Namespaced' if namespace else ''}ValidatingPolicy", name, namespace, spec=spec)


def exception(name: str, policy: str, condition: str = "true", kind: str = "ValidatingPolicy", **spec: object) -> dict:
    spec = {"policyRefs": [{"name": policy, "kind": kind}], "matchConditions": named(when=condition)} | spec
    return resource(KYVERNO, "PolicyException", name, "default", spec=spec)


def template(kind: str, *checks: str | dict, schema: dict | None = None, **source: object) -> dict:
    code = [{"engine": "K8sNativeValidation", "source": {"validations": _validations(checks), **source}}]
    definition = {"names": {"kind": kind}} | ({"validation": {"openAPIV3Schema": schema}} if schema else {})
    spec = {"crd": {"spec": definition}, "targets": [{"target": "admission.k8s.gatekeeper.sh", "code": code}]}
    return resource("templates.gatekeeper.sh/v1", "ConstraintTemplate", kind.lower(), spec=spec)


def constraint(kind: str, name: str, **spec: object) -> dict:
    return resource("constraints.gatekeeper.sh/v1beta1", kind, name, spec=spec)


def kinds(group: str, *names: str) -> list[dict]:
    return [{"apiGroups": [group], "kinds": list(names)}]


def workload(kind: str, of: dict | None = None, **labels: str) -> dict:
    """A controller of the Pod `of`, with that Pod's name and namespace."""
    of = of or pod()
    own = {key: value for key, value in of["metadata"].items() if key in ("labels", "annotations")}
    spec = {"template": {"metadata": own, "spec": of["spec"]}}
    version = "batch/v1" if "Job" in kind else "v1" if kind == "ReplicationController" else "apps/v1"
    made = resource(version, kind, of["metadata"]["name"], of["metadata"]["namespace"])
    made["metadata"]["labels"] = labels
    return made | {"spec": {"jobTemplate": {"spec": spec}} if kind == "CronJob" else spec}


def findings(folder: Path, documents: Sequence[dict], *subjects: dict, facts: Sequence[dict] = ()) -> list[dict]:
    """What `check` finds. A subject that is no AdmissionReview is sent as a CREATE, so it gets no defaults."""
    flags = ["--policies", write_yaml(folder / "policies.yaml", *documents)]
    if facts:
        flags += ["--facts", write_yaml(folder / "facts.yaml", *facts)]
    reviews = [each if each["kind"] == "AdmissionReview" else review(each) for each in subjects]
    done = pratique("check", *flags, "--output", "json", write_yaml(folder / "reviews.yaml", *reviews))
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)["findings"]
