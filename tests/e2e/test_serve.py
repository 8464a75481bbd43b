"""`pratique serve`: starting, client certificates, the log, and what it asks a live cluster."""

import concurrent.futures
import json
import os
import socket
import subprocess

import pytest
import yaml
from cluster import resource, rule
from harness import (
    ASAN_BINARY,
    TSAN_BINARY,
    free_port,
    make_certificate,
    pod,
    pratique,
    review,
    serve,
    unique,
    wait_for,
    write_yaml,
)
from serving import admission_policy, admits, ban, binding, body, head, logged, policy, refusals, tls

OUTSIDE_A_POD = {"KUBERNETES_SERVICE_HOST": ""}
MAY_SCALE = "authorizer.group('apps').resource('deployments').namespace(request.namespace).check('patch').allowed()"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    made = make_certificate(tmp_path_factory.mktemp("tls"))
    return ["--tls-cert", made.cert, "--tls-key", made.key]


def refusal_to_start(*args) -> str:
    done = pratique("serve", "--listen", "127.0.0.1:0", *args, env=OUTSIDE_A_POD, binary=ASAN_BINARY)
    assert done.returncode == 2
    return done.stderr


@pytest.mark.parametrize(
    ("args", "reason"),
    [
        ([], "needs a certificate"),
        (["--tls-cert", "a"], "go together"),
        (["--tls-cert", "a", "--tls-key", "b", "--ca-secret", "a/b"], "not both"),
        (["--ca-secret", "a/b"], "needs --webhook-configuration"),
        (["--ca-secret", "a/b", "--webhook-configuration", "c", "--tls-name", "d"], "need a cluster"),
        (["--tls-cert", "missing.crt", "--tls-key", "missing.key"], "missing.crt"),
        (["--tls-cert", "CMakeLists.txt", "--tls-key", "CMakeLists.txt"], "holds no certificate"),
    ],
)
def test_wrong_flags_say_what_to_give(args, reason):
    assert reason in refusal_to_start(*args)


def test_a_key_of_another_certificate_is_refused_and_not_shown(files, tmp_path):
    other = make_certificate(tmp_path)
    text = refusal_to_start(*files[:3], other.key)
    assert "does not belong" in text and other.key.read_text().splitlines()[1] not in text


def test_a_broken_policy_stops_the_start_with_its_line(files, tmp_path):
    path = write_yaml(tmp_path / "broken.yaml", policy("broken", "objet.kind == 'Pod'"))
    assert f"{path}:" in refusal_to_start(*files, "--policies", path)


def test_no_policy_at_all_stops_the_start(files, tmp_path):
    assert "no polic" in refusal_to_start(*files, "--policies", tmp_path)


def test_bad_addresses_are_named(files):
    assert "write HOST:PORT" in refusal_to_start(*files, "--metrics-listen", "9090")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in refusal_to_start(*files, "--metrics-listen", f"127.0.0.1:{taken.getsockname()[1]}")


def test_threads_follow_the_affinity():
    with serve(prefix=["taskset", "--cpu-list", min(os.sched_getaffinity(0))]) as server:
        assert wait_for(lambda: logged(server, "serving"))[0]["threads"] == "1"


def test_the_deepest_review_is_judged_whatever_the_stack_limit():
    deep = "[" * 9990 + "]" * 9990
    text = json.dumps(review(pod("web"), pod("web:1"))).replace('"containers":', f'"extra":{deep},"containers":')
    with serve(prefix=["prlimit", "--stack=262144"]) as server:
        assert not server.request("POST", "/validate", text.encode()).json["response"]["allowed"]


def test_a_client_ca_guards_only_reviews(tmp_path):
    ca = make_certificate(tmp_path, "ca", subject="/CN=clients", hosts=())
    friend = make_certificate(tmp_path, "friend", subject="/CN=kube-apiserver", issuer=ca)
    stranger = make_certificate(tmp_path, "stranger", subject="/CN=kube-apiserver")
    with serve("--client-ca", ca.cert, binary=ASAN_BINARY, metrics=True) as server:
        assert server.validate(review(pod()), client=friend)["allowed"]
        for client in (None, stranger):
            for path in ("/validate", "/mutate"):
                assert server.request("POST", path, body(pod()), client=client).status == 403
            assert server.request("GET", "/readyz", client=client).ok
        assert refusals(server, "client_certificate") == 4


def test_each_review_with_findings_gets_one_line(tmp_path):
    audit = {"apiVersion": "pratique/v1", "kind": "Settings", "spec": {"policies": {"noted": {"action": "audit"}}}}
    rules = [ban("bad", called="a-warning", action="warn"), ban("bad"), ban("odd", called="odd", action="warn")]
    path = write_yaml(tmp_path / "policies.yaml", *rules, ban("seen", called="noted"), audit)
    with serve("--policies", path, binary=ASAN_BINARY) as server:
        document = review(pod(name="bad"), user='eve\n\x1b[2J"')
        server.validate(document)
        assert [admits(server, name) for name in ("good", "odd", "seen")] == [True] * 3
        wait_for(lambda: logged(server, "audited"))
        lines = [record for record in server.log_records if "uid" in record]
        assert [(line["msg"], line["policy"]) for line in lines] == [
            ("denied", "ban"),
            ("warned", "odd"),
            ("audited", "noted"),
        ]
        expected = {"uid": document["request"]["uid"], "kind": "Pod", "namespace": "default", "name": "bad"}
        expected |= {"operation": "CREATE", "user": 'eve\n\x1b[2J"', "rule": "rule", "message": "refused by ban"}
        assert lines[0].items() >= (expected | {"findings": "2", "also": "warn a-warning/rule"}).items()
        assert "\x1b" not in server.log


