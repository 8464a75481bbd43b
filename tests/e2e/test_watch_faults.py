"""Lists and watches against an API server that misbehaves."""

import concurrent.futures
import itertools
import threading
import time

import pytest
from cluster import rule
from harness import ASAN_BINARY, TSAN_BINARY, free_port, pod, review, serve, wait_for, write_yaml
from mock_api import mock_api, status
from probe import ABSENT, UNKNOWN, belief, policy, release, wait_for_belief, write_probe

VERSION_FACT = {"apiVersion": "pratique/v1", "resource": "clusterversions", "namespace": None, "name": "cluster"}


@pytest.fixture
def api(tmp_path):
    with mock_api(tmp_path) as mock:
        mock.put(release("1"))
        yield mock


def follow(api, *flags, **fact):
    probe = write_probe(api.folder, **fact)
    return serve("--policies", probe, "--kubeconfig", api.kubeconfig, *flags, binary=ASAN_BINARY, metrics=True)


def first(verb, action, times=1):
    """A fault that strikes the first calls with that verb."""
    counter = itertools.count()
    return lambda call: call.verb == verb and next(counter) < times and action(call)


def test_a_named_fact_is_asked_for_by_field_selector(api):
    with follow(api) as server:
        wait_for_belief(server, "1")
        wait_for(lambda: api.seen("watch"))
    assert {call.query["fieldSelector"] for call in api.calls} == {"metadata.name=release"}
    assert api.seen("watch")[0].query["allowWatchBookmarks"] == "true"


def test_pages_are_joined_and_never_shown_in_part(api):
    for number in range(700):
        api.put(release("1", f"other-{number}"))
    asked, go_on = threading.Event(), threading.Event()

    def hold_later_pages(call):
        if "continue" in call.query:
            asked.set()
            go_on.wait()

    api.fault = hold_later_pages
    with follow(api, seen="string(size(facts.it))", name=None) as server:
        assert asked.wait(60) and belief(server) == UNKNOWN
        go_on.set()
        wait_for_belief(server, "701")


def test_an_expired_page_token_starts_the_list_again(api):
    for number in range(300):
        api.put(release("1", f"other-{number}"))
    counter = itertools.count()

    def expire(call):
        if "continue" in call.query and next(counter) == 0:
            del api.objects["other-0"]
            return call.refuse(410)

    api.fault = expire
    with follow(api, seen="string(size(facts.it))", name=None) as server:
        wait_for_belief(server, "300")


def test_pages_shrink_until_they_fit(api):
    api.fault = lambda call: (
        call.verb == "list" and int(call.query["limit"]) > 40 and call.reply(200, b" " * (33 << 20))
    )
    with follow(api) as server:
        wait_for_belief(server, "1")


@pytest.mark.parametrize("end", [lambda call: call.chunk(b""), lambda call: call.chunk(b'{"type":"DEL')])
def test_a_cut_watch_goes_on_from_its_bookmark(api, end):
    bookmark = {"metadata": {"resourceVersion": "77"}}
    api.fault = first("watch", lambda call: call.begin_stream() and call.event("BOOKMARK", bookmark) and end(call))
    with follow(api) as server:
        wait_for(lambda: len(api.seen("watch")) > 1)
        assert belief(server) == "1"
    assert [call.query["resourceVersion"] for call in api.seen("watch")[:2]] == ["2", "77"]
    assert len(api.seen("list")) == 1


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param(lambda call: call.refuse(410), id="410"),
        pytest.param(lambda call: call.begin_stream() and call.event("ERROR", status(410)), id="410 event"),
        pytest.param(lambda call: call.begin_stream() and call.event("ERROR", status(504)), id="version too large"),
        pytest.param(lambda call: call.begin_stream() and call.chunk(b"<html>\n") and call.hang(), id="garbage"),
        pytest.param(lambda call: call.refuse(500), id="500"),
        pytest.param(lambda call: call.begin_stream() and call.hang(), id="silence"),
        pytest.param(lambda call: call.hang(), id="no answer"),
    ],
)
def test_a_broken_watch_is_followed_by_a_list(api, fault):
    api.fault = first("watch", lambda call: api.put(release("2"), announce=False) or fault(call))
    with follow(api, "--fact-max-age", "6s") as server:
        wait_for_belief(server, "2")
        api.put(release("3"))
        wait_for_belief(server, "3")


