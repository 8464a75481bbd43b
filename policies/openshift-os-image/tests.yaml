# The incident and whole objects as clusters send them. The expectations are model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: openshift-os-image
spec:
  policy: openshift-os-image
  facts:
  - apiVersion: v1
    kind: ConfigMap
    metadata: {name: machine-config-osimageurl, namespace: openshift-machine-config-operator}
    data:
      releaseVersion: 4.20.3
      baseOSContainerImage: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb
      baseOSExtensionsContainerImage: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:3e23e8160039594a33894f6564e1b1348bbd7a0088d42c4acb73eeaed59c009d
      osImageURL: ''
  cases:
  - name: incident-os-image-url
    why: 'The incident: a hand-written config takes the OS away from the release.'
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 50-custom-os, labels: {machineconfiguration.openshift.io/role: worker}}
      spec:
        config: {ignition: {version: 3.4.0}}
        osImageURL: registry.example.com/os/custom@sha256:5b3975651c3cab92d044c096dc30a1c2d9525497457472de48c51ecb363d1f4a
    expect: deny
    field: spec.osImageURL

  - name: os-user-sets-extensions-image
    why: The extensions image puts packages on the host and is overridden the same way.
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 50-custom-ext, labels: {machineconfiguration.openshift.io/role: worker}}
      spec:
        config: {ignition: {version: 3.4.0}}
        baseOSExtensionsContainerImage: registry.example.com/os/custom@sha256:5b3975651c3cab92d044c096dc30a1c2d9525497457472de48c51ecb363d1f4a
    expect: deny
    field: spec.baseOSExtensionsContainerImage

  - name: os-admin-pins-current-release-image
    why: The image is right today but holds the pool back at the next upgrade, and administrators are not exempt.
    user: system:admin
    groups: ['system:masters', 'system:authenticated']
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 50-pin, labels: {machineconfiguration.openshift.io/role: worker}}
      spec:
        config: {ignition: {version: 3.4.0}}
        osImageURL: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb
    expect: deny
    field: spec.osImageURL

  - name: os-user-edits-template-config
    why: Editing the image in 00-worker fights the controller.
    operation: UPDATE
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 00-worker
        labels: {machineconfiguration.openshift.io/role: worker}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: dce81611dc15e1220e39cb9c640fe1debfb59ea4}
      spec:
        config: {ignition: {version: 3.4.0}}
        osImageURL: registry.example.com/os/custom@sha256:5b3975651c3cab92d044c096dc30a1c2d9525497457472de48c51ecb363d1f4a
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 00-worker
        labels: {machineconfiguration.openshift.io/role: worker}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: dce81611dc15e1220e39cb9c640fe1debfb59ea4}
      spec:
        config: {ignition: {version: 3.4.0}}
        osImageURL: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb
    expect: deny
    field: spec.osImageURL

  - name: os-user-edits-rendered-config
    why: Nodes take their OS straight from the rendered config.
    operation: UPDATE
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: rendered-master-d5802d05bbf0881de2fd823c9560619e
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: dce81611dc15e1220e39cb9c640fe1debfb59ea4}
      spec:
        config: {ignition: {version: 3.4.0}}
        osImageURL: registry.example.com/os/custom@sha256:5b3975651c3cab92d044c096dc30a1c2d9525497457472de48c51ecb363d1f4a
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: rendered-master-d5802d05bbf0881de2fd823c9560619e
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: dce81611dc15e1220e39cb9c640fe1debfb59ea4}
      spec:
        config: {ignition: {version: 3.4.0}}
        osImageURL: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb
    expect: deny
    field: spec.osImageURL

  - name: os-rendered-name-with-role-label
    why: The role label makes it an ordinary pool input whatever it is called.
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: rendered-worker-mine, labels: {machineconfiguration.openshift.io/role: worker}}
      spec:
        config: {ignition: {version: 3.4.0}}
        osImageURL: registry.example.com/os/custom@sha256:5b3975651c3cab92d044c096dc30a1c2d9525497457472de48c51ecb363d1f4a
    expect: deny
    field: spec.osImageURL

  - name: os-lookalike-service-account
    why: An account with the controller name in another namespace is not the controller.
    user: system:serviceaccount:default:machine-config-controller
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 50-custom-os, labels: {machineconfiguration.openshift.io/role: worker}}
      spec:
        config: {ignition: {version: 3.4.0}}
        osImageURL: registry.example.com/os/custom@sha256:5b3975651c3cab92d044c096dc30a1c2d9525497457472de48c51ecb363d1f4a
    expect: deny
    field: spec.osImageURL

  - name: os-existing-override-finalizer-removed
    why: An override that was already there must not keep the object from going away.
    operation: UPDATE
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 50-custom-os, labels: {machineconfiguration.openshift.io/role: worker}, deletionTimestamp: '2026-01-05T10:00:00Z'}
      spec:
        config: {ignition: {version: 3.4.0}}
        osImageURL: registry.example.com/os/custom@sha256:5b3975651c3cab92d044c096dc30a1c2d9525497457472de48c51ecb363d1f4a
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 50-custom-os
        labels: {machineconfiguration.openshift.io/role: worker}
        deletionTimestamp: '2026-01-05T10:00:00Z'
        finalizers: [example.com/hold]
      spec:
        config: {ignition: {version: 3.4.0}}
        osImageURL: registry.example.com/os/custom@sha256:5b3975651c3cab92d044c096dc30a1c2d9525497457472de48c51ecb363d1f4a
    expect: warn
    field: spec.osImageURL

  - name: os-lost-rendered-config-recreated
    why: Re-creating a missing rendered config by hand is a known repair.
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: rendered-worker-c48d4f4063c3c5037ca9eed8f3be39ca
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: c00dbbc9dadfbe1e232e93a729dd4752fade0abf}
      spec:
        config: {ignition: {version: 3.4.0}}
        osImageURL: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:2e7d2c03a9507ae265ecf5b5356885a53393a2029d241394997265a1a25aefc6
    expect: warn
    field: spec.osImageURL

  - name: os-empty-strings-from-go-client
    why: Go clients always send both image fields, as empty strings.
    user: system:serviceaccount:openshift-cluster-node-tuning-operator:cluster-node-tuning-operator
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 50-nto-worker, labels: {machineconfiguration.openshift.io/role: worker}}
      spec: {config: {ignition: {version: 3.4.0}}, osImageURL: '', baseOSExtensionsContainerImage: '', kernelArguments: [nosmt]}
    expect: allow

  - name: os-override-cleared
    why: Clearing the field hands the OS back to the release.
    operation: UPDATE
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 50-custom-os, labels: {machineconfiguration.openshift.io/role: worker}}
      spec: {config: {ignition: {version: 3.4.0}}, osImageURL: ''}
    oldObject:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata: {name: 50-custom-os, labels: {machineconfiguration.openshift.io/role: worker}}
      spec:
        config: {ignition: {version: 3.4.0}}
        osImageURL: registry.example.com/os/custom@sha256:5b3975651c3cab92d044c096dc30a1c2d9525497457472de48c51ecb363d1f4a
    expect: allow

  - name: os-controller-renders-ahead-of-facts
    why: During an upgrade the controller may write an image and a stamp that no fact shows yet.
    user: system:serviceaccount:openshift-machine-config-operator:machine-config-controller
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: rendered-worker-77777777777777777777777777777777
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: edee9402d198b04ac77dcf5dc9cc3dac44573782}
      spec:
        config: {ignition: {version: 3.4.0}}
        osImageURL: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:18ac3e7343f016890c510e93f935261169d9e3f565436429830faf0934f4f8e4
        baseOSExtensionsContainerImage: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:3e23e8160039594a33894f6564e1b1348bbd7a0088d42c4acb73eeaed59c009d
    expect: allow

  - name: os-operator-writes-prebuilt-config
    why: The operator keeps this unstamped config for pools installed from a pre-built image.
    user: system:serviceaccount:openshift-machine-config-operator:machine-config-operator
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 10-prebuiltimage-osimageurl-worker
        labels: {machineconfiguration.openshift.io/role: worker}
        annotations:
          machineconfiguration.openshift.io/pre-built-image: registry.example.com/os/custom@sha256:5b3975651c3cab92d044c096dc30a1c2d9525497457472de48c51ecb363d1f4a
      spec:
        config: {ignition: {version: 3.4.0}}
        osImageURL: registry.example.com/os/custom@sha256:5b3975651c3cab92d044c096dc30a1c2d9525497457472de48c51ecb363d1f4a
    expect: allow

  - name: os-template-restored-from-backup
    why: A backup of this release holds the release images and the current stamp.
    user: system:serviceaccount:openshift-adp:velero
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: 00-worker
        labels: {machineconfiguration.openshift.io/role: worker}
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: dce81611dc15e1220e39cb9c640fe1debfb59ea4}
      spec:
        config: {ignition: {version: 3.4.0}}
        osImageURL: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb
        baseOSExtensionsContainerImage: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:3e23e8160039594a33894f6564e1b1348bbd7a0088d42c4acb73eeaed59c009d
    expect: allow

  - name: os-old-rendered-config-labelled
    why: An old rendered config rightly keeps its old image and stamp.
    operation: UPDATE
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfig
      metadata:
        name: rendered-worker-c48d4f4063c3c5037ca9eed8f3be39ca
        annotations: {machineconfiguration.openshift.io/generated-by-controller-version: c00dbbc9dadfbe1e232e93a729dd4752fade0abf}
        labels: {example.com/keep: 'true'}
      spec:
        config: {ignition: {version: 3.4.0}}
        osImageURL: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:2e7d2c03a9507ae265ecf5b5356885a53393a2029d241394997265a1a25aefc6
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
