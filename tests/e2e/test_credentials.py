"""Every way of finding a cluster and of signing in to it."""

import base64
import contextlib
import json
import select
import shutil
import socket
import socketserver
import ssl
import threading

import pytest
import yaml
from cluster import ADMIN_TOKEN, rule
from harness import ASAN_BINARY, make_certificate, pratique, run, serve, wait_for, write_yaml
from mock_api import mock_api
from probe import UNKNOWN, belief, policy, release, wait_for_belief, write_probe

EXEC_VERSION = "client.authentication.k8s.io/v1"


@pytest.fixture
def audit(tmp_path):
    """Audits Namespaces, of which every cluster has some, with no cluster around but the one it is shown."""
    policies = write_yaml(tmp_path / "any.yaml", policy("any", [rule("", ["namespaces"])], {"expression": "true"}))

    def run_audit(*args, **env):
        outside = {"HOME": str(tmp_path), "KUBECONFIG": "", "KUBERNETES_SERVICE_HOST": ""}
        return pratique("audit", "--policies", policies, *args, env=outside | env, binary=ASAN_BINARY)

    return run_audit


def succeeds(done):
    assert done.returncode == 0, done.stderr


def fails(done, reason):
    assert done.returncode == 2 and reason in done.stderr, done.stderr


def plugin(folder, script, **fields):
    path = folder / "plugin.sh"
    path.write_text(f"#!/bin/sh\ncd '{folder}'\n{script}\n")
    path.chmod(0o755)
    return {"exec": {"apiVersion": EXEC_VERSION, "command": str(path), "interactiveMode": "Never"} | fields}


def write_credential(folder, **status):
    (folder / "next").write_text(json.dumps({"apiVersion": EXEC_VERSION, "kind": "ExecCredential", "status": status}))
    (folder / "next").replace(folder / "credential")


def test_the_cluster_is_found_where_kubectl_looks(cluster, audit, tmp_path):
    fails(audit(), "no kubeconfig was found")
    succeeds(audit(**cluster.pod_environment("kube-system", "generic-garbage-collector")))

    config = yaml.safe_load(cluster.kubeconfig.read_text())
    first = write_yaml(tmp_path / "first", {key: config[key] for key in ("current-context", "users")})
    second = write_yaml(tmp_path / "second", config | {"users": [{"name": "test", "user": {"token": "wrong"}}]})
    succeeds(audit(KUBECONFIG=f"{tmp_path}/missing::{first}:{second}"))
    fails(audit(KUBECONFIG=f"{second}:{first}"), "HTTP 401")

    write_yaml(tmp_path / ".kube" / "config", config | {"current-context": "gone"})
    fails(audit(), 'no context is named "gone"')
    succeeds(audit("--context", "test"))


def test_client_certificates_in_place_and_by_relative_path(cluster, audit):
    mine = cluster.client_certificate("someone", ["system:masters"])
    key = base64.b64encode(mine.key.read_bytes()).decode()
    for user in [
        {"client-certificate": mine.cert.name, "client-key": mine.key.name},
        {"client-certificate-data": mine.base64, "client-key-data": key},
    ]:
        succeeds(audit("--kubeconfig", cluster.write_kubeconfig(user)))
    fails(audit("--kubeconfig", cluster.write_kubeconfig({"tokenFile": "missing"})), "missing")


def test_impersonation_is_not_dropped(cluster, audit):
    user = {"token": ADMIN_TOKEN, "as": "visitor"}
    fails(audit("--kubeconfig", cluster.write_kubeconfig(user)), 'User "visitor" cannot list')
    succeeds(audit("--kubeconfig", cluster.write_kubeconfig(user | {"as-groups": ["system:masters"]})))


def test_the_server_is_verified(cluster, audit, tmp_path):
    def with_cluster(**fields):
        return audit("--kubeconfig", cluster.write_kubeconfig({"token": ADMIN_TOKEN}, **fields))

    fails(with_cluster(**{"certificate-authority-data": make_certificate(tmp_path).base64}), "certificate")
    fails(with_cluster(**{"certificate-authority-data": ""}), "certificate")
    succeeds(with_cluster(**{"certificate-authority-data": "", "insecure-skip-tls-verify": True}))
    fails(with_cluster(**{"tls-server-name": "other.invalid"}), "other.invalid")
    succeeds(with_cluster(**{"tls-server-name": "localhost"}))


