"""Too many connections, too many bytes and too few descriptors: each is capped, and locks nobody out."""

import concurrent.futures
import contextlib
import json
import resource
import time

import pytest
from harness import ASAN_BINARY, BINARY, TSAN_BINARY, exchange, pod, review, serve, wait_for
from serving import MIB, body, head, is_allowed, logged, read_reply, refusals, tcp, tls


def start_upload(server, sent: int, promised: int):
    """A client that sends part of its body and then nothing. The server may drop it at any time."""
    link = tls(server)
    with contextlib.suppress(OSError):
        link.sendall(head(promised) + b" " * sent)
    return link


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("connect", [tcp, tls, lambda server: start_upload(server, 10, 1000)])
def test_a_crowd_of_idle_clients_displaces_itself_and_not_the_api_server(threads, connect):
    args = ["--max-connections", "24", "--threads", threads]
    with serve(*args, binary=ASAN_BINARY, metrics=True) as server, contextlib.ExitStack() as crowd:
        kept = crowd.enter_context(contextlib.closing(server.connect()))
        assert exchange(kept, "POST", "/validate", body(pod())).ok
        for _ in range(100):
            crowd.enter_context(connect(server))
        assert not server.allows(pod("web"))
        assert exchange(kept, "POST", "/validate", body(pod())).ok
        wait_for(lambda: server.metric("pratique_connections") <= 24)
        assert refusals(server, "connections") >= 77
        assert wait_for(lambda: logged(server, "at the connection limit"))[0]["limit"] == "24"


def test_a_displaced_client_is_told_of_the_limit():
    with serve("--max-connections", "2", "--threads", "1") as server:
        with start_upload(server, 10, 1000) as first, tls(server), tls(server):
            status, text = read_reply(first)
        assert status == 503 and b"limit of 2 connections" in text


def test_stalled_clients_do_not_hold_up_their_worker():
    text = body(pod())
    with serve("--threads", "1") as server, tcp(server), tls(server) as slow, start_upload(server, MIB, 2 * MIB):
        for part in (head(len(text))[:20], head(len(text))[20:], text[:100]):
            slow.sendall(part)
            assert server.allows(pod())
        slow.sendall(text[100:])
        assert is_allowed(read_reply(slow))


@pytest.mark.parametrize("binary", [BINARY, ASAN_BINARY], ids=["release", "asan"])
def test_stalled_uploads_are_capped_and_give_way_to_a_large_review(binary):
    large = body(pod("web"), 24 * MIB)
    with serve("--threads", "3", binary=binary, metrics=True) as server:
        with contextlib.ExitStack() as stack:
            stalled = [stack.enter_context(start_upload(server, 6 * MIB, 7 * MIB)) for _ in range(12)]
            wait_for(lambda: 24 * MIB < server.metric("pratique_buffered_body_bytes") <= 64 * MIB)
            with tls(server) as link:
                link.sendall(head(len(large)) + large)
                assert not is_allowed(read_reply(link))
            status, text = read_reply(stalled[0])
            assert status == 503 and b"limit of 64 MiB" in text
            assert refusals(server, "buffered_bodies") >= 5
        wait_for(lambda: server.metric("pratique_buffered_body_bytes") == 0)
        if binary == BINARY:
            assert server.memory_mb("VmHWM") < 150
            wait_for(lambda: server.memory_mb() < 24, "the memory to be given back")


def test_uploads_all_at_once_stay_within_the_cap():
    with serve(metrics=True) as server, concurrent.futures.ThreadPoolExecutor(24) as pool:
        links = list(pool.map(lambda _: start_upload(server, 12 * MIB, 30 * MIB), range(10)))
        assert server.allows(pod())
        assert server.memory_mb("VmHWM") < 100
        for link in links:
            link.close()


@pytest.mark.parametrize("binary", [BINARY, TSAN_BINARY], ids=["release", "tsan"])
def test_healthy_callers_wait_for_memory_and_are_all_answered(binary):
    text = body(pod("web"), 2 * MIB)
    request, callers = head(len(text)) + text, 100 if binary == BINARY else 30

    def call(link):
        with link:
            for _ in range(2):
                link.sendall(request)
                assert not is_allowed(read_reply(link))

    with serve("--threads", "2", binary=binary, metrics=True) as server:
        with concurrent.futures.ThreadPoolExecutor(callers) as pool:
            list(pool.map(call, [tls(server) for _ in range(callers)]))
        assert server.metric("pratique_refusals_total") == 0
        assert binary != BINARY or server.memory_mb("VmHWM") < 100


def test_one_byte_of_a_next_request_does_not_hide_a_large_buffer():
    large = body(pod(), 20 * MIB)
    with serve(metrics=True) as server, contextlib.ExitStack() as stack:
        for _ in range(6):
            link = stack.enter_context(tls(server))
            link.sendall(head(len(large)) + large + b"P")
            assert is_allowed(read_reply(link))
        wait_for(lambda: server.memory_mb() < 110)


def test_a_review_too_large_for_its_arena_is_denied_and_the_memory_returns():
    subject = pod("web:1")
    subject["spec"]["containers"] += [0]
    text = json.dumps(review(subject)).replace(", 0]", ",0" * 12_000_000 + "]").encode()
    with serve(metrics=True) as server:
        response = server.request("POST", "/validate", text).json["response"]
        assert not response["allowed"] and "limit" in response["status"]["message"]
        assert refusals(server, "review_limit") == 1
        assert server.memory_mb("VmHWM") < 200
        wait_for(lambda: server.memory_mb() < 24, "the memory to be given back")


def test_a_low_descriptor_limit_lowers_the_connection_limit():
    with serve(prefix=["prlimit", "--nofile=100"], metrics=True) as server, contextlib.ExitStack() as crowd:
        for _ in range(200):
            crowd.enter_context(tcp(server))
        assert server.allows(pod())
        assert refusals(server, "descriptors") == 0


def test_running_out_of_descriptors_neither_spins_nor_lasts():
    with serve(metrics=True) as server:
        limits = resource.prlimit(server.pid, resource.RLIMIT_NOFILE)
        cpu_before, started = server.metric("process_cpu_seconds_total"), time.monotonic()
        resource.prlimit(server.pid, resource.RLIMIT_NOFILE, (3, limits[1]))
        with tcp(server):
            wait_for(lambda: logged(server, "out of file descriptors"))
            time.sleep(1)
        resource.prlimit(server.pid, resource.RLIMIT_NOFILE, limits)
        assert server.metric("process_cpu_seconds_total") - cpu_before < (time.monotonic() - started) / 4
        assert not server.allows(pod("web"))
        wait_for(lambda: server.metric("pratique_last_reload_successful", source="certificate") == 1)


def test_out_of_descriptors_idle_clients_give_way():
    with serve() as server, contextlib.ExitStack() as crowd:
        resource.prlimit(server.pid, resource.RLIMIT_NOFILE, (48, 48))
        for _ in range(100):
            crowd.enter_context(tls(server))
        assert not server.allows(pod("web"))