def test_a_secrets_content_never_reaches_the_log(tmp_path):
    secret = resource("v1", "Secret", "db", "default", data={"password": "aHVudGVyMg=="})
    fact = {"db": {"apiVersion": "v1", "resource": "secrets", "namespace": "default", "name": "db"}}
    policies = [
        policy("quotes", "false", ["secrets"], messageExpression="object.data.password"),
        policy("errs", "int(object.data.password) > 0", ["secrets"]),
        policy("reads", "false", facts=fact, messageExpression="facts.db.value().data.password"),
    ]
    args = [
        "--policies",
        write_yaml(tmp_path / "p.yaml", *policies),
        "--facts",
        write_yaml(tmp_path / "f.yaml", secret),
    ]
    with serve(*args) as server:
        for subject in (secret, pod()):
            assert "aHVudGVyMg" not in server.validate(review(subject))["status"]["message"]
        wait_for(lambda: len(logged(server, "denied")) == 2)
        assert "aHVudGVyMg" not in server.log


def flood_loses_lines(server, name: str) -> bool:
    """Sends 2,000 reviews without waiting for each reply, which must come all the same."""
    text = body(pod(name=name))
    batch = (head(len(text)) + text) * 199 + head(len(text), "Connection: close") + text
    for _ in range(10):
        with tls(server) as link:
            link.sendall(batch)
            with link.makefile("rb") as replies:
                assert replies.read().count(b"HTTP/1.1 200 ") == 200
    return server.metric("pratique_log_lines_dropped_total") > 0


def test_a_blocked_log_stops_neither_reviews_nor_reloads_nor_the_exit(tmp_path):
    path = write_yaml(tmp_path / "ban.yaml", ban("bad", message="x" * 1000))
    with serve("--policies", path, metrics=True, stderr=subprocess.PIPE) as server, server.process.stderr:
        wait_for(lambda: flood_loses_lines(server, "bad"))
        write_yaml(path, ban("other"))
        wait_for(lambda: admits(server, "bad"))
        assert server.stop() == 0


def test_a_flood_of_warnings_is_cut_and_spares_the_denials(tmp_path):
    path = write_yaml(tmp_path / "ban.yaml", ban("bad"), ban("odd", called="odd", action="warn"))
    with serve("--policies", path, metrics=True) as server:
        wait_for(lambda: flood_loses_lines(server, "odd"))
        assert not admits(server, "bad")
        wait_for(lambda: logged(server, "denied"))


def test_an_unbound_policy_does_nothing_and_the_log_says_so(tmp_path):
    path = write_yaml(tmp_path / "p.yaml", admission_policy("lonely", "false"))
    with serve("--policies", path, metrics=True) as server:
        assert server.allows(pod())
        assert wait_for(lambda: logged(server, "policy is unbound"))[0]["policy"] == "lonely"
        assert server.metric("pratique_policies_unbound") == 1


def test_policies_can_come_from_a_pipe():
    reading, writing = os.pipe()
    os.write(writing, yaml.safe_dump(ban("bad")).encode())
    os.close(writing)
    with serve("--policies", f"/dev/fd/{reading}", pass_fds=[reading]) as server:
        assert not admits(server, "bad")
    os.close(reading)


def test_probes_answer_while_the_cluster_is_away(cluster, tmp_path):
    config = yaml.safe_load(cluster.kubeconfig.read_text())
    with socket.create_server(("127.0.0.1", 0)) as silent:
        config["clusters"][0]["cluster"]["server"] = f"https://127.0.0.1:{silent.getsockname()[1]}"
        args = ["--kubeconfig", write_yaml(tmp_path / "config", config), "--ca-secret", "default/ca"]
        args += ["--webhook-configuration", "pratique", "--tls-name", "localhost"]
        with serve(*args, certificate=False, wait=False, port=free_port()) as server:
            wait_for(lambda: server.request("GET", "/healthz").ok)
            reply = server.request("GET", "/readyz")
            assert (reply.status, reply.text) == (503, "waiting for a certificate\n")


def allow_scaling(cluster, namespace: str, user: str) -> None:
    rbac = "rbac.authorization.k8s.io/v1"
    rules = [{"apiGroups": ["apps"], "resources": ["deployments"], "verbs": ["patch"]}]
    cluster.create(resource(rbac, "Role", user, namespace, rules=rules))
    grant = {"roleRef": {"kind": "Role", "name": user}, "subjects": [{"kind": "User", "name": user}]}
    cluster.create(resource(rbac, "RoleBinding", user, namespace, **grant))
    asked = {"namespace": namespace, "group": "apps", "resource": "deployments", "verb": "patch"}
    access = {"spec": {"user": user, "resourceAttributes": asked}}
    path = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
    wait_for(lambda: cluster.request("POST", path, access).json["status"]["allowed"])


