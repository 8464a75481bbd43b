# The incidents, and the healthy changes that look like them. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: retired-image-source
spec:
  policy: retired-image-source
  cases:
  - name: incident-retired-rbac-proxy
    why: The repository was emptied, so a fresh install never starts (kubero-dev/kubero issue 735).
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: widget-controller-manager, namespace: widget-system}
      spec:
        selector: {matchLabels: {app: widget-controller-manager}}
        template:
          metadata: {labels: {app: widget-controller-manager}}
          spec:
            containers:
            - {name: manager, image: 'ghcr.io/acme/widget-operator:v0.9.2'}
            - {name: kube-rbac-proxy, image: 'gcr.io/kubebuilder/kube-rbac-proxy:v0.13.1', args: ['--secure-listen-address=0.0.0.0:8443']}
    expect: deny
    field: spec.template.spec.containers[1].image

  - name: retired-rbac-proxy-upgrade
    why: The stored object already pulls from there, perhaps through a mirror, so another tag only warns.
    operation: UPDATE
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: widget-controller-manager, namespace: widget-system}
      spec:
        selector: {matchLabels: {app: widget-controller-manager}}
        template:
          metadata: {labels: {app: widget-controller-manager}}
          spec:
            containers:
            - {name: manager, image: 'ghcr.io/acme/widget-operator:v0.10.0'}
            - {name: kube-rbac-proxy, image: 'gcr.io/kubebuilder/kube-rbac-proxy:v0.15.0', args: ['--secure-listen-address=0.0.0.0:8443']}
    oldObject:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: widget-controller-manager, namespace: widget-system}
      spec:
        selector: {matchLabels: {app: widget-controller-manager}}
        template:
          metadata: {labels: {app: widget-controller-manager}}
          spec:
            containers:
            - {name: manager, image: 'ghcr.io/acme/widget-operator:v0.9.2'}
            - {name: kube-rbac-proxy, image: 'gcr.io/kubebuilder/kube-rbac-proxy:v0.13.1', args: ['--secure-listen-address=0.0.0.0:8443']}
    expect: warn
    field: spec.template.spec.containers[1].image

  - name: retired-rbac-proxy-put-back
    why: An old manifest undoes the move to a live registry.
    operation: UPDATE
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: widget-controller-manager, namespace: widget-system}
      spec:
        selector: {matchLabels: {app: widget-controller-manager}}
        template:
          metadata: {labels: {app: widget-controller-manager}}
          spec:
            containers:
            - {name: manager, image: 'ghcr.io/acme/widget-operator:v0.9.2'}
            - {name: kube-rbac-proxy, image: 'gcr.io/kubebuilder/kube-rbac-proxy:v0.16.0', args: ['--secure-listen-address=0.0.0.0:8443']}
    oldObject:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: widget-controller-manager, namespace: widget-system}
      spec:
        selector: {matchLabels: {app: widget-controller-manager}}
        template:
          metadata: {labels: {app: widget-controller-manager}}
          spec:
            containers:
            - {name: manager, image: 'ghcr.io/acme/widget-operator:v0.9.2'}
            - name: kube-rbac-proxy
              image: registry.k8s.io/kubebuilder/kube-rbac-proxy:v0.16.0
              args: ['--secure-listen-address=0.0.0.0:8443']
    expect: deny
    field: spec.template.spec.containers[1].image

  - name: incident-retired-bitnami-tag
    why: Versioned tags left this namespace in 2025, but many clusters rewrite or cache them.
    object:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db-postgresql, namespace: shop}
      spec:
        selector: {matchLabels: {app: db-postgresql}}
        template:
          metadata: {labels: {app: db-postgresql}}
          spec: {containers: [{name: postgresql, image: 'docker.io/bitnami/postgresql:16.4.0-debian-12-r14'}]}
        serviceName: db-postgresql
    expect: warn
    field: spec.template.spec.containers[0].image

  - name: retired-frozen-registry
    why: The old host has had no new image since April 2023.
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: metrics-server, namespace: kube-system}
      spec:
        selector: {matchLabels: {app: metrics-server}}
        template:
          metadata: {labels: {app: metrics-server}}
          spec: {containers: [{name: metrics-server, image: 'k8s.gcr.io/metrics-server/metrics-server:v0.6.1'}]}
    expect: warn
    field: spec.template.spec.containers[0].image

  - name: retired-rbac-proxy-new-host
    why: The same path on the host that still serves it.
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: widget-controller-manager, namespace: widget-system}
      spec:
        selector: {matchLabels: {app: widget-controller-manager}}
        template:
          metadata: {labels: {app: widget-controller-manager}}
          spec:
            containers:
            - {name: manager, image: 'ghcr.io/acme/widget-operator:v0.9.2'}
            - name: kube-rbac-proxy
              image: registry.k8s.io/kubebuilder/kube-rbac-proxy:v0.16.0
              args: ['--secure-listen-address=0.0.0.0:8443']
    expect: allow

  - name: retired-copy-in-own-registry
    why: A private copy keeps the old name inside its path.
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: widget-controller-manager, namespace: widget-system}
      spec:
        selector: {matchLabels: {app: widget-controller-manager}}
        template:
          metadata: {labels: {app: widget-controller-manager}}
          spec:
            containers:
            - {name: manager, image: 'ghcr.io/acme/widget-operator:v0.9.2'}
            - name: kube-rbac-proxy
              image: harbor.example.com/gcr.io/kubebuilder/kube-rbac-proxy:v0.13.1
              args: ['--secure-listen-address=0.0.0.0:8443']
    expect: allow

  - name: retired-bitnami-legacy
    why: This is where the tags went.
    object:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db-postgresql, namespace: shop}
      spec:
        selector: {matchLabels: {app: db-postgresql}}
        template:
          metadata: {labels: {app: db-postgresql}}
          spec: {containers: [{name: postgresql, image: 'docker.io/bitnamilegacy/postgresql:16.4.0-debian-12-r14'}]}
        serviceName: db-postgresql
    expect: allow

  - name: retired-bitnami-digest
    why: The runtime pulls by the digest, and only tags are known to be gone.
    object:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db-postgresql, namespace: shop}
      spec:
        selector: {matchLabels: {app: db-postgresql}}
        template:
          metadata: {labels: {app: db-postgresql}}
          spec:
            containers:
            - name: postgresql
              image: docker.io/bitnami/postgresql:17.6.0@sha256:d80dc0a202c84e8fa4dcb3023143dff30cb5d99dae8c4731d84dab05aab52efb
        serviceName: db-postgresql
    expect: allow

  - name: retired-sealed-secrets
    why: Sealed Secrets is a separate project that shares the namespace.
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: sealed-secrets-controller, namespace: kube-system}
      spec:
        selector: {matchLabels: {app: sealed-secrets-controller}}
        template:
          metadata: {labels: {app: sealed-secrets-controller}}
          spec: {containers: [{name: controller, image: 'docker.io/bitnami/sealed-secrets-controller:0.32.2'}]}
    expect: allow
