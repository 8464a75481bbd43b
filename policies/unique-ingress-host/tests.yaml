# What counts as the same host, and who may share one. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: unique-ingress-host
spec:
  policy: unique-ingress-host
  facts:
  - apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: web, namespace: shop}
    spec: {ingressClassName: public, rules: [{host: shop.example.com, http: {paths: [{path: /, pathType: Prefix}]}}]}
  - apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: catch-all, namespace: shop}
    spec: {ingressClassName: public, rules: [{http: {paths: [{path: /, pathType: Prefix}]}}]}
  - apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: old, namespace: shop, deletionTimestamp: '2026-01-01T00:00:00Z'}
    spec: {ingressClassName: public, rules: [{host: old.example.com, http: {paths: [{path: /, pathType: Prefix}]}}]}
  cases:
  - name: free-host
    object:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web, namespace: ads}
      spec: {ingressClassName: public, rules: [{host: ads.example.com, http: {paths: [{path: /, pathType: Prefix}]}}]}
    expect: allow

  - name: host-of-another-namespace
    object:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web, namespace: ads}
      spec: {ingressClassName: public, rules: [{host: shop.example.com, http: {paths: [{path: /ads, pathType: Prefix}]}}]}
    expect: deny
    rule: host-taken
    field: 'spec.rules[0].host'
    message: shop/web

  - name: update-of-the-owner
    operation: UPDATE
    object:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web, namespace: shop}
      spec: {ingressClassName: public, rules: [{host: shop.example.com, http: {paths: [{path: /, pathType: Prefix}]}}]}
    oldObject:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web, namespace: shop}
      spec: {ingressClassName: public, rules: [{host: shop.example.com, http: {paths: [{path: /old, pathType: Prefix}]}}]}
    expect: allow

  - name: another-class
    object:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web, namespace: ads}
      spec: {ingressClassName: internal, rules: [{host: shop.example.com, http: {paths: [{path: /, pathType: Prefix}]}}]}
    expect: allow

  - name: default-class
    object:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web, namespace: ads}
      spec: {rules: [{host: shop.example.com, http: {paths: [{path: /, pathType: Prefix}]}}]}
    expect: deny
    rule: host-taken
    field: 'spec.rules[0].host'

  - name: another-class-by-annotation
    object:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web, namespace: ads, annotations: {kubernetes.io/ingress.class: internal}}
      spec: {rules: [{host: shop.example.com, http: {paths: [{path: /, pathType: Prefix}]}}]}
    expect: allow

  - name: wildcard-beside-a-name
    object:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web, namespace: ads}
      spec: {ingressClassName: public, rules: [{host: '*.example.com', http: {paths: [{path: /, pathType: Prefix}]}}]}
    expect: allow

  - name: no-host
    object:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web, namespace: ads}
      spec: {ingressClassName: public, rules: [{http: {paths: [{path: /, pathType: Prefix}]}}]}
    expect: allow

  - name: owner-is-being-deleted
    object:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web, namespace: ads}
      spec: {ingressClassName: public, rules: [{host: old.example.com, http: {paths: [{path: /, pathType: Prefix}]}}]}
    expect: allow

  - name: another-path-in-the-same-namespace
    object:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: api, namespace: shop}
      spec: {ingressClassName: public, rules: [{host: shop.example.com, http: {paths: [{path: /api, pathType: Prefix}]}}]}
    expect: allow

  - name: same-path-in-the-same-namespace
    object:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: copy, namespace: shop}
      spec: {ingressClassName: public, rules: [{host: shop.example.com, http: {paths: [{path: /, pathType: Prefix}]}}]}
    expect: deny
    rule: path-taken
    field: 'spec.rules[0].http.paths[0].path'

  - name: no-path-beside-the-root-path
    why: F5's NGINX controller merges a master, which has no paths, with its minions.
    object:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: master, namespace: shop}
      spec: {ingressClassName: public, rules: [{host: shop.example.com}]}
    expect: allow

  - name: no-path-twice
    facts:
    - apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: master, namespace: shop}
      spec: {ingressClassName: public, rules: [{host: shop.example.com}]}
    object:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: copy, namespace: shop}
      spec: {ingressClassName: public, rules: [{host: shop.example.com}]}
    expect: deny
    rule: path-taken
    field: 'spec.rules[0].host'
    message: shop/master

  - name: second-host-of-the-other-ingress
    facts:
    - apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: sites, namespace: blog}
      spec: {rules: [{host: a.example.com}, {host: b.example.com}, {host: c.example.com}]}
    object:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: sites, namespace: ads}
      spec: {rules: [{host: d.example.com}, {host: c.example.com}, {host: b.example.com}]}
    expect: deny
    field: 'spec.rules[2].host'
    message: blog/sites

  - name: exact-beside-a-prefix
    object:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: home, namespace: shop}
      spec: {ingressClassName: public, rules: [{host: shop.example.com, http: {paths: [{path: /, pathType: Exact}]}}]}
    expect: allow

  - name: canary
    object:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: next, namespace: shop, annotations: {nginx.ingress.kubernetes.io/canary: 'true'}}
      spec: {ingressClassName: public, rules: [{host: shop.example.com, http: {paths: [{path: /, pathType: Prefix}]}}]}
    expect: allow

  - name: shared-host
    params: {sharedHosts: ['*.example.com']}
    object:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web, namespace: ads}
      spec: {ingressClassName: public, rules: [{host: shop.example.com, http: {paths: [{path: /ads, pathType: Prefix}]}}]}
    expect: allow

  - name: same-path-on-a-shared-host
    params: {sharedHosts: ['*.example.com']}
    object:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web, namespace: ads}
      spec: {ingressClassName: public, rules: [{host: shop.example.com, http: {paths: [{path: /, pathType: Prefix}]}}]}
    expect: deny
    rule: path-taken
    field: 'spec.rules[0].http.paths[0].path'

  - name: old-conflict-only-warns
    operation: UPDATE
    object:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web, namespace: ads}
      spec: {ingressClassName: public, rules: [{host: shop.example.com, http: {paths: [{path: /, pathType: Prefix}]}}]}
    oldObject:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web, namespace: ads}
      spec: {ingressClassName: public, rules: [{host: shop.example.com, http: {paths: [{path: /, pathType: Prefix}]}}]}
    expect: warn
    rule: host-taken
