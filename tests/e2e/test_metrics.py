"""What /metrics says, and that docs/metrics.md names all of it."""

import re
import time

import pytest
from harness import ASAN_BINARY, ROOT, pod, review, serve, unique, wait_for, write_yaml
from serving import admits, ban, ban_by_fact, banned, policy, refusals

LABEL = r'[a-z_]+="(?:[^"\\\n]|\\["\\n])*"'
SAMPLE = re.compile(rf"([a-z_]+)(\{{{LABEL}(?:,{LABEL})*\}})? ([-+.e0-9]+)")


@pytest.fixture
def policies(tmp_path):
    errs = policy("errs", "object.metadata.name != 'error' || object.spec.missing == 1")
    rules = [ban("bad"), ban("bad", "odd", called="odd", action="warn"), errs, ban_by_fact()]
    return write_yaml(tmp_path / "policies.yaml", *rules)


@pytest.fixture
def server(policies, tmp_path):
    facts = write_yaml(tmp_path / "facts.yaml", banned("listed"))
    with serve("--policies", policies, "--facts", facts, binary=ASAN_BINARY, metrics=True) as running:
        yield running


def series(server) -> list[str]:
    return [line.rpartition(" ")[0] for line in server.metrics().splitlines() if not line.startswith("#")]


def test_the_page_is_well_formed(server):
    family, kind = "", ""
    for line in server.metrics().splitlines():
        if line.startswith("# TYPE "):
            family, kind = line.split()[2:]
            assert family.endswith("_total") == (kind == "counter")
        elif not line.startswith("# HELP "):
            suffixes = ("_bucket", "_sum", "_count") if kind == "histogram" else ("",)
            assert SAMPLE.fullmatch(line)[1] in [family + suffix for suffix in suffixes]
    assert len(series(server)) == len(set(series(server)))


def test_the_docs_name_every_metric_and_reason(server):
    page, docs = server.metrics(), (ROOT / "docs" / "metrics.md").read_text()
    # That one needs a cluster.
    served = set(re.findall(r"^# TYPE (\S+)", page, re.MULTILINE)) | {"pratique_policy_uncovered"}
    assert served == set(re.findall(r"`((?:pratique|process)_[a-z_]+)", docs))
    assert [reason for reason in re.findall(r'reason="(\w+)"', page) if f"| `{reason}` |" not in docs] == []


def test_reviews_are_counted_by_result_policy_and_action(server):
    assert server.metric("pratique_decisions_total", policy="ban", action="deny") == 0
    for name in ("good", "good", "good", "bad", "bad", "odd", "error"):
        admits(server, name)
    assert server.request("POST", "/validate", b"{").status == 400

    results = [server.metric("pratique_reviews_total", result=each) for each in ("allowed", "warned", "denied")]
    assert results == [3, 1, 3]
    assert server.metric("pratique_decisions_total", policy="ban", action="deny") == 2
    assert server.metric("pratique_decisions_total", policy="odd", action="warn") == 3
    assert server.metric("pratique_evaluation_errors_total", policy="errs") == 1
    assert server.metric("pratique_evaluation_errors_total") == 1
    assert refusals(server, "invalid_review") == 1

    buckets = [float(count) for count in re.findall(r"_bucket\{.*\} (\S+)", server.metrics())]
    assert buckets == sorted(buckets) and buckets[-1] == server.metric("pratique_review_duration_seconds_count") == 7
    assert server.metric("pratique_review_duration_seconds_sum") > 0


def test_requests_make_no_new_series(server):
    before = series(server)
    for _ in range(10):
        server.validate(review(pod(name="bad", namespace=unique("namespace")), user=unique("user")))
        server.request("GET", "/" + unique("path"))
    assert series(server) == before


def test_counts_carry_across_a_reload_and_leave_with_their_policy(server, policies):
    admits(server, "bad")
    write_yaml(policies, ban("bad", "worse"))
    wait_for(lambda: server.metric("pratique_policies_loaded") == 1)
    assert server.metric("pratique_decisions_total", policy="ban", action="deny") == 1
    assert server.metric("pratique_decisions_total", policy="odd") is None
    assert server.metric("pratique_reloads_total", source="policies", result="success") == 2


def test_the_state_of_facts_certificate_and_process(server):
    assert server.metric("pratique_fact_state", state="listed") == 1
    assert server.metric("pratique_fact_state", state="unknown") == 0
    assert server.metric("pratique_fact_objects") == 1
    assert server.metric("pratique_ready") == 1
    left = server.metric("pratique_certificate_expiry_timestamp_seconds", certificate="serving") - time.time()
    assert left == pytest.approx(7 * 86400, abs=3600)
    assert server.metric("process_resident_memory_bytes") / 2**20 == pytest.approx(server.memory_mb(), rel=0.5)
