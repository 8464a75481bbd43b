"""Excepted, tolerated, fixed and dry-run writes can be told apart in the log and the metrics."""

import base64
import json

import pytest
from harness import ASAN_BINARY, pod, review, serve, wait_for, write_yaml
from serving import MIB, ban, logged, policy

SETTINGS = {
    "ban": {"exceptions": [{"names": ["spared"], "reason": 'a "move"\n', "expires": "2999-01-31"}]},
    "trial": {"action": "warn"},
    "pinned": {"fix": True},
}


@pytest.fixture
def server(tmp_path):
    pinned = {"forEach": {"c": "containers(object)"}, "field": "c.image", "fix": "'web:1'"}
    documents = [ban("bad", "spared"), ban("tried", called="trial"), ban("odd", called="advice", action="warn")]
    documents.append(policy("pinned", "c.image != 'web'", **pinned))
    settings = {"apiVersion": "pratique/v1", "kind": "Settings", "spec": {"policies": SETTINGS}}
    path = write_yaml(tmp_path / "policies.yaml", *documents, settings)
    with serve("--policies", path, binary=ASAN_BINARY, metrics=True) as running:
        yield running


def decisions(server, name: str) -> dict[str, float]:
    actions = ("deny", "warn", "audit", "tolerated", "excepted", "fixed")
    counts = {action: server.metric("pratique_decisions_total", policy=name, action=action) for action in actions}
    return {action: count for action, count in counts.items() if count}


def test_each_use_of_an_exception_is_logged_and_counted(server):
    assert server.allows(pod(name="spared")) and server.allows(pod(name="spared")) and server.allows(pod())
    wait_for(lambda: len(logged(server, "excepted")) == 2)
    line = logged(server, "excepted")[0]
    assert line.items() >= {"name": "spared", "policy": "ban", "action": "deny", "reason": 'a "move"\n'}.items()
    assert "policies.yaml:" in line["exception"] and line["ends"].startswith("2999-0")
    assert decisions(server, "ban") == {"excepted": 2}
    assert [server.metric("pratique_reviews_total", result=each) for each in ("excepted", "allowed")] == [2, 1]


def test_only_new_writes_under_a_policy_on_trial_would_have_been_denied(server):
    tried = pod(name="tried")
    server.validate(review(tried))
    server.validate(review(tried, dryRun=True))
    server.validate(review(tried, tried))
    server.validate(review(pod(name="odd")))
    wait_for(lambda: len(logged(server, "warned")) == 4)
    marks = [(line.get("dry_run"), line.get("tolerated")) for line in logged(server, "warned")]
    assert marks == [(None, None), ("true", None), (None, "true"), (None, None)]
    assert decisions(server, "trial") == {"warn": 2, "tolerated": 1}
    assert server.metric("pratique_would_deny_total") == server.metric("pratique_would_deny_total", policy="trial") == 1
    assert server.metric("pratique_dry_run_reviews_total", result="warned") == 1


def mutate(server, text: str) -> dict:
    return server.request("POST", "/mutate?timeout=10s", text.encode()).json["response"]


@pytest.mark.parametrize("size", [0, MIB])
def test_a_fix_is_patched_logged_and_counted(server, size):
    response = mutate(server, json.dumps(review(pod("web"))).ljust(size))
    (change,) = json.loads(base64.b64decode(response["patch"]))
    assert response["allowed"] and (change["path"], change["value"]) == ("/spec/containers/0/image", "web:1")
    untouched = mutate(server, json.dumps(review(pod(name="bad"))))
    assert untouched["allowed"] and "patch" not in untouched
    assert wait_for(lambda: logged(server, "fixed"))[0]["policy"] == "pinned"
    assert decisions(server, "pinned") == {"fixed": 1} and server.metric("pratique_reviews_total") == 0
    assert [server.metric("pratique_mutations_total", result=each) for each in ("patched", "unchanged")] == [1, 1]


def test_mutate_leaves_an_unreadable_object_for_validate_to_deny(server):
    deep = "[" * 20_000 + "]" * 20_000
    text = json.dumps(review(pod("web"))).replace('"containers":', f'"extra":{deep},"containers":')
    response = mutate(server, text)
    assert response["allowed"] and "patch" not in response
    assert not server.request("POST", "/validate", text.encode()).json["response"]["allowed"]
