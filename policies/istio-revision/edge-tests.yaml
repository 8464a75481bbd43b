# The edges of each rule and parameter, on the smallest objects that show them. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: istio-revision-edges
spec:
  policy: istio-revision
  facts:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata: {name: stable}
    webhooks:
    - name: rev.namespace.sidecar-injector.istio.io
      namespaceSelector: {matchExpressions: [{key: istio.io/rev, operator: In, values: [stable]}]}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata: {name: other}
    webhooks: [{name: inject.example.com, namespaceSelector: {matchExpressions: [{key: istio.io/rev, operator: In, values: [other]}]}}]
  cases:
  - name: another-webhook-is-no-injector
    object: {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {istio.io/rev: other}}}
    expect: warn
    rule: unknown-revision

  - name: no-injector-at-all
    withoutFacts: true
    facts:
    - apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingWebhookConfiguration
      metadata: {name: other}
      webhooks: [{name: inject.example.com, namespaceSelector: {matchExpressions: [{key: istio.io/rev, operator: In, values: [other]}]}}]
    object: {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {istio.io/rev: other}}}
    expect: allow

  - name: enabled-with-no-injector-at-all
    withoutFacts: true
    object: {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {istio-injection: enabled}}}
    expect: allow

  - name: enabled-without-a-default
    object: {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {istio-injection: enabled}}}
    expect: warn
    rule: no-default-revision

  - name: enabled-with-a-default
    facts:
    - apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingWebhookConfiguration
      metadata: {name: default}
      webhooks:
      - name: namespace.sidecar-injector.istio.io
        namespaceSelector: {matchExpressions: [{key: istio-injection, operator: In, values: [enabled]}]}
    object: {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {istio-injection: enabled}}}
    expect: allow

  - name: older-chart-selects-by-match-labels
    facts:
    - apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingWebhookConfiguration
      metadata: {name: old}
      webhooks: [{name: sidecar-injector.istio.io, namespaceSelector: {matchLabels: {istio-injection: enabled}}}]
    object: {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {istio-injection: enabled}}}
    expect: allow

  - name: both-labels
    facts:
    - apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingWebhookConfiguration
      metadata: {name: default}
      webhooks:
      - name: namespace.sidecar-injector.istio.io
        namespaceSelector: {matchExpressions: [{key: istio-injection, operator: In, values: [enabled]}]}
    object: {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {istio.io/rev: stable, istio-injection: enabled}}}
    expect: warn
    rule: revision-ignored

  - name: both-labels-need-no-injector
    withoutFacts: true
    object: {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {istio.io/rev: stable, istio-injection: enabled}}}
    expect: warn
    rule: revision-ignored

  - name: both-labels-agree
    facts:
    - apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingWebhookConfiguration
      metadata: {name: default}
      webhooks:
      - name: namespace.sidecar-injector.istio.io
        namespaceSelector: {matchExpressions: [{key: istio-injection, operator: In, values: [enabled]}]}
    object: {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {istio.io/rev: default, istio-injection: enabled}}}
    expect: allow

  - name: disabled-hides-an-unknown-revision
    object: {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {istio.io/rev: gone, istio-injection: disabled}}}
    expect: allow

  - name: cronjob
    object:
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: app}
      spec:
        jobTemplate: {spec: {template: {metadata: {labels: {istio.io/rev: gone}}, spec: {containers: [{name: main, image: 'web:1'}]}}}}
    expect: warn
    field: spec.jobTemplate.spec.template.metadata.labels['istio.io/rev']

  - name: label-of-the-workload-itself
    object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: app, labels: {istio.io/rev: gone}}}
    expect: allow

  - name: substituted-later
    object: {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {istio.io/rev: '${REVISION}'}}}
    expect: allow

  - name: denied-by-settings
    params: {labelAction: deny}
    object: {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {istio.io/rev: gone}}}
    expect: deny
