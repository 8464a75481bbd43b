# The incidents, and the healthy changes that look like them. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: istio-proxy-version
spec:
  policy: istio-proxy-version
  facts:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: istiod-1-26-4, namespace: istio-system, labels: {app: istiod, istio.io/rev: 1-26-4}}
    spec:
      selector: {matchLabels: {app: istiod, istio.io/rev: 1-26-4}}
      template:
        metadata: {labels: {app: istiod, istio.io/rev: 1-26-4, sidecar.istio.io/inject: 'false'}}
        spec: {containers: [{name: discovery, image: 'docker.io/istio/pilot:1.26.4'}]}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: istiod-1-27-3, namespace: istio-system, labels: {app: istiod, istio.io/rev: 1-27-3}}
    spec:
      selector: {matchLabels: {app: istiod, istio.io/rev: 1-27-3}}
      template:
        metadata: {labels: {app: istiod, istio.io/rev: 1-27-3, sidecar.istio.io/inject: 'false'}}
        spec: {containers: [{name: discovery, image: 'docker.io/istio/pilot:1.27.3'}]}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: discovery-ui, namespace: istio-system, labels: {app: discovery-ui}}
    spec:
      selector: {matchLabels: {app: discovery-ui}}
      template:
        metadata: {labels: {app: discovery-ui}}
        spec: {containers: [{name: discovery, image: 'ghcr.io/acme/discovery-ui:1.19.0'}]}
  cases:
  - name: incident-proxy-pinned-long-ago
    why: The injector passes flags that an old proxy does not know (istio/istio issue 11295).
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}, annotations: {sidecar.istio.io/proxyImage: 'docker.io/istio/proxyv2:1.19.4'}}
          spec: {containers: [{name: web, image: 'ghcr.io/acme/web:2.4.1'}]}
    expect: deny
    field: spec.template.metadata.annotations['sidecar.istio.io/proxyImage']

  - name: proxy-pin-stepping-up
    why: The stored pin is as far off, so moving it only warns.
    operation: UPDATE
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}, annotations: {sidecar.istio.io/proxyImage: 'docker.io/istio/proxyv2:1.22.8'}}
          spec: {containers: [{name: web, image: 'ghcr.io/acme/web:2.4.1'}]}
    oldObject:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}, annotations: {sidecar.istio.io/proxyImage: 'docker.io/istio/proxyv2:1.19.4'}}
          spec: {containers: [{name: web, image: 'ghcr.io/acme/web:2.4.1'}]}
    expect: warn
    field: spec.template.metadata.annotations['sidecar.istio.io/proxyImage']

  - name: proxy-pin-ahead
    why: A proxy may not lead istiod, but the new istiod may be in the same commit.
    operation: UPDATE
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}, annotations: {sidecar.istio.io/proxyImage: 'docker.io/istio/proxyv2:1.28.0'}}
          spec: {containers: [{name: web, image: 'ghcr.io/acme/web:2.4.1'}]}
    oldObject:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}, annotations: {sidecar.istio.io/proxyImage: 'docker.io/istio/proxyv2:1.27.3'}}
          spec: {containers: [{name: web, image: 'ghcr.io/acme/web:2.4.1'}]}
    expect: warn
    field: spec.template.metadata.annotations['sidecar.istio.io/proxyImage']

  - name: proxy-pin-empty-tag
    why: The injector copies it into every Pod, and none can start.
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}, annotations: {sidecar.istio.io/proxyImage: 'docker.io/istio/proxyv2:'}}
          spec: {containers: [{name: web, image: 'ghcr.io/acme/web:2.4.1'}]}
    expect: deny
    field: spec.template.metadata.annotations['sidecar.istio.io/proxyImage']

  - name: proxy-pin-without-slash
    why: The injector silently ignores a value with no slash.
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}, annotations: {sidecar.istio.io/proxyImage: 'proxyv2:1.27.3'}}
          spec: {containers: [{name: web, image: 'ghcr.io/acme/web:2.4.1'}]}
    expect: warn
    field: spec.template.metadata.annotations['sidecar.istio.io/proxyImage']

  - name: proxy-pin-current
    why: A variant of the installed release.
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}, annotations: {sidecar.istio.io/proxyImage: 'docker.io/istio/proxyv2:1.27.3-distroless'}}
          spec: {containers: [{name: web, image: 'ghcr.io/acme/web:2.4.1'}]}
    expect: allow

  - name: proxy-pin-one-behind
    why: The older istiod may lead its proxies by one minor.
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}, annotations: {sidecar.istio.io/proxyImage: 'docker.io/istio/proxyv2:1.25.5'}}
          spec: {containers: [{name: web, image: 'ghcr.io/acme/web:2.4.1'}]}
    expect: allow

  - name: proxy-pin-own-build
    why: A private proxy has its own numbers.
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}, annotations: {sidecar.istio.io/proxyImage: 'registry.example.com/mesh/envoy-fips:1.4.0'}}
          spec: {containers: [{name: web, image: 'ghcr.io/acme/web:2.4.1'}]}
    expect: allow

  - name: proxy-gateway-auto
    why: The injector picks the image.
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: ingressgateway, namespace: edge}
      spec:
        selector: {matchLabels: {app: ingressgateway}}
        template: {metadata: {labels: {app: ingressgateway}}, spec: {containers: [{name: istio-proxy, image: auto}]}}
    expect: allow

  - name: proxy-pin-removed
    why: The cure must pass.
    operation: UPDATE
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec:
        selector: {matchLabels: {app: web}}
        template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: 'ghcr.io/acme/web:2.4.1'}]}}
    oldObject:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}, annotations: {sidecar.istio.io/proxyImage: 'docker.io/istio/proxyv2:1.19.4'}}
          spec: {containers: [{name: web, image: 'ghcr.io/acme/web:2.4.1'}]}
    expect: allow
