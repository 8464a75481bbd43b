# The incidents, and the healthy changes that look like them. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: cluster-api-machine-image
spec:
  policy: cluster-api-machine-image
  facts:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    kind: VSphereMachineTemplate
    metadata: {name: node-1-33, namespace: fleet}
    spec: {template: {spec: {datacenter: dc1, network: {devices: [{dhcp4: true, networkName: nodes}]}, template: ubuntu-2404-kube-v1.33.5}}}
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    kind: VSphereMachineTemplate
    metadata: {name: node-1-34, namespace: fleet}
    spec:
      template:
        spec:
          datacenter: dc1
          network: {devices: [{dhcp4: true, networkName: nodes}]}
          template: /dc1/vm/templates/ubuntu-2404-kube-v1.34.1
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    kind: VSphereMachineTemplate
    metadata: {name: node-plain, namespace: fleet}
    spec: {template: {spec: {datacenter: dc1, network: {devices: [{dhcp4: true, networkName: nodes}]}, template: ubuntu-24.04.3-base}}}
  cases:
  - name: incident-version-without-image
    why: The upgrade reports success, and every kubelet stays old (kubernetes-sigs/cluster-api-provider-vsphere issue 1366).
    operation: UPDATE
    object:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: dc1-control-plane, namespace: fleet}
      spec:
        replicas: 3
        version: v1.34.1
        machineTemplate:
          spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereMachineTemplate, name: node-1-33}}
        kubeadmConfigSpec: {preKubeadmCommands: [swapoff -a]}
    oldObject:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: dc1-control-plane, namespace: fleet}
      spec:
        replicas: 3
        version: v1.33.5
        machineTemplate:
          spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereMachineTemplate, name: node-1-33}}
        kubeadmConfigSpec: {preKubeadmCommands: [swapoff -a]}
    expect: deny
    field: spec.version

  - name: image-workers-left-old
    why: As for the control plane, but a bootstrap template that is not read may install the kubelet.
    operation: UPDATE
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineDeployment
      metadata: {name: dc1-md-0, namespace: fleet, labels: {cluster.x-k8s.io/cluster-name: dc1}}
      spec:
        clusterName: dc1
        replicas: 3
        selector: {matchLabels: {pool: dc1-md-0}}
        template:
          metadata: {labels: {pool: dc1-md-0}}
          spec:
            clusterName: dc1
            version: v1.34.1
            bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: dc1-md-0}}
            infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereMachineTemplate, name: node-1-33}
    oldObject:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineDeployment
      metadata: {name: dc1-md-0, namespace: fleet, labels: {cluster.x-k8s.io/cluster-name: dc1}}
      spec:
        clusterName: dc1
        replicas: 3
        selector: {matchLabels: {pool: dc1-md-0}}
        template:
          metadata: {labels: {pool: dc1-md-0}}
          spec:
            clusterName: dc1
            version: v1.33.5
            bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: dc1-md-0}}
            infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereMachineTemplate, name: node-1-33}
    expect: warn
    field: spec.template.spec.version

  - name: image-before-version
    why: The first of two edits starts a kubelet newer than its API server.
    operation: UPDATE
    object:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: dc1-control-plane, namespace: fleet}
      spec:
        replicas: 3
        version: v1.33.5
        machineTemplate:
          spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereMachineTemplate, name: node-1-34}}
        kubeadmConfigSpec: {preKubeadmCommands: [swapoff -a]}
    oldObject:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: dc1-control-plane, namespace: fleet}
      spec:
        replicas: 3
        version: v1.33.5
        machineTemplate:
          spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereMachineTemplate, name: node-1-33}}
        kubeadmConfigSpec: {preKubeadmCommands: [swapoff -a]}
    expect: warn
    field: spec.version

  - name: image-old-in-new-cluster
    why: A new control plane on an old image; the template may be about to be replaced.
    object:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: dc2-control-plane, namespace: fleet}
      spec:
        replicas: 3
        version: v1.34.1
        machineTemplate:
          spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereMachineTemplate, name: node-1-33}}
        kubeadmConfigSpec: {preKubeadmCommands: [swapoff -a]}
    expect: warn
    field: spec.version

  - name: image-mismatch-scaled
    why: The version does not change, so the control plane may still scale.
    operation: UPDATE
    object:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: dc1-control-plane, namespace: fleet}
      spec:
        replicas: 5
        version: v1.34.1
        machineTemplate:
          spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereMachineTemplate, name: node-1-33}}
        kubeadmConfigSpec: {preKubeadmCommands: [swapoff -a]}
    oldObject:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: dc1-control-plane, namespace: fleet}
      spec:
        replicas: 3
        version: v1.34.1
        machineTemplate:
          spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereMachineTemplate, name: node-1-33}}
        kubeadmConfigSpec: {preKubeadmCommands: [swapoff -a]}
    expect: warn
    field: spec.version

  - name: image-and-version-together
    why: The documented upgrade.
    operation: UPDATE
    object:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: dc1-control-plane, namespace: fleet}
      spec:
        replicas: 3
        version: v1.34.1
        machineTemplate:
          spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereMachineTemplate, name: node-1-34}}
        kubeadmConfigSpec: {preKubeadmCommands: [swapoff -a]}
    oldObject:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: dc1-control-plane, namespace: fleet}
      spec:
        replicas: 3
        version: v1.33.5
        machineTemplate:
          spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereMachineTemplate, name: node-1-33}}
        kubeadmConfigSpec: {preKubeadmCommands: [swapoff -a]}
    expect: allow

  - name: image-other-patch
    why: Patch releases do not count.
    operation: UPDATE
    object:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: dc1-control-plane, namespace: fleet}
      spec:
        replicas: 3
        version: v1.33.7
        machineTemplate:
          spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereMachineTemplate, name: node-1-33}}
        kubeadmConfigSpec: {preKubeadmCommands: [swapoff -a]}
    oldObject:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: dc1-control-plane, namespace: fleet}
      spec:
        replicas: 3
        version: v1.33.5
        machineTemplate:
          spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereMachineTemplate, name: node-1-33}}
        kubeadmConfigSpec: {preKubeadmCommands: [swapoff -a]}
    expect: allow

  - name: image-template-not-seen-yet
    why: The template is in the same commit.
    operation: UPDATE
    object:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: dc1-control-plane, namespace: fleet}
      spec:
        replicas: 3
        version: v1.35.0
        machineTemplate:
          spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereMachineTemplate, name: node-1-35}}
        kubeadmConfigSpec: {preKubeadmCommands: [swapoff -a]}
    oldObject:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: dc1-control-plane, namespace: fleet}
      spec:
        replicas: 3
        version: v1.34.1
        machineTemplate:
          spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereMachineTemplate, name: node-1-34}}
        kubeadmConfigSpec: {preKubeadmCommands: [swapoff -a]}
    expect: allow

  - name: image-name-says-nothing
    why: The only number in the name is that of the OS.
    operation: UPDATE
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineDeployment
      metadata: {name: dc1-md-0, namespace: fleet, labels: {cluster.x-k8s.io/cluster-name: dc1}}
      spec:
        clusterName: dc1
        replicas: 3
        selector: {matchLabels: {pool: dc1-md-0}}
        template:
          metadata: {labels: {pool: dc1-md-0}}
          spec:
            clusterName: dc1
            version: v1.34.1
            bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: dc1-md-0}}
            infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereMachineTemplate, name: node-plain}
    oldObject:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineDeployment
      metadata: {name: dc1-md-0, namespace: fleet, labels: {cluster.x-k8s.io/cluster-name: dc1}}
      spec:
        clusterName: dc1
        replicas: 3
        selector: {matchLabels: {pool: dc1-md-0}}
        template:
          metadata: {labels: {pool: dc1-md-0}}
          spec:
            clusterName: dc1
            version: v1.33.5
            bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: dc1-md-0}}
            infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereMachineTemplate, name: node-plain}
    expect: allow

  - name: image-kubelet-installed-at-boot
    why: The machine installs its own kubelet.
    operation: UPDATE
    object:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: dc1-control-plane, namespace: fleet}
      spec:
        replicas: 3
        version: v1.34.1
        machineTemplate:
          spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereMachineTemplate, name: node-1-33}}
        kubeadmConfigSpec: {preKubeadmCommands: [apt-get install -y kubelet=1.34.1-1.1 kubeadm=1.34.1-1.1]}
    oldObject:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: dc1-control-plane, namespace: fleet}
      spec:
        replicas: 3
        version: v1.33.5
        machineTemplate:
          spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereMachineTemplate, name: node-1-33}}
        kubeadmConfigSpec: {preKubeadmCommands: [swapoff -a]}
    expect: allow
