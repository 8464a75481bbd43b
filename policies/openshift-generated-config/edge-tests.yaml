# The edges of each rule and parameter, on the smallest objects that show them. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: openshift-generated-config-edges
spec:
  policy: openshift-generated-config
  facts:
  - apiVersion: machineconfiguration.openshift.io/v1
    kind: MachineConfig
    metadata:
      name: 00-master
      annotations: {machineconfiguration.openshift.io/generated-by-controller-version: dce81611dc15e1220e39cb9c640fe1debfb59ea4}
  - apiVersion: machineconfiguration.openshift.io/v1
    kind: MachineConfigPool
    metadata: {name: master}
    spec: {configuration: {name: rendered-master-d5802d05bbf0881de2fd823c9560619e}}
    status: {configuration: {name: rendered-master-d5802d05bbf0881de2fd823c9560619e}}
  - apiVersion: machineconfiguration.openshift.io/v1
    kind: MachineConfigPool
    metadata: {name: worker}
    spec: {configuration: {name: rendered-worker-01925b7892e2ca194993afdd20a7c761}}
    status: {configuration: {name: rendered-worker-ebad64149cc767ba26ef069819279fd5}}
  cases:
  - name: user-config-loses-its-stamp
    operation: UPDATE
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 50-a, annotations: {machineconfiguration.openshift.io/generated-by-controller-version: ''}}
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 50-a, annotations: {machineconfiguration.openshift.io/generated-by-controller-version: old}}
    expect: allow

  - name: user-config-keeps-its-stamp
    operation: UPDATE
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 50-a, annotations: {machineconfiguration.openshift.io/generated-by-controller-version: old}}
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 50-a, annotations: {machineconfiguration.openshift.io/generated-by-controller-version: old}}
    expect: warn
    rule: stamp-on-user-config
    field: metadata.annotations['machineconfiguration.openshift.io/generated-by-controller-version']

  - name: user-config-is-restamped
    operation: UPDATE
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 50-a, annotations: {machineconfiguration.openshift.io/generated-by-controller-version: dce81611dc15e1220e39cb9c640fe1debfb59ea4}}
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 50-a, annotations: {machineconfiguration.openshift.io/generated-by-controller-version: old}}
    expect: deny
    rule: stamp-on-user-config
    field: metadata.annotations['machineconfiguration.openshift.io/generated-by-controller-version']

  - name: rendered-name-with-role
    withoutFacts: true
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: rendered-a
        labels: {machineconfiguration.openshift.io/role: worker}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: dce81611dc15e1220e39cb9c640fe1debfb59ea4}
    expect: deny
    rule: stamp-on-user-config
    field: metadata.annotations['machineconfiguration.openshift.io/generated-by-controller-version']

  - name: own-generated-names
    params: {generatedNames: [50-*]}
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 50-a, annotations: {machineconfiguration.openshift.io/generated-by-controller-version: dce81611dc15e1220e39cb9c640fe1debfb59ea4}}
    expect: allow

  - name: stale-stamp-removed
    operation: UPDATE
    object: {apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: {name: 99-worker-generated-kubelet}}
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 99-worker-generated-kubelet, annotations: {machineconfiguration.openshift.io/generated-by-controller-version: old}}
    expect: deny
    rule: generated-stamp
    field: metadata.annotations['machineconfiguration.openshift.io/generated-by-controller-version']
    message: is removed

  - name: stale-stamp-added
    operation: UPDATE
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 99-worker-generated-kubelet, annotations: {machineconfiguration.openshift.io/generated-by-controller-version: old}}
    oldObject: {apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: {name: 99-worker-generated-kubelet}}
    expect: deny
    rule: generated-stamp
    field: metadata.annotations['machineconfiguration.openshift.io/generated-by-controller-version']

  - name: master-is-restamped
    operation: UPDATE
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 00-master, annotations: {machineconfiguration.openshift.io/generated-by-controller-version: new}}
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 00-master
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: dce81611dc15e1220e39cb9c640fe1debfb59ea4}
    expect: deny
    rule: generated-stamp
    field: metadata.annotations['machineconfiguration.openshift.io/generated-by-controller-version']

  - name: no-fact-create
    withoutFacts: true
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 99-worker-generated-kubelet, annotations: {machineconfiguration.openshift.io/generated-by-controller-version: old}}
    expect: warn
    rule: stamp-unconfirmed
    field: metadata.annotations['machineconfiguration.openshift.io/generated-by-controller-version']

  - name: master-without-stamp-is-no-fact
    facts: [{apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: {name: 00-master}}]
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 99-worker-generated-kubelet, annotations: {machineconfiguration.openshift.io/generated-by-controller-version: old}}
    expect: warn
    rule: stamp-unconfirmed
    field: metadata.annotations['machineconfiguration.openshift.io/generated-by-controller-version']

  - name: no-fact-unchanged
    operation: UPDATE
    withoutFacts: true
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 99-worker-generated-kubelet, annotations: {machineconfiguration.openshift.io/generated-by-controller-version: old}}
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 99-worker-generated-kubelet, annotations: {machineconfiguration.openshift.io/generated-by-controller-version: old}}
    expect: allow

  - name: no-fact-changed
    operation: UPDATE
    withoutFacts: true
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 99-worker-generated-kubelet, annotations: {machineconfiguration.openshift.io/generated-by-controller-version: new}}
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 99-worker-generated-kubelet, annotations: {machineconfiguration.openshift.io/generated-by-controller-version: old}}
    expect: deny
    rule: generated-stamp
    field: metadata.annotations['machineconfiguration.openshift.io/generated-by-controller-version']

  - name: no-fact-removed
    operation: UPDATE
    withoutFacts: true
    object: {apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: {name: 99-worker-generated-kubelet}}
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 99-worker-generated-kubelet, annotations: {machineconfiguration.openshift.io/generated-by-controller-version: old}}
    expect: deny
    rule: generated-stamp
    field: metadata.annotations['machineconfiguration.openshift.io/generated-by-controller-version']

  - name: rendered-created-with-stamp
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: rendered-a
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: dce81611dc15e1220e39cb9c640fe1debfb59ea4}
    expect: warn
    rule: rendered-stamp
    field: metadata.annotations['machineconfiguration.openshift.io/generated-by-controller-version']

  - name: rendered-created-without-stamp
    object: {apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: {name: rendered-a}}
    expect: allow

  - name: rendered-stamp-unchanged
    operation: UPDATE
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: rendered-a, annotations: {machineconfiguration.openshift.io/generated-by-controller-version: old}}
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: rendered-a, annotations: {machineconfiguration.openshift.io/generated-by-controller-version: old}}
    expect: allow

  - name: rendered-stamp-changed
    operation: UPDATE
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: rendered-a
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: dce81611dc15e1220e39cb9c640fe1debfb59ea4}
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: rendered-a, annotations: {machineconfiguration.openshift.io/generated-by-controller-version: old}}
    expect: deny
    rule: rendered-stamp
    field: metadata.annotations['machineconfiguration.openshift.io/generated-by-controller-version']

  - name: rendered-stamp-added
    operation: UPDATE
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: rendered-a
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: dce81611dc15e1220e39cb9c640fe1debfb59ea4}
    oldObject: {apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: {name: rendered-a}}
    expect: deny
    rule: rendered-stamp
    field: metadata.annotations['machineconfiguration.openshift.io/generated-by-controller-version']

  - name: rendered-stamp-removed
    operation: UPDATE
    object: {apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: {name: rendered-a}}
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: rendered-a, annotations: {machineconfiguration.openshift.io/generated-by-controller-version: old}}
    expect: deny
    rule: rendered-stamp
    field: metadata.annotations['machineconfiguration.openshift.io/generated-by-controller-version']

  - name: trusted-user-stamps-anything
    user: system:serviceaccount:openshift-machine-config-operator:machine-config-controller
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 50-a, annotations: {machineconfiguration.openshift.io/generated-by-controller-version: new}}
    expect: allow

  - name: controller-deletes-current-core-config
    operation: DELETE
    user: system:serviceaccount:openshift-machine-config-operator:machine-config-controller
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 01-worker-kubelet
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: dce81611dc15e1220e39cb9c640fe1debfb59ea4}
    expect: warn
    rule: core-config-deleted
    field: metadata.name

  - name: core-config-deleted-without-fact
    operation: DELETE
    withoutFacts: true
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 00-worker
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: dce81611dc15e1220e39cb9c640fe1debfb59ea4}
    expect: warn
    rule: core-config-deleted
    field: metadata.name

  - name: unstamped-core-name-deleted
    operation: DELETE
    oldObject: {apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: {name: 00-worker}}
    expect: allow

  - name: user-config-with-core-prefix-deleted
    operation: DELETE
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 00-custom
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: dce81611dc15e1220e39cb9c640fe1debfb59ea4}
    expect: allow

  - name: own-core-names
    operation: DELETE
    params: {coreNames: [99-*]}
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 99-worker-generated-kubelet
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: dce81611dc15e1220e39cb9c640fe1debfb59ea4}
    expect: deny
    rule: core-config-deleted
    field: metadata.name

  - name: target-of-update-deleted
    operation: DELETE
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: rendered-worker-01925b7892e2ca194993afdd20a7c761}
    expect: warn
    rule: rendered-config-wanted
    field: metadata.name

  - name: current-rendered-config-deleted
    operation: DELETE
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: rendered-master-d5802d05bbf0881de2fd823c9560619e}
    expect: warn
    rule: rendered-config-wanted
    field: metadata.name

  - name: one-pool-wants-what-another-leaves
    operation: DELETE
    facts:
    - apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfigPool
      metadata: {name: infra}
      status: {configuration: {name: rendered-master-d5802d05bbf0881de2fd823c9560619e}}
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: rendered-master-d5802d05bbf0881de2fd823c9560619e}
    expect: deny
    rule: rendered-config-in-use
    field: metadata.name
    message: pool infra

  - name: garbage-collector-deletes-rendered-config
    operation: DELETE
    user: system:serviceaccount:kube-system:generic-garbage-collector
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: rendered-worker-ebad64149cc767ba26ef069819279fd5}
    expect: allow

  - name: no-pools-known
    operation: DELETE
    withoutFacts: true
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: rendered-worker-ebad64149cc767ba26ef069819279fd5}
    expect: allow
