"""A policy that tells what the server believes about a fact."""

import re
from pathlib import Path

from cluster import resource, rule
from harness import Server, pod, review, wait_for, write_yaml

UNKNOWN, ABSENT = "unknown", "absent"


def release(version: str, name: str = "release", namespace: str = "default") -> dict:
    return resource("v1", "ConfigMap", name, namespace, data={"version": version})


def policy(name: str, rules: list[dict], validation: dict, **spec: object) -> dict:
    spec = {"description": "A test.", "matchConstraints": {"resourceRules": rules}, **spec}
    return resource("pratique/v1", "Policy", name, spec=spec | {"validations": [{"name": "rule"} | validation]})


def write_probe(folder: Path, seen: str = "", **fact: object) -> Path:
    """Denies every Pod with the value of `seen`. By default that is the version in default/release.

    Keywords replace fields of the fact, and None removes one.
    """
    fact = {"apiVersion": "v1", "resource": "configmaps", "namespace": "default", "name": "release"} | fact
    document = policy(
        "probe",
        [rule("", ["pods"])],
        {"expression": "variables.seen == ''", "messageExpression": "'saw <' + variables.seen + '>'"},
        facts={"it": {key: value for key, value in fact.items() if value is not None}},
        variables=[{"name": "seen", "expression": seen or f"facts.it.optMap(o, o.data.version).orValue('{ABSENT}')"}],
    )
    return write_yaml(folder / "probe.yaml", document)


def belief(server: Server) -> str:
    """The probe's value, or UNKNOWN if the server only warned."""
    response = server.validate(review(pod()))
    if response["allowed"]:
        assert response["warnings"], response
        return UNKNOWN
    return re.search("saw <(.*)>", response["status"]["message"])[1]


def wait_for_belief(server: Server, expected: str) -> None:
    wait_for(lambda: belief(server) == expected, f"the server to see {expected}")