@contextlib.contextmanager
def tunnel_to(port, certificate=None):
    """A proxy that leads every CONNECT to one loopback port. Yields its URL and what it was asked for."""
    asked = []

    class Tunnel(socketserver.BaseRequestHandler):
        def handle(self):
            asked.append(self.request.recv(4096).split()[1].decode())
            with socket.create_connection(("127.0.0.1", port)) as far, contextlib.suppress(OSError):
                self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
                other = {far: self.request, self.request: far}
                while data := (near := select.select(list(other), [], [])[0][0]).recv(65536):
                    other[near].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Tunnel) as proxy:
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate.cert, certificate.key)
            proxy.socket = context.wrap_socket(proxy.socket, server_side=True)
        threading.Thread(target=proxy.serve_forever, args=(0.05,)).start()
        try:
            yield f"{'https' if certificate else 'http'}://127.0.0.1:{proxy.server_address[1]}", asked
        finally:
            proxy.shutdown()


def test_proxy_url_is_used_and_the_environment_s_proxy_spares_loopback(cluster, audit):
    with tunnel_to(cluster.port) as (url, asked):
        succeeds(audit("--kubeconfig", cluster.kubeconfig, https_proxy=url, no_proxy="", NO_PROXY=""))
        assert not asked
        kubeconfig = cluster.write_kubeconfig({"token": ADMIN_TOKEN}, **{"proxy-url": url})
        succeeds(audit("--kubeconfig", kubeconfig, no_proxy="*"))
        assert set(asked) == {f"127.0.0.1:{cluster.port}"}


def test_no_proxy_is_matched_against_the_server_and_not_its_tls_name(cluster, audit):
    # Only the proxy knows where this name leads.
    fields = {"server": "https://api.invalid:6443", "tls-server-name": "localhost"}
    kubeconfig = cluster.write_kubeconfig({"token": ADMIN_TOKEN}, **fields)
    with tunnel_to(cluster.port) as (url, asked):
        succeeds(audit("--kubeconfig", kubeconfig, HTTPS_PROXY=url, NO_PROXY="localhost,api.invalid:443"))
        assert set(asked) == {"api.invalid:6443"}


def test_the_system_s_authorities_are_found_as_kubectl_finds_them(cluster, audit, tmp_path):
    unnamed = cluster.write_kubeconfig({"token": ADMIN_TOKEN}, **{"certificate-authority-data": ""})
    (tmp_path / "trusted").mkdir()
    shutil.copy(cluster.ca.cert, tmp_path / "trusted" / "any-name")
    succeeds(audit("--kubeconfig", unnamed, SSL_CERT_FILE=str(cluster.ca.cert)))
    succeeds(audit("--kubeconfig", unnamed, SSL_CERT_DIR=f"{tmp_path}/missing:{tmp_path}/trusted"))

    other = {"certificate-authority-data": make_certificate(tmp_path).base64}
    named = cluster.write_kubeconfig({"token": ADMIN_TOKEN}, **other)
    fails(audit("--kubeconfig", named, SSL_CERT_FILE=str(cluster.ca.cert)), "certificate")


@pytest.mark.parametrize(
    ("authority", "system", "insecure", "trusted"),
    [
        ("both", "", False, True),
        ("", "both", False, True),
        ("", "", True, True),
        ("cluster", "both", False, False),
        ("", "cluster", False, False),
    ],
)
def test_a_tls_proxy_is_trusted_as_kubectl_trusts_it(cluster, audit, tmp_path, authority, system, insecure, trusted):
    certificate = make_certificate(tmp_path)
    (tmp_path / "both").write_text(cluster.ca.cert.read_text() + certificate.cert.read_text())
    files = {"both": str(tmp_path / "both"), "cluster": str(cluster.ca.cert), "": ""}
    with tunnel_to(cluster.port, certificate) as (url, _):
        fields = {"proxy-url": url, "insecure-skip-tls-verify": insecure}
        fields |= {"certificate-authority-data": "", "certificate-authority": files[authority]}
        kubeconfig = cluster.write_kubeconfig({"token": ADMIN_TOKEN}, **fields)
        env = {"SSL_CERT_FILE": files[system]}
        kubectl = run("kubectl", "--kubeconfig", kubeconfig, "get", "--raw", "/api", env=env)
        done = audit("--kubeconfig", kubeconfig, **env)
    assert (kubectl.returncode == 0) == trusted, kubectl.stderr
    succeeds(done) if trusted else fails(done, "certificate")


