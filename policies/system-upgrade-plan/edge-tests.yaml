# The edges of each rule and parameter, on the smallest objects that show them. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: system-upgrade-plan-edges
spec:
  policy: system-upgrade-plan
  facts:
  - {apiVersion: pratique/v1, kind: ClusterVersion, metadata: {name: cluster}, gitVersion: v1.34.3+k3s1}
  - apiVersion: upgrade.cattle.io/v1
    kind: Plan
    metadata: {name: servers, namespace: default}
    spec:
      nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]}
      upgrade: {image: rancher/k3s-upgrade}
  cases:
  - name: channel-skips-a-minor
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: servers}
      spec:
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]}
        upgrade: {image: rancher/k3s-upgrade}
        channel: https://update.k3s.io/v1-release/channels/v1.36
    expect: deny
    rule: skips-minor
    field: spec.channel

  - name: channel-of-the-next-minor
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: servers}
      spec:
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]}
        upgrade: {image: rancher/k3s-upgrade}
        channel: https://update.k3s.io/v1-release/channels/v1.35
    expect: allow

  - name: version-before-channel
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: servers}
      spec:
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]}
        upgrade: {image: rancher/k3s-upgrade}
        version: v1.35.1+k3s1
        channel: https://update.k3s.io/v1-release/channels/v1.36
    expect: allow

  - name: tag-before-version
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: servers}
      spec:
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]}
        upgrade: {image: 'rancher/k3s-upgrade:v1.36.1-k3s1'}
        version: v1.35.1+k3s1
    expect: deny
    rule: skips-minor
    field: spec.upgrade.image

  - name: tag-is-no-version
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: servers}
      spec:
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]}
        upgrade: {image: 'rancher/k3s-upgrade:latest'}
        version: v1.36.1
    expect: allow

  - name: role-by-label
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: servers}
      spec:
        nodeSelector: {matchLabels: {node-role.kubernetes.io/master: 'true'}}
        upgrade: {image: rancher/k3s-upgrade}
        version: v1.32.1+k3s1
    expect: deny
    rule: downgrade

  - name: etcd-is-a-server
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: servers}
      spec:
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/etcd, operator: Exists}]}
        upgrade: {image: rancher/k3s-upgrade}
        version: v1.32.1+k3s1
    expect: deny
    rule: downgrade

  - name: stale-plan-may-be-edited
    operation: UPDATE
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: servers}
      spec:
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]}
        upgrade: {image: rancher/k3s-upgrade}
        version: v1.32.1+k3s1
        concurrency: 2
    oldObject:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: servers}
      spec:
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]}
        upgrade: {image: rancher/k3s-upgrade}
        version: v1.32.1+k3s1
    expect: warn
    rule: downgrade

  - name: no-role-below
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: servers}
      spec: {nodeSelector: {}, upgrade: {image: rancher/k3s-upgrade}, version: v1.32.1+k3s1}
    expect: allow

  - name: no-role-above
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: servers}
      spec: {nodeSelector: {}, upgrade: {image: rancher/k3s-upgrade}, version: v1.35.1+k3s1}
    expect: allow

  - name: agents-by-not-in
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: servers}
      spec:
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: NotIn}]}
        upgrade: {image: rancher/k3s-upgrade}
        version: v1.35.1+k3s1
    expect: warn
    rule: agents-first

  - name: older-patch
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: servers}
      spec:
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]}
        upgrade: {image: rancher/k3s-upgrade}
        version: v1.34.1+k3s1
    expect: allow

  - name: release-candidate-with-a-dash
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: servers}
      spec:
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]}
        upgrade: {image: rancher/k3s-upgrade}
        version: v1.35.0-rc2-k3s1
    expect: allow

  - name: rke2
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: servers}
      spec:
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]}
        upgrade: {image: mirror.example.com/rancher/rke2-upgrade}
        version: v1.35.1+rke2r1
    expect: allow

  - name: release-of-the-other-distribution
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: servers}
      spec:
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]}
        upgrade: {image: rancher/rke2-upgrade}
        version: v1.35.1+k3s1
    expect: deny
    rule: version-format

  - name: missing-v-has-a-fix
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: servers}
      spec:
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]}
        upgrade: {image: rancher/k3s-upgrade}
        version: 1.35.1+k3s1
    expect: deny
    rule: version-format
    fix: v1.35.1+k3s1

  - name: version-beside-a-digest-is-no-tag
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: servers}
      spec:
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]}
        upgrade: {image: 'rancher/k3s-upgrade@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef'}
        version: v1.35.1
    expect: allow

  - name: substituted-later
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: servers}
      spec:
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]}
        upgrade: {image: rancher/k3s-upgrade}
        version: v1.36.0+${BUILD}
    expect: allow

  - name: job-one-minor-below
    object:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: apply, namespace: default, labels: {upgrade.cattle.io/plan: servers}}
      spec: {template: {spec: {containers: [{name: upgrade, image: 'rancher/k3s-upgrade:v1.33.6-k3s1'}]}}}
    expect: deny
    rule: downgrade

  - name: job-skips-a-minor-with-no-plan
    object:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: apply, namespace: default, labels: {upgrade.cattle.io/plan: gone}}
      spec: {template: {spec: {containers: [{name: upgrade, image: 'rancher/k3s-upgrade:v1.36.1-k3s1'}]}}}
    expect: deny
    rule: skips-minor

  - name: job-of-a-plan-in-another-namespace
    object:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: apply, namespace: other, labels: {upgrade.cattle.io/plan: servers}}
      spec: {template: {spec: {containers: [{name: upgrade, image: 'rancher/k3s-upgrade:v1.33.6-k3s1'}]}}}
    expect: allow

  - name: job-without-the-label
    object:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: apply, namespace: default}
      spec: {template: {spec: {containers: [{name: upgrade, image: 'rancher/k3s-upgrade:v1.36.1-k3s1'}]}}}
    expect: allow

  - name: job-may-be-updated
    operation: UPDATE
    object:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: apply, namespace: default, labels: {upgrade.cattle.io/plan: servers}}
      spec: {template: {spec: {containers: [{name: upgrade, image: 'rancher/k3s-upgrade:v1.33.6-k3s1'}]}}}
    oldObject:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: apply, namespace: default, labels: {upgrade.cattle.io/plan: servers}}
      spec: {template: {spec: {containers: [{name: upgrade, image: 'rancher/k3s-upgrade:v1.33.6-k3s1'}]}}}
    expect: allow

  - name: stable-channel-needs-no-server
    withoutFacts: true
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {name: servers}
      spec:
        nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]}
        upgrade: {image: rancher/k3s-upgrade}
        channel: https://update.k3s.io/v1-release/channels/stable
    expect: allow

  - name: controller-in-kube-system
    why: Its name matches the controllers that other policies tolerate, and its Job would still skip a minor.
    user: system:serviceaccount:kube-system:system-upgrade-controller
    object:
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: apply
        labels: {upgrade.cattle.io/plan: servers}
        ownerReferences: [{apiVersion: upgrade.cattle.io/v1, kind: Plan, name: servers, uid: '1', controller: true}]
      spec: {template: {spec: {containers: [{name: upgrade, image: 'rancher/k3s-upgrade:v1.36.1-k3s1'}]}}}
    expect: deny
    rule: skips-minor
