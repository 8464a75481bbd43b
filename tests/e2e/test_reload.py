"""Edits to policies, facts and certificates under a running server, built with ThreadSanitizer."""

import contextlib
import os
import shutil
import signal
import ssl
import time

import pytest
import yaml
from harness import TSAN_BINARY, exchange, make_certificate, pod, run, serve, wait_for, write_yaml
from serving import (
    admits,
    ban,
    ban_by_fact,
    banned,
    body,
    logged,
    mount,
    tcp,
    tls,
    traffic,
    trusting_context,
    wrong_clock,
)

STEADY = {"bad": False, "good": True}


def save(folder, text: str) -> None:
    (folder / "ban.yaml").write_text(text)


def rename(folder, text: str) -> None:
    (folder / ".ban.yaml.new").write_text(text)
    os.replace(folder / ".ban.yaml.new", folder / "ban.yaml")


def swap_link(folder, text: str) -> None:
    mount(folder, {"ban.yaml": text})


def watching(*args):
    return serve(*args, "--threads", "2", binary=TSAN_BINARY, metrics=True)


def is_sound(server, source: str) -> bool:
    return server.metric("pratique_last_reload_successful", source=source) == 1


def served_certificate(server) -> bytes:
    with tls(server) as link:
        return link.getpeercert(binary_form=True)


def der(certificate) -> bytes:
    return ssl.PEM_cert_to_DER_cert(certificate.cert.read_text())


@pytest.mark.parametrize(("edit", "target"), [(save, ""), (rename, "ban.yaml"), (swap_link, "")])
def test_an_edit_goes_live_with_no_failed_call(tmp_path, edit, target):
    edit(tmp_path, yaml.safe_dump(ban("bad", "one")))
    with watching("--policies", tmp_path / target) as server, traffic(server, STEADY):
        edit(tmp_path, yaml.safe_dump(ban("bad", "two")))
        wait_for(lambda: admits(server, "one") and not admits(server, "two"))


def test_an_edit_that_keeps_the_size_and_time_is_seen(tmp_path):
    path = write_yaml(tmp_path / "ban.yaml", ban("one"))
    before = path.stat()
    with watching("--policies", path) as server:
        write_yaml(path, ban("two"))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        wait_for(lambda: admits(server, "one"))


def test_files_join_and_leave_a_folder(tmp_path):
    write_yaml(tmp_path / "ban.yaml", ban("bad"))
    with watching("--policies", tmp_path) as server, traffic(server, STEADY):
        added = write_yaml(tmp_path / "team" / "more.yaml", ban("new", called="more"))
        wait_for(lambda: not admits(server, "new"))
        added.unlink()
        wait_for(lambda: admits(server, "new"))


def test_a_broken_edit_keeps_the_last_good_set_until_it_is_repaired(tmp_path):
    path = write_yaml(tmp_path / "ban.yaml", ban("bad"))
    good = path.read_text()
    breaks = [
        lambda: path.write_text(good + "oops: [\n"),
        lambda: path.write_text(good.replace("validations", "validatons")),
        lambda: path.write_text("# nothing is left\n"),
        path.unlink,
    ]
    with watching("--policies", path) as server, traffic(server, STEADY):
        for count, spoil in enumerate(breaks, 1):
            spoil()
            wait_for(lambda n=count: server.metric("pratique_reloads_total", source="policies", result="failure") == n)
            assert not is_sound(server, "policies")
        problems = [line["problem"] for line in logged(server, "reload failed")]
        assert any(text.startswith(f"{path}:") and "validations" in text for text in problems)
        path.write_text(good)
        wait_for(lambda: is_sound(server, "policies"))


def test_a_slow_rewrite_drops_no_policy(tmp_path):
    path = write_yaml(tmp_path / "ban.yaml", ban("bad"))
    write_yaml(tmp_path / "other.yaml", ban("other", called="other"))
    with watching("--policies", tmp_path) as server, traffic(server, STEADY):
        with path.open("w") as file:
            time.sleep(1.5)
            file.write(yaml.safe_dump(ban("bad", "new")))
        wait_for(lambda: not admits(server, "new"))


