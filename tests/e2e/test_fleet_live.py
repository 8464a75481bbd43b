"""The fleet policies with their facts from a real API server, which is 1.34."""

import json

from cluster import Cluster, resource
from harness import pratique


def workload(kind: str, name: str, namespace: str, image: str, container: str = "main", **metadata: object) -> dict:
    labels = {"app": name}
    template = {
        "metadata": {"labels": labels, **metadata},
        "spec": {"containers": [{"name": container, "image": image}]},
    }
    subject = resource(
        "apps/v1", kind, name, namespace, spec={"selector": {"matchLabels": labels}, "template": template}
    )
    subject["metadata"]["labels"] = labels
    return subject


def audit(cluster: Cluster, *flags: str) -> set[tuple[str, str, str]]:
    done = pratique("audit", "--enable", "fleet", "--kubeconfig", cluster.kubeconfig, "--output", "json", *flags)
    assert done.returncode < 2, done.stderr
    return {(each["name"], each["policy"], each["rule"]) for each in json.loads(done.stdout)["findings"]}


def test_audit_says_what_an_upgrade_leaves_behind(module_cluster: Cluster) -> None:
    module_cluster.define("karpenter.k8s.aws/v1", "EC2NodeClass", namespaced=False)
    terms = [{"name": "amazon-eks-node-al2023-x86_64-standard-1.31-v20251103"}]
    with module_cluster.holding(
        resource("v1", "Node", "old", status={"nodeInfo": {"kubeletVersion": "v1.31.9"}}),
        resource("v1", "Node", "new", status={"nodeInfo": {"kubeletVersion": "v1.34.1"}}),
        workload("DaemonSet", "proxy", "kube-system", "registry.k8s.io/kube-proxy:v1.31.9"),
        workload("Deployment", "autoscaler", "kube-system", "registry.k8s.io/autoscaling/cluster-autoscaler:v1.33.1"),
        resource("karpenter.k8s.aws/v1", "EC2NodeClass", "class", spec={"amiSelectorTerms": terms}),
    ):
        assert audit(module_cluster) == set()
        assert audit(module_cluster, "--kubernetes-version", "1.35") == {
            ("old", "kubelet-version", "behind"),
            ("proxy", "kube-component-version", "proxy-behind"),
            ("autoscaler", "kube-component-version", "autoscaler-skew"),
            ("class", "karpenter-node-image", "behind"),
        }


def test_cluster_api_is_read_at_its_older_version(module_cluster: Cluster) -> None:
    core, control = "cluster.x-k8s.io/v1beta1", "controlplane.cluster.x-k8s.io/v1beta1"
    for api_version, kind in (core, "Cluster"), (core, "MachinePool"), (control, "KubeadmControlPlane"):
        module_cluster.define(api_version, kind)
    reference = {"controlPlaneRef": {"kind": "KubeadmControlPlane", "name": "plane"}}
    status = {"versions": [{"version": "v1.33.5", "replicas": 1}, {"version": "v1.32.9", "replicas": 2}]}
    pool = {"clusterName": "shop", "template": {"spec": {"version": "v1.33.5"}}}
    with module_cluster.holding(
        resource(core, "Cluster", "shop", "default", spec=reference),
        resource(control, "KubeadmControlPlane", "plane", "default", spec={"version": "v1.33.5"}, status=status),
        resource(core, "MachinePool", "pool", "default", spec=pool),
    ):
        assert audit(module_cluster) == {("pool", "cluster-api-version-skew", "pool-ahead")}


def test_only_a_deployment_labelled_istiod_is_a_control_plane(module_cluster: Cluster) -> None:
    pin = {"sidecar.istio.io/proxyImage": "istio/proxyv2:1.20.0"}
    with module_cluster.holding(
        workload("Deployment", "istiod", module_cluster.namespace(), "istio/pilot:1.27.3", "discovery"),
        workload("Deployment", "other", "default", "acme/discovery:1.20.0", "discovery"),
        workload("Deployment", "web", "default", "web:1", annotations=pin),
    ):
        assert audit(module_cluster) == {("web", "istio-proxy-version", "skew")}
