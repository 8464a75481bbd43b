"""Definitions of the two report APIs, with the fields, types and enums of their published schemas."""

from cluster import resource

TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
OUTCOMES = ["pass", "fail", "warn", "error", "skip"]
APIS = {
    "wgpolicyk8s.io/v1alpha2": ("PolicyReport", "ClusterPolicyReport"),
    "openreports.io/v1alpha1": ("Report", "ClusterReport"),
}


def record(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


REFERENCE = record(**dict.fromkeys(["apiVersion", "kind", "namespace", "name", "uid", "fieldPath"], TEXT))
RESULT = record(
    ["policy"],
    **dict.fromkeys(["source", "policy", "rule", "category", "message"], TEXT),
    result=TEXT | {"enum": OUTCOMES},
    severity=TEXT | {"enum": ["high", "medium", "low"]},
    scored={"type": "boolean"},
    timestamp=record(["seconds", "nanos"], seconds=NUMBER, nanos=NUMBER),
    properties={"type": "object", "additionalProperties": TEXT},
    resources={"type": "array", "items": REFERENCE},
)
REPORT = record(
    scope=REFERENCE, summary=record(**dict.fromkeys(OUTCOMES, NUMBER)), results={"type": "array", "items": RESULT}
)


def definitions(api_version):
    """The API server rejects a report that breaks them, and drops a field that they lack."""
    group, version = api_version.split("/")
    for kind, scope in zip(APIS[api_version], ["Namespaced", "Cluster"], strict=True):
        plural = kind.lower() + "s"
        served = {"name": version, "served": True, "storage": True, "schema": {"openAPIV3Schema": REPORT}}
        spec = {"group": group, "scope": scope, "names": {"kind": kind, "plural": plural}, "versions": [served]}
        yield resource("apiextensions.k8s.io/v1", "CustomResourceDefinition", f"{plural}.{group}", spec=spec)
