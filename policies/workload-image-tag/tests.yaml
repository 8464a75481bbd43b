# The incident and whole objects as clusters send them. The expectations are model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: workload-image-tag
spec:
  policy: workload-image-tag
  cases:
  - name: incident-updater-rendered-deployment
    why: A rename without a tag over a tagless base renders this image, which is what crashed the updater.
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: default}
      spec:
        selector: {matchLabels: {app: web}}
        template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c0, image: some-registry.com/some-image}]}}
    expect: deny
    field: spec.template.spec.containers[0].image

  - name: pod-empty-tag
    why: A chart with an empty tag and no fallback renders a trailing colon that no node can pull.
    object: {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: default}, spec: {containers: [{name: c0, image: 'nginx:'}]}}
    expect: deny
    field: spec.containers[0].image

  - name: pod-port-is-not-a-tag
    why: The only colon belongs to the registry port.
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, namespace: default}
      spec: {containers: [{name: c0, image: 'registry.example.com:5000/web'}]}
    expect: deny
    field: spec.containers[0].image

  - name: pod-empty-tag-before-digest
    why: A digest does not repair an empty tag.
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, namespace: default}
      spec: {containers: [{name: c0, image: 'registry.example.com/shop/web:@sha256:3f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d04856'}]}
    expect: deny
    field: spec.containers[0].image

  - name: pod-short-digest
    why: A sha256 digest needs 64 digits.
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, namespace: default}
      spec: {containers: [{name: c0, image: 'registry.example.com/shop/web@sha256:3f1c9a7be2d048563f1c9a7be2d048563f1c9a7b'}]}
    expect: deny
    field: spec.containers[0].image

  - name: pod-upper-case-path
    why: Repository paths are lower case.
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, namespace: default}
      spec: {containers: [{name: c0, image: 'registry.example.com/Shop/web:1.0'}]}
    expect: deny
    field: spec.containers[0].image

  - name: pod-tag-too-long
    why: A tag has at most 128 characters.
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, namespace: default}
      spec:
        containers:
        - name: c0
          image: registry.example.com/shop/web:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
    expect: deny
    field: spec.containers[0].image

  - name: daemonset-init-untagged
    why: Init containers are pulled like any other.
    object:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: web, namespace: default}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: c0, image: 'registry.example.com/shop/web:1.4.2'}], initContainers: [{name: setup, image: busybox}]}
    expect: deny
    field: spec.template.spec.initContainers[0].image

  - name: replicaset-second-container
    why: Every container counts, not just the first.
    object:
      apiVersion: apps/v1
      kind: ReplicaSet
      metadata: {name: web, namespace: default}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: c0, image: 'registry.example.com/shop/web:1.4.2'}, {name: c1, image: redis}]}
    expect: deny
    field: spec.template.spec.containers[1].image

  - name: replicationcontroller-untagged
    why: The legacy controller carries a pod template too.
    object:
      apiVersion: v1
      kind: ReplicationController
      metadata: {name: web, namespace: default}
      spec: {selector: {app: web}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c0, image: registry.example.com/shop/web}]}}}
    expect: deny
    field: spec.template.spec.containers[0].image

  - name: job-empty-tag
    why: The job would never start.
    object:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: web, namespace: default}
      spec: {template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c0, image: 'registry.example.com/shop/web:'}], restartPolicy: Never}}}
    expect: deny
    field: spec.template.spec.containers[0].image

  - name: podtemplate-untagged
    why: A PodTemplate keeps its template at the top level.
    object:
      apiVersion: v1
      kind: PodTemplate
      metadata: {name: web, namespace: default}
      template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c0, image: registry.example.com/shop/web}]}}
    expect: deny
    field: template.spec.containers[0].image

  - name: rollout-untagged
    why: A Rollout makes pods from its template.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Rollout
      metadata: {name: web, namespace: default}
      spec:
        strategy: {canary: {}}
        selector: {matchLabels: {app: web}}
        template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c0, image: registry.example.com/shop/web}]}}
    expect: deny
    field: spec.template.spec.containers[0].image

  - name: image-volume-untagged
    why: An image volume is pulled like a container image.
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, namespace: default}
      spec:
        containers: [{name: c0, image: 'registry.example.com/shop/web:1.4.2'}]
        volumes: [{name: data, image: {reference: registry.example.com/data/geo}}]
    expect: deny
    field: spec.volumes[0].image.reference

  - name: ephemeral-untagged
    why: A debug container arrives through its own subresource.
    operation: UPDATE
    subResource: ephemeralcontainers
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, namespace: default}
      spec: {containers: [{name: c0, image: 'registry.example.com/shop/web:1.4.2'}], ephemeralContainers: [{name: debug, image: busybox}]}
    oldObject:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, namespace: default}
      spec: {containers: [{name: c0, image: 'registry.example.com/shop/web:1.4.2'}]}
    expect: deny
    field: spec.ephemeralContainers[0].image

  - name: update-to-other-untagged
    why: A different untagged image is a new violation.
    operation: UPDATE
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: default}
      spec:
        selector: {matchLabels: {app: web}}
        template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c0, image: registry.example.com/shop/web-next}]}}
    oldObject:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: default}
      spec:
        selector: {matchLabels: {app: web}}
        template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c0, image: registry.example.com/shop/web}]}}
    expect: deny
    field: spec.template.spec.containers[0].image

  - name: owner-reference-from-user
    why: Anyone can write an ownerReference, so it earns no leniency alone.
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
        namespace: default
        ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: 6f0c1c52-7a55-4c1e-9d55-0d3f5b1a2c11, controller: true}]
      spec: {containers: [{name: c0, image: registry.example.com/shop/web}]}
    expect: deny
    field: spec.containers[0].image

  - name: blank-image-trigger-elsewhere
    why: The trigger fills another container, so this one stays blank.
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        namespace: default
        annotations:
          image.openshift.io/triggers: '[{"from": {"kind": "ImageStreamTag", "name": "web:prod"}, "fieldPath": "spec.template.spec.containers[?(@.name==\"log\")].image"}]'
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: ' '}, {name: log, image: 'registry.example.com/shop/web:1.4.2'}]}
    expect: deny
    field: spec.template.spec.containers[0].image

  - name: update-scales-old-violation
    why: Scaling leaves the existing untagged image as it was.
    operation: UPDATE
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: default}
      spec:
        replicas: 3
        selector: {matchLabels: {app: web}}
        template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c0, image: registry.example.com/shop/web}]}}
    oldObject:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: default}
      spec:
        replicas: 1
        selector: {matchLabels: {app: web}}
        template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c0, image: registry.example.com/shop/web}]}}
    expect: warn
    field: spec.template.spec.containers[0].image

  - name: controller-replaces-pod
    why: Refusing this would drain a workload that predates the policy.
    user: system:serviceaccount:kube-system:replicaset-controller
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
        namespace: default
        ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: 6f0c1c52-7a55-4c1e-9d55-0d3f5b1a2c11, controller: true}]
      spec: {containers: [{name: c0, image: registry.example.com/shop/web}]}
    expect: warn
    field: spec.containers[0].image

  - name: istio-auto-left-in-pod
    why: A pod that still says auto was not injected.
    object: {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: default}, spec: {containers: [{name: istio-proxy, image: auto}]}}
    expect: warn
    field: spec.containers[0].image

  - name: istio-auto-in-template
    why: The injector replaces the placeholder when the pod is made.
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: default}
      spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: istio-proxy, image: auto}]}}}
    expect: allow

  - name: openshift-trigger-by-name
    why: The trigger controller writes the real image.
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        namespace: default
        annotations:
          image.openshift.io/triggers: '[{"from": {"kind": "ImageStreamTag", "name": "web:prod"}, "fieldPath": "spec.template.spec.containers[?(@.name==\"web\")].image"}]'
      spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: ' '}]}}}
    expect: allow

  - name: explicit-latest
    why: An explicit latest is a tag.
    object: {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: default}, spec: {containers: [{name: c0, image: 'nginx:latest'}]}}
    expect: allow

  - name: port-and-tag
    why: The port and the tag are both present.
    object: {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: default}, spec: {containers: [{name: c0, image: 'localhost:5000/web:1.0'}]}}
    expect: allow

  - name: ipv6-and-tag
    why: A bracketed address is a valid host.
    object: {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: default}, spec: {containers: [{name: c0, image: '[2001:db8::1]:5000/web:1.0'}]}}
    expect: allow

  - name: digest-only
    why: A digest pins the image without a tag.
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: default}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: c0, image: 'registry.example.com/shop/web@sha256:3f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d04856'}]
    expect: allow

  - name: sha512-digest
    why: Sha256 is not the only digest algorithm.
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, namespace: default}
      spec:
        containers:
        - name: c0
          image: registry.example.com/shop/web@sha512:3f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d04856
    expect: allow

  - name: upper-case-host-and-tag
    why: Only the path has to be lower case.
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, namespace: default}
      spec: {containers: [{name: c0, image: 'Registry.Example.com/web:RC_1'}]}
    expect: allow

  - name: numeric-tag-like-a-port
    why: Without a slash the number is a tag.
    object: {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: default}, spec: {containers: [{name: c0, image: 'web:5000'}]}}
    expect: allow

  - name: odd-separators-longest-tag
    why: Double underscores, repeated dashes and a 128 character tag are valid.
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, namespace: default}
      spec:
        containers:
        - name: c0
          image: registry.example.com/a__b/c---d.e:_aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
    expect: allow

  - name: ephemeral-tagged
    why: The debug image names a version.
    operation: UPDATE
    subResource: ephemeralcontainers
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, namespace: default}
      spec: {containers: [{name: c0, image: 'registry.example.com/shop/web:1.4.2'}], ephemeralContainers: [{name: debug, image: 'busybox:1.36'}]}
    oldObject:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, namespace: default}
      spec: {containers: [{name: c0, image: 'registry.example.com/shop/web:1.4.2'}]}
    expect: allow

  - name: rollout-workload-ref
    why: The template lives in the referenced Deployment.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Rollout
      metadata: {name: web, namespace: default}
      spec: {strategy: {canary: {}}, selector: {matchLabels: {app: web}}, workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
    expect: allow

  - name: update-adds-tag
    why: The update repairs the image.
    operation: UPDATE
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: default}
      spec:
        selector: {matchLabels: {app: web}}
        template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c0, image: 'registry.example.com/shop/web:1.4.2'}]}}
    oldObject:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: default}
      spec:
        selector: {matchLabels: {app: web}}
        template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c0, image: registry.example.com/shop/web}]}}
    expect: allow

  - name: image-in-env
    why: An environment value is not an image position.
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, namespace: default}
      spec: {containers: [{name: c0, image: 'registry.example.com/shop/web:1.4.2', env: [{name: image, value: busybox}]}]}
    expect: allow
