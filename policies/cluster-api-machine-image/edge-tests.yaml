# The edges of each rule and parameter, on the smallest objects that show them. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: cluster-api-machine-image-edges
spec:
  policy: cluster-api-machine-image
  facts:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    kind: VSphereMachineTemplate
    metadata: {name: old, namespace: default}
    spec: {template: {spec: {template: ubuntu-2404-kube-v1.33.5}}}
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    kind: VSphereMachineTemplate
    metadata: {name: copy, namespace: default}
    spec: {template: {spec: {template: /dc1/vm/photon-5-kube-v1.33.5+vmware.1.ova}}}
  cases:
  - name: v1beta1
    operation: UPDATE
    object:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta1
      kind: KubeadmControlPlane
      metadata: {name: shop, namespace: default}
      spec: {version: v1.34.1, machineTemplate: {infrastructureRef: {kind: VSphereMachineTemplate, name: old}}}
    oldObject:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta1
      kind: KubeadmControlPlane
      metadata: {name: shop, namespace: default}
      spec: {version: v1.33.5, machineTemplate: {infrastructureRef: {kind: VSphereMachineTemplate, name: old}}}
    expect: deny
    rule: version-without-image
    message: stay at 1.33

  - name: raised-again
    operation: UPDATE
    object:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: shop, namespace: default}
      spec: {version: v1.35.0, machineTemplate: {spec: {infrastructureRef: {kind: VSphereMachineTemplate, name: old}}}}
    oldObject:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: shop, namespace: default}
      spec: {version: v1.34.1, machineTemplate: {spec: {infrastructureRef: {kind: VSphereMachineTemplate, name: old}}}}
    expect: deny
    rule: version-without-image

  - name: patch-of-a-stored-difference
    operation: UPDATE
    object:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: shop, namespace: default}
      spec: {version: v1.34.2, machineTemplate: {spec: {infrastructureRef: {kind: VSphereMachineTemplate, name: old}}}}
    oldObject:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: shop, namespace: default}
      spec: {version: v1.34.1, machineTemplate: {spec: {infrastructureRef: {kind: VSphereMachineTemplate, name: old}}}}
    expect: warn
    rule: image-differs

  - name: another-template-with-the-old-image
    operation: UPDATE
    object:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: shop, namespace: default}
      spec: {version: v1.34.1, machineTemplate: {spec: {infrastructureRef: {kind: VSphereMachineTemplate, name: copy}}}}
    oldObject:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: shop, namespace: default}
      spec: {version: v1.33.5, machineTemplate: {spec: {infrastructureRef: {kind: VSphereMachineTemplate, name: old}}}}
    expect: warn
    rule: image-differs

  - name: raised-to-the-image
    operation: UPDATE
    object:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: shop, namespace: default}
      spec: {version: v1.33.5, machineTemplate: {spec: {infrastructureRef: {kind: VSphereMachineTemplate, name: old}}}}
    oldObject:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: shop, namespace: default}
      spec: {version: v1.32.9, machineTemplate: {spec: {infrastructureRef: {kind: VSphereMachineTemplate, name: old}}}}
    expect: allow

  - name: raised-towards-the-image
    operation: UPDATE
    object:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: shop, namespace: default}
      spec: {version: v1.32.9, machineTemplate: {spec: {infrastructureRef: {kind: VSphereMachineTemplate, name: old}}}}
    oldObject:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: shop, namespace: default}
      spec: {version: v1.31.4, machineTemplate: {spec: {infrastructureRef: {kind: VSphereMachineTemplate, name: old}}}}
    expect: warn
    rule: image-differs

  - name: another-provider
    operation: UPDATE
    object:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: shop, namespace: default}
      spec: {version: v1.34.1, machineTemplate: {spec: {infrastructureRef: {kind: AWSMachineTemplate, name: old}}}}
    oldObject:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: shop, namespace: default}
      spec: {version: v1.33.5, machineTemplate: {spec: {infrastructureRef: {kind: AWSMachineTemplate, name: old}}}}
    expect: allow

  - name: from-topology
    operation: UPDATE
    object:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: shop, namespace: default, labels: {topology.cluster.x-k8s.io/owned: ''}}
      spec: {version: v1.34.1, machineTemplate: {spec: {infrastructureRef: {kind: VSphereMachineTemplate, name: old}}}}
    oldObject:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: shop, namespace: default, labels: {topology.cluster.x-k8s.io/owned: ''}}
      spec: {version: v1.33.5, machineTemplate: {spec: {infrastructureRef: {kind: VSphereMachineTemplate, name: old}}}}
    expect: allow
