"""Replicas that keep their own CA in a Secret."""

import base64
import contextlib
import socket
import ssl
import time

import pytest
from cluster import RBAC, resource, rule
from harness import (
    ASAN_BINARY,
    BINARY,
    PATIENCE,
    TSAN_BINARY,
    free_port,
    pod,
    pratique,
    serve,
    unique,
    wait_for,
    write_yaml,
)
from serving import logged, wrong_clock

END = "-----END CERTIFICATE-----"


def decoded(text):
    return base64.b64decode(text or "").decode()


class Site:
    """A Secret and a configuration with an entry for each of two replicas, and an account with rights by name."""

    def __init__(self, cluster):
        self.cluster, self.name, self.ports = cluster, unique("site"), [free_port(), free_port()]
        self.namespace = cluster.namespace(self.name)
        self.secret = resource("v1", "Secret", self.name, self.namespace)
        self.entries = [
            {
                "name": f"replica-{port}.example.com",
                "clientConfig": {"url": f"https://localhost:{port}/validate"},
                "rules": [rule("", ["pods"], ["CREATE"])],
                "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": self.namespace}},
                "admissionReviewVersions": ["v1"],
                "sideEffects": "None",
            }
            for port in self.ports
        ]
        group, kind = "admissionregistration.k8s.io", "ValidatingWebhookConfiguration"
        self.configuration = resource(f"{group}/v1", kind, self.name, webhooks=self.entries)

        grant = {"apiGroups": ["", group], "resources": ["secrets", "validatingwebhookconfigurations"]}
        grant |= {"resourceNames": [self.name], "verbs": ["get", "list", "watch", "patch"]}
        binding = {
            "roleRef": {"apiGroup": RBAC, "kind": "ClusterRole", "name": self.name},
            "subjects": [{"kind": "ServiceAccount", "name": "pratique", "namespace": self.namespace}],
        }
        cluster.create(resource(f"{RBAC}/v1", "ClusterRole", self.name, rules=[grant]))
        cluster.create(resource(f"{RBAC}/v1", "ClusterRoleBinding", self.name, **binding))
        self.environment = cluster.pod_environment(self.namespace, "pratique")

    @contextlib.contextmanager
    def replica(self, index, *flags, binary=ASAN_BINARY, env=None, **options):
        flags += ("--ca-secret", f"{self.namespace}/{self.name}", "--webhook-configuration", self.name)
        flags += ("--tls-name", "localhost", "--tls-name", "127.0.0.1")
        options |= {"certificate": False, "port": self.ports[index], "env": self.environment | (env or {})}
        with serve(*flags, binary=binary, **options) as server:
            yield server
            keys = self.data().get("ca.key", "")
            assert "PRIVATE KEY" not in server.log
            assert not keys or (keys[40:80] not in server.log and decoded(keys)[40:80] not in server.log)

    def data(self):
        return self.cluster.request("GET", self.cluster.path(self.secret)).json.get("data", {})

    def bundle(self, index=0):
        return decoded(self.cluster.get(self.configuration)["webhooks"][index]["clientConfig"].get("caBundle"))

    def leaf(self, index, host="localhost"):
        """The replica's certificate, verified against its entry's bundle as it is now."""
        if not (bundle := self.bundle(index)):
            return None
        context = ssl.create_default_context(cadata=bundle)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        with socket.create_connection(("127.0.0.1", self.ports[index]), PATIENCE) as link:
            return context.wrap_socket(link, server_hostname=host).getpeercert()

    def works(self):
        return (
            all(self.leaf(index) for index in (0, 1))
            and self.cluster.dry_run(pod("web:1", namespace=self.namespace)).ok
            and "workload-image-tag" in self.cluster.dry_run(pod("web", namespace=self.namespace)).message
        )


@pytest.fixture
def site(cluster):
    made = Site(cluster)
    with cluster.holding(made.secret, made.configuration):
        yield made


def test_replicas_agree_on_one_ca_and_repair_what_is_wiped(site):
    cluster = site.cluster
    with site.replica(0, wait=False, binary=TSAN_BINARY), site.replica(1, wait=False):
        wait_for(site.works, "both replicas to be trusted")
        first = site.data()
        assert sorted(first) == ["ca.crt", "ca.key"] and site.bundle().count(END) == 1
        assert site.leaf(0, "127.0.0.1")["serialNumber"] != site.leaf(1)["serialNumber"]

        cluster.patch(site.configuration, {"webhooks": site.entries[::-1]})
        wait_for(site.works, "the caBundle to be back")
        stored = cluster.get(site.configuration)["webhooks"]
        assert [entry["name"] for entry in stored] == [entry["name"] for entry in site.entries[::-1]]

        for damage in [None, {"ca.crt": "Z2FyYmFnZQ==", "ca.key": "Z2FyYmFnZQ=="}]:
            cluster.patch(site.secret, {"data": damage})
            wait_for(lambda: site.data() == first, "the same CA to be back")
        assert site.works()


def test_a_restart_writes_nothing(site):
    def versions():
        return [site.cluster.get(each)["metadata"]["resourceVersion"] for each in (site.secret, site.configuration)]

    with site.replica(0):
        wait_for(lambda: site.leaf(0))
    before = versions()
    with site.replica(0):
        assert site.leaf(0)
    assert versions() == before


def test_a_missing_configuration_does_not_hold_readiness_back(site):
    site.cluster.delete(site.configuration)
    with site.replica(0), site.replica(1):
        site.cluster.create(site.configuration)
        wait_for(site.works, "the new configuration to get its bundle")


def test_a_missing_secret_is_waited_for_or_made(site):
    site.cluster.delete(site.secret)
    with site.replica(0, wait=False) as server:
        wait_for(lambda: "create it empty" in server.log)
        assert not server.ready()
        with site.replica(1, "--kubeconfig", site.cluster.kubeconfig):
            wait_for(site.works, "the replica that may create it to do so")


