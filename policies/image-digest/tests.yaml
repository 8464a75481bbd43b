apiVersion: pratique/v1
kind: Test
metadata:
  name: image-digest
spec:
  policy: image-digest
  facts:
  - {apiVersion: pratique/v1, kind: Image, metadata: {name: "r.example.com/web:1@sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}}
  - {apiVersion: pratique/v1, kind: Image, metadata: {name: "nginx:1.27@sha256:bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb"}}
  - {apiVersion: pratique/v1, kind: Image, metadata: {name: "r.example.com/down:1"}, spec: {error: the registry answered HTTP 500}}
  cases:
  - name: pinned
    params: &params {images: [r.example.com/*, docker.io/library/*]}
    object: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: "r.example.com/web:1@sha256:cccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccc"}]}}
    expect: allow
  - name: tag-alone
    params: *params
    object: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: "r.example.com/web:1"}]}}
    expect: deny
    rule: unpinned
    field: spec.containers[0].image
    fix: r.example.com/web:1@sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  - name: fix-keeps-the-spelling
    params: *params
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: {spec: {containers: [{name: web, image: "nginx:1.27"}]}}}
    expect: deny
    fix: nginx:1.27@sha256:bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb
  - name: missing-tag
    params: *params
    object: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: "r.example.com/web:2"}]}}
    expect: deny
    rule: unpinned
  - name: no-tag
    params: *params
    object: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: "r.example.com/web"}]}}
    expect: deny
    rule: unpinned
  - name: registry-down
    params: *params
    object: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: "r.example.com/down:1"}]}}
    expect: deny
    rule: unpinned
  - name: applied-again-while-the-registry-is-down
    params: *params
    operation: UPDATE
    object: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: "r.example.com/down:1"}]}}
    oldObject: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: &kept "r.example.com/down:1@sha256:dddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd"}]}}
    expect: deny
    fix: *kept
  - name: other-host
    params: *params
    object: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: "ghcr.io/web:1"}]}}
    expect: allow
  - name: stored-already
    params: *params
    operation: UPDATE
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: {spec: {containers: [{name: web, image: "r.example.com/web:1"}]}}}
    oldObject:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: {spec: {containers: [{name: web, image: "r.example.com/web:1"}]}}}
    expect: warn
