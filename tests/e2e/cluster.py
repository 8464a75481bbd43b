"""A real etcd and kube-apiserver on loopback, with RBAC on. No kubelet runs, and controllers only on request."""

import contextlib
import http.client
import json
import ssl
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from harness import (
    PATIENCE,
    Certificate,
    Reply,
    Server,
    exchange,
    free_port,
    make_certificate,
    plural,
    run,
    unique,
    wait_for,
    write_yaml,
)

ADMIN_TOKEN = "token-of-the-test-admin"
RBAC = "rbac.authorization.k8s.io"


def resource(api_version: str, kind: str, name: str, namespace: str = "", **fields: object) -> dict:
    """An object; `fields` stand beside its metadata."""
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


def rule(group: str, resources: Sequence[str], operations: Sequence[str] = ("CREATE", "UPDATE")) -> dict:
    """A rule of a webhook or a policy."""
    return {"apiGroups": [group], "apiVersions": ["*"], "resources": list(resources), "operations": list(operations)}


class Cluster:
    def __init__(self, folder: Path, flags: Sequence[str]) -> None:
        self.folder, self.flags = folder, list(flags)
        self.port, self.etcd_port = free_port(), free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        self.etcd_url = f"http://127.0.0.1:{self.etcd_port}"
        self.ca = make_certificate(folder, "ca", subject="/CN=test cluster", hosts=())
        self.kubeconfig = self.write_kubeconfig({"token": ADMIN_TOKEN})
        self._processes: dict[str, subprocess.Popen] = {}
        self._trust = ssl.create_default_context(cafile=self.ca.cert)
        self._plurals: dict[str, str] = {}
        make_certificate(folder, "serving", issuer=self.ca)
        run("openssl", "genpkey", "-algorithm", "RSA", "-out", folder / "accounts.key", check=True)
        (folder / "tokens.csv").write_text(f"{ADMIN_TOKEN},admin,admin,system:masters\n")

    # Processes

    def _start(self, program: str, flags: dict[str, object], more: Sequence[str] = ()) -> None:
        command = [program, *(f"--{flag}={value}" for flag, value in flags.items()), *more]
        with (self.folder / f"{program}.log").open("ab") as log:
            self._processes[program] = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log)

    def _stop(self, program: str) -> None:
        if process := self._processes.pop(program, None):
            process.kill()
            process.wait()

    def _ready(self) -> bool:
        for program, process in self._processes.items():
            assert process.poll() is None, (self.folder / f"{program}.log").read_text()[-2000:]
        return self.request("GET", "/readyz").ok and self.request("GET", "/api/v1/namespaces/default").ok

    def start(self) -> None:
        flags = {
            "data-dir": "etcd",
            "listen-client-urls": self.etcd_url,
            "advertise-client-urls": self.etcd_url,
            "listen-peer-urls": f"http://127.0.0.1:{free_port()}",
            "unsafe-no-fsync": "true",
        }
        self._start("etcd", flags)
        self.start_apiserver()

    def run_controllers(self, *names: str) -> None:
        """Starts kube-controller-manager with these controllers, each under its own service account."""
        flags = {
            "kubeconfig": self.kubeconfig,
            "controllers": ",".join(names),
            "use-service-account-credentials": "true",
            "leader-elect": "false",
            "secure-port": 0,
        }
        self._start("kube-controller-manager", flags)

    def stop(self) -> None:
        self._stop("kube-controller-manager")
        self.stop_apiserver()
        self._stop("etcd")

    def start_apiserver(self) -> None:
        flags = {
            "etcd-servers": self.etcd_url,
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "secure-port": self.port,
            "endpoint-reconciler-type": "none",
            "service-cluster-ip-range": "10.96.0.0/16",
            "tls-cert-file": "serving.crt",
            "tls-private-key-file": "serving.key",
            "client-ca-file": self.ca.cert,
            "token-auth-file": "tokens.csv",
            "authorization-mode": "RBAC",
            "service-account-issuer": "https://localhost",
            "service-account-key-file": "accounts.key",
            "service-account-signing-key-file": "accounts.key",
            # Only a controller manager makes the default account that this plugin demands of Pods.
            "disable-admission-plugins": "ServiceAccount",
            # Services resolve by their endpoints, so the server never dials a cluster IP.
            "enable-aggregator-routing": "true",
            "allow-privileged": "true",
            "feature-gates": "ImageVolume=true",
        }
        self._start("kube-apiserver", flags, self.flags)
        wait_for(self._ready, "kube-apiserver", 4 * PATIENCE)

    @property
    def apiserver_pid(self) -> int:
        return self._processes["kube-apiserver"].pid

    def stop_apiserver(self) -> None:
        self._stop("kube-apiserver")

    def restart_apiserver(self) -> None:
        self.stop_apiserver()
        self.start_apiserver()

    # Requests

    def request(
        self,
        method: str,
        path: str,
        body: object = None,
        *,
        user: str = "",
        groups: Sequence[str] = (),
        token: str = ADMIN_TOKEN,
    ) -> Reply:
        """Any call, as the administrator or impersonating `user`. A PATCH is a merge patch.

        An impersonated user has only the rights of its name and `groups`; "system:masters" gives all.
        """
        headers = http.client.HTTPMessage()
        headers["Authorization"] = f"Bearer {token}"
        headers["Content-Type"] = "application/merge-patch+json" if method == "PATCH" else "application/json"
        if user:
            headers["Impersonate-User"] = user
        for group in groups:
            headers["Impersonate-Group"] = group
        connection = http.client.HTTPSConnection("127.0.0.1", self.port, context=self._trust, timeout=PATIENCE)
        with contextlib.closing(connection):
            return exchange(connection, method, path, None if body is None else json.dumps(body).encode(), headers)

    def collection(self, subject: dict) -> str:
        """The path to which the object is posted."""
        version, namespace = subject["apiVersion"], subject["metadata"].get("namespace")
        path = f"/apis/{version}" if "/" in version else f"/api/{version}"
        name = self._plurals.get(subject["kind"]) or plural(subject["kind"])
        return f"{path}/namespaces/{namespace}/{name}" if namespace else f"{path}/{name}"

    def path(self, subject: dict) -> str:
        return f"{self.collection(subject)}/{subject['metadata']['name']}"

    def _must(self, method: str, path: str, body: object = None, **who) -> dict:
        reply = self.request(method, path, body, **who)
        assert reply.ok, f"{method} {path}: {reply.status} {reply.message}"
        return reply.json

    def create(self, subject: dict, **who) -> dict:
        return self._must("POST", self.collection(subject), subject, **who)

    def get(self, subject: dict) -> dict:
        return self._must("GET", self.path(subject))

    def patch(self, subject: dict, change: dict, **who) -> dict:
        return self._must("PATCH", self.path(subject), change, **who)

    def delete(self, subject: dict) -> None:
        """It may be gone already."""
        reply = self.request("DELETE", self.path(subject))
        assert reply.ok or reply.status == 404, reply.message

    def dry_run(self, subject: dict, **who) -> Reply:
        """Sends a CREATE through admission and stores nothing."""
        return self.request("POST", self.collection(subject) + "?dryRun=All", subject, **who)

    @contextlib.contextmanager
    def holding(self, *subjects: dict) -> Iterator[None]:
        """Creates the objects, and deletes them afterwards."""
        with contextlib.ExitStack() as stack:
            for subject in subjects:
                self.create(subject)
                stack.callback(self.delete, subject)
            yield

    def kubectl(self, *args: object, **options) -> subprocess.CompletedProcess[str]:
        cache = self.folder / "kubectl-cache"
        return run("kubectl", "--kubeconfig", self.kubeconfig, "--cache-dir", cache, *args, **options)

    # Things to set up

    def namespace(self, name: str = "", labels: dict[str, str] | None = None) -> str:
        """Makes sure that it exists, by default under a new name. Namespaces cannot be deleted here."""
        metadata = {"name": name or unique("test"), "labels": labels or {}}
        reply = self.request("POST", "/api/v1/namespaces", {"metadata": metadata})
        assert reply.ok or reply.status == 409, reply.message
        return metadata["name"]

    def define(
        self, api_version: str, kind: str, *, namespaced: bool = True, resource_name: str = "", status: bool = False
    ) -> dict:
        """Makes sure that a schemaless custom kind is served, and returns its definition."""
        group, version = api_version.split("/")
        name = self._plurals[kind] = resource_name or plural(kind)
        served = {"name": version, "served": True, "storage": True, "subresources": {"status": {}} if status else {}}
        served["schema"] = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
        spec = {"group": group, "names": {"kind": kind, "plural": name}, "versions": [served]}
        spec["scope"] = "Namespaced" if namespaced else "Cluster"
        definition = resource("apiextensions.k8s.io/v1", "CustomResourceDefinition", f"{name}.{group}", spec=spec)
        reply = self.request("POST", self.collection(definition), definition)
        assert reply.ok or reply.status == 409, reply.message
        wait_for(lambda: self.request("GET", f"/apis/{api_version}/{name}").ok, f"{name} to be served")
        wait_for(lambda: f'"{name}"' in self.request("GET", f"/apis/{api_version}").text, f"{name} in discovery")
        return definition

    @contextlib.contextmanager
    def webhook(self, server: Server, rules: Sequence[dict], **entry: object) -> Iterator[dict]:
        """Registers the server, and yields the configuration. Keywords replace fields of its one entry.

        The API server notices a moment later, so wait for the first denial. Leaving removes it.
        """
        name = unique("pratique")
        client = {"url": server.url} | ({"caBundle": server.certificate.base64} if server.certificate else {})
        entry = {
            "name": f"{name}.example.com",
            "clientConfig": client,
            "rules": list(rules),
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "timeoutSeconds": 30,
        } | entry
        kind = "ValidatingWebhookConfiguration"
        configuration = resource("admissionregistration.k8s.io/v1", kind, name, webhooks=[entry])
        with self.holding(configuration):
            yield configuration
        self.settle_webhooks()

    def settle_webhooks(self) -> None:
        """Returns once admission has seen every change made to webhook configurations so far.

        They reach it in order through one watch, so a marker that is made last takes effect last.
        """
        name = unique("marker")
        entry = {
            "name": f"{name}.example.com",
            "clientConfig": {"service": {"namespace": "default", "name": name}},
            "rules": [rule("", ["limitranges"], ["CREATE"])],
            "objectSelector": {"matchLabels": {"marker": name}},
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
        }
        marker = resource("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", name, webhooks=[entry])
        probe = resource("v1", "LimitRange", name, "default")
        probe["metadata"]["labels"] = {"marker": name}
        with self.holding(marker):
            wait_for(lambda: f"{name}.example.com" in self.dry_run(probe).message, "admission to catch up")

    # Identities

    def write_kubeconfig(self, credentials: dict, **cluster: object) -> Path:
        """A kubeconfig whose `user` is `credentials`. Keywords replace fields of its cluster."""
        cluster = {"server": self.url, "certificate-authority-data": self.ca.base64} | cluster
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": credentials}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        path = write_yaml(self.folder / unique("kubeconfig"), config)
        path.chmod(0o600)
        return path

    def client_certificate(self, user: str, groups: Sequence[str] = ()) -> Certificate:
        subject = "".join(f"/O={group}" for group in groups) + f"/CN={user}"
        return make_certificate(self.folder, unique("client"), subject=subject, hosts=(), issuer=self.ca)

    def token(self, namespace: str, account: str) -> str:
        """A new token of the service account, which is made if it is missing."""
        subject = resource("v1", "ServiceAccount", account, namespace)
        if not self.request("GET", self.path(subject)).ok:
            self.create(subject)
        return self._must("POST", self.path(subject) + "/token", {"spec": {}})["status"]["token"]

    def pod_environment(self, namespace: str, account: str) -> dict[str, str]:
        """Writes the folder that a kubelet mounts for the account, and returns the variables that lead to it."""
        folder = self.folder / unique("serviceaccount")
        folder.mkdir()
        (folder / "token").write_text(self.token(namespace, account))
        (folder / "namespace").write_text(namespace)
        (folder / "ca.crt").write_bytes(self.ca.cert.read_bytes())
        return {
            "KUBERNETES_SERVICE_HOST": "127.0.0.1",
            "KUBERNETES_SERVICE_PORT": str(self.port),
            "PRATIQUE_SERVICE_ACCOUNT_DIR": str(folder),
        }

    def may(self, user: str, verb: str, resource_name: str, **attributes: str) -> bool:
        """Asks the authorizer. Keywords are `group`, `namespace`, `name` and `subresource`."""
        spec = {"user": user, "resourceAttributes": {"verb": verb, "resource": resource_name, **attributes}}
        answer = self._must("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", {"spec": spec})
        return answer["status"]["allowed"]

    def grant(self, user: str, verbs: Sequence[str], resources: Sequence[str], group: str = "") -> None:
        """Gives cluster-wide rights, and waits until they hold."""
        name = unique("grant")
        rules = [{"apiGroups": [group], "resources": list(resources), "verbs": list(verbs)}]
        binding = {
            "roleRef": {"apiGroup": RBAC, "kind": "ClusterRole", "name": name},
            "subjects": [{"apiGroup": RBAC, "kind": "User", "name": user}],
        }
        self.create(resource(f"{RBAC}/v1", "ClusterRole", name, rules=rules))
        self.create(resource(f"{RBAC}/v1", "ClusterRoleBinding", name, **binding))
        wait_for(lambda: self.may(user, verbs[0], resources[0], group=group), "the grant to hold")


@contextlib.contextmanager
def start_cluster(*flags: str) -> Iterator[Cluster]:
    """A new, empty cluster. `flags` go to kube-apiserver."""
    with tempfile.TemporaryDirectory(prefix="pratique-cluster-") as folder:
        cluster = Cluster(Path(folder), flags)
        try:
            cluster.start()
            yield cluster
        finally:
            cluster.stop()
