# The incidents, and the healthy changes that look like them. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: system-upgrade-plan
spec:
  policy: system-upgrade-plan
  facts:
  - {apiVersion: pratique/v1, kind: ClusterVersion, metadata: {name: cluster}, gitVersion: v1.34.3}
  - apiVersion: upgrade.cattle.io/v1
    kind: Plan
    metadata: {name: server-plan, namespace: system-upgrade}
    spec:
      concurrency: 1
      cordon: true
      serviceAccountName: system-upgrade
      nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: In, values: ['true']}]}
      upgrade: {image: rancher/k3s-upgrade}
      channel: https://update.k3s.io/v1-release/channels/stable
  - apiVersion: upgrade.cattle.io/v1
    kind: Plan
    metadata: {name: agent-plan, namespace: system-upgrade}
    spec:
      concurrency: 1
      cordon: true
      serviceAccountName: system-upgrade
      nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: DoesNotExist}]}
      prepare: {image: rancher/k3s-upgrade, args: [prepare, server-plan]}
      upgrade: {image: rancher/k3s-upgrade}
      channel: https://update.k3s.io/v1-release/channels/stable
  cases:
  - name: incident-plan-channel-fell-back
    why: The stable channel resolved to an old release, and the servers were downgraded (k3s-io/k3s issue 14530).
    user: system:serviceaccount:system-upgrade:system-upgrade
    object:
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: apply-server-plan-on-node-1-with-7af95590
        namespace: system-upgrade
        labels:
          upgrade.cattle.io/controller: system-upgrade-controller
          upgrade.cattle.io/node: node-1
          upgrade.cattle.io/plan: server-plan
          upgrade.cattle.io/version: v1.26.3-k3s1
      spec:
        template:
          metadata:
            labels:
              upgrade.cattle.io/controller: system-upgrade-controller
              upgrade.cattle.io/node: node-1
              upgrade.cattle.io/plan: server-plan
              upgrade.cattle.io/version: v1.26.3-k3s1
          spec:
            initContainers: [{name: cordon, image: 'rancher/kubectl:v1.30.3', args: [cordon, node-1]}]
            containers: [{name: upgrade, image: 'rancher/k3s-upgrade:v1.26.3-k3s1'}]
            restartPolicy: Never
    expect: deny
    field: spec.template.spec.containers[0].image

  - name: plan-skips-a-minor
    why: Nothing upstream stops a control plane from skipping 1.35.
    operation: UPDATE
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: server-plan, namespace: system-upgrade}
      spec:
        concurrency: 1
        cordon: true
        serviceAccountName: system-upgrade
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: In, values: ['true']}]}
        upgrade: {image: rancher/k3s-upgrade}
        version: v1.36.2+k3s1
    oldObject:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: server-plan, namespace: system-upgrade}
      spec:
        concurrency: 1
        cordon: true
        serviceAccountName: system-upgrade
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: In, values: ['true']}]}
        upgrade: {image: rancher/k3s-upgrade}
        version: v1.34.3+k3s1
    expect: deny
    field: spec.version

  - name: incident-plan-downgrade
    why: The first server never comes back (rancher/system-upgrade-controller issue 212).
    operation: UPDATE
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: server-plan, namespace: system-upgrade}
      spec:
        concurrency: 1
        cordon: true
        serviceAccountName: system-upgrade
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: In, values: ['true']}]}
        upgrade: {image: rancher/k3s-upgrade}
        version: v1.31.2+k3s1
    oldObject:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: server-plan, namespace: system-upgrade}
      spec:
        concurrency: 1
        cordon: true
        serviceAccountName: system-upgrade
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: In, values: ['true']}]}
        upgrade: {image: rancher/k3s-upgrade}
        version: v1.34.3+k3s1
    expect: deny
    field: spec.version

  - name: plan-version-without-suffix
    why: No such tag exists, and the node is cordoned before the pull fails.
    operation: UPDATE
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: server-plan, namespace: system-upgrade}
      spec:
        concurrency: 1
        cordon: true
        serviceAccountName: system-upgrade
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: In, values: ['true']}]}
        upgrade: {image: rancher/k3s-upgrade}
        version: v1.35.1
    oldObject:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: server-plan, namespace: system-upgrade}
      spec:
        concurrency: 1
        cordon: true
        serviceAccountName: system-upgrade
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: In, values: ['true']}]}
        upgrade: {image: rancher/k3s-upgrade}
        version: v1.34.3+k3s1
    expect: deny
    field: spec.version

  - name: plan-agents-do-not-wait
    why: With no prepare step the agents may pass the servers.
    operation: UPDATE
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: agent-plan, namespace: system-upgrade}
      spec:
        concurrency: 1
        cordon: true
        serviceAccountName: system-upgrade
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: DoesNotExist}]}
        upgrade: {image: rancher/k3s-upgrade}
        version: v1.35.1+k3s1
    oldObject:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: agent-plan, namespace: system-upgrade}
      spec:
        concurrency: 1
        cordon: true
        serviceAccountName: system-upgrade
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: DoesNotExist}]}
        upgrade: {image: rancher/k3s-upgrade}
        version: v1.34.3+k3s1
    expect: warn
    field: spec.version

  - name: plan-reverted
    why: Going back is how a rollout is stopped halfway.
    operation: UPDATE
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: server-plan, namespace: system-upgrade}
      spec:
        concurrency: 1
        cordon: true
        serviceAccountName: system-upgrade
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: In, values: ['true']}]}
        upgrade: {image: rancher/k3s-upgrade}
        version: v1.33.6+k3s1
    oldObject:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: server-plan, namespace: system-upgrade}
      spec:
        concurrency: 1
        cordon: true
        serviceAccountName: system-upgrade
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: In, values: ['true']}]}
        upgrade: {image: rancher/k3s-upgrade}
        version: v1.34.3+k3s1
    expect: warn
    field: spec.version

  - name: plan-next-minor
    why: The ordinary upgrade.
    operation: UPDATE
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: server-plan, namespace: system-upgrade}
      spec:
        concurrency: 1
        cordon: true
        serviceAccountName: system-upgrade
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: In, values: ['true']}]}
        upgrade: {image: rancher/k3s-upgrade}
        version: v1.35.1+k3s1
    oldObject:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: server-plan, namespace: system-upgrade}
      spec:
        concurrency: 1
        cordon: true
        serviceAccountName: system-upgrade
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: In, values: ['true']}]}
        upgrade: {image: rancher/k3s-upgrade}
        version: v1.34.3+k3s1
    expect: allow

  - name: plan-agents-wait
    why: Both plans change in one commit, and the agents wait for the servers.
    operation: UPDATE
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: agent-plan, namespace: system-upgrade}
      spec:
        concurrency: 1
        cordon: true
        serviceAccountName: system-upgrade
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: DoesNotExist}]}
        prepare: {image: rancher/k3s-upgrade, args: [prepare, server-plan]}
        upgrade: {image: rancher/k3s-upgrade}
        version: v1.35.1+k3s1
    oldObject:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: agent-plan, namespace: system-upgrade}
      spec:
        concurrency: 1
        cordon: true
        serviceAccountName: system-upgrade
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: DoesNotExist}]}
        prepare: {image: rancher/k3s-upgrade, args: [prepare, server-plan]}
        upgrade: {image: rancher/k3s-upgrade}
        version: v1.34.3+k3s1
    expect: allow

  - name: plan-agents-catch-up
    why: Lagging agents move up while still below the servers.
    user: system:serviceaccount:system-upgrade:system-upgrade
    object:
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: apply-agent-plan-on-node-1-with-7af95590
        namespace: system-upgrade
        labels:
          upgrade.cattle.io/controller: system-upgrade-controller
          upgrade.cattle.io/node: node-1
          upgrade.cattle.io/plan: agent-plan
          upgrade.cattle.io/version: v1.32.10-k3s1
      spec:
        template:
          metadata:
            labels:
              upgrade.cattle.io/controller: system-upgrade-controller
              upgrade.cattle.io/node: node-1
              upgrade.cattle.io/plan: agent-plan
              upgrade.cattle.io/version: v1.32.10-k3s1
          spec:
            initContainers: [{name: cordon, image: 'rancher/kubectl:v1.30.3', args: [cordon, node-1]}]
            containers: [{name: upgrade, image: 'rancher/k3s-upgrade:v1.32.10-k3s1'}]
            restartPolicy: Never
    expect: allow

  - name: plan-stable-channel
    why: The documented plan; its Jobs are judged once the channel is resolved.
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: server-plan, namespace: system-upgrade}
      spec:
        concurrency: 1
        cordon: true
        serviceAccountName: system-upgrade
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: In, values: ['true']}]}
        upgrade: {image: rancher/k3s-upgrade}
        channel: https://update.k3s.io/v1-release/channels/stable
    expect: allow

  - name: plan-for-the-os
    why: A plan for the operating system has versions of its own.
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: os, namespace: system-upgrade}
      spec:
        concurrency: 1
        cordon: true
        serviceAccountName: system-upgrade
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: In, values: ['true']}]}
        upgrade: {image: ghcr.io/acme/os-upgrade}
        version: v1.11.5
    expect: allow
