"""Rendering and installing the chart, and doing a kubelet's part for its pod."""

import base64
import contextlib
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

import yaml
from cluster import Cluster, resource, start_cluster
from harness import ROOT, Reply, pod, run, wait_for

CHART = ROOT / "charts" / "pratique"
NAME, NAMESPACE = "pratique", "pratique-system"
CONFIGURATION = resource("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", NAME)
CA_SECRET = resource("v1", "Secret", f"{NAME}-ca", NAMESPACE)


def helm(
    command: str, values: dict | None = None, *flags: object, name: str = NAME
) -> subprocess.CompletedProcess[str]:
    words = ["helm", command, name, CHART, "--namespace", NAMESPACE, "--values", "-", *flags]
    return run(*words, stdin=json.dumps(values or {}))


def render(values: dict | None = None, *flags: object, name: str = NAME) -> list[dict]:
    done = helm("template", values, *flags, name=name)
    assert done.returncode == 0, done.stderr
    return [document for document in yaml.safe_load_all(done.stdout) if document]


def of_kind(objects: list[dict], *kinds: str) -> list[dict]:
    return [each for each in objects if each["kind"] in kinds]


def only(objects: list[dict], kind: str) -> dict:
    (found,) = of_kind(objects, kind)
    return found


def pod_spec(objects: list[dict]) -> dict:
    return only(objects, "Deployment")["spec"]["template"]["spec"]


@contextlib.contextmanager
def cluster_for_releases() -> Iterator[Cluster]:
    """A cluster whose Service addresses are on loopback, where a process can listen in place of the pods."""
    with start_cluster("--enable-aggregator-routing=false", "--service-cluster-ip-range=127.96.0.0/16") as cluster:
        cluster.namespace(NAMESPACE, {"pod-security.kubernetes.io/enforce": "restricted"})
        yield cluster


class Release:
    """The chart, installed."""

    def __init__(self, cluster: Cluster, values: dict) -> None:
        self.cluster, self.values = cluster, values
        self._helm("install")
        self.address = cluster.get(resource("v1", "Service", NAME, NAMESPACE))["spec"]["clusterIP"]
        self.upgrade(listenAddress=self.address)

    def _helm(self, command: str) -> None:
        done = helm(command, self.values, "--kubeconfig", self.cluster.kubeconfig)
        assert done.returncode == 0, done.stderr
        self.cluster.settle_webhooks()

    def upgrade(self, **values: object) -> None:
        self.values = self.values | values
        self._helm("upgrade")

    @property
    def template(self) -> dict:
        return self.cluster.get(resource("apps/v1", "Deployment", NAME, NAMESPACE))["spec"]["template"]

    @property
    def container(self) -> dict:
        return self.template["spec"]["containers"][0]

    def mount_volumes(self, root: Path) -> None:
        """Writes the files of the pod's volumes below `root`, or brings them up to date."""
        volumes = {volume["name"]: volume for volume in self.template["spec"]["volumes"]}
        for mount in self.container["volumeMounts"]:
            folder = root / mount["mountPath"].lstrip("/")
            folder.mkdir(parents=True, exist_ok=True)
            for name, content in self._files(volumes[mount["name"]]).items():
                (folder / ".new").write_bytes(content)
                (folder / ".new").replace(folder / name)

    def _files(self, volume: dict) -> dict[str, bytes]:
        if "secret" in volume:
            data = self.cluster.get(resource("v1", "Secret", volume["secret"]["secretName"], NAMESPACE))["data"]
            return {name: base64.b64decode(text) for name, text in data.items()}
        data = self.cluster.get(resource("v1", "ConfigMap", volume["configMap"]["name"], NAMESPACE))["data"]
        return {name: text.encode() for name, text in data.items()}

    def pod_environment(self) -> dict[str, str]:
        return self.cluster.pod_environment(NAMESPACE, self.template["spec"]["serviceAccountName"])

    def wait_until_judging(self) -> Reply:
        """Returns the API server's answer to an untagged image, once that comes from the webhook."""
        wait_for(lambda: self.cluster.dry_run(pod("web:1")).ok, "the API server to reach the webhook")
        return self.cluster.dry_run(pod("web"))


@contextlib.contextmanager
def installed(cluster: Cluster, values: dict | None = None) -> Iterator[Release]:
    try:
        yield Release(cluster, values or {})
    finally:
        uninstall = ["helm", "uninstall", NAME, "--namespace", NAMESPACE, "--ignore-not-found"]
        run(*uninstall, "--kubeconfig", cluster.kubeconfig, check=True)
        cluster.settle_webhooks()