@pytest.mark.parametrize("absence", [0, 1.5])
def test_a_folder_that_is_made_again_drops_no_policy(tmp_path, absence):
    folder = write_yaml(tmp_path / "policies" / "ban.yaml", ban("bad")).parent
    with watching("--policies", "@builtin", "--policies", folder) as server, traffic(server, STEADY):
        shutil.rmtree(folder)
        time.sleep(absence)
        folder.mkdir()
        time.sleep(1.2)
        (folder / "ban.yaml").touch()
        time.sleep(1.2)
        write_yaml(folder / "ban.yaml", ban("bad", "new"))
        wait_for(lambda: not admits(server, "new"))


def test_settings_apply_while_a_policy_file_is_broken(tmp_path):
    def set_action(action):
        spec = {"policies": {"ban": {"action": action}}}
        write_yaml(tmp_path / "settings.yaml", {"apiVersion": "pratique/v1", "kind": "Settings", "spec": spec})

    def failures():
        return server.metric("pratique_reloads_total", source="policies", result="failure")

    path = write_yaml(tmp_path / "ban.yaml", ban("bad"))
    set_action("deny")
    with watching("--policies", tmp_path) as server:
        path.write_text(path.read_text() + "oops: [\n")
        wait_for(lambda: failures() == 1)
        assert not admits(server, "bad")
        set_action("warn")
        wait_for(lambda: admits(server, "bad"))
        assert not is_sound(server, "policies")
        set_action("dney")
        wait_for(lambda: failures() == 3)
        assert admits(server, "bad")


def test_sighup_reads_the_files_and_ends_nothing(tmp_path):
    path = write_yaml(tmp_path / "ban.yaml", ban("bad"))
    with watching("--policies", path) as server, traffic(server, STEADY):
        write_yaml(path, ban("bad", "new"))
        server.process.send_signal(signal.SIGHUP)
        wait_for(lambda: logged(server, "reading the files again") and not admits(server, "new"))
        assert server.ready()


def test_fact_files_are_reloaded_and_a_broken_one_blocks_no_policy_edit(tmp_path):
    policies = write_yaml(tmp_path / "policies.yaml", ban_by_fact())
    facts = write_yaml(tmp_path / "facts.yaml", banned("bad"))
    with watching("--policies", policies, "--facts", facts) as server, traffic(server, STEADY):
        write_yaml(facts, banned("bad", "one"))
        wait_for(lambda: not admits(server, "one"))
        facts.write_text("data: [\n")
        wait_for(lambda: not is_sound(server, "facts"))
        write_yaml(policies, ban_by_fact(), ban("two"))
        wait_for(lambda: not admits(server, "two"))
        assert not admits(server, "one")


def test_a_policy_added_under_a_live_cluster_gets_its_facts(cluster, tmp_path):
    path = write_yaml(tmp_path / "policies.yaml", ban("bad"))
    with cluster.holding(banned("one")), watching("--policies", path, "--kubeconfig", cluster.kubeconfig) as server:
        with traffic(server, STEADY):
            write_yaml(path, ban("bad"), ban_by_fact())
            wait_for(lambda: not admits(server, "one"))
            cluster.patch(banned(), banned("two"))
            wait_for(lambda: not admits(server, "two"))
        assert server.metric("pratique_fact_state", state="listed") == 1
        assert server.metric("pratique_fact_age_seconds") >= 0


