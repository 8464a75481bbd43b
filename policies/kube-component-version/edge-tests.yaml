# The edges of each rule and parameter, on the smallest objects that show them. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: kube-component-version-edges
spec:
  policy: kube-component-version
  facts:
  - {apiVersion: pratique/v1, kind: ClusterVersion, metadata: {name: cluster}, gitVersion: v1.34.3}
  cases:
  - name: architecture-and-digest
    object:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: app}
      spec:
        template:
          spec:
            containers:
            - name: main
              image: registry.k8s.io/kube-proxy-arm64:v1.36.0@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
    expect: deny
    rule: proxy-ahead
    message: kube-proxy 1.36 is newer than the API server, which is 1.34

  - name: step-back-from-far-ahead
    operation: UPDATE
    object:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: app}
      spec: {template: {spec: {containers: [{name: main, image: 'registry.k8s.io/kube-proxy:v1.36.0'}]}}}
    oldObject:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: app}
      spec: {template: {spec: {containers: [{name: main, image: 'registry.k8s.io/kube-proxy:v1.37.0'}]}}}
    expect: warn
    rule: proxy-ahead

  - name: last-broken-proxy
    object:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: app}
      spec: {template: {spec: {containers: [{name: main, image: 'registry.k8s.io/kube-proxy:v1.21.14'}]}}}
    expect: deny
    rule: broken-pair

  - name: first-proxy-that-works
    object:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: app}
      spec: {template: {spec: {containers: [{name: main, image: 'registry.k8s.io/kube-proxy:v1.22.0'}]}}}
    expect: warn
    rule: proxy-behind

  - name: step-up-while-broken
    operation: UPDATE
    object:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: app}
      spec: {template: {spec: {containers: [{name: main, image: 'registry.k8s.io/kube-proxy:v1.21.14'}]}}}
    oldObject:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: app}
      spec: {template: {spec: {containers: [{name: main, image: 'registry.k8s.io/kube-proxy:v1.20.15'}]}}}
    expect: warn
    rule: broken-pair

  - name: old-proxy-on-an-old-server
    facts: [{apiVersion: pratique/v1, kind: ClusterVersion, metadata: {name: cluster}, gitVersion: v1.24.17-eks-5e0fdde}]
    object:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: app}
      spec: {template: {spec: {containers: [{name: main, image: 'registry.k8s.io/kube-proxy:v1.21.14'}]}}}
    expect: allow

  - name: proxy-in-a-deployment
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec: {template: {spec: {containers: [{name: main, image: 'registry.k8s.io/kube-proxy:v1.36.0'}]}}}
    expect: allow

  - name: another-program
    object:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: app}
      spec: {template: {spec: {containers: [{name: main, image: 'registry.k8s.io/kube-proxy-exporter:v1.36.0'}]}}}
    expect: allow

  - name: tag-is-no-version
    object:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: app}
      spec: {template: {spec: {containers: [{name: main, image: 'registry.k8s.io/kube-proxy:latest'}]}}}
    expect: allow

  - name: another-major
    object:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: app}
      spec: {template: {spec: {containers: [{name: main, image: 'registry.k8s.io/kube-proxy:v2.40.0'}]}}}
    expect: allow

  - name: substituted-later
    object:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: app}
      spec: {template: {spec: {containers: [{name: main, image: 'registry.k8s.io/kube-proxy:v1.36.0-${BUILD}'}]}}}
    expect: allow

  - name: autoscaler-needs-a-newer-api
    facts: [{apiVersion: pratique/v1, kind: ClusterVersion, metadata: {name: cluster}, gitVersion: v1.33.5+k3s1}]
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec: {template: {spec: {containers: [{name: main, image: 'registry.k8s.io/autoscaling/cluster-autoscaler:v1.35.0'}]}}}
    expect: deny
    rule: broken-pair

  - name: autoscaler-one-ahead
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec: {template: {spec: {containers: [{name: main, image: 'registry.k8s.io/autoscaling/cluster-autoscaler:v1.35.0'}]}}}
    expect: allow

  - name: autoscaler-two-ahead
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec: {template: {spec: {containers: [{name: main, image: 'registry.k8s.io/autoscaling/cluster-autoscaler:v1.36.0'}]}}}
    expect: warn
    rule: autoscaler-skew

  - name: autoscaler-two-behind
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec: {template: {spec: {containers: [{name: main, image: 'registry.k8s.io/autoscaling/cluster-autoscaler:v1.32.0'}]}}}
    expect: warn
    rule: autoscaler-skew

  - name: kubeconfig-in-a-script
    facts: [{apiVersion: pratique/v1, kind: ClusterVersion, metadata: {name: cluster}, gitVersion: v1.32.0}]
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec:
        template:
          spec:
            containers:
            - {name: main, image: 'registry.k8s.io/autoscaling/cluster-autoscaler:v1.35.0', args: [-c, cluster-autoscaler --kubeconfig /k]}
    expect: allow

  - name: kubeconfig-variable
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec:
        template:
          spec:
            containers:
            - {name: main, image: 'registry.k8s.io/autoscaling/cluster-autoscaler:v1.30.0', env: [{name: KUBECONFIG, value: /k}]}
    expect: allow

  - name: cloud-config-is-no-kubeconfig
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec:
        template:
          spec:
            containers:
            - {name: main, image: 'registry.k8s.io/autoscaling/cluster-autoscaler:v1.30.0', args: [--cloud-config=/mnt/kubeconfig]}
    expect: warn

  - name: pair-from-settings
    params: {broken: [{component: cluster-autoscaler, from: 33, upTo: 33}]}
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec: {template: {spec: {containers: [{name: main, image: 'registry.k8s.io/autoscaling/cluster-autoscaler:v1.33.0'}]}}}
    expect: deny
    rule: broken-pair

  - name: unknown-server-only-warns
    withoutFacts: true
    object:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: app}
      spec: {template: {spec: {containers: [{name: main, image: 'registry.k8s.io/kube-proxy:v1.36.0'}]}}}
    expect: warn
    message: version is not known

  - name: other-workloads-need-no-server
    withoutFacts: true
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec: {template: {spec: {containers: [{name: main, image: 'web:1.40'}]}}}
    expect: allow
