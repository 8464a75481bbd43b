# The configs that today's controller generates, and moves between pools. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: openshift-generated-config-names
spec:
  policy: openshift-generated-config
  facts:
  - apiVersion: machineconfiguration.openshift.io/v1
    kind: MachineConfig
    metadata:
      name: 00-master
      labels: {machineconfiguration.openshift.io/role: master}
      annotations: {machineconfiguration.openshift.io/generated-by-controller-version: abc}
  cases:
  - name: feature-config-deleted
    operation: DELETE
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 98-worker-generated-kubelet
        labels: {machineconfiguration.openshift.io/role: worker}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: abc}
    expect: deny
    rule: core-config-deleted

  - name: registries-config-deleted
    operation: DELETE
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 99-master-generated-registries
        labels: {machineconfiguration.openshift.io/role: master}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: abc}
    expect: deny
    rule: core-config-deleted

  - name: runtime-override-deleted
    why: Deleting it is OpenShift's documented way from runc to crun.
    operation: DELETE
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 00-override-worker-generated-crio-default-container-runtime
        labels: {machineconfiguration.openshift.io/role: worker}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: abc}
    expect: allow

  - name: runtime-override-restored
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 00-override-worker-generated-crio-default-container-runtime
        labels: {machineconfiguration.openshift.io/role: worker}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: abc}
    expect: allow

  - name: stamp-on-a-user-config-is-removed-by-the-fix
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 50-a
        labels: {machineconfiguration.openshift.io/role: worker}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: abc}
    expect: deny
    rule: stamp-on-user-config
    fix: null

  - name: stamped-user-config-moves-to-another-pool
    operation: UPDATE
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 50-a
        labels: {machineconfiguration.openshift.io/role: master}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: old}
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 50-a
        labels: {machineconfiguration.openshift.io/role: worker}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: old}
    expect: deny
    rule: stamp-on-user-config

  - name: stale-config-moves-to-another-pool
    operation: UPDATE
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 99-worker-generated-kubelet
        labels: {machineconfiguration.openshift.io/role: master}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: old}
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 99-worker-generated-kubelet
        labels: {machineconfiguration.openshift.io/role: worker}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: old}
    expect: deny
    rule: generated-stamp
