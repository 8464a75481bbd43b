apiVersion: pratique/v1
kind: Test
metadata: {name: t}
spec:
  policy: workload-image-tag
  facts: [{apiVersion: v1, kind: Namespace, metadata: {name: a}}]
  cases:
  - name: c
    operation: UPDATE
    resource: v1/pods
    groups: [g]
    params: {refuseLatest: true}
    object: &pod
      apiVersion: v1
      kind: Pod
      metadata: {generateName: a-}
      spec:
        resources: {limits: {cpu: 1e3}}
        containers: [{name: a, image: web, resources: {limits: {cpu: 0.5, memory: 1.5Gi}}}]
    oldObject: *pod
    expect: warn
    rule: untagged