def test_replicas_that_may_create_it_by_name_bring_a_deleted_secret_back(site):
    role = site.cluster.get(resource(f"{RBAC}/v1", "ClusterRole", site.name))
    role["rules"][0]["verbs"].append("create")
    site.cluster.patch(role, {"rules": role["rules"]})
    with site.replica(0), site.replica(1):
        wait_for(site.works)
        first, deleted = site.data(), time.monotonic()
        site.cluster.delete(site.secret)
        wait_for(lambda: site.data() == first, "the same CA to be back")
        assert time.monotonic() - deleted > 1.9, "an uninstall needs time to take the rights away"
        assert site.works()


def test_removing_the_key_replaces_the_ca_and_keeps_the_old_one_trusted(site):
    with site.replica(0), site.replica(1):
        wait_for(site.works)
        old_bundle, old_issuer = site.bundle(), site.leaf(0)["issuer"]
        site.cluster.patch(site.secret, {"data": {"ca.key": None}})
        wait_for(lambda: all(site.leaf(index)["issuer"] != old_issuer for index in (0, 1)), "the new CA to sign")
        assert site.bundle().startswith(old_bundle) and site.bundle().count(END) == 2 and site.works()


def test_what_was_trusted_before_stays_trusted_at_first(site):
    earlier = site.cluster.ca
    entries = [entry | {"clientConfig": entry["clientConfig"] | {"caBundle": earlier.base64}} for entry in site.entries]
    site.cluster.patch(site.configuration, {"webhooks": entries})
    with site.replica(0):
        wait_for(lambda: site.leaf(0))
        assert site.bundle().startswith(earlier.cert.read_text()) and site.bundle().count(END) == 2


def test_leaves_are_renewed_and_the_ca_is_changed(site):
    lifetimes = ("--leaf-lifetime", "8s", "--ca-lifetime", "24s")
    with site.replica(0, *lifetimes, binary=TSAN_BINARY), site.replica(1, *lifetimes):
        wait_for(site.works)
        first_ca, leaves = site.bundle(), {}

        def all_has_changed():
            for index in (0, 1):
                try:
                    leaf = site.leaf(index)
                except ssl.SSLError as error:
                    pytest.fail(f"replica {index} was not trusted for a moment: {error}")
                leaves[leaf["serialNumber"]] = leaf["issuer"]
            issuers = set(leaves.values())
            return first_ca not in site.bundle() and len(issuers) > 1 and len(leaves) > 2 * len(issuers)

        wait_for(all_has_changed)
        assert site.works()


def test_a_ca_made_under_a_fast_clock_is_valid_now(site, tmp_path):
    with site.replica(0, binary=BINARY, env=wrong_clock(tmp_path, 2 * 86400)) as fast:
        wait_for(lambda: site.bundle())
        assert site.leaf(0) and wait_for(lambda: logged(fast, "this node's clock is wrong"))
        with site.replica(1):
            wait_for(site.works)
    assert site.bundle().count(END) == 1


@pytest.mark.parametrize("years", [-11, 11])
def test_a_clock_that_jumps_changes_no_ca_and_spoils_no_renewal(site, tmp_path, years):
    with site.replica(0, "--leaf-lifetime", "6s", binary=BINARY, env=wrong_clock(tmp_path, 0)):
        first, stored = wait_for(lambda: site.leaf(0)), site.data()
        wrong_clock(tmp_path, years * 365 * 86400)
        wait_for(lambda: site.leaf(0)["serialNumber"] != first["serialNumber"], "a valid new certificate")
        assert site.data() == stored


def test_the_mutating_configuration_gets_the_bundle_once_fixes_are_on(site, tmp_path):
    def settings(fix):
        spec = {"policies": {"gardener-agent-version": {"fix": fix}}}
        return write_yaml(tmp_path / "settings.yaml", {"apiVersion": "pratique/v1", "kind": "Settings", "spec": spec})

    def bundle():
        return decoded(site.cluster.get(mutating)["webhooks"][0]["clientConfig"].get("caBundle"))

    entries = [site.entries[0] | {"failurePolicy": "Ignore"}]
    mutating = site.configuration | {"kind": "MutatingWebhookConfiguration", "webhooks": entries}
    with site.replica(0, "--policies", "@builtin", "--policies", settings(False)) as server:
        wait_for(lambda: site.leaf(0))
        assert "mutating" not in server.log
        role = site.cluster.get(resource(f"{RBAC}/v1", "ClusterRole", site.name))
        role["rules"][0]["resources"].append("mutatingwebhookconfigurations")
        site.cluster.patch(role, {"rules": role["rules"]})
        with site.cluster.holding(mutating):
            settings(True)
            wait_for(lambda: bundle() == site.bundle(), "the caBundle to be written", 30)
            site.cluster.patch(mutating, {"webhooks": entries})
            wait_for(lambda: bundle() == site.bundle(), "the caBundle to be back", 30)


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["--ca-secret", "a/b/c", "--tls-name", "x"], "NAMESPACE/NAME"),
        (["--ca-secret", "a/b", "--tls-name", "x,DNS:y"], "neither a DNS name nor an IP address"),
        (["--ca-secret", "a/b", "--tls-name", "x", "--ca-lifetime", "1s"], "at least 6s"),
    ],
)
def test_wrong_options_stop_the_start(cluster, flags, reason):
    where = ["--listen", f"127.0.0.1:{free_port()}", "--kubeconfig", cluster.kubeconfig]
    done = pratique("serve", *where, "--webhook-configuration", "x", *flags)
    assert done.returncode == 2 and reason in done.stderr, done.stderr
