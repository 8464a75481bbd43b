# Labels on the object and on its template. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: required-labels
spec:
  policy: required-labels
  cases:
  - name: labelled-pod
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, labels: {app.kubernetes.io/name: web}}
      spec: {containers: [{name: web, image: 'web:1'}]}
    expect: allow

  - name: labelled-deployment
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, labels: {app.kubernetes.io/name: web}}
      spec: {template: {metadata: {labels: {app.kubernetes.io/name: web}}, spec: {containers: [{name: web, image: 'web:1'}]}}}
    expect: allow

  - name: bare-pod
    object: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: 'web:1'}]}}
    expect: deny
    rule: missing
    field: 'metadata.labels[''app.kubernetes.io/name'']'

  - name: empty-label
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, labels: {app.kubernetes.io/name: ''}}
      spec: {containers: [{name: web, image: 'web:1'}]}
    expect: deny
    rule: missing
    field: 'metadata.labels[''app.kubernetes.io/name'']'

  - name: only-on-the-deployment
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, labels: {app.kubernetes.io/name: web}}
      spec: {template: {spec: {containers: [{name: web, image: 'web:1'}]}}}
    expect: deny
    rule: missing
    field: 'spec.template.metadata.labels[''app.kubernetes.io/name'']'
    fix: web

  - name: only-on-the-template
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: {metadata: {labels: {app.kubernetes.io/name: web}}, spec: {containers: [{name: web, image: 'web:1'}]}}}
    expect: deny
    rule: missing
    field: 'metadata.labels[''app.kubernetes.io/name'']'
    fix: web

  - name: cron-job
    object:
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: web, labels: {app.kubernetes.io/name: web}}
      spec: {jobTemplate: {spec: {template: {spec: {containers: [{name: web, image: 'web:1'}]}}}}}
    expect: deny
    rule: missing
    field: 'spec.jobTemplate.spec.template.metadata.labels[''app.kubernetes.io/name'']'

  - name: rollout-with-no-template
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Rollout
      metadata: {name: web, labels: {app.kubernetes.io/name: web}}
      spec: {workloadRef: {name: web}}
    expect: allow

  - name: allowed-value
    params: {labels: [], values: {team: [shop, search-*]}}
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, labels: {team: search-eu}}
      spec: {containers: [{name: web, image: 'web:1'}]}
    expect: allow

  - name: other-value
    params: {labels: [], values: {team: [shop, search-*]}}
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, labels: {team: ads}}
      spec: {containers: [{name: web, image: 'web:1'}]}
    expect: deny
    rule: value
    field: metadata.labels.team

  - name: namespace
    params: {extraResources: [{apiGroup: '', resource: namespaces}]}
    object: {apiVersion: v1, kind: Namespace, metadata: {name: shop}, spec: {}}
    expect: deny
    rule: missing
    field: 'metadata.labels[''app.kubernetes.io/name'']'

  - name: old-violation-only-warns
    operation: UPDATE
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: {spec: {containers: [{name: web, image: 'web:1'}]}}}
    oldObject:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: {spec: {containers: [{name: web, image: 'web:1'}]}}}
    expect: warn
    rule: missing

  - name: label-removed
    operation: UPDATE
    object: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: 'web:1'}]}}
    oldObject:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, labels: {app.kubernetes.io/name: web}}
      spec: {containers: [{name: web, image: 'web:1'}]}
    expect: deny
    rule: missing

  - name: debug-container
    subResource: ephemeralcontainers
    operation: UPDATE
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec: {containers: [{name: web, image: 'web:1'}], ephemeralContainers: [{name: debug, image: 'busybox:1'}]}
    oldObject: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: 'web:1'}]}}
    expect: allow
