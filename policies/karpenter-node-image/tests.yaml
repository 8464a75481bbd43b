# The incidents, and the healthy changes that look like them. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: karpenter-node-image
spec:
  policy: karpenter-node-image
  facts:
  - {apiVersion: pratique/v1, kind: ClusterVersion, metadata: {name: cluster}, gitVersion: v1.34.3}
  cases:
  - name: incident-ami-latest
    why: A bad release replaces every node unasked (aws/karpenter-provider-aws issue 6050).
    object:
      apiVersion: karpenter.k8s.aws/v1
      kind: EC2NodeClass
      metadata: {name: default}
      spec:
        amiSelectorTerms: [{alias: al2023@latest}]
        role: KarpenterNodeRole-prod
        subnetSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
        securityGroupSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
    expect: warn
    field: spec.amiSelectorTerms[0].alias

  - name: incident-ami-next-minor
    why: Karpenter at once replaces the nodes with kubelets newer than the API server (kubernetes-sigs/karpenter issue 1655).
    operation: UPDATE
    object:
      apiVersion: karpenter.k8s.aws/v1
      kind: EC2NodeClass
      metadata: {name: default}
      spec:
        amiFamily: AL2023
        amiSelectorTerms: [{name: amazon-eks-node-al2023-x86_64-standard-1.35-v20260209}]
        role: KarpenterNodeRole-prod
        subnetSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
        securityGroupSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
    oldObject:
      apiVersion: karpenter.k8s.aws/v1
      kind: EC2NodeClass
      metadata: {name: default}
      spec:
        amiFamily: AL2023
        amiSelectorTerms: [{name: amazon-eks-node-al2023-x86_64-standard-1.34-v20251103}]
        role: KarpenterNodeRole-prod
        subnetSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
        securityGroupSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
    expect: deny
    field: spec.amiSelectorTerms[0].name

  - name: incident-ami-any-minor
    why: The newest AMI of any Kubernetes version wins (aws/karpenter-provider-aws issue 7731).
    object:
      apiVersion: karpenter.k8s.aws/v1
      kind: EC2NodeClass
      metadata: {name: default}
      spec:
        amiFamily: AL2023
        amiSelectorTerms: [{name: amazon-eks-node-*-nvidia-*}]
        role: KarpenterNodeRole-prod
        subnetSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
        securityGroupSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
    expect: deny
    field: spec.amiSelectorTerms[0].name

  - name: ami-alias-without-v
    why: The CRD accepts it, and no such parameter exists.
    operation: UPDATE
    object:
      apiVersion: karpenter.k8s.aws/v1
      kind: EC2NodeClass
      metadata: {name: default}
      spec:
        amiSelectorTerms: [{alias: al2023@20251103}]
        role: KarpenterNodeRole-prod
        subnetSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
        securityGroupSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
    oldObject:
      apiVersion: karpenter.k8s.aws/v1
      kind: EC2NodeClass
      metadata: {name: default}
      spec:
        amiSelectorTerms: [{alias: al2023@v20251023}]
        role: KarpenterNodeRole-prod
        subnetSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
        securityGroupSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
    expect: deny
    field: spec.amiSelectorTerms[0].alias

  - name: ami-al2-after-its-end
    why: The controller refuses al2 aliases from 1.33 on, but only after they are stored.
    object:
      apiVersion: karpenter.k8s.aws/v1
      kind: EC2NodeClass
      metadata: {name: default}
      spec:
        amiSelectorTerms: [{alias: al2@v20250920}]
        role: KarpenterNodeRole-prod
        subnetSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
        securityGroupSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
    expect: deny
    field: spec.amiSelectorTerms[0].alias

  - name: ami-next-minor-prepared
    why: A new class may wait unused for the upgrade.
    object:
      apiVersion: karpenter.k8s.aws/v1
      kind: EC2NodeClass
      metadata: {name: default}
      spec:
        amiFamily: AL2023
        amiSelectorTerms: [{name: amazon-eks-node-al2023-x86_64-standard-1.35-v20260209}]
        role: KarpenterNodeRole-prod
        subnetSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
        securityGroupSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
    expect: warn
    field: spec.amiSelectorTerms[0].name

  - name: ami-pinned-alias
    why: A pinned alias follows the version of the cluster.
    operation: UPDATE
    object:
      apiVersion: karpenter.k8s.aws/v1
      kind: EC2NodeClass
      metadata: {name: default}
      spec:
        amiSelectorTerms: [{alias: al2023@v20251103}]
        role: KarpenterNodeRole-prod
        subnetSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
        securityGroupSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
    oldObject:
      apiVersion: karpenter.k8s.aws/v1
      kind: EC2NodeClass
      metadata: {name: default}
      spec:
        amiSelectorTerms: [{alias: al2023@v20251023}]
        role: KarpenterNodeRole-prod
        subnetSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
        securityGroupSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
    expect: allow

  - name: ami-bottlerocket-without-v
    why: For Bottlerocket the v is optional, and 1.49 is not a Kubernetes version.
    object:
      apiVersion: karpenter.k8s.aws/v1
      kind: EC2NodeClass
      metadata: {name: default}
      spec:
        amiSelectorTerms: [{alias: bottlerocket@1.49.0}]
        role: KarpenterNodeRole-prod
        subnetSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
        securityGroupSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
    expect: allow

  - name: ami-windows-latest
    why: Windows aliases cannot be pinned.
    object:
      apiVersion: karpenter.k8s.aws/v1
      kind: EC2NodeClass
      metadata: {name: default}
      spec:
        amiSelectorTerms: [{alias: windows2022@latest}]
        role: KarpenterNodeRole-prod
        subnetSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
        securityGroupSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
    expect: allow

  - name: ami-follows-control-plane
    why: The nodes move up after the API server.
    operation: UPDATE
    object:
      apiVersion: karpenter.k8s.aws/v1
      kind: EC2NodeClass
      metadata: {name: default}
      spec:
        amiFamily: AL2023
        amiSelectorTerms: [{name: amazon-eks-node-al2023-x86_64-standard-1.34-v20251103}]
        role: KarpenterNodeRole-prod
        subnetSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
        securityGroupSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
    oldObject:
      apiVersion: karpenter.k8s.aws/v1
      kind: EC2NodeClass
      metadata: {name: default}
      spec:
        amiFamily: AL2023
        amiSelectorTerms: [{name: amazon-eks-node-al2023-x86_64-standard-1.33-v20251103}]
        role: KarpenterNodeRole-prod
        subnetSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
        securityGroupSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
    expect: allow

  - name: ami-own-name
    why: The numbers in a private name are not ours to read.
    object:
      apiVersion: karpenter.k8s.aws/v1
      kind: EC2NodeClass
      metadata: {name: default}
      spec:
        amiFamily: AL2023
        amiSelectorTerms: [{name: acme-golden-1.40-20251101, owner: self}]
        role: KarpenterNodeRole-prod
        subnetSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
        securityGroupSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
    expect: allow
