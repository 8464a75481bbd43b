# Updates that take an image to other nodes, or away from them. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: openshift-os-image-updates
spec:
  policy: openshift-os-image
  cases:
  - name: override-moves-to-another-pool
    operation: UPDATE
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 50-os, labels: {machineconfiguration.openshift.io/role: master}}
      spec: {osImageURL: 'example.com/os:1'}
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 50-os, labels: {machineconfiguration.openshift.io/role: worker}}
      spec: {osImageURL: 'example.com/os:1'}
    expect: deny
    rule: override
    field: spec.osImageURL

  - name: override-joins-a-pool
    operation: UPDATE
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 50-os, labels: {machineconfiguration.openshift.io/role: worker}}
      spec: {osImageURL: 'example.com/os:1'}
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 50-os}
      spec: {osImageURL: 'example.com/os:1'}
    expect: deny
    rule: override

  - name: override-stays-in-its-pool
    operation: UPDATE
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 50-os, labels: {machineconfiguration.openshift.io/role: worker}}
      spec: {fips: true, osImageURL: 'example.com/os:1'}
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 50-os, labels: {machineconfiguration.openshift.io/role: worker}}
      spec: {osImageURL: 'example.com/os:1'}
    expect: warn
    rule: override

  - name: pre-built-image-moves-to-another-pool
    operation: UPDATE
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineOSConfig
      metadata: {name: os, annotations: {machineconfiguration.openshift.io/pre-built-image: 'example.com/os:1'}}
      spec: {machineConfigPool: {name: master}}
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineOSConfig
      metadata: {name: os, annotations: {machineconfiguration.openshift.io/pre-built-image: 'example.com/os:1'}}
      spec: {machineConfigPool: {name: worker}}
    expect: deny
    rule: override

  - name: rendered-image-removed
    operation: UPDATE
    object: {apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: {name: rendered-a}}
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: rendered-a}
      spec: {osImageURL: 'example.com/os:1'}
    expect: deny
    rule: rendered-image-removed
    field: spec.osImageURL

  - name: rendered-image-emptied
    operation: UPDATE
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: rendered-a}
      spec: {osImageURL: ''}
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: rendered-a}
      spec: {osImageURL: 'example.com/os:1'}
    expect: deny
    rule: rendered-image-removed
    field: spec.osImageURL
