"""The server's HTTP and TLS, and each default of h2o that would hurt an admission webhook."""

import contextlib
import json
import socket
import ssl
import struct
import subprocess
import time

import pytest
from harness import ASAN_BINARY, PATIENCE, exchange, pod, review, serve, wait_for
from serving import MIB, body, ends, head, is_allowed, read_reply, refusals, tcp, tls, trusting_context

PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
CHUNKED = b"POST /validate HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n"


@pytest.fixture(scope="module")
def server():
    with serve(binary=ASAN_BINARY, metrics=True) as running:
        yield running


def send(server, data: bytes) -> tuple[int, bytes]:
    with tls(server) as link:
        link.sendall(data)
        return read_reply(link)


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("GET", "/healthz", 200),
        ("HEAD", "/healthz", 200),
        ("GET", "/readyz?verbose", 200),
        ("GET", "/validate", 405),
        ("POST", "/readyz", 405),
        ("GET", "/metrics", 404),
        ("POST", "/validate/more", 404),
        ("OPTIONS", "*", 404),
    ],
)
def test_routes(server, method, path, status):
    reply = server.request(method, path)
    assert reply.status == status
    assert ("Allow" in reply.headers) == (status == 405)


def test_the_plain_port_serves_probes_and_no_verdicts(server):
    for start, status in [("GET /readyz", 200), ("GET /healthz", 200), ("POST /validate", 404)]:
        with socket.create_connection(("127.0.0.1", server.metrics_port)) as link:
            link.sendall(f"{start} HTTP/1.1\r\nHost: a\r\n\r\n".encode())
            assert read_reply(link)[0] == status


def test_alpn_offers_only_http_1(server):
    with tls(server, ["h2", "http/1.1"]) as link:
        assert link.selected_alpn_protocol() == "http/1.1"


def test_the_http_2_preface_gets_400_on_both_ports(server):
    assert send(server, PREFACE)[0] == 400
    with socket.create_connection(("127.0.0.1", server.metrics_port)) as link:
        link.sendall(PREFACE)
        assert read_reply(link)[0] == 400


def test_an_upgrade_to_http_2_is_ignored(server):
    with socket.create_connection(("127.0.0.1", server.metrics_port)) as link:
        upgrade = "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk"
        link.sendall(f"GET /healthz HTTP/1.1\r\nHost: a\r\n{upgrade}\r\n\r\n".encode())
        assert read_reply(link) == (200, b"ok\n")


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_tls_starts_at_1_2(server):
    context = trusting_context()
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    context.wrap_socket(tcp(server)).close()
    context.set_ciphers("ALL:@SECLEVEL=0")
    context.minimum_version = context.maximum_version = ssl.TLSVersion.TLSv1_1
    with pytest.raises(ssl.SSLError):
        context.wrap_socket(tcp(server))


@pytest.mark.parametrize(
    "text",
    [b"", b"[]", b"{}", b"null", b"kind: AdmissionReview", body(pod()) + b"x", b'{"kind":"AdmissionReview"}'],
    ids=["empty", "list", "map", "null", "yaml", "trailing", "no-request"],
)
def test_a_body_that_is_no_review_gets_400(server, text):
    status, reason = send(server, head(len(text)) + text)
    assert status == 400 and reason.strip()


def test_a_post_with_no_body_gets_400(server):
    assert send(server, b"POST /validate HTTP/1.1\r\nHost: a\r\n\r\n")[0] == 400


def test_pipelined_reviews_do_not_run_into_each_other(server):
    good, bad = body(pod("web:1")), body(pod("web"))
    with tls(server) as link:
        link.sendall(head(len(good)) + good + head(len(bad), "Connection: close") + bad)
        replies = b"".join(iter(lambda: link.recv(65536), b""))
    assert replies.index(b'"allowed":true') < replies.index(b'"allowed":false')


def test_pipelined_reviews_of_every_size_around_the_buffers_are_all_answered(server):
    sizes = [size + step for size in (16_384, 32_768, 65_536, 131_072) for step in range(-80, -60)] + [MIB, 0, 0]
    texts = [body(pod("web"), size) for size in sizes]
    with tls(server) as link:
        link.sendall(b"".join(head(len(text)) + text for text in texts) + head(0, "Connection: close"))
        assert b"".join(iter(lambda: link.recv(65536), b"")).count(b'"allowed":false') == len(sizes)


def test_a_review_that_fills_a_buffer_exactly_is_answered(server):
    with tls(server) as link:
        for total in (size + step for size in (32_768, 65_536, 131_072) for step in (-1, 0, 1)):
            text = body(pod(), total - len(head(total)))
            link.sendall(head(len(text)) + text)
            assert is_allowed(read_reply(link))


