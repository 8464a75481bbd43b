# The edges of each rule and parameter, on the smallest objects that show them. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: cluster-api-version-skew-edges
spec:
  policy: cluster-api-version-skew
  facts:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    metadata: {name: shop, namespace: default}
    spec: {controlPlaneRef: {kind: KubeadmControlPlane, name: shop}}
  - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    kind: KubeadmControlPlane
    metadata: {name: shop, namespace: default}
    spec: {version: v1.33.5}
  cases:
  - name: version-without-v
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineDeployment
      metadata: {name: workers, namespace: default}
      spec: {clusterName: shop, template: {spec: {version: 1.35.0}}}
    expect: deny
    rule: too-far-ahead

  - name: running-is-asked-without-a-status
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachinePool
      metadata: {name: workers, namespace: default}
      spec: {clusterName: shop, template: {spec: {version: v1.34.0}}}
    expect: warn
    rule: pool-ahead

  - name: oldest-of-the-versions
    facts:
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: shop, namespace: default}
      spec: {version: v1.33.5}
      status: {version: v1.33.5, versions: [{version: v1.33.5}, {version: v1.32.9}]}
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachinePool
      metadata: {name: workers, namespace: default}
      spec: {clusterName: shop, template: {spec: {version: v1.33.5}}}
    expect: warn
    rule: pool-ahead
    message: still runs 1.32

  - name: versions-before-version
    facts:
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: shop, namespace: default}
      spec: {version: v1.33.5}
      status: {version: v1.32.9, versions: [{version: v1.33.5}]}
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachinePool
      metadata: {name: workers, namespace: default}
      spec: {clusterName: shop, template: {spec: {version: v1.33.5}}}
    expect: allow

  - name: two-above-running-and-one-above-asked
    facts:
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: shop, namespace: default}
      spec: {version: v1.33.5}
      status: {version: v1.32.9}
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineDeployment
      metadata: {name: workers, namespace: default}
      spec: {clusterName: shop, template: {spec: {version: v1.34.0}}}
    expect: allow

  - name: pool-denied-by-settings
    params: {poolAheadAction: deny}
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachinePool
      metadata: {name: workers, namespace: default}
      spec: {clusterName: shop, template: {spec: {version: v1.34.0}}}
    expect: deny
    rule: pool-ahead

  - name: three-behind
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachinePool
      metadata: {name: workers, namespace: default}
      spec: {clusterName: shop, template: {spec: {version: v1.30.0}}}
    expect: allow

  - name: four-behind
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineDeployment
      metadata: {name: workers, namespace: default}
      spec: {clusterName: shop, template: {spec: {version: v1.29.0}}}
    expect: warn
    rule: behind

  - name: facts-at-v1beta1
    facts:
    - apiVersion: cluster.x-k8s.io/v1beta1
      kind: Cluster
      metadata: {name: old, namespace: default}
      spec: {controlPlaneRef: {kind: KubeadmControlPlane, name: old}}
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta1
      kind: KubeadmControlPlane
      metadata: {name: old, namespace: default}
      spec: {version: v1.33.5}
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachinePool
      metadata: {name: workers, namespace: default}
      spec: {clusterName: old, template: {spec: {version: v1.35.0}}}
    expect: deny

  - name: another-kind-of-control-plane
    facts:
    - apiVersion: cluster.x-k8s.io/v1beta2
      kind: Cluster
      metadata: {name: shop, namespace: default}
      spec: {controlPlaneRef: {kind: AWSManagedControlPlane, name: shop}}
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachinePool
      metadata: {name: workers, namespace: default}
      spec: {clusterName: shop, template: {spec: {version: v1.35.0}}}
    expect: allow

  - name: another-namespace
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachinePool
      metadata: {name: workers, namespace: other}
      spec: {clusterName: shop, template: {spec: {version: v1.35.0}}}
    expect: allow

  - name: from-topology
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachinePool
      metadata: {name: workers, namespace: default, labels: {topology.cluster.x-k8s.io/owned: ''}}
      spec: {clusterName: shop, template: {spec: {version: v1.35.0}}}
    expect: allow

  - name: substituted-later
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachinePool
      metadata: {name: workers, namespace: default}
      spec: {clusterName: shop, template: {spec: {version: 'v1.35.0-${BUILD}'}}}
    expect: allow
