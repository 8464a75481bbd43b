# The incidents, and the healthy changes that look like them. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: kube-component-version
spec:
  policy: kube-component-version
  facts:
  - {apiVersion: pratique/v1, kind: ClusterVersion, metadata: {name: cluster}, gitVersion: v1.34.3}
  cases:
  - name: incident-proxy-without-endpoint-slices
    why: It reads an EndpointSlice version that servers stopped serving in 1.25, so Services stop working.
    operation: UPDATE
    object:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: kube-proxy, namespace: kube-system}
      spec:
        selector: {matchLabels: {app: kube-proxy}}
        template:
          metadata: {labels: {app: kube-proxy}}
          spec:
            hostNetwork: true
            containers:
            - name: kube-proxy
              image: 602401143452.dkr.ecr.eu-west-1.amazonaws.com/eks/kube-proxy:v1.21.2-eksbuild.2
              command: [kube-proxy, --config=/var/lib/kube-proxy/config.conf]
    oldObject:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: kube-proxy, namespace: kube-system}
      spec:
        selector: {matchLabels: {app: kube-proxy}}
        template:
          metadata: {labels: {app: kube-proxy}}
          spec:
            hostNetwork: true
            containers:
            - name: kube-proxy
              image: 602401143452.dkr.ecr.eu-west-1.amazonaws.com/eks/kube-proxy:v1.33.3-eksbuild.6
              command: [kube-proxy, --config=/var/lib/kube-proxy/config.conf]
    expect: deny
    field: spec.template.spec.containers[0].image

  - name: proxy-two-ahead
    why: No order of upgrading puts kube-proxy two minors above the API server.
    operation: UPDATE
    object:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: kube-proxy, namespace: kube-system}
      spec:
        selector: {matchLabels: {app: kube-proxy}}
        template:
          metadata: {labels: {app: kube-proxy}}
          spec:
            hostNetwork: true
            containers:
            - name: kube-proxy
              image: registry.k8s.io/kube-proxy:v1.36.1
              command: [kube-proxy, --config=/var/lib/kube-proxy/config.conf]
    oldObject:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: kube-proxy, namespace: kube-system}
      spec:
        selector: {matchLabels: {app: kube-proxy}}
        template:
          metadata: {labels: {app: kube-proxy}}
          spec:
            hostNetwork: true
            containers:
            - name: kube-proxy
              image: registry.k8s.io/kube-proxy:v1.34.3
              command: [kube-proxy, --config=/var/lib/kube-proxy/config.conf]
    expect: deny
    field: spec.template.spec.containers[0].image

  - name: proxy-one-ahead
    why: Unsupported, but this API server may be the last of several to be upgraded.
    operation: UPDATE
    object:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: kube-proxy, namespace: kube-system}
      spec:
        selector: {matchLabels: {app: kube-proxy}}
        template:
          metadata: {labels: {app: kube-proxy}}
          spec:
            hostNetwork: true
            containers:
            - name: kube-proxy
              image: registry.k8s.io/kube-proxy:v1.35.0
              command: [kube-proxy, --config=/var/lib/kube-proxy/config.conf]
    oldObject:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: kube-proxy, namespace: kube-system}
      spec:
        selector: {matchLabels: {app: kube-proxy}}
        template:
          metadata: {labels: {app: kube-proxy}}
          spec:
            hostNetwork: true
            containers:
            - name: kube-proxy
              image: registry.k8s.io/kube-proxy:v1.34.3
              command: [kube-proxy, --config=/var/lib/kube-proxy/config.conf]
    expect: warn
    field: spec.template.spec.containers[0].image

  - name: proxy-catching-up
    why: Still four minors behind, but a step the right way.
    operation: UPDATE
    object:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: kube-proxy, namespace: kube-system}
      spec:
        selector: {matchLabels: {app: kube-proxy}}
        template:
          metadata: {labels: {app: kube-proxy}}
          spec:
            hostNetwork: true
            containers:
            - name: kube-proxy
              image: registry.k8s.io/kube-proxy:v1.30.14
              command: [kube-proxy, --config=/var/lib/kube-proxy/config.conf]
    oldObject:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: kube-proxy, namespace: kube-system}
      spec:
        selector: {matchLabels: {app: kube-proxy}}
        template:
          metadata: {labels: {app: kube-proxy}}
          spec:
            hostNetwork: true
            containers:
            - name: kube-proxy
              image: registry.k8s.io/kube-proxy:v1.29.15
              command: [kube-proxy, --config=/var/lib/kube-proxy/config.conf]
    expect: warn
    field: spec.template.spec.containers[0].image

  - name: autoscaler-left-behind
    why: It simulates the scheduler of eight releases ago.
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: cluster-autoscaler, namespace: kube-system}
      spec:
        selector: {matchLabels: {app: cluster-autoscaler}}
        template:
          metadata: {labels: {app: cluster-autoscaler}}
          spec:
            containers:
            - name: cluster-autoscaler
              image: registry.k8s.io/autoscaling/cluster-autoscaler:v1.26.4
              command: [./cluster-autoscaler, --cloud-provider=aws]
    expect: warn
    field: spec.template.spec.containers[0].image

  - name: proxy-newer-patch
    why: Patch releases do not count.
    operation: UPDATE
    object:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: kube-proxy, namespace: kube-system}
      spec:
        selector: {matchLabels: {app: kube-proxy}}
        template:
          metadata: {labels: {app: kube-proxy}}
          spec:
            hostNetwork: true
            containers:
            - name: kube-proxy
              image: 602401143452.dkr.ecr.eu-west-1.amazonaws.com/eks/kube-proxy:v1.34.6-eksbuild.2
              command: [kube-proxy, --config=/var/lib/kube-proxy/config.conf]
    oldObject:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: kube-proxy, namespace: kube-system}
      spec:
        selector: {matchLabels: {app: kube-proxy}}
        template:
          metadata: {labels: {app: kube-proxy}}
          spec:
            hostNetwork: true
            containers:
            - name: kube-proxy
              image: 602401143452.dkr.ecr.eu-west-1.amazonaws.com/eks/kube-proxy:v1.33.3-eksbuild.6
              command: [kube-proxy, --config=/var/lib/kube-proxy/config.conf]
    expect: allow

  - name: proxy-three-behind
    why: The oldest that is supported.
    object:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: kube-proxy, namespace: kube-system}
      spec:
        selector: {matchLabels: {app: kube-proxy}}
        template:
          metadata: {labels: {app: kube-proxy}}
          spec:
            hostNetwork: true
            containers:
            - name: kube-proxy
              image: registry.k8s.io/kube-proxy:v1.31.13
              command: [kube-proxy, --config=/var/lib/kube-proxy/config.conf]
    expect: allow

  - name: autoscaler-one-behind
    why: The usual state just after the control plane is upgraded.
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: cluster-autoscaler, namespace: kube-system}
      spec:
        selector: {matchLabels: {app: cluster-autoscaler}}
        template:
          metadata: {labels: {app: cluster-autoscaler}}
          spec:
            containers:
            - name: cluster-autoscaler
              image: registry.k8s.io/autoscaling/cluster-autoscaler:v1.33.1
              command: [./cluster-autoscaler, --cloud-provider=aws]
    expect: allow

  - name: autoscaler-of-another-cluster
    why: With a kubeconfig it serves a workload cluster, whose version is not known here.
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: cluster-autoscaler, namespace: fleet}
      spec:
        selector: {matchLabels: {app: cluster-autoscaler}}
        template:
          metadata: {labels: {app: cluster-autoscaler}}
          spec:
            containers:
            - name: cluster-autoscaler
              image: registry.k8s.io/autoscaling/cluster-autoscaler:v1.30.7
              command: [./cluster-autoscaler, --cloud-provider=clusterapi, --kubeconfig=/mnt/kubeconfig/value]
    expect: allow

  - name: autoscaler-proportional
    why: Another program, with its own version numbers.
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: dns-autoscaler, namespace: kube-system}
      spec:
        selector: {matchLabels: {app: dns-autoscaler}}
        template:
          metadata: {labels: {app: dns-autoscaler}}
          spec: {containers: [{name: autoscaler, image: 'registry.k8s.io/cpa/cluster-proportional-autoscaler:v1.9.0'}]}
    expect: allow
