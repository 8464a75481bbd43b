"""SIGTERM: not ready at once, serving on for the delay, then a drain with no failed call."""

import contextlib
import signal

import pytest
from harness import ASAN_BINARY, PATIENCE, TSAN_BINARY, exchange, pod, serve, wait_for
from serving import body, ends, head, is_allowed, logged, read_reply, tcp, tls, traffic


def is_listening(server) -> bool:
    with contextlib.suppress(ConnectionError), tcp(server):
        return True
    return False


@pytest.mark.parametrize("binary", [ASAN_BINARY, TSAN_BINARY], ids=["asan", "tsan"])
def test_during_the_delay_it_is_unready_and_serves_on(binary):
    with serve("--shutdown-delay", "10m", binary=binary) as server, traffic(server, {"web": True}) as load:
        with contextlib.closing(server.connect()) as kept:
            assert exchange(kept, "GET", "/readyz").headers["Connection"] == "keep-alive"
            server.process.terminate()
            wait_for(lambda: logged(server, "shutting down"))
            assert exchange(kept, "POST", "/validate", body(pod())).headers["Connection"] == "close"
        assert server.request("GET", "/readyz").status == 503
        assert server.request("GET", "/healthz").ok
        before = load.answers
        wait_for(lambda: load.answers > before + 20)
    # Leaving sent a second SIGTERM, which cut the delay short.


def test_the_delay_ends_by_itself():
    with serve("--shutdown-delay", "1s") as server:
        server.process.terminate()
        assert server.process.wait(PATIENCE) == 0
        assert logged(server, "drained")


def test_ctrl_c_skips_the_delay():
    with serve("--shutdown-delay", "10m") as server:
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(PATIENCE) == 0


def test_a_request_under_way_outlasts_the_listener_and_the_idle_connections():
    text = body(pod("web"))
    with serve() as server, tls(server) as busy, tls(server) as idle:
        busy.sendall(head(len(text)) + text[:50])
        server.process.terminate()
        assert ends(idle) and not is_listening(server)
        busy.sendall(text[50:])
        assert not is_allowed(read_reply(busy))
        assert server.process.wait(PATIENCE) == 0


def test_stalled_clients_do_not_prevent_the_exit():
    with serve(binary=ASAN_BINARY) as server, tcp(server), tls(server), tls(server) as stalled:
        stalled.sendall(head(1000))
        assert server.stop() == 0
