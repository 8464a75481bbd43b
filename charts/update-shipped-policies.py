#!/usr/bin/python3
"""Copies into the chart what its templates need to know of the shipped policies. Helm cannot run the binary.

Run it after changing a policy's matchConstraints, params or facts. With --check it only compares.
"""

import argparse
import re
import sys
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[1]
TARGET = ROOT / "charts" / "pratique" / "files" / "shipped-policies.yaml"
HEADER = "# Made from policies/*/policy.yaml by charts/update-shipped-policies.py. Do not edit.\n"
COPIED = ("matchConstraints", "params", "trustedWriters", "extraResources")

# The default of the parameter that every Policy has. A test compares it with the binary's.
CONTROLLER_USERS = [
    "system:kube-controller-manager",
    "system:serviceaccount:kube-system:*-controller",
    "system:serviceaccount:*:argo-rollouts",
    "system:node:*",
]


def outline(policy: dict) -> dict:
    spec = policy["spec"]
    short = {key: spec[key] for key in COPIED if key in spec}
    for name, fact in spec.get("facts", {}).items():
        short.setdefault("facts", {})[name] = {key: value for key, value in fact.items() if key != "keep"}
    # The templates look for these words in a spec, to tell which rights it needs.
    expressions = str([spec.get(key) for key in ("matchConditions", "variables", "validations")])
    if variables := sorted(set(re.findall(r"\b(?:authorizer|namespaceObject)\b", expressions))):
        short["reads"] = variables
    return policy | {"metadata": {"name": policy["metadata"]["name"]}, "spec": short}


def contents() -> str:
    files = sorted(ROOT.glob("policies/*/policy.yaml"))
    documents = [document for file in files for document in yaml.safe_load_all(file.read_bytes()) if document]
    policies = [outline(document) for document in documents if document["kind"] == "Policy"]
    data = {"controllerUsers": CONTROLLER_USERS, "policies": policies}
    return HEADER + yaml.safe_dump(data, sort_keys=False, width=120)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if the chart's copy is out of date")
    if not parser.parse_args().check:
        TARGET.write_text(contents())
    elif TARGET.read_text() != contents():
        sys.exit(f"{TARGET.relative_to(ROOT)} is out of date: run charts/update-shipped-policies.py")


if __name__ == "__main__":
    main()
