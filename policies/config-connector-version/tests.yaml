# The incident and whole objects as clusters send them. The expectations are model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: config-connector-version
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
  - name: incident-connector-old-bundle-over-operator
    why: An install script puts controller 1.15.1 back under a much newer operator.
    operation: UPDATE
    object:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: cnrm-controller-manager
        namespace: cnrm-system
        labels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}
        annotations: {cnrm.cloud.google.com/version: 1.15.1}
      spec:
        selector: {matchLabels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}}
        template:
          metadata:
            labels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}
            annotations: {cnrm.cloud.google.com/version: 1.15.1}
          spec: {containers: [{name: manager, image: 'gcr.io/cnrm-eap/controller:b59b871'}]}
        serviceName: cnrm-manager
    oldObject:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: cnrm-controller-manager
        namespace: cnrm-system
        labels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}
        annotations: {cnrm.cloud.google.com/version: 1.148.0}
      spec:
        selector: {matchLabels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}}
        template:
          metadata:
            labels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}
            annotations: {cnrm.cloud.google.com/version: 1.148.0}
          spec: {containers: [{name: manager, image: 'gcr.io/gke-release/cnrm/controller:1.148.0'}]}
        serviceName: cnrm-manager
    expect: deny
    field: metadata.annotations['cnrm.cloud.google.com/version']

  - name: incident-connector-old-addon-operator
    why: The add-on is far behind, but its users cannot choose the version.
    object:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: configconnector-operator
        namespace: configconnector-operator-system
        labels: {cnrm.cloud.google.com/component: configconnector-operator, cnrm.cloud.google.com/operator-system: 'true'}
        annotations: {cnrm.cloud.google.com/operator-version: 1.15.1}
      spec:
        selector: {matchLabels: {cnrm.cloud.google.com/component: configconnector-operator, cnrm.cloud.google.com/operator-system: 'true'}}
        template:
          metadata:
            labels: {cnrm.cloud.google.com/component: configconnector-operator, cnrm.cloud.google.com/operator-system: 'true'}
            annotations: {cnrm.cloud.google.com/operator-version: 1.15.1}
          spec: {containers: [{name: manager, image: 'gcr.io/gke-release/cnrm/operator:1.15.1'}]}
        serviceName: configconnector-operator-service
    expect: warn
    field: metadata.annotations['cnrm.cloud.google.com/operator-version']

  - name: old-controller-scaled-down
    why: Stopping a stale controller leaves the mismatch as it was.
    operation: UPDATE
    object:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: cnrm-controller-manager
        namespace: cnrm-system
        labels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}
        annotations: {cnrm.cloud.google.com/version: 1.15.1}
      spec:
        selector: {matchLabels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}}
        template:
          metadata:
            labels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}
            annotations: {cnrm.cloud.google.com/version: 1.15.1}
          spec: {containers: [{name: manager, image: 'gcr.io/cnrm-eap/controller:b59b871'}]}
        serviceName: cnrm-manager
        replicas: 0
    oldObject:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: cnrm-controller-manager
        namespace: cnrm-system
        labels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}
        annotations: {cnrm.cloud.google.com/version: 1.15.1}
      spec:
        selector: {matchLabels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}}
        template:
          metadata:
            labels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}
            annotations: {cnrm.cloud.google.com/version: 1.15.1}
          spec: {containers: [{name: manager, image: 'gcr.io/cnrm-eap/controller:b59b871'}]}
        serviceName: cnrm-manager
    expect: warn
    field: metadata.annotations['cnrm.cloud.google.com/version']

  - name: webhook-behind-operator
    why: The shared components must match the operator.
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: cnrm-webhook-manager
        namespace: cnrm-system
        labels: {cnrm.cloud.google.com/component: cnrm-webhook-manager, cnrm.cloud.google.com/system: 'true'}
        annotations: {cnrm.cloud.google.com/version: 1.147.0}
      spec:
        selector: {matchLabels: {cnrm.cloud.google.com/component: cnrm-webhook-manager, cnrm.cloud.google.com/system: 'true'}}
        template:
          metadata:
            labels: {cnrm.cloud.google.com/component: cnrm-webhook-manager, cnrm.cloud.google.com/system: 'true'}
            annotations: {cnrm.cloud.google.com/version: 1.147.0}
          spec: {containers: [{name: webhook, image: 'gcr.io/gke-release/cnrm/webhook:1.147.0'}]}
    expect: deny
    field: metadata.annotations['cnrm.cloud.google.com/version']

  - name: controller-image-swapped
    why: The image no longer matches the recorded version.
    operation: UPDATE
    object:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: cnrm-controller-manager
        namespace: cnrm-system
        labels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}
        annotations: {cnrm.cloud.google.com/version: 1.148.0}
      spec:
        selector: {matchLabels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}}
        template:
          metadata:
            labels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}
            annotations: {cnrm.cloud.google.com/version: 1.148.0}
          spec: {containers: [{name: manager, image: 'gcr.io/gke-release/cnrm/controller:1.140.0'}]}
        serviceName: cnrm-manager
    oldObject:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: cnrm-controller-manager
        namespace: cnrm-system
        labels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}
        annotations: {cnrm.cloud.google.com/version: 1.148.0}
      spec:
        selector: {matchLabels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}}
        template:
          metadata:
            labels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}
            annotations: {cnrm.cloud.google.com/version: 1.148.0}
          spec: {containers: [{name: manager, image: 'gcr.io/gke-release/cnrm/controller:1.148.0'}]}
        serviceName: cnrm-manager
    expect: deny
    field: spec.template.spec.containers[0].image

  - name: controller-matches-with-sidecar
    why: The metrics sidecar has its own version line.
    object:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: cnrm-controller-manager
        namespace: cnrm-system
        labels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}
        annotations: {cnrm.cloud.google.com/version: 1.148.0}
      spec:
        selector: {matchLabels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}}
        template:
          metadata:
            labels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}
            annotations: {cnrm.cloud.google.com/version: 1.148.0}
          spec:
            containers:
            - {name: manager, image: 'gcr.io/gke-release/cnrm/controller:1.148.0'}
            - {name: prom-to-sd, image: 'gcr.io/gke-release/prometheus-to-sd:v0.12.7-gke.0'}
        serviceName: cnrm-manager
    expect: allow

  - name: controller-hash-tag
    why: A commit hash says nothing about the version.
    object:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: cnrm-controller-manager
        namespace: cnrm-system
        labels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}
        annotations: {cnrm.cloud.google.com/version: 1.148.0}
      spec:
        selector: {matchLabels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}}
        template:
          metadata:
            labels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}
            annotations: {cnrm.cloud.google.com/version: 1.148.0}
          spec: {containers: [{name: manager, image: 'gcr.io/gke-release/cnrm/controller:4c1d2e9'}]}
        serviceName: cnrm-manager
    expect: allow

  - name: operator-rolls-out-new-controller
    why: The operator may act before the webhook has seen its new version.
    operation: UPDATE
    user: system:serviceaccount:configconnector-operator-system:configconnector-operator
    object:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: cnrm-controller-manager
        namespace: cnrm-system
        labels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}
        annotations: {cnrm.cloud.google.com/version: 1.149.0}
      spec:
        selector: {matchLabels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}}
        template:
          metadata:
            labels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}
            annotations: {cnrm.cloud.google.com/version: 1.149.0}
          spec: {containers: [{name: manager, image: 'gcr.io/gke-release/cnrm/controller:1.149.0'}]}
        serviceName: cnrm-manager
    oldObject:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: cnrm-controller-manager
        namespace: cnrm-system
        labels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}
        annotations: {cnrm.cloud.google.com/version: 1.148.0}
      spec:
        selector: {matchLabels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}}
        template:
          metadata:
            labels: {cnrm.cloud.google.com/component: cnrm-controller-manager, cnrm.cloud.google.com/system: 'true'}
            annotations: {cnrm.cloud.google.com/version: 1.148.0}
          spec: {containers: [{name: manager, image: 'gcr.io/gke-release/cnrm/controller:1.148.0'}]}
        serviceName: cnrm-manager
    expect: allow

  - name: namespaced-controller-pinned
    why: A namespace may stay on the previous release.
    object:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: cnrm-controller-manager-shop
        namespace: cnrm-system
        labels:
          cnrm.cloud.google.com/component: cnrm-controller-manager
          cnrm.cloud.google.com/system: 'true'
          cnrm.cloud.google.com/scoped-namespace: shop
        annotations: {cnrm.cloud.google.com/version: 1.147.0}
      spec:
        selector:
          matchLabels:
            cnrm.cloud.google.com/component: cnrm-controller-manager
            cnrm.cloud.google.com/system: 'true'
            cnrm.cloud.google.com/scoped-namespace: shop
        template:
          metadata:
            labels:
              cnrm.cloud.google.com/component: cnrm-controller-manager
              cnrm.cloud.google.com/system: 'true'
              cnrm.cloud.google.com/scoped-namespace: shop
            annotations: {cnrm.cloud.google.com/version: 1.147.0}
          spec: {containers: [{name: manager, image: 'gcr.io/gke-release/cnrm/controller:1.147.0'}]}
        serviceName: cnrm-manager
    expect: allow

  - name: operator-upgrade
    why: An upgrade starts with the operator being ahead.
    operation: UPDATE
    object:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: configconnector-operator
        namespace: configconnector-operator-system
        labels: {cnrm.cloud.google.com/component: configconnector-operator, cnrm.cloud.google.com/operator-system: 'true'}
        annotations: {cnrm.cloud.google.com/operator-version: 1.155.0}
      spec:
        selector: {matchLabels: {cnrm.cloud.google.com/component: configconnector-operator, cnrm.cloud.google.com/operator-system: 'true'}}
        template:
          metadata:
            labels: {cnrm.cloud.google.com/component: configconnector-operator, cnrm.cloud.google.com/operator-system: 'true'}
            annotations: {cnrm.cloud.google.com/operator-version: 1.155.0}
          spec: {containers: [{name: manager, image: 'gcr.io/gke-release/cnrm/operator:1.155.0'}]}
        serviceName: configconnector-operator-service
    oldObject:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: configconnector-operator
        namespace: configconnector-operator-system
        labels: {cnrm.cloud.google.com/component: configconnector-operator, cnrm.cloud.google.com/operator-system: 'true'}
        annotations: {cnrm.cloud.google.com/operator-version: 1.148.0}
      spec:
        selector: {matchLabels: {cnrm.cloud.google.com/component: configconnector-operator, cnrm.cloud.google.com/operator-system: 'true'}}
        template:
          metadata:
            labels: {cnrm.cloud.google.com/component: configconnector-operator, cnrm.cloud.google.com/operator-system: 'true'}
            annotations: {cnrm.cloud.google.com/operator-version: 1.148.0}
          spec: {containers: [{name: manager, image: 'gcr.io/gke-release/cnrm/operator:1.148.0'}]}
        serviceName: configconnector-operator-service
    expect: allow

  - name: operator-only-release
    why: A suffix marks an operator rebuilt for the same release.
    operation: UPDATE
    object:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: configconnector-operator
        namespace: configconnector-operator-system
        labels: {cnrm.cloud.google.com/component: configconnector-operator, cnrm.cloud.google.com/operator-system: 'true'}
        annotations: {cnrm.cloud.google.com/operator-version: 1.148.0-operator.1}
      spec:
        selector: {matchLabels: {cnrm.cloud.google.com/component: configconnector-operator, cnrm.cloud.google.com/operator-system: 'true'}}
        template:
          metadata:
            labels: {cnrm.cloud.google.com/component: configconnector-operator, cnrm.cloud.google.com/operator-system: 'true'}
            annotations: {cnrm.cloud.google.com/operator-version: 1.148.0-operator.1}
          spec: {containers: [{name: manager, image: 'gcr.io/gke-release/cnrm/operator:1.148.0-operator.1'}]}
        serviceName: configconnector-operator-service
    oldObject:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: configconnector-operator
        namespace: configconnector-operator-system
        labels: {cnrm.cloud.google.com/component: configconnector-operator, cnrm.cloud.google.com/operator-system: 'true'}
        annotations: {cnrm.cloud.google.com/operator-version: 1.148.0}
      spec:
        selector: {matchLabels: {cnrm.cloud.google.com/component: configconnector-operator, cnrm.cloud.google.com/operator-system: 'true'}}
        template:
          metadata:
            labels: {cnrm.cloud.google.com/component: configconnector-operator, cnrm.cloud.google.com/operator-system: 'true'}
            annotations: {cnrm.cloud.google.com/operator-version: 1.148.0}
          spec: {containers: [{name: manager, image: 'gcr.io/gke-release/cnrm/operator:1.148.0'}]}
        serviceName: configconnector-operator-service
    expect: allow

  - name: operator-major-change
    why: The operator stops reconciling across a major version.
    operation: UPDATE
    object:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: configconnector-operator
        namespace: configconnector-operator-system
        labels: {cnrm.cloud.google.com/component: configconnector-operator, cnrm.cloud.google.com/operator-system: 'true'}
        annotations: {cnrm.cloud.google.com/operator-version: 2.0.0}
      spec:
        selector: {matchLabels: {cnrm.cloud.google.com/component: configconnector-operator, cnrm.cloud.google.com/operator-system: 'true'}}
        template:
          metadata:
            labels: {cnrm.cloud.google.com/component: configconnector-operator, cnrm.cloud.google.com/operator-system: 'true'}
            annotations: {cnrm.cloud.google.com/operator-version: 2.0.0}
          spec: {containers: [{name: manager, image: 'gcr.io/gke-release/cnrm/operator:2.0.0'}]}
        serviceName: configconnector-operator-service
    oldObject:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: configconnector-operator
        namespace: configconnector-operator-system
        labels: {cnrm.cloud.google.com/component: configconnector-operator, cnrm.cloud.google.com/operator-system: 'true'}
        annotations: {cnrm.cloud.google.com/operator-version: 1.148.0}
      spec:
        selector: {matchLabels: {cnrm.cloud.google.com/component: configconnector-operator, cnrm.cloud.google.com/operator-system: 'true'}}
        template:
          metadata:
            labels: {cnrm.cloud.google.com/component: configconnector-operator, cnrm.cloud.google.com/operator-system: 'true'}
            annotations: {cnrm.cloud.google.com/operator-version: 1.148.0}
          spec: {containers: [{name: manager, image: 'gcr.io/gke-release/cnrm/operator:1.148.0'}]}
        serviceName: configconnector-operator-service
    expect: warn
    field: metadata.annotations['cnrm.cloud.google.com/operator-version']

  - name: context-unpinned
    why: Without a version the namespace follows the operator.
    object:
      apiVersion: core.cnrm.cloud.google.com/v1beta1
      kind: ConfigConnectorContext
      metadata: {name: configconnectorcontext.core.cnrm.cloud.google.com, namespace: default}
      spec: {googleServiceAccount: kcc@shop-prod.iam.gserviceaccount.com}
    expect: allow

  - name: context-previous-minor
    why: The previous minor is supported.
    object:
      apiVersion: core.cnrm.cloud.google.com/v1beta1
      kind: ConfigConnectorContext
      metadata: {name: configconnectorcontext.core.cnrm.cloud.google.com, namespace: default}
      spec: {googleServiceAccount: kcc@shop-prod.iam.gserviceaccount.com, version: 1.147.0}
    expect: allow

  - name: context-newer-than-operator
    why: The operator does not carry a later release.
    object:
      apiVersion: core.cnrm.cloud.google.com/v1beta1
      kind: ConfigConnectorContext
      metadata: {name: configconnectorcontext.core.cnrm.cloud.google.com, namespace: default}
      spec: {googleServiceAccount: kcc@shop-prod.iam.gserviceaccount.com, version: 1.149.0}
    expect: deny
    field: spec.version

  - name: context-far-behind
    why: The release is shipped but lies outside the promised window.
    object:
      apiVersion: core.cnrm.cloud.google.com/v1beta1
      kind: ConfigConnectorContext
      metadata: {name: configconnectorcontext.core.cnrm.cloud.google.com, namespace: default}
      spec: {googleServiceAccount: kcc@shop-prod.iam.gserviceaccount.com, version: 1.134.0}
    expect: warn
    field: spec.version

  - name: context-bad-pin-unchanged
    why: Changing the account leaves the pin as it was.
    operation: UPDATE
    object:
      apiVersion: core.cnrm.cloud.google.com/v1beta1
      kind: ConfigConnectorContext
      metadata: {name: configconnectorcontext.core.cnrm.cloud.google.com, namespace: default}
      spec: {googleServiceAccount: kcc-new@shop-prod.iam.gserviceaccount.com, version: 1.149.0}
    oldObject:
      apiVersion: core.cnrm.cloud.google.com/v1beta1
      kind: ConfigConnectorContext
      metadata: {name: configconnectorcontext.core.cnrm.cloud.google.com, namespace: default}
      spec: {googleServiceAccount: kcc@shop-prod.iam.gserviceaccount.com, version: 1.149.0}
    expect: warn
    field: spec.version
