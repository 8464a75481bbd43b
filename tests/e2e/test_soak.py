"""Load while policies, facts and certificates keep changing. PRATIQUE_SOAK_SECONDS makes it longer."""

import itertools
import os
import ssl
import statistics
import time

import yaml
from harness import Certificate, make_certificate, pod, serve, wait_for
from serving import MIB, admits, ban, ban_by_fact, banned, body, mount, tls, traffic

SECONDS = float(os.environ.get("PRATIQUE_SOAK_SECONDS", 15))
LEAST_ROUNDS = 9
ALLOWED_GROWTH_MB = 2


def test_no_failed_call_no_wrong_verdict_and_flat_memory(tmp_path):
    def change_everything(number: int) -> bytes:
        made = make_certificate(tmp_path / "new")
        mount(tmp_path / "tls", {"tls.crt": made.cert.read_text(), "tls.key": made.key.read_text()})
        mount(tmp_path / "policies", {"p.yaml": yaml.safe_dump_all([ban("bad", f"policy-{number}"), ban_by_fact()])})
        # Large enough that a leaked copy shows.
        padding = {"binaryData": {"padding": "A" * (MIB // 2)}}
        mount(tmp_path / "facts", {"f.yaml": yaml.safe_dump(banned("listed", f"fact-{number}") | padding)})
        return ssl.PEM_cert_to_DER_cert(made.cert.read_text())

    def is_live(number: int, certificate: bytes) -> bool:
        with tls(server) as link:
            served = link.getpeercert(binary_form=True)
        return served == certificate and not admits(server, f"policy-{number}") and not admits(server, f"fact-{number}")

    change_everything(0)
    args = ["--policies", "@builtin", "--policies", tmp_path / "policies", "--facts", tmp_path / "facts"]
    files = Certificate(tmp_path / "tls" / "tls.crt", tmp_path / "tls" / "tls.key")
    memory = []
    with serve(*args, certificate=files, metrics=True) as server:
        deadline = time.monotonic() + SECONDS
        with traffic(server, {"good": True, "bad": False, "listed": False}, clients=3) as load:
            for number in itertools.count(1):
                certificate = change_everything(number)
                wait_for(lambda n=number, c=certificate: is_live(n, c), f"change {number}")
                assert admits(server, f"policy-{number - 1}") and admits(server, f"fact-{number - 1}")
                assert server.request("POST", "/validate", body(pod(), 3 * MIB)).ok
                assert server.metric("pratique_reloads_total", result="failure") == 0
                memory.append(server.memory_mb())
                if number >= LEAST_ROUNDS and time.monotonic() > deadline:
                    break

    third = len(memory) // 3
    early, late = statistics.median(memory[third : 2 * third]), statistics.median(memory[-third:])
    print(f"{load.answers} reviews, {len(memory)} rounds of changes, {early:.1f} MB then {late:.1f} MB")
    assert late - early < ALLOWED_GROWTH_MB, memory
