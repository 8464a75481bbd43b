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


def dump(*documents: object) -> str:
    return yaml.safe_dump_all(documents, sort_keys=False)


def resource(api_version: str, kind: str, name: str, namespace: str = "flux-system", **fields: object) -> dict:
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "namespace": namespace}, **fields}


OWN_REPOSITORY = {"kind": "GitRepository", "name": "flux-system"}


def flux_kustomization(name: str, path: str, **spec: object) -> dict:
    spec = {"interval": "5m", "prune": True, "sourceRef": OWN_REPOSITORY, "path": path, **spec}
    return resource("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, spec=spec)


def helm_release(name: str, chart: str = "./chart", **spec: object) -> dict:
    source = {} if "chartRef" in spec else {"chart": {"spec": {"chart": chart, "sourceRef": OWN_REPOSITORY}}}
    return resource("helm.toolkit.fluxcd.io/v2", "HelmRelease", name, spec=source | spec)


def application(name: str, *sources: dict) -> dict:
    sources = [{"repoURL": "https://git.example.com/shop.git", **each} for each in sources]
    spec = {"destination": {"namespace": "shop"}} | ({"sources": sources} if sources[1:] else {"source": sources[0]})
    return resource("argoproj.io/v1alpha1", "Application", name, "argocd", spec=spec)


def chart(folder: str = "chart", tag: str = "'1'", name: str = "web") -> dict[str, str]:
    """A chart of one Pod. Its tag is on line 3 of values.yaml."""
    image = '"{{ .Values.image.repository }}{{ with .Values.image.tag }}:{{ . }}{{ end }}"'
    return {
        f"{folder}/Chart.yaml": f"apiVersion: v2\nname: {name}\nversion: 1.0.0\n",
        f"{folder}/values.yaml": f"image:\n  repository: {name}\n  tag: {tag}\n",
        f"{folder}/templates/pod.yaml": manifest(image, name="{{ .Release.Name }}-{{ .Chart.Name }}"),
    }


def line_of(files: Files, name: str, text: str) -> tuple[str, int]:
    """The place of the last line of a file that holds `text`."""
    return name, max(number for number, row in enumerate(files[name].splitlines(), 1) if text in row)