def test_a_new_certificate_serves_old_and_half_open_connections_too(tmp_path):
    with watching() as server, traffic(server, {"good": True}):
        with contextlib.closing(server.connect()) as kept, tcp(server) as before_its_hello:
            assert exchange(kept, "GET", "/healthz").ok
            new = make_certificate(server.certificate.cert.parent, days=30)
            wait_for(lambda: served_certificate(server) == der(new))
            assert exchange(kept, "GET", "/healthz").ok
            with trusting_context().wrap_socket(before_its_hello) as late:
                assert late.getpeercert(binary_form=True) == der(new)
        assert server.metric("pratique_certificate_expiry_timestamp_seconds") > time.time() + 29 * 86400


def test_a_certificate_waits_for_its_key(tmp_path):
    new = make_certificate(tmp_path)
    with watching() as server:
        old = der(server.certificate)
        server.certificate.cert.write_bytes(new.cert.read_bytes())
        wait_for(lambda: not is_sound(server, "certificate"))
        assert served_certificate(server) == old
        server.certificate.key.write_bytes(new.key.read_bytes())
        wait_for(lambda: served_certificate(server) == der(new))
        assert new.key.read_text().splitlines()[1] not in server.log


@pytest.mark.parametrize(("days", "problem"), [(-30, "has expired"), (3, "is not valid before")])
def test_a_pair_that_is_not_valid_now_waits_for_its_time(tmp_path, days, problem):
    new = make_certificate(tmp_path)
    dated = ["openssl", "req", "-x509", "-config", "/dev/null", "-subj", "/CN=a", "-days", 7, "-key", new.key]
    run(*dated, "-out", new.cert, env=wrong_clock(tmp_path, days * 86400), check=True)
    with serve(env=wrong_clock(tmp_path, 0), metrics=True) as server:
        old = der(server.certificate)
        shutil.copy(new.cert, server.certificate.cert)
        shutil.copy(new.key, server.certificate.key)
        wait_for(lambda: any(problem in line["problem"] for line in logged(server, "reload failed")))
        assert served_certificate(server) == old and not is_sound(server, "certificate")
        wrong_clock(tmp_path, (days + 1) * 86400)
        wait_for(lambda: served_certificate(server) == der(new) and is_sound(server, "certificate"))


def test_only_the_issuers_that_a_chain_needs_must_be_valid(tmp_path):
    ca = make_certificate(tmp_path, "ca", subject="/CN=ca", hosts=())
    first, second, third = (make_certificate(tmp_path, name, issuer=ca) for name in ("first", "second", "third"))
    again = ["openssl", "req", "-x509", "-config", "/dev/null", "-subj", "/CN=ca", "-days", 7, "-key", ca.key]
    expired = run(*again, env=wrong_clock(tmp_path, -30 * 86400), check=True).stdout
    with serve(certificate=first, metrics=True) as server:
        first.cert.write_text(second.cert.read_text() + expired + ca.cert.read_text())
        shutil.copy(second.key, first.key)
        wait_for(lambda: served_certificate(server) == der(second))
        assert server.metric("pratique_certificate_expiry_timestamp_seconds", certificate="ca") > time.time()
        first.cert.write_text(third.cert.read_text() + expired)
        shutil.copy(third.key, first.key)
        wait_for(lambda: any("has expired" in line["problem"] for line in logged(server, "reload failed")))
        assert served_certificate(server) == der(second)


def test_a_new_client_ca_holds_for_open_connections_too(tmp_path):
    authorities = [make_certificate(tmp_path, name, subject=f"/CN={name}", hosts=()) for name in ("old", "new")]
    old, new = (make_certificate(tmp_path, f"client-{n}", issuer=ca) for n, ca in enumerate(authorities))
    with watching("--client-ca", authorities[0].cert) as server, contextlib.closing(server.connect(client=old)) as kept:
        assert exchange(kept, "POST", "/validate", body(pod())).ok
        authorities[0].cert.write_bytes(authorities[1].cert.read_bytes())
        wait_for(lambda: server.request("POST", "/validate", body(pod()), client=new).ok)
        assert exchange(kept, "POST", "/validate", body(pod())).status == 403
