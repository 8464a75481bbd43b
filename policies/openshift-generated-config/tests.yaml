# The incident and whole objects as clusters send them. The expectations are model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: openshift-generated-config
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
  - name: incident-controller-stamp-edited
    why: 'The incident reproduction: a wrong stamp makes the controller delete the config.'
    operation: UPDATE
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 97-master-generated-kubelet
        labels: {machineconfiguration.openshift.io/role: master}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: corrupted}
      spec: {config: {ignition: {version: 3.4.0}}}
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 97-master-generated-kubelet
        labels: {machineconfiguration.openshift.io/role: master}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: dce81611dc15e1220e39cb9c640fe1debfb59ea4}
      spec: {config: {ignition: {version: 3.4.0}}}
    expect: deny
    field: metadata.annotations['machineconfiguration.openshift.io/generated-by-controller-version']

  - name: gen-stamp-removed
    why: The cleanup treats a missing stamp like a stale one.
    operation: UPDATE
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 97-master-generated-kubelet, labels: {machineconfiguration.openshift.io/role: master}}
      spec: {config: {ignition: {version: 3.4.0}}}
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 97-master-generated-kubelet
        labels: {machineconfiguration.openshift.io/role: master}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: dce81611dc15e1220e39cb9c640fe1debfb59ea4}
      spec: {config: {ignition: {version: 3.4.0}}}
    expect: deny
    field: metadata.annotations['machineconfiguration.openshift.io/generated-by-controller-version']

  - name: gen-stamp-copied-into-user-config
    why: Nothing will restamp this copy, so the pool stops rendering at the next upgrade.
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 50-worker-kubelet-copy
        labels: {machineconfiguration.openshift.io/role: worker}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: dce81611dc15e1220e39cb9c640fe1debfb59ea4}
      spec: {config: {ignition: {version: 3.4.0}}}
    expect: deny
    field: metadata.annotations['machineconfiguration.openshift.io/generated-by-controller-version']

  - name: gen-stale-config-restored
    why: A config stamped by another release stops its pool from rendering.
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 99-worker-generated-registries
        labels: {machineconfiguration.openshift.io/role: worker}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: c00dbbc9dadfbe1e232e93a729dd4752fade0abf}
      spec: {config: {ignition: {version: 3.4.0}}}
    expect: deny
    field: metadata.annotations['machineconfiguration.openshift.io/generated-by-controller-version']

  - name: gen-user-deletes-healthy-core-config
    why: The pool would render without it and then again with it, rebooting nodes for nothing.
    operation: DELETE
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 97-master-generated-kubelet
        labels: {machineconfiguration.openshift.io/role: master}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: dce81611dc15e1220e39cb9c640fe1debfb59ea4}
      spec: {config: {ignition: {version: 3.4.0}}}
    expect: deny
    field: metadata.name

  - name: gen-user-deletes-rendered-config-in-use
    why: Nodes still run it and it cannot be rebuilt.
    operation: DELETE
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: rendered-worker-ebad64149cc767ba26ef069819279fd5
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: c00dbbc9dadfbe1e232e93a729dd4752fade0abf}
      spec:
        config: {ignition: {version: 3.4.0}}
        osImageURL: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:2e7d2c03a9507ae265ecf5b5356885a53393a2029d241394997265a1a25aefc6
    expect: deny
    field: metadata.name

  - name: incident-controller-deletes-core-config
    why: This is the incident itself, but a denial would stall the upgrade, so it is only flagged.
    operation: DELETE
    user: system:serviceaccount:openshift-machine-config-operator:machine-config-controller
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 97-master-generated-kubelet
        labels: {machineconfiguration.openshift.io/role: master}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: c00dbbc9dadfbe1e232e93a729dd4752fade0abf}
      spec: {config: {ignition: {version: 3.4.0}}}
    expect: warn
    field: metadata.name

  - name: gen-user-deletes-stale-core-config
    why: Deleting a stale config is a way out of a stuck upgrade.
    operation: DELETE
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 97-master-generated-kubelet
        labels: {machineconfiguration.openshift.io/role: master}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: c00dbbc9dadfbe1e232e93a729dd4752fade0abf}
      spec: {config: {ignition: {version: 3.4.0}}}
    expect: warn
    field: metadata.name

  - name: gen-stale-stamp-left-unchanged
    why: The stamp was stale before this label edit.
    operation: UPDATE
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 97-master-generated-kubelet
        labels: {machineconfiguration.openshift.io/role: master, example.com/team: infra}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: c00dbbc9dadfbe1e232e93a729dd4752fade0abf}
      spec: {config: {ignition: {version: 3.4.0}}}
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 97-master-generated-kubelet
        labels: {machineconfiguration.openshift.io/role: master}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: c00dbbc9dadfbe1e232e93a729dd4752fade0abf}
      spec: {config: {ignition: {version: 3.4.0}}}
    expect: warn
    field: metadata.annotations['machineconfiguration.openshift.io/generated-by-controller-version']

  - name: gen-controller-restamps-on-upgrade
    why: A new controller may restamp this config before it reaches 00-master.
    operation: UPDATE
    user: system:serviceaccount:openshift-machine-config-operator:machine-config-controller
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 97-master-generated-kubelet
        labels: {machineconfiguration.openshift.io/role: master}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: edee9402d198b04ac77dcf5dc9cc3dac44573782}
      spec: {config: {ignition: {version: 3.4.0}}}
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 97-master-generated-kubelet
        labels: {machineconfiguration.openshift.io/role: master}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: dce81611dc15e1220e39cb9c640fe1debfb59ea4}
      spec: {config: {ignition: {version: 3.4.0}}}
    expect: allow

  - name: gen-controller-restamps-on-rollback
    why: After a rollback the controller writes its older stamp and image.
    operation: UPDATE
    user: system:serviceaccount:openshift-machine-config-operator:machine-config-controller
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 00-master
        labels: {machineconfiguration.openshift.io/role: master}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: c00dbbc9dadfbe1e232e93a729dd4752fade0abf}
      spec:
        config: {ignition: {version: 3.4.0}}
        osImageURL: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:2e7d2c03a9507ae265ecf5b5356885a53393a2029d241394997265a1a25aefc6
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 00-master
        labels: {machineconfiguration.openshift.io/role: master}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: dce81611dc15e1220e39cb9c640fe1debfb59ea4}
      spec:
        config: {ignition: {version: 3.4.0}}
        osImageURL: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb
    expect: allow

  - name: gen-user-repairs-stamp
    why: Putting the current stamp back undoes the damage.
    operation: UPDATE
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 97-master-generated-kubelet
        labels: {machineconfiguration.openshift.io/role: master}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: dce81611dc15e1220e39cb9c640fe1debfb59ea4}
      spec: {config: {ignition: {version: 3.4.0}}}
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 97-master-generated-kubelet
        labels: {machineconfiguration.openshift.io/role: master}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: corrupted}
      spec: {config: {ignition: {version: 3.4.0}}}
    expect: allow

  - name: gen-unstamped-lookalike-name
    why: Without a stamp the name alone is no offence.
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 01-tuned-kubelet, labels: {machineconfiguration.openshift.io/role: worker}}
      spec: {config: {ignition: {version: 3.4.0}}}
    expect: allow

  - name: gen-controller-deletes-kubeletconfig-output
    why: The controller removes this config when its KubeletConfig is deleted.
    operation: DELETE
    user: system:serviceaccount:openshift-machine-config-operator:machine-config-controller
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 99-worker-generated-kubelet-1
        labels: {machineconfiguration.openshift.io/role: worker}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: dce81611dc15e1220e39cb9c640fe1debfb59ea4}
      spec: {config: {ignition: {version: 3.4.0}}}
    expect: allow

  - name: gen-user-deletes-orphan-of-removed-pool
    why: Leftovers of a deleted pool must be removable.
    operation: DELETE
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 98-infra-generated-kubelet
        labels: {machineconfiguration.openshift.io/role: infra}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: c00dbbc9dadfbe1e232e93a729dd4752fade0abf}
      spec: {config: {ignition: {version: 3.4.0}}}
    expect: allow

  - name: gen-user-prunes-unused-rendered-config
    why: No pool names it, and pruning is left to administrators.
    operation: DELETE
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: rendered-worker-c48d4f4063c3c5037ca9eed8f3be39ca
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: c00dbbc9dadfbe1e232e93a729dd4752fade0abf}
      spec:
        config: {ignition: {version: 3.4.0}}
        osImageURL: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:2e7d2c03a9507ae265ecf5b5356885a53393a2029d241394997265a1a25aefc6
    expect: allow