@pytest.mark.parametrize("binary", [ASAN_BINARY, TSAN_BINARY], ids=["asan", "tsan"])
def test_access_reviews_are_asked_and_kept_and_survive_hang_ups(cluster, tmp_path, binary):
    namespace = cluster.namespace()
    allow_scaling(cluster, namespace, "ada")
    path = write_yaml(tmp_path / "p.yaml", admission_policy("scalers", MAY_SCALE), binding("scalers"))
    args = ["--policies", path, "--kubeconfig", cluster.kubeconfig, "--threads", "2"]
    with serve(*args, binary=binary, metrics=True) as server:

        def admitted(user: str) -> bool:
            return server.validate(review(pod(namespace=namespace), user=user))["allowed"]

        wait_for(lambda: admitted("ada") and server.metric("pratique_cluster_questions_total", result="cached"))
        for _ in range(20):
            text = json.dumps(review(pod(namespace=namespace), user=unique("gone"))).encode()
            with tls(server) as link:
                link.sendall(head(len(text)) + text)
        users = [user for n in range(20) for user in ("ada", f"user-{n}")]
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            assert list(pool.map(admitted, users)) == [user == "ada" for user in users]


def test_a_review_that_waits_for_the_cluster_holds_up_no_other(cluster, tmp_path):
    asks = admission_policy("scalers", MAY_SCALE)
    config = yaml.safe_load(cluster.kubeconfig.read_text())
    with socket.create_server(("127.0.0.1", 0)) as silent, concurrent.futures.ThreadPoolExecutor(1) as pool:
        config["clusters"][0]["cluster"]["server"] = f"https://127.0.0.1:{silent.getsockname()[1]}"
        args = ["--kubeconfig", write_yaml(tmp_path / "config", config), "--threads", "1"]
        with serve("--policies", write_yaml(tmp_path / "p.yaml", asks, binding("scalers")), *args) as server:
            waiting = pool.submit(server.validate, review(pod()))
            answered_meanwhile = 0
            while not waiting.done():
                answered_meanwhile += server.allows(resource("v1", "ConfigMap", "a", "default"))
            assert not waiting.result()["allowed"]
            assert answered_meanwhile > 3


def test_too_many_lookups_name_the_limit(cluster, tmp_path):
    each = "object.spec.containers.all(c, !authorizer.group('').resource('pods').name(c.name).check('get').allowed())"
    path = write_yaml(tmp_path / "p.yaml", admission_policy("many", each), binding("many"))
    subject = pod()
    subject["spec"]["containers"] = [{"name": f"c{n}", "image": "web:1"} for n in range(200)]
    with serve("--policies", path, "--kubeconfig", cluster.kubeconfig, binary=ASAN_BINARY) as server:
        response = server.validate(review(subject))
        assert not response["allowed"] and "limit" in response["status"]["message"]


def test_a_parameter_made_a_moment_after_a_miss_is_found(cluster, tmp_path):
    checks = admission_policy("gate", "params.data.open == 'yes'", paramKind={"apiVersion": "v1", "kind": "ConfigMap"})
    bound = binding("gate", paramRef={"name": "gate", "parameterNotFoundAction": "Deny"})
    path = write_yaml(tmp_path / "p.yaml", checks, bound)
    with serve("--policies", path, "--kubeconfig", cluster.kubeconfig, "--threads", "1") as server:
        for _ in range(5):
            namespace = cluster.namespace()
            assert not server.allows(pod(namespace=namespace))
            cluster.create(resource("v1", "ConfigMap", "gate", namespace, data={"open": "yes"}))
            assert server.allows(pod(namespace=namespace))


def test_a_policy_that_the_configuration_does_not_cover_is_reported(cluster, tmp_path):
    name = unique("coverage")
    entry = {"name": f"{name}.example.com", "admissionReviewVersions": ["v1"], "sideEffects": "None"}
    entry |= {"clientConfig": {"service": {"namespace": "default", "name": name}}, "rules": [rule("", ["pods"])]}
    entry |= {"objectSelector": {"matchLabels": {"never": name}}}
    stored = resource("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", name, webhooks=[entry])
    path = write_yaml(tmp_path / "p.yaml", ban("bad"))
    args = ["--policies", path, "--kubeconfig", cluster.kubeconfig, "--webhook-configuration", name]
    with cluster.holding(stored), serve(*args, binary=ASAN_BINARY, metrics=True) as server:
        wait_for(lambda: server.metric("pratique_policy_uncovered", policy="ban") == 0)
        write_yaml(path, ban("bad"), policy("maps", "true", ["configmaps"]))
        (line,) = wait_for(lambda: logged(server, "policy is not covered"))
        assert (line["policy"], line["missing"]) == ("maps", "CREATE configmaps")
        assert server.metric("pratique_policy_uncovered", policy="maps") == 1