@pytest.mark.parametrize("verb", ["list", "watch"])
def test_retry_after_is_honoured(api, verb):
    api.fault = first(verb, lambda call: call.refuse(429, {"Retry-After": "2"}))
    with follow(api) as server:
        wait_for(lambda: len(api.seen(verb)) > 1)
        wait_for_belief(server, "1")
    refused, again = api.seen(verb)[:2]
    assert again.time - refused.time >= 1.99


@pytest.mark.parametrize(
    ("verb", "fault"),
    [("list", lambda call: call.refuse(500)), ("watch", lambda call: call.begin_stream() and call.chunk(b""))],
)
def test_failures_are_spaced_out(api, verb, fault):
    api.fault = first(verb, fault, times=100)
    with follow(api):
        wait_for(lambda: len(api.seen(verb)) >= 5)
    assert api.seen(verb)[4].time - api.seen(verb)[3].time > 1


def test_a_quiet_watch_keeps_a_fact_confirmed(api):
    with follow(api, "--fact-max-age", "5s") as server:
        wait_for(lambda: api.seen("watch") and api.seen("watch")[-1].time - api.calls[0].time > 6)
        assert belief(server) == "1" and "unknown" not in server.log


@pytest.mark.parametrize("bookmarks", [False, True])
def test_a_watch_from_a_stale_cache_confirms_nothing(api, bookmarks):
    """An API server that has lost etcd goes on serving watches, and ends them on time."""

    def stale_watch(call):
        call.begin_stream()
        if bookmarks:
            call.event("BOOKMARK", {"metadata": {"resourceVersion": call.query["resourceVersion"]}})
        time.sleep(int(call.query["timeoutSeconds"]))
        return call.chunk(b"")

    api.fault = lambda call: call.verb == "watch" and stale_watch(call)
    with follow(api, "--fact-max-age", "4s") as server:
        wait_for_belief(server, "1")
        api.put(release("2"))
        wait_for_belief(server, "2")
        api.fault = lambda call: stale_watch(call) if call.verb == "watch" else call.refuse(504)
        wait_for_belief(server, UNKNOWN)


def test_a_watch_that_moves_on_needs_no_further_list(api):
    with follow(api, "--fact-max-age", "8s"):
        wait_for(lambda: api.put(release("1")) or len(api.seen("watch")) > 3)
    assert len(api.seen("list")) == 1


def test_a_kept_connection_does_not_tie_us_to_a_broken_server(api):
    api.fault = lambda call: (
        call.client_address == api.calls[0].client_address and call.refuse(504, {"Connection": "keep-alive"})
    )
    with follow(api) as server:
        wait_for_belief(server, "1")
    assert api.calls[1].client_address == api.calls[0].client_address


def test_a_fact_that_cannot_be_confirmed_becomes_unknown_and_returns(api):
    with follow(api, "--fact-max-age", "3s") as server:
        wait_for_belief(server, "1")
        api.fault = lambda call: call.refuse(503)
        wait_for_belief(server, UNKNOWN)
        assert server.metric("pratique_fact_age_seconds") >= 3
        assert server.metric("pratique_fact_state", state="unknown") == 1
        api.put(release("2"))
        api.fault = lambda call: False
        wait_for_belief(server, "2")


def test_a_passing_refusal_keeps_the_fact(api):
    """A starting API server refuses until it has read its RBAC rules."""
    counter = itertools.count()
    api.fault = lambda call: 1 <= next(counter) <= 4 and call.refuse(403)
    with follow(api) as server:
        wait_for(lambda: len(api.seen("watch")) > 1)
        assert belief(server) == "1" and "unknown" not in server.log


def test_passing_refusals_around_an_outage_do_not_add_up(api):
    def fault(call):
        lists = len(api.seen("list"))
        if lists == 4:
            time.sleep(3)
            return True  # with no answer
        return call.verb != "get" and len(api.calls) > 1 and lists <= 6 and call.refuse(403)

    api.fault = fault
    with follow(api) as server:
        wait_for(lambda: len(api.seen("watch")) > 1)
        assert belief(server) == "1" and "unknown" not in server.log


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param(lambda call: call.refuse(403), id="403"),
        pytest.param(lambda call: call.refuse(401), id="401"),
        pytest.param(lambda call: call.refuse(404), id="404 though it is served"),
        pytest.param(lambda call: call.refuse(503), id="503"),
        pytest.param(lambda call: call.reply(200, b"<html>"), id="no JSON"),
        pytest.param(lambda call: call.reply(200, {"kind": "Status"}), id="no list"),
        pytest.param(lambda call: call.hang(), id="no answer"),
    ],
)
def test_a_failed_list_is_unknown_not_absent_and_the_server_gets_ready(api, fault):
    api.objects.clear()
    api.fault = lambda call: call.verb == "list" and fault(call)
    with follow(api) as server:
        assert belief(server) == UNKNOWN


