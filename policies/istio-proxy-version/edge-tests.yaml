# The edges of each rule and parameter, on the smallest objects that show them. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: istio-proxy-version-edges
spec:
  policy: istio-proxy-version
  facts:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: istiod, namespace: istio-system, labels: {app: istiod}}
    spec: {template: {spec: {containers: [{name: discovery, image: 'istio/pilot:1.26.4'}]}}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: istiod-canary, namespace: istio-system, labels: {app: istiod}}
    spec: {template: {spec: {containers: [{name: discovery, image: 'istio/pilot:1.27.3'}]}}}
  cases:
  - name: three-below-the-oldest
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec:
        template:
          metadata: {annotations: {sidecar.istio.io/proxyImage: 'istio/proxyv2:1.23.0'}}
          spec: {containers: [{name: main, image: 'web:1'}]}
    expect: deny
    rule: skew
    message: is 1.26 and 1.27

  - name: two-below-the-oldest
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec:
        template:
          metadata: {annotations: {sidecar.istio.io/proxyImage: 'istio/proxyv2:1.24.0'}}
          spec: {containers: [{name: main, image: 'web:1'}]}
    expect: warn
    rule: skew

  - name: two-above-the-newest
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec:
        template:
          metadata: {annotations: {sidecar.istio.io/proxyImage: 'istio/proxyv2:1.29.0'}}
          spec: {containers: [{name: main, image: 'web:1'}]}
    expect: warn
    rule: skew

  - name: three-above-the-newest
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec:
        template:
          metadata: {annotations: {sidecar.istio.io/proxyImage: 'istio/proxyv2:1.30.0'}}
          spec: {containers: [{name: main, image: 'web:1'}]}
    expect: deny
    rule: skew

  - name: good-pin-made-bad
    operation: UPDATE
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec:
        template:
          metadata: {annotations: {sidecar.istio.io/proxyImage: 'istio/proxyv2:1.20.0'}}
          spec: {containers: [{name: main, image: 'web:1'}]}
    oldObject:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec:
        template:
          metadata: {annotations: {sidecar.istio.io/proxyImage: 'istio/proxyv2:1.27.3'}}
          spec: {containers: [{name: main, image: 'web:1'}]}
    expect: deny

  - name: container-of-a-template
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec: {template: {spec: {containers: [{name: istio-proxy, image: 'istio/proxyv2:1.20.0'}]}}}
    expect: deny
    field: spec.template.spec.containers[0].image

  - name: native-sidecar
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec: {template: {spec: {initContainers: [{name: istio-proxy, image: 'istio/proxyv2:1.20.0'}]}}}
    expect: deny
    field: spec.template.spec.initContainers[0].image

  - name: container-of-a-pod
    object: {apiVersion: v1, kind: Pod, metadata: {name: app}, spec: {containers: [{name: istio-proxy, image: 'istio/proxyv2:1.20.0'}]}}
    expect: allow

  - name: container-of-another-name
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec: {template: {spec: {containers: [{name: main, image: 'istio/proxyv2:1.20.0'}]}}}
    expect: allow

  - name: annotation-of-a-pod
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: app, annotations: {sidecar.istio.io/proxyImage: 'istio/proxyv2:1.20.0'}}
      spec: {containers: [{name: main, image: 'web:1'}]}
    expect: deny
    field: metadata.annotations['sidecar.istio.io/proxyImage']

  - name: controller-keeps-its-pods
    user: system:serviceaccount:kube-system:replicaset-controller
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: app
        annotations: {sidecar.istio.io/proxyImage: 'istio/proxyv2:1.20.0'}
        ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: app, controller: true}]
      spec: {containers: [{name: main, image: 'web:1'}]}
    expect: warn

  - name: no-istiod
    withoutFacts: true
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec:
        template:
          metadata: {annotations: {sidecar.istio.io/proxyImage: 'istio/proxyv2:1.20.0'}}
          spec: {containers: [{name: main, image: 'web:1'}]}
    expect: allow

  - name: digest-alone
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec:
        template:
          metadata:
            annotations:
              sidecar.istio.io/proxyImage: istio/proxyv2@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
          spec: {containers: [{name: main, image: 'web:1'}]}
    expect: allow

  - name: untagged-private-proxy
    withoutFacts: true
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec:
        template:
          metadata: {annotations: {sidecar.istio.io/proxyImage: registry.example.com/envoy}}
          spec: {containers: [{name: main, image: 'web:1'}]}
    expect: deny
    rule: malformed

  - name: old-tag-without-a-slash
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec:
        template:
          metadata: {annotations: {sidecar.istio.io/proxyImage: 'proxyv2:1.20.0'}}
          spec: {containers: [{name: main, image: 'web:1'}]}
    expect: warn
    rule: ignored

  - name: substituted-later
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec:
        template:
          metadata: {annotations: {sidecar.istio.io/proxyImage: '${HUB}/proxyv2:1.20.0'}}
          spec: {containers: [{name: main, image: 'web:1'}]}
    expect: allow
