# Each way in which a container gets, or only seems to get, a limit. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: resource-limits
spec:
  policy: resource-limits
  facts:
  - apiVersion: v1
    kind: LimitRange
    metadata: {name: defaults, namespace: shop}
    spec: {limits: [{type: Container, default: {memory: 512Mi}}]}
  cases:
  - name: limited
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec: {containers: [{name: web, image: 'web:1', resources: {limits: {memory: 1Gi}}}]}
    expect: allow

  - name: no-limit
    object: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: 'web:1'}]}}
    expect: deny
    rule: limit
    field: 'spec.containers[0].resources.limits.memory'

  - name: zero
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: {spec: {containers: [{name: web, image: 'web:1', resources: {limits: {memory: 0}}}]}}}
    expect: deny
    rule: limit
    message: zero

  - name: zero-with-a-unit
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: {spec: {containers: [{name: web, image: 'web:1', resources: {limits: {memory: 0Mi}}}]}}}
    expect: deny
    rule: limit
    message: zero

  - name: below-one
    params: {limits: [cpu]}
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: {spec: {containers: [{name: web, image: 'web:1', resources: {limits: {cpu: 0.5}}}]}}}
    expect: allow

  - name: resource-with-a-domain
    params: {limits: [example.com/gpu]}
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec: {containers: [{name: web, image: 'web:1', resources: {limits: {memory: 1Gi}}}]}
    expect: deny
    rule: limit
    field: 'spec.containers[0].resources.limits[''example.com/gpu'']'

  - name: init-container
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers: [{name: web, image: 'web:1', resources: {limits: {memory: 1Gi}}}]
        initContainers: [{name: init, image: 'init:1'}]
    expect: deny
    rule: limit
    field: 'spec.initContainers[0].resources.limits.memory'

  - name: limit-of-the-pod
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec: {containers: [{name: web, image: 'web:1'}], resources: {limits: {memory: 1Gi}}}
    expect: allow

  - name: limit-range
    params: {requests: [memory]}
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec: {template: {spec: {containers: [{name: web, image: 'web:1'}]}}}
    expect: allow

  - name: limit-range-of-another-namespace
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop-2}
      spec: {template: {spec: {containers: [{name: web, image: 'web:1'}]}}}
    expect: deny
    rule: limit

  - name: debug-container
    subResource: ephemeralcontainers
    operation: UPDATE
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers: [{name: web, image: 'web:1', resources: {limits: {memory: 1Gi}}}]
        ephemeralContainers: [{name: debug, image: 'busybox:1'}]
    oldObject:
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec: {containers: [{name: web, image: 'web:1', resources: {limits: {memory: 1Gi}}}]}
    expect: allow

  - name: debugging-an-old-violator
    subResource: ephemeralcontainers
    operation: UPDATE
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec: {containers: [{name: web, image: 'web:1'}], ephemeralContainers: [{name: debug, image: 'busybox:1'}]}
    oldObject: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: 'web:1'}]}}
    expect: allow

  - name: pod-that-was-debugged
    operation: UPDATE
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers: [{name: web, image: 'web:1', resources: {limits: {memory: 1Gi}}}]
        ephemeralContainers: [{name: debug, image: 'busybox:1'}]
    oldObject:
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers: [{name: web, image: 'web:1', resources: {limits: {memory: 1Gi}}}]
        ephemeralContainers: [{name: debug, image: 'busybox:1'}]
    expect: allow

  - name: no-request
    params: {requests: [cpu]}
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec: {containers: [{name: web, image: 'web:1', resources: {limits: {memory: 1Gi}}}]}
    expect: deny
    rule: request
    field: 'spec.containers[0].resources.requests.cpu'

  - name: request-from-the-limit
    params: {requests: [memory]}
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: {spec: {containers: [{name: web, image: 'web:1', resources: {limits: {memory: 1Gi}}}]}}}
    expect: allow

  - name: at-the-maximum
    params: {maximum: {memory: 2Gi, cpu: 2}}
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec: {containers: [{name: web, image: 'web:1', resources: {limits: {memory: 2048Mi, cpu: 2000m}}}]}
    expect: allow

  - name: above-the-maximum
    params: {maximum: {memory: 2Gi, cpu: 2}}
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec: {containers: [{name: web, image: 'web:1', resources: {limits: {memory: 3G}}}]}
    expect: deny
    rule: maximum
    field: 'spec.containers[0].resources.limits.memory'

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
    rule: limit

  - name: resized-above-the-maximum
    params: {maximum: {memory: 2Gi}}
    subResource: resize
    operation: UPDATE
    object: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, resources: {limits: {memory: 4Gi}}}]}}
    oldObject: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, resources: {limits: {memory: 1Gi}}}]}}
    expect: deny
    rule: maximum
