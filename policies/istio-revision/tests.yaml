# The incidents, and the healthy changes that look like them. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: istio-revision
spec:
  policy: istio-revision
  facts:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata: {name: istio-sidecar-injector-1-26-4, labels: {app: sidecar-injector, istio.io/rev: 1-26-4}}
    webhooks:
    - name: rev.namespace.sidecar-injector.istio.io
      namespaceSelector:
        matchExpressions: [{key: istio.io/rev, operator: In, values: [1-26-4]}, {key: istio-injection, operator: DoesNotExist}]
      objectSelector: {matchExpressions: [{key: sidecar.istio.io/inject, operator: NotIn, values: ['false']}]}
    - name: rev.object.sidecar-injector.istio.io
      namespaceSelector: {matchExpressions: [{key: istio.io/rev, operator: DoesNotExist}, {key: istio-injection, operator: DoesNotExist}]}
      objectSelector:
        matchExpressions:
        - {key: sidecar.istio.io/inject, operator: NotIn, values: ['false']}
        - {key: istio.io/rev, operator: In, values: [1-26-4]}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata: {name: istio-sidecar-injector-1-27-3, labels: {app: sidecar-injector, istio.io/rev: 1-27-3}}
    webhooks:
    - name: rev.namespace.sidecar-injector.istio.io
      namespaceSelector:
        matchExpressions: [{key: istio.io/rev, operator: In, values: [1-27-3]}, {key: istio-injection, operator: DoesNotExist}]
      objectSelector: {matchExpressions: [{key: sidecar.istio.io/inject, operator: NotIn, values: ['false']}]}
    - name: rev.object.sidecar-injector.istio.io
      namespaceSelector: {matchExpressions: [{key: istio.io/rev, operator: DoesNotExist}, {key: istio-injection, operator: DoesNotExist}]}
      objectSelector:
        matchExpressions:
        - {key: sidecar.istio.io/inject, operator: NotIn, values: ['false']}
        - {key: istio.io/rev, operator: In, values: [1-27-3]}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata: {name: istio-revision-tag-prod-stable, labels: {app: sidecar-injector, istio.io/rev: 1-26-4, istio.io/tag: prod-stable}}
    webhooks:
    - name: rev.namespace.sidecar-injector.istio.io
      namespaceSelector:
        matchExpressions: [{key: istio.io/rev, operator: In, values: [prod-stable]}, {key: istio-injection, operator: DoesNotExist}]
      objectSelector: {matchExpressions: [{key: sidecar.istio.io/inject, operator: NotIn, values: ['false']}]}
    - name: rev.object.sidecar-injector.istio.io
      namespaceSelector: {matchExpressions: [{key: istio.io/rev, operator: DoesNotExist}, {key: istio-injection, operator: DoesNotExist}]}
      objectSelector:
        matchExpressions:
        - {key: sidecar.istio.io/inject, operator: NotIn, values: ['false']}
        - {key: istio.io/rev, operator: In, values: [prod-stable]}
  cases:
  - name: incident-revision-removed
    why: No injector selects this revision any more, so new Pods get no sidecar and no error (istio/istio issue 30000).
    object: {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {kubernetes.io/metadata.name: shop, istio.io/rev: 1-24-3}}}
    expect: warn
    field: metadata.labels['istio.io/rev']

  - name: revision-with-dots
    why: The revision is spelled with dashes.
    operation: UPDATE
    object: {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {kubernetes.io/metadata.name: shop, istio.io/rev: 1.27.3}}}
    oldObject: {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {kubernetes.io/metadata.name: shop, istio.io/rev: 1-26-4}}}
    expect: warn
    field: metadata.labels['istio.io/rev']

  - name: incident-revision-no-default
    why: Only named revisions are installed, and none answers to this label (istio/istio issue 32746).
    object: {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {kubernetes.io/metadata.name: shop, istio-injection: enabled}}}
    expect: warn
    field: metadata.labels['istio-injection']

  - name: revision-overruled
    why: With istio-injection present, whatever its value, the revision label is ignored.
    object:
      apiVersion: v1
      kind: Namespace
      metadata: {name: shop, labels: {kubernetes.io/metadata.name: shop, istio-injection: 'true', istio.io/rev: 1-27-3}}
    expect: warn
    field: metadata.labels['istio.io/rev']

  - name: revision-of-gateway
    why: No injector will replace the image auto.
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: ingressgateway, namespace: edge}
      spec:
        selector: {matchLabels: {app: ingressgateway}}
        template:
          metadata: {labels: {app: ingressgateway, istio.io/rev: canary, sidecar.istio.io/inject: 'true'}}
          spec: {containers: [{name: istio-proxy, image: auto}]}
    expect: warn
    field: spec.template.metadata.labels['istio.io/rev']

  - name: revision-canary-move
    why: Both revisions are installed.
    operation: UPDATE
    object: {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {kubernetes.io/metadata.name: shop, istio.io/rev: 1-27-3}}}
    oldObject: {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {kubernetes.io/metadata.name: shop, istio.io/rev: 1-26-4}}}
    expect: allow

  - name: revision-tag
    why: A tag has an injector of its own.
    object:
      apiVersion: v1
      kind: Namespace
      metadata: {name: shop, labels: {kubernetes.io/metadata.name: shop, istio.io/rev: prod-stable}}
    expect: allow

  - name: revision-switched-off
    why: Injection is turned off on purpose.
    object:
      apiVersion: v1
      kind: Namespace
      metadata: {name: shop, labels: {kubernetes.io/metadata.name: shop, istio-injection: disabled, istio.io/rev: 1-27-3}}
    expect: allow

  - name: revision-new-istiod
    why: A new control plane carries its revision before its injector exists.
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: istiod-1-28-0, namespace: istio-system}
      spec:
        selector: {matchLabels: {app: istiod-1-28-0}}
        template:
          metadata: {labels: {app: istiod-1-28-0, istio.io/rev: 1-28-0, sidecar.istio.io/inject: 'false'}}
          spec: {containers: [{name: discovery, image: 'docker.io/istio/pilot:1.28.0'}]}
    expect: allow

  - name: revision-ambient
    why: An ambient namespace needs no injector.
    object:
      apiVersion: v1
      kind: Namespace
      metadata: {name: shop, labels: {kubernetes.io/metadata.name: shop, istio.io/dataplane-mode: ambient}}
    expect: allow
