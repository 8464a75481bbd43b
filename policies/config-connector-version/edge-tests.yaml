# The edges of each rule and parameter, on the smallest objects that show them. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: config-connector-version-edges
spec:
  policy: config-connector-version
  facts:
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: configconnector-operator
      namespace: configconnector-operator-system
      annotations: {cnrm.cloud.google.com/operator-version: 1.148.0}
  - {apiVersion: v1, kind: Namespace, metadata: {name: cnrm-system, annotations: {cnrm.cloud.google.com/version: 1.148.0}}}
  cases:
  - name: pin-with-v
    withoutFacts: true
    object: {apiVersion: core.cnrm.cloud.google.com/v1beta1, kind: ConfigConnectorContext, metadata: {name: web}, spec: {version: v1.148.0}}
    expect: deny
    rule: pin-format
    field: spec.version

  - name: pin-with-suffix
    withoutFacts: true
    object: {apiVersion: core.cnrm.cloud.google.com/v1beta1, kind: ConfigConnectorContext, metadata: {name: web}, spec: {version: 1.148.0-gke.1}}
    expect: deny
    rule: pin-format
    field: spec.version

  - name: pin-of-two-numbers
    withoutFacts: true
    object: {apiVersion: core.cnrm.cloud.google.com/v1beta1, kind: ConfigConnectorContext, metadata: {name: web}, spec: {version: "1.148"}}
    expect: deny
    rule: pin-format
    field: spec.version

  - name: pin-as-a-number
    withoutFacts: true
    object: {apiVersion: core.cnrm.cloud.google.com/v1beta1, kind: ConfigConnectorContext, metadata: {name: web}, spec: {version: 1.148}}
    expect: deny
    rule: pin-format
    field: spec.version

  - name: pin-empty
    object: {apiVersion: core.cnrm.cloud.google.com/v1beta1, kind: ConfigConnectorContext, metadata: {name: web}, spec: {version: ''}}
    expect: allow

  - name: pin-equal
    object: {apiVersion: core.cnrm.cloud.google.com/v1beta1, kind: ConfigConnectorContext, metadata: {name: web}, spec: {version: 1.148.0}}
    expect: allow

  - name: pin-patch-counts
    object: {apiVersion: core.cnrm.cloud.google.com/v1beta1, kind: ConfigConnectorContext, metadata: {name: web}, spec: {version: 1.148.1}}
    expect: deny
    rule: pin-unavailable
    field: spec.version

  - name: pin-of-lower-major
    object: {apiVersion: core.cnrm.cloud.google.com/v1beta1, kind: ConfigConnectorContext, metadata: {name: web}, spec: {version: 0.148.0}}
    expect: deny
    rule: pin-unavailable
    field: spec.version

  - name: pin-compared-as-numbers
    object: {apiVersion: core.cnrm.cloud.google.com/v1beta1, kind: ConfigConnectorContext, metadata: {name: web}, spec: {version: 1.99.0}}
    expect: warn
    rule: pin-behind
    field: spec.version
    message: 49 minors behind

  - name: pin-two-behind
    object: {apiVersion: core.cnrm.cloud.google.com/v1beta1, kind: ConfigConnectorContext, metadata: {name: web}, spec: {version: 1.146.9}}
    expect: warn
    rule: pin-behind
    field: spec.version

  - name: pin-within-wider-skew
    params: {maxMinorSkew: 2}
    object: {apiVersion: core.cnrm.cloud.google.com/v1beta1, kind: ConfigConnectorContext, metadata: {name: web}, spec: {version: 1.146.0}}
    expect: allow

  - name: pin-without-operator
    withoutFacts: true
    object: {apiVersion: core.cnrm.cloud.google.com/v1beta1, kind: ConfigConnectorContext, metadata: {name: web}, spec: {version: 9.0.0}}
    expect: allow

  - name: pin-under-development-operator
    facts:
    - apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: configconnector-operator
        namespace: configconnector-operator-system
        annotations: {cnrm.cloud.google.com/operator-version: 0.0.0-dev}
    object: {apiVersion: core.cnrm.cloud.google.com/v1beta1, kind: ConfigConnectorContext, metadata: {name: web}, spec: {version: 1.149.0}}
    expect: allow

  - name: pin-under-suffixed-operator
    facts:
    - apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: configconnector-operator
        namespace: configconnector-operator-system
        annotations: {cnrm.cloud.google.com/operator-version: 1.148.0-operator.1}
    object: {apiVersion: core.cnrm.cloud.google.com/v1beta1, kind: ConfigConnectorContext, metadata: {name: web}, spec: {version: 1.148.0}}
    expect: allow

  - name: component-patch-differs
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, labels: {cnrm.cloud.google.com/system: 'true'}, annotations: {cnrm.cloud.google.com/version: 1.148.3-gke.1}}
      spec: {template: {spec: {containers: [{name: c0, image: 'gcr.io/cnrm/controller:1.148.0'}]}}}
    expect: allow

  - name: component-newer
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, labels: {cnrm.cloud.google.com/system: 'true'}, annotations: {cnrm.cloud.google.com/version: 1.149.0}}
    expect: deny
    rule: component-version
    field: metadata.annotations['cnrm.cloud.google.com/version']

  - name: scoped-component-newer
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        labels: {cnrm.cloud.google.com/system: 'true', cnrm.cloud.google.com/scoped-namespace: shop}
        annotations: {cnrm.cloud.google.com/version: 1.149.0}
    expect: deny
    rule: component-version
    field: metadata.annotations['cnrm.cloud.google.com/version']

  - name: scoped-component-newer-patch
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        labels: {cnrm.cloud.google.com/system: 'true', cnrm.cloud.google.com/scoped-namespace: shop}
        annotations: {cnrm.cloud.google.com/version: 1.148.1}
    expect: allow

  - name: component-without-operator
    withoutFacts: true
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, labels: {cnrm.cloud.google.com/system: 'true'}, annotations: {cnrm.cloud.google.com/version: 1.130.0}}
    expect: allow

  - name: component-without-annotation
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, labels: {cnrm.cloud.google.com/system: 'true'}}
      spec: {template: {spec: {containers: [{name: c0, image: 'gcr.io/cnrm/controller:1.140.0'}]}}}
    expect: allow

  - name: component-of-development-build
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, labels: {cnrm.cloud.google.com/system: 'true'}, annotations: {cnrm.cloud.google.com/version: 0.0.0-dev}}
      spec: {template: {spec: {containers: [{name: c0, image: 'gcr.io/cnrm/controller:1.140.0'}]}}}
    expect: allow

  - name: component-version-unparsable
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, labels: {cnrm.cloud.google.com/system: 'true'}, annotations: {cnrm.cloud.google.com/version: main}}
    expect: allow

  - name: not-a-component
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, labels: {cnrm.cloud.google.com/system: 'false'}, annotations: {cnrm.cloud.google.com/version: 1.15.1}}
      spec: {template: {spec: {containers: [{name: c0, image: 'gcr.io/cnrm/controller:1.140.0'}]}}}
    expect: allow

  - name: labels-are-a-list
    object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, labels: []}}
    expect: allow

  - name: operator-writes-any-image
    user: system:serviceaccount:configconnector-operator-system:configconnector-operator
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, labels: {cnrm.cloud.google.com/system: 'true'}, annotations: {cnrm.cloud.google.com/version: 1.149.0}}
      spec: {template: {spec: {containers: [{name: c0, image: 'gcr.io/cnrm/controller:1.140.0'}]}}}
    expect: allow

  - name: own-operator-user
    user: system:addon-manager
    params: {operatorUsers: ['system:addon-*']}
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, labels: {cnrm.cloud.google.com/system: 'true'}, annotations: {cnrm.cloud.google.com/version: 1.149.0}}
    expect: allow

  - name: image-without-operator
    withoutFacts: true
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, labels: {cnrm.cloud.google.com/system: 'true'}, annotations: {cnrm.cloud.google.com/version: 1.148.0}}
      spec: {template: {spec: {initContainers: [{name: c0, image: 'gcr.io/cnrm/recorder:1.147.0'}]}}}
    expect: deny
    rule: component-image
    field: spec.template.spec.initContainers[0].image

  - name: image-with-digest
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, labels: {cnrm.cloud.google.com/system: 'true'}, annotations: {cnrm.cloud.google.com/version: 1.148.0}}
      spec:
        template:
          spec: {containers: [{name: c0, image: 'cnrm/controller:1.147.0@sha256:3f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d04856'}]}
    expect: deny
    rule: component-image
    field: spec.template.spec.containers[0].image

  - name: image-segment-only-starts-with-cnrm
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, labels: {cnrm.cloud.google.com/system: 'true'}, annotations: {cnrm.cloud.google.com/version: 1.148.0}}
      spec: {template: {spec: {containers: [{name: c0, image: 'gcr.io/cnrm-eap/controller:1.140.0'}]}}}
    expect: allow

  - name: image-tag-is-not-exact
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, labels: {cnrm.cloud.google.com/system: 'true'}, annotations: {cnrm.cloud.google.com/version: 1.148.0}}
      spec: {template: {spec: {containers: [{name: c0, image: 'gcr.io/cnrm/controller:v1.140.0'}]}}}
    expect: allow

  - name: operator-rolled-back
    object:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: configconnector-operator
        namespace: configconnector-operator-system
        annotations: {cnrm.cloud.google.com/operator-version: 1.147.0}
    expect: warn
    rule: operator-downgrade
    field: metadata.annotations['cnrm.cloud.google.com/operator-version']

  - name: operator-lower-patch
    facts: [{apiVersion: v1, kind: Namespace, metadata: {name: cnrm-system, annotations: {cnrm.cloud.google.com/version: 1.148.2}}}]
    object:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: configconnector-operator
        namespace: configconnector-operator-system
        annotations: {cnrm.cloud.google.com/operator-version: 1.148.0}
    expect: allow

  - name: operator-first-install
    withoutFacts: true
    object:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: configconnector-operator
        namespace: configconnector-operator-system
        annotations: {cnrm.cloud.google.com/operator-version: 1.147.0}
    expect: allow

  - name: operator-namesake
    object:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: configconnector-operator, namespace: default, annotations: {cnrm.cloud.google.com/operator-version: 1.15.1}}
    expect: allow

  - name: old-operator-first-install
    withoutFacts: true
    object:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: configconnector-operator
        namespace: configconnector-operator-system
        annotations: {cnrm.cloud.google.com/operator-version: 1.125.9}
    expect: warn
    rule: below-minimum
    field: metadata.annotations['cnrm.cloud.google.com/operator-version']

  - name: old-component-by-operator
    user: system:serviceaccount:configconnector-operator-system:configconnector-operator
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, labels: {cnrm.cloud.google.com/system: 'true'}, annotations: {cnrm.cloud.google.com/version: 1.15.1}}
    expect: warn
    rule: below-minimum
    field: metadata.annotations['cnrm.cloud.google.com/version']

  - name: at-the-minimum
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        labels: {cnrm.cloud.google.com/system: 'true', cnrm.cloud.google.com/scoped-namespace: shop}
        annotations: {cnrm.cloud.google.com/version: 1.126.0}
    expect: allow

  - name: minimum-without-patch
    params: {minimumVersion: '1.141'}
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        labels: {cnrm.cloud.google.com/system: 'true', cnrm.cloud.google.com/scoped-namespace: shop}
        annotations: {cnrm.cloud.google.com/version: 1.140.2}
    expect: warn
    rule: below-minimum

  - name: minimum-denies
    params: {belowMinimum: deny, minimumVersion: 1.141.0}
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        labels: {cnrm.cloud.google.com/system: 'true', cnrm.cloud.google.com/scoped-namespace: shop}
        annotations: {cnrm.cloud.google.com/version: 1.140.0}
    expect: deny
    rule: below-minimum
    field: metadata.annotations['cnrm.cloud.google.com/version']

  - name: minimum-never-blocks-the-operator
    user: system:serviceaccount:configconnector-operator-system:configconnector-operator
    params: {belowMinimum: deny}
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, labels: {cnrm.cloud.google.com/system: 'true'}, annotations: {cnrm.cloud.google.com/version: 1.15.1}}
    expect: warn
    rule: below-minimum
    field: metadata.annotations['cnrm.cloud.google.com/version']

  - name: minimum-switched-off
    params: {belowMinimum: allow}
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        labels: {cnrm.cloud.google.com/system: 'true', cnrm.cloud.google.com/scoped-namespace: shop}
        annotations: {cnrm.cloud.google.com/version: 1.15.1}
    expect: allow

  - name: create-in-mid-upgrade
    facts: [{apiVersion: v1, kind: Namespace, metadata: {name: cnrm-system, annotations: {cnrm.cloud.google.com/version: 1.147.0}}}]
    object: {apiVersion: compute.cnrm.cloud.google.com/v1beta1, kind: ComputeInstance, metadata: {name: web}}
    expect: warn
    rule: stale-controller
    field: kind

  - name: create-under-old-release
    facts:
    - {apiVersion: v1, kind: Namespace, metadata: {name: cnrm-system, annotations: {cnrm.cloud.google.com/version: 1.15.1}}}
    - apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: configconnector-operator
        namespace: configconnector-operator-system
        annotations: {cnrm.cloud.google.com/operator-version: 1.15.1}
    object: {apiVersion: compute.cnrm.cloud.google.com/v1beta1, kind: ComputeDisk, metadata: {name: web}}
    expect: warn
    rule: stale-controller
    field: kind

  - name: create-under-old-release-without-operator
    facts:
    - {apiVersion: v1, kind: Namespace, metadata: {name: cnrm-system, annotations: {cnrm.cloud.google.com/version: 1.15.1}}}
    - apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: configconnector-operator, namespace: configconnector-operator-system, annotations: {cnrm.cloud.google.com/operator-version: ''}}
    object: {apiVersion: compute.cnrm.cloud.google.com/v1beta1, kind: ComputeImage, metadata: {name: web}}
    expect: warn
    rule: stale-controller
    field: kind

  - name: create-under-matching-release
    object: {apiVersion: compute.cnrm.cloud.google.com/v1beta1, kind: ComputeInstanceTemplate, metadata: {name: web}}
    expect: allow

  - name: create-without-facts
    withoutFacts: true
    object: {apiVersion: compute.cnrm.cloud.google.com/v1beta1, kind: ComputeInstance, metadata: {name: web}}
    expect: allow

  - name: update-in-mid-upgrade
    operation: UPDATE
    facts: [{apiVersion: v1, kind: Namespace, metadata: {name: cnrm-system, annotations: {cnrm.cloud.google.com/version: 1.147.0}}}]
    object: {apiVersion: compute.cnrm.cloud.google.com/v1beta1, kind: ComputeInstance, metadata: {name: web}}
    oldObject: {apiVersion: compute.cnrm.cloud.google.com/v1beta1, kind: ComputeInstance, metadata: {name: web}}
    expect: allow

  - name: create-of-another-kind
    facts: [{apiVersion: v1, kind: Namespace, metadata: {name: cnrm-system, annotations: {cnrm.cloud.google.com/version: 1.147.0}}}]
    object: {apiVersion: compute.cnrm.cloud.google.com/v1beta1, kind: ComputeNetwork, metadata: {name: web}}
    expect: allow

  - name: fix-of-a-pin-with-v
    object: {apiVersion: core.cnrm.cloud.google.com/v1beta1, kind: ConfigConnectorContext, metadata: {name: a}, spec: {version: v1.130.2}}
    expect: deny
    rule: pin-format
    fix: 1.130.2
