"""Each allocation that a review makes is failed in turn. The call may fail, but the object is never admitted."""

import collections
import contextlib
import http.client
import itertools
import json
import mmap
import signal
import ssl
import struct

import pytest
from harness import PATIENCE, ROOT, exchange, make_certificate, pod, review, run, serve, write_yaml
from serving import admission_policy, binding, policy

# Each finds its fault only in the last container, after work that takes memory.
LAST_IS_WRONG = "object.spec.containers.map(c, c.image + c.name).all(text, text.matches('^web:[0-9]+c'))"
POLICIES = {
    "own": [policy("tagged", LAST_IS_WRONG)],
    "kubernetes": [admission_policy("tagged", LAST_IS_WRONG, failurePolicy="Ignore"), binding("tagged")],
    "shipped": None,
}


@pytest.fixture(scope="module")
def shim(tmp_path_factory):
    library = tmp_path_factory.mktemp("shim") / "failing_memory.so"
    run("cc", "-shared", "-fPIC", "-o", library, ROOT / "tests" / "support" / "failing_memory.c", check=True)
    return library


def violation() -> bytes:
    subject = pod()
    subject["spec"]["containers"] = [{"name": f"c{n}", "image": "web:1"} for n in range(1500)]
    subject["spec"]["containers"][-1]["image"] = "web"
    return json.dumps(review(subject)).encode()


def outcome(connection, text: bytes) -> str:
    """A call that neither ends nor is answered fails the test."""
    try:
        reply = exchange(connection, "POST", "/validate", text)
    except (ConnectionError, ssl.SSLError, http.client.HTTPException):
        return "failed"
    return "failed" if not reply.ok else "admitted" if reply.json["response"]["allowed"] else "denied"


@pytest.mark.parametrize("failures", [1, 10**9], ids=["one", "all-later"])
@pytest.mark.parametrize("kind", POLICIES)
def test_a_failed_allocation_never_admits(shim, tmp_path, kind, failures):
    args = ["--policies", write_yaml(tmp_path / "p.yaml", *POLICIES[kind])] if POLICIES[kind] else []
    plan_file, certificate, text = tmp_path / "plan", make_certificate(tmp_path), violation()
    plan_file.write_bytes(bytes(16))
    env = {"LD_PRELOAD": str(shim), "FAILING_MEMORY": str(plan_file)}
    outcomes = collections.Counter()

    with plan_file.open("r+b") as file, mmap.mmap(file.fileno(), 16) as plan:
        for successes in itertools.count():
            # A new process each time, so that what only the first review allocates fails too.
            with serve(*args, "--threads", "1", env=env, certificate=certificate, prefix=["prlimit", "-c0"]) as server:
                with contextlib.closing(server.connect()) as connection:
                    assert exchange(connection, "GET", "/healthz").ok
                    plan[:] = struct.pack("qq", successes, failures)
                    result = outcome(connection, text)
                    has_failed = struct.unpack("qq", plan)[1] < failures
                    plan[:] = bytes(16)
                outcomes[result] += has_failed
                assert result != "admitted", f"admitted when allocation {successes} failed"
                with contextlib.closing(server.connect()) as connection:
                    after = outcome(connection, text)
                if after != "denied":
                    # h2o aborts when its own allocations fail. Any other crash is a bug.
                    assert after == "failed" and server.process.wait(PATIENCE) == -signal.SIGABRT
                    server.process.returncode = 0  # Tells the harness that this end is accepted.
            if not has_failed:
                break
    assert outcomes["denied"] + outcomes["failed"] > 10
    assert failures > 1 or outcomes["denied"], "running out in the arena should still give a verdict"
