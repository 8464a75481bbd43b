# Kubelets on either side of the supported skew. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: kubelet-version
spec:
  policy: kubelet-version
  facts:
  - {apiVersion: pratique/v1, kind: ClusterVersion, metadata: {name: cluster}, gitVersion: v1.34.3}
  cases:
  - name: one-ahead
    object: {apiVersion: v1, kind: Node, metadata: {name: worker}, status: {nodeInfo: {kubeletVersion: v1.35.0}}}
    expect: deny
    rule: ahead
    field: status.nodeInfo.kubeletVersion
    message: kubelet 1.35 is newer than the API server, which is 1.34

  - name: newer-patch
    object: {apiVersion: v1, kind: Node, metadata: {name: worker}, status: {nodeInfo: {kubeletVersion: v1.34.9+k3s1}}}
    expect: allow

  - name: three-behind
    object: {apiVersion: v1, kind: Node, metadata: {name: worker}, status: {nodeInfo: {kubeletVersion: v1.31.9-eks-5d632ec}}}
    expect: allow

  - name: left-behind-by-an-upgrade
    facts: [{apiVersion: pratique/v1, kind: ClusterVersion, metadata: {name: cluster}, gitVersion: v1.35.0}]
    object: {apiVersion: v1, kind: Node, metadata: {name: worker}, status: {nodeInfo: {kubeletVersion: v1.31.9-eks-5d632ec}}}
    expect: deny
    rule: behind

  - name: no-version
    object: {apiVersion: v1, kind: Node, metadata: {name: worker}, status: {nodeInfo: {kubeletVersion: dev}}}
    expect: allow

  - name: no-status
    withoutFacts: true
    object: {apiVersion: v1, kind: Node, metadata: {name: worker}}
    expect: allow

  - name: unknown-server-only-warns
    withoutFacts: true
    object: {apiVersion: v1, kind: Node, metadata: {name: worker}, status: {nodeInfo: {kubeletVersion: v1.35.0}}}
    expect: warn
    message: version is not known