def test_an_empty_list_written_as_null_is_absent(api):
    api.fault = lambda call: call.verb == "list" and call.reply(200, {"kind": "ConfigMapList", "items": None})
    with follow(api) as server:
        wait_for_belief(server, ABSENT)


def test_the_server_gets_ready_with_no_api_server(api):
    api.write_kubeconfig({}, server=f"https://127.0.0.1:{free_port()}")
    with follow(api) as server:
        assert belief(server) == UNKNOWN


def test_an_edit_keeps_the_watch_of_an_unchanged_source(api):
    with follow(api) as server:
        wait_for_belief(server, "1")
        write_probe(api.folder, seen="'edited ' + facts.it.value().data.version")
        wait_for_belief(server, "edited 1")
    assert len(api.seen("list")) == 1


def test_an_edit_does_not_wait_for_a_source_that_hangs(api):
    with follow(api) as server:
        wait_for_belief(server, "1")
        api.fault = lambda call: call.hang()
        write_probe(api.folder, name="another")
        wait_for_belief(server, UNKNOWN)
        assert len(api.seen("list")) == 2


def test_a_lookup_that_gets_no_answer_ends_in_a_warning(api):
    document = policy("strict", [rule("", ["pods"])], {"expression": "false", "message": "no"})
    document["spec"]["matchConstraints"]["namespaceSelector"] = {"matchLabels": {"strict": "yes"}}
    flags = ["--policies", write_yaml(api.folder / "policy.yaml", document), "--kubeconfig", api.kubeconfig]
    api.fault = lambda call: call.route == "/api/v1/namespaces/new" and call.hang()
    with serve(*flags, binary=ASAN_BINARY) as server:
        response = server.validate(review(pod(namespace="new")))
    assert response["allowed"] and 'namespace "new"' in response["warnings"][0]


def test_a_burst_in_a_new_namespace_shares_its_lookups(api):
    document = policy("strict", [rule("", ["pods"])], {"expression": "false", "message": "no"})
    document["spec"]["matchConstraints"]["namespaceSelector"] = {"matchLabels": {"strict": "yes"}}
    flags = ["--policies", write_yaml(api.folder / "policy.yaml", document), "--kubeconfig", api.kubeconfig]
    namespace = {"metadata": {"name": "new", "labels": {"strict": "yes"}}}
    api.fault = lambda call: call.route == "/api/v1/namespaces/new" and (time.sleep(0.3) or call.reply(200, namespace))
    with serve(*flags, binary=TSAN_BINARY) as server, concurrent.futures.ThreadPoolExecutor(60) as pool:
        assert not any(pool.map(lambda _: server.allows(pod(namespace="new")), range(60)))
    asked = [call.time for call in api.calls if call.route == "/api/v1/namespaces/new"]
    assert asked and all(later - earlier >= 1 for earlier, later in itertools.pairwise(asked))


def test_the_server_s_version_is_polled_and_is_unknown_once_it_is_too_old(api):
    def report(version):
        api.fault = lambda call: call.route == "/version" and call.reply(200, {"gitVersion": version})

    report("v1.33.1")
    with follow(api, "--fact-max-age", "3s", seen="facts.it.value().gitVersion", **VERSION_FACT) as server:
        wait_for_belief(server, "v1.33.1")
        report("v1.34.0-eks-1")
        wait_for_belief(server, "v1.34.0-eks-1")
        api.fault = lambda call: call.refuse(500)
        wait_for_belief(server, UNKNOWN)


def test_a_fact_with_one_kept_string_takes_under_500_bytes(api):
    def memory_mb(count):
        for number in range(count):
            api.put(release("v1.120.3", f"shoot--project--name-{number:05}"), announce=False)
        probe = write_probe(api.folder, "string(size(facts.it))", namespace=None, name=None, keep=["data.version"])
        with serve("--policies", probe, "--kubeconfig", api.kubeconfig) as server:
            wait_for_belief(server, str(count + 1))
            return server.memory_mb()

    few, many = memory_mb(1000), memory_mb(11_000)
    assert (many - few) * 2**20 / 10_000 < 500
