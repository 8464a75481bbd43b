# The edges of each rule and parameter, on the smallest objects that show them. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: workload-image-tag-edges
spec:
  policy: workload-image-tag
  cases:
  - name: untagged-says-what-was-found
    object: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: c0, image: mongo}]}}
    expect: deny
    rule: untagged
    field: spec.containers[0].image
    message: image "mongo" has no tag or digest

  - name: cronjob
    object:
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: web}
      spec: {jobTemplate: {spec: {template: {spec: {containers: [{name: c0, image: web}]}}}}}
    expect: deny
    rule: untagged
    field: spec.jobTemplate.spec.template.spec.containers[0].image

  - name: statefulset
    object: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: web}, spec: {template: {spec: {containers: [{name: c0, image: web}]}}}}
    expect: deny
    rule: untagged
    field: spec.template.spec.containers[0].image

  - name: retired-api-group
    object: {apiVersion: extensions/v1beta1, kind: Deployment, metadata: {name: web}, spec: {template: {spec: {containers: [{name: c0, image: web}]}}}}
    expect: deny
    rule: untagged
    field: spec.template.spec.containers[0].image

  - name: job-of-another-group
    object: {apiVersion: batch.example.com/v1, kind: Job, metadata: {name: web}, spec: {template: {spec: {containers: [{name: c0, image: web}]}}}}
    expect: allow

  - name: empty-image
    object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {spec: {containers: [{name: c0, image: ''}]}}}}
    expect: deny
    rule: malformed
    field: spec.template.spec.containers[0].image
    message: it is blank

  - name: surrounding-blanks
    object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {spec: {containers: [{name: c0, image: 'web:1 '}]}}}}
    expect: deny
    rule: malformed
    field: spec.template.spec.containers[0].image

  - name: image-is-a-number
    object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {spec: {containers: [{name: c0, image: 5}]}}}}
    expect: deny
    rule: malformed
    field: spec.template.spec.containers[0].image
    message: not a string

  - name: image-is-a-bracketed-placeholder
    object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {spec: {containers: [{name: c0, image: [IMAGE]}]}}}}
    expect: warn
    rule: malformed
    field: spec.template.spec.containers[0].image

  - name: null-image
    object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {spec: {containers: [{name: c0, image: null}]}}}}
    expect: allow

  - name: patch-fragment
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: {spec: {containers: [{name: web, env: []}, {$patch: replace}]}}}
    expect: allow

  - name: no-spec
    object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}}
    expect: allow

  - name: wrongly-typed-spec
    object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: []}}
    expect: allow

  - name: wrongly-typed-lists
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec: {containers: [null, web, []], initContainers: {image: web}, volumes: [{image: web}, 7]}
    expect: allow

  - name: unnamed-container
    object: {apiVersion: v1, kind: Pod, metadata: {name: web, annotations: []}, spec: {containers: [{image: web}]}}
    expect: deny
    rule: untagged
    field: spec.containers[0].image

  - name: stray-template-hides-nothing
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec: {containers: [{name: c0, image: web}], template: {spec: {containers: [{name: c0, image: 'web:1'}]}}}
    expect: deny
    rule: untagged
    field: spec.containers[0].image

  - name: empty-volume-reference
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        template:
          spec: {containers: [{name: c0, image: 'web:1'}], volumes: [{name: a, image: {reference: ''}}, {name: b, image: {}}, {name: c, emptyDir: {}}]}
    expect: allow

  - name: malformed-volume-reference
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: {spec: {containers: [{name: c0, image: 'web:1'}], volumes: [{name: a, emptyDir: {}}, {name: b, image: {reference: 'geo:'}}]}}}
    expect: deny
    rule: malformed
    field: spec.template.spec.volumes[1].image.reference

  - name: latest-refused
    params: {refuseLatest: true}
    object: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: c0, image: 'web:latest'}]}}
    expect: deny
    rule: latest
    field: spec.containers[0].image

  - name: latest-with-digest
    params: {refuseLatest: true}
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers:
        - {name: c0, image: 'web:latest@sha256:3f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d04856'}
        - {name: c1, image: 'web:latest-1'}
    expect: allow

  - name: auto-in-another-container
    object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {spec: {containers: [{name: web, image: auto}]}}}}
    expect: deny
    rule: untagged
    field: spec.template.spec.containers[0].image

  - name: other-image-in-istio-container
    object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {spec: {containers: [{name: istio-proxy, image: proxy}]}}}}
    expect: deny
    rule: untagged
    field: spec.template.spec.containers[0].image

  - name: auto-in-init-container
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: {spec: {containers: [{name: c0, image: 'web:1'}], initContainers: [{name: istio-init, image: auto}]}}}
    expect: allow

  - name: auto-in-pod-template
    object: {apiVersion: v1, kind: PodTemplate, metadata: {name: web}, template: {spec: {containers: [{name: istio-proxy, image: auto}]}}}
    expect: allow

  - name: auto-in-volume
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: {spec: {containers: [{name: c0, image: 'web:1'}], volumes: [{name: istio-data, image: {reference: auto}}]}}}
    expect: deny
    rule: untagged

  - name: own-placeholder-in-template
    params: {placeholders: [{image: INJECTED}]}
    object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {spec: {containers: [{name: c0, image: INJECTED}]}}}}
    expect: allow

  - name: own-placeholder-in-pod
    params: {placeholders: [{image: INJECTED}]}
    object: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: c0, image: INJECTED}]}}
    expect: warn
    rule: placeholder
    field: spec.containers[0].image

  - name: own-placeholders-replace-the-default
    params: {placeholders: [{image: INJECTED}]}
    object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {spec: {containers: [{name: istio-proxy, image: auto}]}}}}
    expect: deny
    rule: untagged

  - name: trigger-by-index
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, annotations: {image.openshift.io/triggers: '[{"fieldPath": "spec.template.spec.containers[1].image"}]'}}
      spec: {template: {spec: {containers: [{name: c0, image: 'web:1'}, {name: c1, image: web}]}}}
    expect: allow

  - name: trigger-fills-empty-image
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, annotations: {image.openshift.io/triggers: '[{"fieldPath": "spec.template.spec.containers[0].image"}]'}}
      spec: {template: {spec: {containers: [{name: c0, image: ''}]}}}
    expect: allow

  - name: trigger-of-another-index
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, annotations: {image.openshift.io/triggers: '[{"fieldPath": "spec.template.spec.containers[10].image"}]'}}
      spec: {template: {spec: {containers: [{name: c0, image: web}]}}}
    expect: deny
    rule: untagged
    field: spec.template.spec.containers[0].image

  - name: trigger-of-init-container
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        annotations:
          image.openshift.io/triggers: '[{"fieldPath": "spec.template.spec.initContainers[?(@.name==\"c0\")].image"}, {"fieldPath": "spec.template.spec.initContainers[1].image"}]'
      spec: {template: {spec: {containers: [{name: c0, image: 'web:1'}], initContainers: [{name: c0, image: ' '}, {name: c1, image: web}]}}}
    expect: allow

  - name: init-trigger-spares-no-container
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, annotations: {image.openshift.io/triggers: '[{"fieldPath": "spec.template.spec.initContainers[0].image"}]'}}
      spec: {template: {spec: {containers: [{name: c0, image: web}]}}}
    expect: deny
    rule: untagged
    field: spec.template.spec.containers[0].image

  - name: container-trigger-spares-no-init
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, annotations: {image.openshift.io/triggers: '[{"fieldPath": "spec.template.spec.containers[0].image"}]'}}
      spec: {template: {spec: {containers: [{name: c0, image: 'web:1'}], initContainers: [{name: c0, image: web}]}}}
    expect: deny
    rule: untagged
    field: spec.template.spec.initContainers[0].image

  - name: trigger-spares-no-malformed-image
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, annotations: {image.openshift.io/triggers: '[{"fieldPath": "spec.template.spec.containers[0].image"}]'}}
      spec: {template: {spec: {containers: [{name: c0, image: 'web:'}]}}}
    expect: deny
    rule: malformed
    field: spec.template.spec.containers[0].image

  - name: trigger-in-pod
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, annotations: {image.openshift.io/triggers: '[{"fieldPath": "spec.template.spec.containers[0].image"}]'}}
      spec: {containers: [{name: c0, image: web}]}
    expect: deny
    rule: untagged
    field: spec.containers[0].image

  - name: trigger-is-not-json
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, annotations: {image.openshift.io/triggers: '[containers[0]'}}
      spec: {template: {spec: {containers: [{name: c0, image: web}]}}}
    expect: deny
    rule: untagged
    field: spec.template.spec.containers[0].image

  - name: trigger-is-not-a-list
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, annotations: {image.openshift.io/triggers: '{"fieldPath":"containers[0]"}'}}
      spec: {template: {spec: {containers: [{name: c0, image: web}]}}}
    expect: deny
    rule: untagged
    field: spec.template.spec.containers[0].image

  - name: trigger-among-odd-items
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, annotations: {image.openshift.io/triggers: '[null,[],{"fieldPath":1},{"fieldPath":"containers[0]"}]'}}
      spec: {template: {spec: {containers: [{name: c0, image: web}]}}}
    expect: allow

  - name: mirror-pod
    user: system:node:worker-1
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, ownerReferences: [{apiVersion: v1, kind: Node, name: web, uid: "1", controller: true}]}
      spec: {containers: [{name: c0, image: web}]}
    expect: warn
    rule: untagged
    field: spec.containers[0].image

  - name: job-of-cronjob
    user: system:kube-controller-manager
    object:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: web, ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: web, uid: "1", controller: true}]}
      spec: {template: {spec: {containers: [{name: c0, image: 'web:'}]}}}
    expect: warn
    rule: malformed
    field: spec.template.spec.containers[0].image

  - name: replicaset-of-rollout
    user: system:serviceaccount:rollouts:argo-rollouts
    object:
      apiVersion: apps/v1
      kind: ReplicaSet
      metadata: {name: web, ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: web, uid: "1", controller: true}]}
      spec: {template: {spec: {containers: [{name: c0, image: web}]}}}
    expect: warn
    rule: untagged
    field: spec.template.spec.containers[0].image

  - name: job-of-analysis-run
    user: system:serviceaccount:rollouts:argo-rollouts
    object:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: web, ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: AnalysisRun, name: web, uid: "1", controller: true}]}
      spec: {template: {spec: {containers: [{name: c0, image: web}]}}}
    expect: warn
    rule: untagged
    field: spec.template.spec.containers[0].image

  - name: controller-without-owner
    user: system:serviceaccount:kube-system:job-controller
    object: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: c0, image: web}]}}
    expect: deny
    rule: untagged
    field: spec.containers[0].image

  - name: owner-that-is-no-controller
    user: system:serviceaccount:kube-system:job-controller
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: web, uid: "1", controller: false}]}
      spec: {containers: [{name: c0, image: web}]}
    expect: deny
    rule: untagged
    field: spec.containers[0].image

  - name: controller-of-another-namespace
    user: system:serviceaccount:default:job-controller
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: web, uid: "1", controller: true}]}
      spec: {containers: [{name: c0, image: web}]}
    expect: deny
    rule: untagged
    field: spec.containers[0].image

  - name: controller-update
    operation: UPDATE
    user: system:serviceaccount:kube-system:job-controller
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: web, uid: "1", controller: true}]}
      spec: {containers: [{name: c0, image: web}]}
    oldObject:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: web, uid: "1", controller: true}]}
      spec: {containers: [{name: c0, image: 'web:1'}]}
    expect: deny
    rule: untagged
    field: spec.containers[0].image

  - name: old-violation-moves
    operation: UPDATE
    object: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: new, image: 'a:1'}, {name: web, image: web}]}}
    oldObject: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: web}]}}
    expect: warn
    rule: untagged
    field: spec.containers[1].image

  - name: old-image-in-new-container
    operation: UPDATE
    object: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: web}, {name: new, image: web}]}}
    oldObject: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: web}]}}
    expect: deny
    rule: untagged
    field: spec.containers[1].image

  - name: status-is-not-judged
    operation: UPDATE
    subResource: status
    object: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: c0, image: web}]}}
    oldObject: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: c0, image: 'web:1'}]}}
    expect: allow

  - name: delete-is-not-judged
    operation: DELETE
    oldObject: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: c0, image: web}]}}
    expect: allow

  - name: extra-kind-through-a-list
    params:
      extraPodSpecs: [{apiGroup: batch.volcano.sh, resource: jobs, path: spec.tasks.template.spec}, {apiGroup: serving.knative.dev, resource: services}]
    object:
      apiVersion: batch.volcano.sh/v1alpha1
      kind: Job
      metadata: {name: web}
      spec: {tasks: [{template: {spec: {containers: [{name: c0, image: 'a:1'}]}}}, {template: {spec: {containers: [{name: c0, image: b}]}}}]}
    expect: deny
    rule: untagged
    field: spec.tasks[1].template.spec.containers[0].image

  - name: extra-kind-without-path
    params:
      extraPodSpecs: [{apiGroup: batch.volcano.sh, resource: jobs, path: spec.tasks.template.spec}, {apiGroup: serving.knative.dev, resource: services}]
    object: {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: web}, spec: {template: {spec: {containers: [{name: c0, image: web}]}}}}
    expect: deny
    rule: untagged
    field: spec.template.spec.containers[0].image

  - name: extra-kind-leaves-its-namesake
    params:
      extraPodSpecs: [{apiGroup: batch.volcano.sh, resource: jobs, path: spec.tasks.template.spec}, {apiGroup: serving.knative.dev, resource: services}]
    object: {apiVersion: batch/v1, kind: Job, metadata: {name: web}, spec: {template: {spec: {containers: [{name: c0, image: web}]}}}}
    expect: deny
    rule: untagged
    field: spec.template.spec.containers[0].image
