# The incidents, and the healthy changes that look like them. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: cluster-api-version-skew
spec:
  policy: cluster-api-version-skew
  facts:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    metadata: {name: steady, namespace: fleet}
    spec: {controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: steady-control-plane}}
  - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    kind: KubeadmControlPlane
    metadata: {name: steady-control-plane, namespace: fleet}
    spec:
      replicas: 3
      version: v1.33.5
      machineTemplate:
        spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: steady-control-plane}}
      kubeadmConfigSpec: {preKubeadmCommands: [swapoff -a]}
    status: {version: v1.33.5}
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    metadata: {name: rolling, namespace: fleet}
    spec: {controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: rolling-control-plane}}
  - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    kind: KubeadmControlPlane
    metadata: {name: rolling-control-plane, namespace: fleet}
    spec:
      replicas: 3
      version: v1.33.5
      machineTemplate:
        spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: rolling-control-plane}}
      kubeadmConfigSpec: {preKubeadmCommands: [swapoff -a]}
    status: {version: v1.32.9}
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    metadata: {name: managed, namespace: fleet}
    spec: {controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: AWSManagedControlPlane, name: steady-control-plane}}
  cases:
  - name: incident-pool-before-control-plane
    why: The control plane still runs 1.32, and nothing holds a pool back (kubernetes-sigs/cluster-api issue 12732).
    operation: UPDATE
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachinePool
      metadata: {name: rolling-mp-0, namespace: fleet, labels: {cluster.x-k8s.io/cluster-name: rolling}}
      spec:
        clusterName: rolling
        replicas: 3
        template:
          spec:
            clusterName: rolling
            version: v1.33.5
            bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfig, name: rolling-mp-0}}
            infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachinePool, name: rolling-mp-0}
    oldObject:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachinePool
      metadata: {name: rolling-mp-0, namespace: fleet, labels: {cluster.x-k8s.io/cluster-name: rolling}}
      spec:
        clusterName: rolling
        replicas: 3
        template:
          spec:
            clusterName: rolling
            version: v1.32.9
            bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfig, name: rolling-mp-0}}
            infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachinePool, name: rolling-mp-0}
    expect: warn
    field: spec.template.spec.version

  - name: pool-two-ahead
    why: The control plane cannot get there in one step.
    operation: UPDATE
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachinePool
      metadata: {name: steady-mp-0, namespace: fleet, labels: {cluster.x-k8s.io/cluster-name: steady}}
      spec:
        clusterName: steady
        replicas: 3
        template:
          spec:
            clusterName: steady
            version: v1.35.0
            bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfig, name: steady-mp-0}}
            infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachinePool, name: steady-mp-0}
    oldObject:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachinePool
      metadata: {name: steady-mp-0, namespace: fleet, labels: {cluster.x-k8s.io/cluster-name: steady}}
      spec:
        clusterName: steady
        replicas: 3
        template:
          spec:
            clusterName: steady
            version: v1.33.5
            bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfig, name: steady-mp-0}}
            infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachinePool, name: steady-mp-0}
    expect: deny
    field: spec.template.spec.version

  - name: machines-two-ahead
    why: The webhook accepts it, and the rollout then waits for ever.
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineDeployment
      metadata: {name: steady-md-0, namespace: fleet, labels: {cluster.x-k8s.io/cluster-name: steady}}
      spec:
        clusterName: steady
        replicas: 3
        selector: {matchLabels: {pool: steady-md-0}}
        template:
          metadata: {labels: {pool: steady-md-0}}
          spec:
            clusterName: steady
            version: v1.35.0
            bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: steady-md-0}}
            infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: steady-md-0}
    expect: deny
    field: spec.template.spec.version

  - name: pool-four-behind
    why: Older than a kubelet may be.
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachinePool
      metadata: {name: steady-mp-0, namespace: fleet, labels: {cluster.x-k8s.io/cluster-name: steady}}
      spec:
        clusterName: steady
        replicas: 3
        template:
          spec:
            clusterName: steady
            version: v1.29.15
            bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfig, name: steady-mp-0}}
            infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachinePool, name: steady-mp-0}
    expect: warn
    field: spec.template.spec.version

  - name: pool-ahead-scaled
    why: The stored pool has the same version, and must still scale.
    operation: UPDATE
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachinePool
      metadata: {name: steady-mp-0, namespace: fleet, labels: {cluster.x-k8s.io/cluster-name: steady}}
      spec:
        clusterName: steady
        replicas: 5
        template:
          spec:
            clusterName: steady
            version: v1.35.0
            bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfig, name: steady-mp-0}}
            infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachinePool, name: steady-mp-0}
    oldObject:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachinePool
      metadata: {name: steady-mp-0, namespace: fleet, labels: {cluster.x-k8s.io/cluster-name: steady}}
      spec:
        clusterName: steady
        replicas: 3
        template:
          spec:
            clusterName: steady
            version: v1.35.0
            bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfig, name: steady-mp-0}}
            infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachinePool, name: steady-mp-0}
    expect: warn
    field: spec.template.spec.version

  - name: machines-with-control-plane
    why: One commit raises both, and the preflight checks hold the Machines back.
    operation: UPDATE
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineDeployment
      metadata: {name: steady-md-0, namespace: fleet, labels: {cluster.x-k8s.io/cluster-name: steady}}
      spec:
        clusterName: steady
        replicas: 3
        selector: {matchLabels: {pool: steady-md-0}}
        template:
          metadata: {labels: {pool: steady-md-0}}
          spec:
            clusterName: steady
            version: v1.34.1
            bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: steady-md-0}}
            infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: steady-md-0}
    oldObject:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineDeployment
      metadata: {name: steady-md-0, namespace: fleet, labels: {cluster.x-k8s.io/cluster-name: steady}}
      spec:
        clusterName: steady
        replicas: 3
        selector: {matchLabels: {pool: steady-md-0}}
        template:
          metadata: {labels: {pool: steady-md-0}}
          spec:
            clusterName: steady
            version: v1.33.5
            bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: steady-md-0}}
            infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: steady-md-0}
    expect: allow

  - name: pool-after-control-plane
    why: The ordinary upgrade.
    operation: UPDATE
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachinePool
      metadata: {name: steady-mp-0, namespace: fleet, labels: {cluster.x-k8s.io/cluster-name: steady}}
      spec:
        clusterName: steady
        replicas: 3
        template:
          spec:
            clusterName: steady
            version: v1.33.5
            bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfig, name: steady-mp-0}}
            infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachinePool, name: steady-mp-0}
    oldObject:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachinePool
      metadata: {name: steady-mp-0, namespace: fleet, labels: {cluster.x-k8s.io/cluster-name: steady}}
      spec:
        clusterName: steady
        replicas: 3
        template:
          spec:
            clusterName: steady
            version: v1.32.9
            bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfig, name: steady-mp-0}}
            infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachinePool, name: steady-mp-0}
    expect: allow

  - name: pool-newer-patch
    why: Patch releases do not count.
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachinePool
      metadata: {name: steady-mp-0, namespace: fleet, labels: {cluster.x-k8s.io/cluster-name: steady}}
      spec:
        clusterName: steady
        replicas: 3
        template:
          spec:
            clusterName: steady
            version: v1.33.7
            bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfig, name: steady-mp-0}}
            infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachinePool, name: steady-mp-0}
    expect: allow

  - name: pool-of-new-cluster
    why: The Cluster is not there yet.
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachinePool
      metadata: {name: unborn-mp-0, namespace: fleet, labels: {cluster.x-k8s.io/cluster-name: unborn}}
      spec:
        clusterName: unborn
        replicas: 3
        template:
          spec:
            clusterName: unborn
            version: v1.36.0
            bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfig, name: unborn-mp-0}}
            infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachinePool, name: unborn-mp-0}
    expect: allow

  - name: pool-from-topology
    why: The topology controller orders its own upgrades.
    operation: UPDATE
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachinePool
      metadata:
        name: rolling-mp-0
        namespace: fleet
        labels: {cluster.x-k8s.io/cluster-name: rolling, topology.cluster.x-k8s.io/owned: ''}
      spec:
        clusterName: rolling
        replicas: 3
        template:
          spec:
            clusterName: rolling
            version: v1.33.5
            bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfig, name: rolling-mp-0}}
            infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachinePool, name: rolling-mp-0}
    oldObject:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachinePool
      metadata:
        name: rolling-mp-0
        namespace: fleet
        labels: {cluster.x-k8s.io/cluster-name: rolling, topology.cluster.x-k8s.io/owned: ''}
      spec:
        clusterName: rolling
        replicas: 3
        template:
          spec:
            clusterName: rolling
            version: v1.32.9
            bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfig, name: rolling-mp-0}}
            infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachinePool, name: rolling-mp-0}
    expect: allow