@pytest.mark.parametrize(("version", "command", "goes_on"), [("-tls1_2", b"R", False), ("-tls1_3", b"K", True)])
def test_a_key_update_works_and_renegotiation_ends_only_its_connection(server, version, command, goes_on):
    words = ["openssl", "s_client", version, "-connect", f"127.0.0.1:{server.port}"]
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(words, bufsize=0, **streams) as client:
        client.stdin.write(command + b"\n")
        assert any(line.startswith((b"RENEGOTIATING", b"KEYUPDATE")) for line in client.stdout)
        with contextlib.suppress(BrokenPipeError):
            client.stdin.write(b"GET /healthz HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n")
        assert (b"HTTP/1.1 200" in client.stdout.read()) == goes_on
        client.wait(PATIENCE)
    assert server.allows(pod())


@pytest.mark.parametrize("size", [0, MIB])
def test_a_chunked_review_is_judged(server, size):
    text = body(pod("web"), size)
    chunks = b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in (text[:100], text[100:], b""))
    assert not is_allowed(send(server, CHUNKED + chunks))


def test_expect_continue(server):
    text = body(pod())
    with tls(server) as link:
        link.sendall(head(len(text), "Expect: 100-continue"))
        assert link.recv(100).startswith(b"HTTP/1.1 100 ")
        link.sendall(text)
        assert is_allowed(read_reply(link))


@pytest.mark.parametrize("headers", [[], ["Expect: 100-continue"]])
def test_a_body_over_the_limit_gets_413(server, headers):
    before = refusals(server, "body_size")
    assert send(server, head(32 * MIB + 1, *headers))[0] == 413
    wait_for(lambda: refusals(server, "body_size") == before + 1)


def test_the_largest_body_needs_no_temporary_file_and_its_memory_is_given_back():
    text = body(pod("web"), 32 * MIB)
    # With no room for files, h2o's own way of holding such a body would end the call.
    with serve(prefix=["prlimit", f"--fsize={MIB}"]) as server, tls(server) as link:
        for _ in range(3):
            link.sendall(head(len(text)) + text)
            assert not is_allowed(read_reply(link))
        assert server.memory_mb("VmHWM") < 200
        wait_for(lambda: server.memory_mb() < 24, "the memory to be given back")


@pytest.mark.parametrize(
    "data",
    [
        b"\x00\x01\x02 nonsense\r\n\r\n",
        b"POST /validate HTTP/1.1\r\nHost: a\r\nContent-Length: -1\r\n\r\n",
        b"POST /validate HTTP/1.1\r\nHost: a\r\nExpect: 100-continue\r\nContent-Length: x\r\n\r\n",
        b"POST /validate HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: gzip\r\n\r\n",
        CHUNKED + b"zz\r\n",
        b"GET /healthz HTTP/1.1\r\nHost: a\r\n" + b"A: b\r\n" * 200 + b"\r\n",
    ],
    ids=["binary", "negative-length", "expect-bad-length", "gzip", "bad-chunk", "many-headers"],
)
def test_broken_http_gets_400(server, data):
    assert send(server, data)[0] == 400
    assert server.allows(pod())


def test_endless_headers_end_the_connection(server):
    with tls(server) as link:
        with contextlib.suppress(OSError):
            link.sendall(b"GET /healthz HTTP/1.1\r\nA: " + b"b" * 4 * MIB)
        assert ends(link)
    assert server.allows(pod())


def test_plain_http_on_the_tls_port_ends_the_connection(server):
    with tcp(server) as link:
        link.sendall(b"GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n")
        assert ends(link)


def test_clients_that_hang_up_before_the_reply_do_no_harm(server):
    text = body(pod("web"))
    for linger in [0, 1] * 20:
        with tls(server) as link:
            link.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", linger, 0))
            link.sendall((head(len(text)) + text) * 5)
    assert server.allows(pod())


def test_nothing_is_read_after_the_end_of_tls(server):
    incoming, outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
    session = trusting_context().wrap_bio(incoming, outgoing)
    with tcp(server) as link:
        while session.version() is None:
            with contextlib.suppress(ssl.SSLWantReadError):
                session.do_handshake()
                continue
            link.sendall(outgoing.read())
            incoming.write(link.recv(65536))
        with contextlib.suppress(ssl.SSLWantReadError):
            session.unwrap()
        link.sendall(outgoing.read())
        with pytest.raises(ConnectionError):
            for _ in range(200):
                link.sendall(bytes(MIB))


def test_after_ten_seconds_an_idle_connection_lives_and_stalled_ones_do_not(server):
    """h2o's default would close the first under the API server, and keep the last for ever."""
    before = refusals(server, "stalled")
    with contextlib.closing(server.connect()) as idle, tcp(server) as silent, tls(server) as deaf:
        assert exchange(idle, "GET", "/healthz").ok
        idle_since = time.monotonic()
        deaf.settimeout(1)
        with contextlib.suppress(TimeoutError):
            while True:
                deaf.sendall(b"GET /missing HTTP/1.1\r\nHost: a\r\n\r\n" * 1000)
        assert ends(silent)
        wait_for(lambda: refusals(server, "stalled") == before + 2)
        time.sleep(max(0, idle_since + 11 - time.monotonic()))
        assert exchange(idle, "POST", "/validate", json.dumps(review(pod())).encode()).ok
