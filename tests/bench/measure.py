"""Starts servers on loopback, loads them with h2load, and times commands."""

import contextlib
import ctypes
import json
import os
import re
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

from harness import Certificate, Server, free_port, run, wait_for

CONNECTIONS = 8


@dataclass(frozen=True)
class Load:
    cpu_us: float
    per_second: float
    p50_ms: float
    p99_ms: float
    peak_mb: float


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    peak_mb: float


@contextlib.contextmanager
def started(command: Sequence[object], certificate: Certificate) -> Iterator[Server]:
    """Any of the three servers; they take the same flags."""
    port = free_port()
    flags = ["--listen", f"127.0.0.1:{port}", "--tls-cert", certificate.cert, "--tls-key", certificate.key]
    outside_any_pod = os.environ | {"KUBERNETES_SERVICE_HOST": ""}
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("wb") as log:
        process = subprocess.Popen([*map(str, [*command, *flags])], stdout=log, stderr=log, env=outside_any_pod)
        server = Server(process, Path(folder), port)
        server.certificate = certificate
        try:
            wait_for(server.ready, f"{command[0]} to be ready")
            yield server
        finally:
            server.kill()


def cpu_seconds(pid: int) -> float:
    clock = ctypes.c_int()
    if ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)) != 0:
        raise ProcessLookupError(pid)
    return time.clock_gettime(clock.value)


def h2load(server: Server, body: Path, *flags: object) -> list[str]:
    return [*map(str, ["h2load", "--h1", "-d", body, "-H", "content-type: application/json", *flags, server.url])]


def answered(report: str) -> int:
    """The number of replies in h2load's report, all of which must be 200."""
    found = re.search(r"status codes: (\d+) 2xx, 0 3xx, 0 4xx, 0 5xx", report)
    if not found or " 0 failed, 0 errored" not in report:
        raise RuntimeError(f"some calls failed:\n{report}")
    return int(found[1])


def one_round(server: Server, body: Path, *flags: object) -> Load:
    with tempfile.NamedTemporaryFile("r") as log:
        before = cpu_seconds(server.pid)
        report = run(*h2load(server, body, *flags, f"--log-file={log.name}"), check=True).stdout
        cpu = cpu_seconds(server.pid) - before
        percentiles = statistics.quantiles((int(line.split()[2]) / 1000 for line in log), n=100, method="inclusive")
    per_second = float(re.search(r"([\d.]+) req/s", report)[1])
    return Load(cpu * 1e6 / answered(report), per_second, percentiles[49], percentiles[98], server.memory_mb("VmHWM"))


def beside(server: Server, body: Path, costly: Path, callers: int, seconds: float) -> tuple[Load, float]:
    """Sends `body` 200 times a second while `callers` send `costly`. Also returns their replies per second."""
    with subprocess.Popen(h2load(server, costly, "-c", callers, "-n", 10**8), stdout=subprocess.DEVNULL) as crowd:
        try:
            wait_for(lambda: server.metric("pratique_reviews_total") > 1, "the first costly review")
            start, before = time.monotonic(), server.metric("pratique_reviews_total")
            count = int(200 * seconds)
            load = one_round(server, body, "-c", 2, "--rps", 100, "-n", count)
            theirs = server.metric("pratique_reviews_total") - before - count
            if server.metric("pratique_refusals_total") > server.metric(
                "pratique_refusals_total", reason="review_limit"
            ):
                raise RuntimeError(f"some callers were refused:\n{server.metrics()}")
            return load, theirs / (time.monotonic() - start)
        finally:
            crowd.kill()


def compare(cases: Sequence[tuple[Server, Path]], rounds: int, seconds: float) -> list[Load]:
    """Each case's medians. The cases take turns, so that a busy moment falls on all alike."""
    warm_ups = [one_round(server, body, "-c", CONNECTIONS, "-n", 500) for server, body in cases]
    counts = [max(200, int(each.per_second * seconds)) for each in warm_ups]
    plans = [(*case, "-c", CONNECTIONS, "-n", count) for case, count in zip(cases, counts, strict=True)]
    results = [[one_round(*plan) for plan in plans] for _ in range(rounds)]
    by_case = zip(*results, strict=True)
    return [Load(*map(statistics.median, zip(*map(astuple, loads), strict=True))) for loads in by_case]


def expect_clean(server: Server, body: Path) -> None:
    """A figure counts only if the review is really judged, and has no findings."""
    response = server.validate(json.loads(body.read_text()))
    if not response["allowed"] or response.get("warnings"):
        raise RuntimeError(f"{body.name} should be admitted with no warning: {response}")


def peak_mb(pid: int) -> float:
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) / 1024 if found else 0


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def one_run(command: Sequence[object], expected: str, status: int) -> Run:
    """The peak is sampled, because the kernel's own figure for a child includes its parent's memory."""
    with tempfile.TemporaryFile("w+") as output:
        start, cpu_before, peak = time.perf_counter(), children_cpu_seconds(), 0.0
        process = subprocess.Popen([*map(str, command)], stdout=output, stderr=output)
        while process.poll() is None:
            peak = max(peak, peak_mb(process.pid))
            time.sleep(0.005)
        seconds = time.perf_counter() - start
        output.seek(0)
        text = output.read()
    if process.returncode != status or not re.search(expected, text):
        raise RuntimeError(f"{command} ended with {process.returncode} and lacks {expected}:\n{text[-1000:]}")
    return Run(seconds, children_cpu_seconds() - cpu_before, peak)


def timed(command: Sequence[object], expected: str, rounds: int, status: int = 0) -> Run:
    seconds, cpu, peaks = zip(*(astuple(one_run(command, expected, status)) for _ in range(rounds)), strict=True)
    return Run(statistics.median(seconds), statistics.median(cpu), max(peaks))
