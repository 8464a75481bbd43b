"""A loopback stand-in for the API server, for faults that a real one cannot be made to show.

It serves ConfigMaps. A test sets `fault` to answer chosen calls itself.
"""

import contextlib
import json
import ssl
import threading
import time
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from harness import make_certificate, write_yaml

VERBS = ["create", "get", "list", "update", "watch"]
DISCOVERY = {
    "/api": {"kind": "APIVersions", "versions": ["v1"]},
    "/apis": {"kind": "APIGroupList", "groups": []},
    "/api/v1": {"resources": [{"name": "configmaps", "kind": "ConfigMap", "namespaced": True, "verbs": VERBS}]},
}


def status(code: int, **fields: object) -> dict:
    return {"kind": "Status", "apiVersion": "v1", "code": code, "message": f"failure {code}", **fields}


class Call(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: "MockApi"

    def log_message(self, *args) -> None:
        pass

    def do_POST(self) -> None:
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.do_GET("create")

    def do_GET(self, verb: str = "get") -> None:
        url = urlsplit(self.path)
        self.route, self.query, self.time = url.path, dict(parse_qsl(url.query)), time.monotonic()
        self.verb = "watch" if "watch" in self.query else "list" if "limit" in self.query else verb
        self.close_connection = True  # so that each call has an object of its own
        self.server.calls.append(self)
        with contextlib.suppress(OSError):
            if self.server.fault(self):
                return
            if self.verb == verb:
                self.reply(200, DISCOVERY[self.route]) if self.route in DISCOVERY else self.refuse(404)
            else:
                self.list() if self.verb == "list" else self.watch()

    # These return True, so that a fault can end with them.

    def reply(self, code: int, document: object, headers: dict[str, str] | None = None) -> bool:
        body = document if isinstance(document, bytes) else json.dumps(document).encode()
        self.send_response(code)
        for name, value in {"Content-Length": str(len(body)), "Connection": "close", **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
        return True

    def refuse(self, code: int, headers: dict[str, str] | None = None) -> bool:
        return self.reply(code, status(code), headers)

    def begin_stream(self) -> bool:
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.send_header("Connection", "close")
        self.end_headers()
        return True

    def chunk(self, data: bytes) -> bool:
        """An empty one ends the stream."""
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
        return True

    def event(self, kind: str, subject: dict) -> bool:
        return self.chunk(json.dumps({"type": kind, "object": subject}).encode() + b"\n")

    def hang(self) -> bool:
        """Says nothing more until the client gives up."""
        self.rfile.read(1)
        return True

    def list(self) -> bool:
        with self.server.changed:
            version, names = self.server.version, sorted(self.server.objects)
            rest = [self.server.objects[name] for name in names if name > self.query.get("continue", "")]
        items = rest[: int(self.query["limit"])]
        metadata = {"resourceVersion": str(version)}
        if len(rest) > len(items):
            metadata |= {"continue": items[-1]["metadata"]["name"], "remainingItemCount": len(rest) - len(items)}
        bare = [{key: value for key, value in item.items() if key not in ("kind", "apiVersion")} for item in items]
        return self.reply(200, {"kind": "ConfigMapList", "apiVersion": "v1", "metadata": metadata, "items": bare})

    def watch(self) -> bool:
        """It sends no bookmarks."""
        sent, deadline = int(self.query["resourceVersion"]), self.time + int(self.query["timeoutSeconds"])
        self.begin_stream()
        while (left := deadline - time.monotonic()) > 0:
            with self.server.changed:
                news = [each for each in self.server.history if int(each["metadata"]["resourceVersion"]) > sent]
                if not news:
                    self.server.changed.wait(left)
            for subject in news:
                self.event("MODIFIED", subject)
                sent = int(subject["metadata"]["resourceVersion"])
        return self.chunk(b"")


class MockApi(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), Call)
        self.fault: Callable[[Call], object] = lambda call: False
        self.calls: list[Call] = []
        self.objects: dict[str, dict] = {}
        self.history: list[dict] = []
        self.version = 1
        self.changed = threading.Condition()
        self.folder, self.certificate = folder, make_certificate(folder, "mock")
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.certificate.cert, self.certificate.key)
        self.socket = context.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.kubeconfig = self.write_kubeconfig({"token": "token"})

    def handle_error(self, *args) -> None:
        """Clients hang up on purpose here."""

    def write_kubeconfig(self, user: dict, **cluster: object) -> Path:
        cluster = {"server": f"https://127.0.0.1:{self.server_port}", "certificate-authority": "mock.crt"} | cluster
        config = {
            "clusters": [{"name": "mock", "cluster": cluster}],
            "users": [{"name": "mock", "user": user}],
            "contexts": [{"name": "mock", "context": {"cluster": "mock", "user": "mock"}}],
            "current-context": "mock",
        }
        return write_yaml(self.folder / "mock-kubeconfig", config)

    def put(self, subject: dict, *, announce: bool = True) -> None:
        """Stores the object. Unless it is announced, only a list shows it."""
        with self.changed:
            self.version += 1
            subject["metadata"]["resourceVersion"] = str(self.version)
            self.objects[subject["metadata"]["name"]] = subject
            if announce:
                self.history.append(subject)
                self.changed.notify_all()

    def seen(self, verb: str) -> list[Call]:
        return [call for call in self.calls if call.verb == verb]


@contextlib.contextmanager
def mock_api(folder: Path) -> Iterator[MockApi]:
    with MockApi(folder) as api:
        thread = threading.Thread(target=api.serve_forever, args=(0.05,))
        thread.start()
        try:
            yield api
        finally:
            api.shutdown()
            thread.join()
