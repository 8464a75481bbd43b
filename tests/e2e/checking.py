"""What the tests of `pratique check` share: small trees, and the JSON report of a run."""

import json
from collections.abc import Mapping
from pathlib import Path

import yaml
from harness import ASAN_BINARY, pratique

IMAGE_LINE = 8  # of the first image in `manifest`

Files = Mapping[str, str | bytes]


def manifest(*images: str, name: str = "web", namespace: str = "") -> str:
    """A Pod whose containers are c0, c1 and so on. Images are pasted in as YAML."""
    head = f"metadata: {{name: {name}, namespace: {namespace}}}\n#" if namespace else f"metadata:\n  name: {name}"
    containers = "".join(f"  - name: c{number}\n    image: {image}\n" for number, image in enumerate(images))
    return f"apiVersion: v1\nkind: Pod\n{head}\nspec:\n  containers:\n{containers}"


GOOD, BAD = manifest("web:1"), manifest("web")


def kustomization(**fields: object) -> str:
    return yaml.safe_dump(fields, sort_keys=False)


def component(**fields: object) -> str:
    return kustomization(apiVersion="kustomize.config.k8s.io/v1alpha1", kind="Component", **fields)


def pod_policy(name: str, match: dict | None = None, **rule: str) -> str:
    """A Policy with one rule, which runs for each `container` of a Pod."""
    pods = {"apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"], "operations": ["CREATE"]}
    message = {} if "messageExpression" in rule else {"message": "refused"}
    spec = {
        "description": "A policy for a test.",
        "matchConstraints": {"resourceRules": [pods], **(match or {})},
        "validations": [{"name": "rule", "forEach": {"container": "containers(object)"}, **message, **rule}],
    }
    return yaml.safe_dump({"apiVersion": "pratique/v1", "kind": "Policy", "metadata": {"name": name}, "spec": spec})


def write_tree(folder: Path, files: Files) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


class Checked:
    """One run of `check --output json` in `folder`. With no arguments it checks that folder."""

    def __init__(self, folder: Path, *args: object, binary: Path = ASAN_BINARY, **options: object) -> None:
        done = pratique("check", "--output", "json", *(args or ["."]), cwd=folder, binary=binary, **options)
        assert done.stdout, done.stderr
        report = json.loads(done.stdout)
        self.status, self.stdout, self.stderr = done.returncode, done.stdout, done.stderr
        self.findings, self.summary = report["findings"], report["summary"]
        self.problems, self.notes = report["problems"], report["notes"]

    def places(self, action: str) -> list[tuple[str, int]]:
        return [(each["file"], each["line"]) for each in self.findings if each["action"] == action]

    @property
    def verdicts(self) -> list[tuple[str, str]]:
        return [(each["file"], each["action"]) for each in self.findings]

    def said_of(self, file: str) -> str:
        """All notes and problems about one file."""
        return "\n".join(each["message"] for each in self.notes + self.problems if each.get("file") == file)


def check(folder: Path, files: Files, *args: object, **options: object) -> Checked:
    return Checked(write_tree(folder, files), *args, **options)