def test_a_plugin_gets_its_arguments_and_runs_once(cluster, audit, tmp_path):
    write_credential(tmp_path, token=ADMIN_TOKEN)
    script = 'echo "$1|$COLOUR|$KUBERNETES_EXEC_INFO" >> runs; cat credential'
    fields = {"args": ["a b"], "env": [{"name": "COLOUR", "value": "red"}], "provideClusterInfo": True}
    user = plugin(tmp_path, script, command="./plugin.sh", **fields)
    succeeds(audit("--kubeconfig", shutil.copy(cluster.write_kubeconfig(user), tmp_path), COLOUR="blue"))

    (line,) = (tmp_path / "runs").read_text().splitlines()
    argument, colour, info = line.split("|")
    assert (argument, colour) == ("a b", "red")
    told = {"server": cluster.url, "certificate-authority-data": cluster.ca.base64, "config": None}
    spec = {"interactive": False, "cluster": told}
    assert json.loads(info) == {"apiVersion": EXEC_VERSION, "kind": "ExecCredential", "spec": spec}


def test_a_plugin_may_give_a_certificate(cluster, audit, tmp_path):
    mine = cluster.client_certificate("someone", ["system:masters"])
    write_credential(tmp_path, clientCertificateData=mine.cert.read_text(), clientKeyData=mine.key.read_text())
    succeeds(audit("--kubeconfig", cluster.write_kubeconfig(plugin(tmp_path, "cat credential"))))


@pytest.mark.parametrize(
    ("script", "fields", "reason"),
    [
        ("echo please sign in >&2; exit 3", {}, "please sign in"),
        ("echo hunter2; exit 3", {}, "failed with status 3"),
        ("echo hunter2", {}, "printed no ExecCredential"),
        ("exec yes hunter2", {}, "limit of 1 MiB"),
        ("", {"command": "no-such-plugin", "installHint": "Get it from your provider."}, "Get it from your provider."),
        ("", {"interactiveMode": "Always"}, "no terminal"),
    ],
)
def test_a_failing_plugin_is_explained_without_its_output(cluster, audit, tmp_path, script, fields, reason):
    done = audit("--kubeconfig", cluster.write_kubeconfig(plugin(tmp_path, script, **fields)))
    fails(done, reason)
    assert "hunter2" not in done.stderr + done.stdout


@pytest.mark.parametrize("source", ["file", "plugin after 401", "plugin after expiry"])
def test_a_new_token_is_taken_up(tmp_path, source):
    def issue(token):
        (tmp_path / "next").write_text(token + "\n")
        (tmp_path / "next").replace(tmp_path / "token")
        expiry = {"expirationTimestamp": "2001-02-03T04:05:06Z"} if source == "plugin after expiry" else {}
        write_credential(tmp_path, token=token, **expiry)

    issue("old")
    with mock_api(tmp_path) as api:
        api.put(release("1"))
        api.write_kubeconfig({"tokenFile": "token"} if source == "file" else plugin(tmp_path, "cat credential"))
        flags = ["--policies", write_probe(tmp_path), "--kubeconfig", api.kubeconfig, "--fact-max-age", "6s"]
        with serve(*flags, binary=ASAN_BINARY) as server:
            wait_for_belief(server, "1")
            issue("new")
            if source == "plugin after 401":
                api.fault = lambda call: call.headers["Authorization"] != "Bearer new" and call.refuse(401)
            wait_for(lambda: api.calls[-1].headers["Authorization"] == "Bearer new")
            api.put(release("2"))
            wait_for_belief(server, "2")
            assert "HTTP 401" not in server.log


def test_a_plugin_that_hangs_stops_neither_the_start_nor_the_end(tmp_path):
    with mock_api(tmp_path) as api:
        api.write_kubeconfig(plugin(tmp_path, "exec sleep 600"))
        with serve("--policies", write_probe(tmp_path), "--kubeconfig", api.kubeconfig, binary=ASAN_BINARY) as server:
            assert belief(server) == UNKNOWN
        assert not api.calls
