"""What the tests of `pratique serve` share: small policies, raw connections and steady traffic."""

import contextlib
import json
import os
import shutil
import socket
import ssl
import threading
from collections.abc import Iterator, Sequence
from http.client import HTTPResponse, HTTPSConnection
from pathlib import Path

from cluster import resource, rule
from harness import PATIENCE, ROOT, Server, exchange, pod, review, run, unique

MIB = 1 << 20


def policy(name: str, expression: str, resources: Sequence[str] = ("pods",), facts=None, **validation) -> dict:
    """A Policy with one rule. Further keywords go into that rule."""
    spec = {
        "description": "A policy for tests.",
        "matchConstraints": {"resourceRules": [rule("", resources)]},
        "validations": [{"name": "rule", "expression": expression, "message": f"refused by {name}", **validation}],
    }
    return resource("pratique/v1", "Policy", name, spec=spec | ({"facts": facts} if facts else {}))


def ban(*names: str, called: str = "ban", **validation) -> dict:
    """Denies the Pods of these names."""
    return policy(called, f"!(object.metadata.name in {json.dumps(names)})", **validation)


def ban_by_fact() -> dict:
    """Denies the Pods that `banned` names."""
    source = {"apiVersion": "v1", "resource": "configmaps", "namespace": "default", "name": "banned"}
    return policy("ban-by-fact", "!(object.metadata.name in facts.banned.value().data)", facts={"banned": source})


def banned(*names: str) -> dict:
    return resource("v1", "ConfigMap", "banned", "default", data=dict.fromkeys(names, ""))


def admission_policy(name: str, expression: str, resources: Sequence[str] = ("pods",), **spec) -> dict:
    spec = {"matchConstraints": {"resourceRules": [rule("", resources)]}, **spec}
    spec["validations"] = [{"expression": expression, "message": f"refused by {name}"}]
    return resource("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", name, spec=spec)


def binding(name: str, **spec) -> dict:
    spec = {"policyName": name, "validationActions": ["Deny"], **spec}
    return resource("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicyBinding", name, spec=spec)


def admits(server: Server, name: str) -> bool:
    return server.allows(pod(name=name))


def logged(server: Server, message: str) -> list[dict]:
    """The log's records whose `msg` starts so."""
    return [record for record in server.log_records if record["msg"].startswith(message)]


def refusals(server: Server, reason: str) -> float:
    return server.metric("pratique_refusals_total", reason=reason)


def mount(folder: Path, files: dict[str, str]) -> None:
    """Replaces a folder's files as the kubelet does in a ConfigMap or Secret volume."""
    data = folder / "..data"
    old = data.resolve() if data.exists() else None
    new = folder / unique("..version")
    new.mkdir(parents=True)
    for name, text in files.items():
        (new / name).write_text(text)
    (folder / "..data_tmp").symlink_to(new.name)
    os.replace(folder / "..data_tmp", data)
    for name in files:
        if not (folder / name).is_symlink():
            (folder / name).symlink_to(f"..data/{name}")
    if old:
        shutil.rmtree(old)


def wrong_clock(folder: Path, seconds: int) -> dict[str, str]:
    """The environment of a process whose clock is that far ahead. A later call moves the clock of a running one."""
    library, offset = folder / "wrong_clock.so", folder / "offset"
    if not library.exists():
        run("cc", "-shared", "-fPIC", "-o", library, ROOT / "tests" / "support" / "wrong_clock.c", check=True)
    (folder / "next").write_text(str(seconds))
    os.replace(folder / "next", offset)
    return {"LD_PRELOAD": str(library), "CLOCK_OFFSET_FILE": str(offset)}


def trusting_context(protocols: Sequence[str] = ("http/1.1",)) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.set_alpn_protocols(protocols)
    return context


def tcp(server: Server) -> socket.socket:
    return socket.create_connection(("127.0.0.1", server.port), PATIENCE)


def tls(server: Server, protocols: Sequence[str] = ("http/1.1",)) -> ssl.SSLSocket:
    return trusting_context(protocols).wrap_socket(tcp(server))


def head(length: int, *headers: str) -> bytes:
    """The start of a POST to /validate."""
    lines = ["POST /validate HTTP/1.1", "Host: localhost", f"Content-Length: {length}", *headers, "", ""]
    return "\r\n".join(lines).encode()


def body(subject: dict, size: int = 0) -> bytes:
    """A review's bytes, padded with blanks to `size`."""
    return json.dumps(review(subject)).encode().ljust(size)


def read_reply(link: socket.socket) -> tuple[int, bytes]:
    response = HTTPResponse(link)
    response.begin()
    return response.status, response.read()


def is_allowed(reply: tuple[int, bytes]) -> bool:
    assert reply[0] == 200, reply
    return json.loads(reply[1])["response"]["allowed"]


def ends(link: socket.socket) -> bool:
    """Reads until the server closes the connection. A timeout fails the test."""
    with contextlib.suppress(ConnectionError, ssl.SSLError):
        while link.recv(65536):
            pass
    return True


class Traffic:
    """Clients that send Pods as the API server does: over kept connections, and with no second try."""

    def __init__(self, server: Server, verdicts: dict[str, bool], clients: int) -> None:
        self.port, self.verdicts = server.port, verdicts
        self.answers = 0
        self.failures: list[str] = []
        self.stopping = threading.Event()
        self.threads = [threading.Thread(target=self._send, daemon=True) for _ in range(clients)]

    def _ask(self, connection: HTTPSConnection, name: str) -> None:
        document = review(pod(name=name))
        response = exchange(connection, "POST", "/validate", json.dumps(document).encode()).json["response"]
        if (response["uid"], response["allowed"]) != (document["request"]["uid"], self.verdicts[name]):
            self.failures.append(f"{name}: {response}")
        self.answers += 1

    def _send(self) -> None:
        connection = HTTPSConnection("127.0.0.1", self.port, context=trusting_context(), timeout=PATIENCE)
        rounds = 0
        while not self.stopping.wait(0.001):
            rounds += 1
            try:
                for name in self.verdicts:
                    self._ask(connection, name)
            except Exception as error:
                self.failures.append(repr(error))
                connection.close()
            if rounds % 50 == 0:  # Handshakes must meet the reloads too.
                connection.close()
        connection.close()


@contextlib.contextmanager
def traffic(server: Server, verdicts: dict[str, bool], clients: int = 2) -> Iterator[Traffic]:
    """`verdicts` says which names are to be admitted. Leaving fails on any failed call or wrong verdict."""
    load = Traffic(server, verdicts, clients)
    for thread in load.threads:
        thread.start()
    try:
        yield load
    finally:
        load.stopping.set()
        for thread in load.threads:
            thread.join()
    assert load.answers and not load.failures, (load.answers, load.failures[:5])
