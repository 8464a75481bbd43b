"""Debian's docker-registry on loopback, filled by crane and cosign, and TLS gateways that stand in front of it."""

import base64
import contextlib
import http.client
import json
import socket
import ssl
import subprocess
import tarfile
import threading
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs

from harness import PATIENCE, Certificate, exchange, free_port, make_certificate, run, wait_for

USER, PASSWORD = "reader", "hunter2"
BASIC = "Basic " + base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()
# These keep cosign from calling Sigstore's public services.
OFFLINE = ["--yes", "--tlog-upload=false", "--use-signing-config=false"]


@dataclass
class Answer:
    status: int
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)


@dataclass
class Call:
    method: str
    path: str
    form: dict[str, str]  # of the query, or of a POST's body
    headers: http.client.HTTPMessage

    @property
    def authorization(self) -> str:
        return self.headers.get("Authorization", "")


class Registry:
    """Names are REPOSITORY:TAG or REPOSITORY@DIGEST."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.port = folder, free_port()
        self.host = f"127.0.0.1:{self.port}"
        self.certificate = make_certificate(folder, hosts=["127.0.0.1", "registry.invalid"])

    def tool(self, *command: object) -> str:
        env = {"HOME": str(self.folder), "DOCKER_CONFIG": str(self.folder), "COSIGN_PASSWORD": ""}
        return run(*command, env=env, cwd=self.folder, check=True).stdout.strip()

    def digest(self, name: str) -> str:
        return self.tool("crane", "digest", f"{self.host}/{name}")

    def push(self, name: str, platform: str = "", *, oci: bool = False) -> str:
        """Pushes an image unlike any other, in Docker's or OCI's form, and returns its digest."""
        with tarfile.open(self.folder / "layer.tar", "w") as layer:
            layer.addfile(tarfile.TarInfo(uuid.uuid4().hex))
        image = f"{self.host}/{name}"
        pushed = self.tool("crane", "append", f"--oci-empty-base={oci}", "-f", "layer.tar", "-t", image)
        if platform:
            pushed = self.tool("crane", "mutate", "--set-platform", platform, image)
        return pushed.rpartition("@")[2]

    def push_index(self, name: str, platforms: list[str], *, oci: bool) -> str:
        repository = name.partition(":")[0]
        parts = [f"-m={self.host}/{repository}@{self.push(name, each, oci=oci)}" for each in platforms]
        self.tool("crane", "index", "append", f"--docker-empty-base={not oci}", "-t", f"{self.host}/{name}", *parts)
        return self.digest(name)

    def key(self, name: str, algorithm: str = "ec -pkeyopt ec_paramgen_curve:P-256") -> str:
        """The public key in PEM. The pair is made when it is first named."""
        if not (self.folder / f"{name}.pub").exists():
            self.tool("openssl", "genpkey", "-algorithm", *algorithm.split(), "-out", f"{name}.pem")
            self.tool("cosign", "import-key-pair", "--key", f"{name}.pem", "--output-key-prefix", name)
        return (self.folder / f"{name}.pub").read_text()

    def cosign(self, verb: str, name: str, key: str, *flags: str, bundle: bool) -> None:
        self.key(key)
        form = f"--new-bundle-format={bundle}"
        self.tool("cosign", verb, *OFFLINE, form, f"--key={key}.key", *flags, f"{self.host}/{name}")

    def answer(self, call: Call) -> Answer:
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)) as link:
            reply = exchange(link, "GET", call.path, headers={"Accept": call.headers.get("Accept", "")})
        kept = {name: reply.headers[name] for name in ("Content-Type", "Docker-Content-Digest") if reply.headers[name]}
        return Answer(reply.status, reply.text.encode(), kept)


@contextlib.contextmanager
def start_registry(folder: Path) -> Iterator[Registry]:
    registry = Registry(folder)
    storage = {"filesystem": {"rootdirectory": str(folder / "storage")}}
    (folder / "config.yml").write_text(
        json.dumps({"version": 0.1, "storage": storage, "http": {"addr": registry.host}})
    )
    command = ["docker-registry", "serve", folder / "config.yml"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            wait_for(lambda: socket.create_connection(("127.0.0.1", registry.port)).close() is None, "the registry")
            yield registry
        finally:
            process.kill()


class Gateway(ThreadingHTTPServer):
    """Records each call, and answers it with `respond`, which a test may replace."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, certificate: Certificate, respond: Callable[[Call], Answer]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate.cert, certificate.key)
        self.socket = context.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.host, self.respond = f"127.0.0.1:{self.server_port}", respond
        self.calls: list[Call] = []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def handle_error(self, *_: object) -> None:
        """A client that hangs up is no failure."""

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def demand_tokens(self, accepts: Callable[[Call], bool] = lambda _: True) -> None:
        """From now on, each repository needs its own token, which /token gives to the calls that it accepts."""
        inner, secret = self.respond, uuid.uuid4().hex

        def respond(call: Call) -> Answer:
            if call.path == "/token":
                token = json.dumps({"access_token": secret + call.form["scope"]}).encode()
                return Answer(200, token) if call.form["service"] == "test" and accepts(call) else Answer(401)
            scope = f"repository:{'/'.join(call.path.split('/')[2:-2])}:pull"
            if call.authorization == f"Bearer {secret}{scope}":
                return inner(call)
            challenge = f'Bearer realm="https://{self.host}/token",service="test",scope="{scope}"'
            return Answer(401, headers={"WWW-Authenticate": challenge})

        self.respond = respond


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Gateway

    def log_message(self, *_: object) -> None:
        pass

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        form = parse_qs(self.rfile.read(int(self.headers.get("Content-Length", 0))).decode() or query)
        call = Call(self.command, path, {key: values[0] for key, values in form.items()}, self.headers)
        self.server.calls.append(call)
        answer = self.server.respond(call)
        self.send_response(answer.status)
        for name, value in (answer.headers | {"Content-Length": str(len(answer.body))}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(answer.body)

    do_HEAD = do_POST = do_GET
