# Made from policies/*/policy.yaml by charts/update-shipped-policies.py. Do not edit.
controllerUsers:
- system:kube-controller-manager
- system:serviceaccount:kube-system:*-controller
- system:serviceaccount:*:argo-rollouts
- system:node:*
policies:
- apiVersion: pratique/v1
  kind: Policy
  metadata:
    name: argocd-image-updater
  spec:
    matchConstraints:
      resourceRules:
      - apiGroups:
        - argoproj.io
        apiVersions:
        - '*'
        resources:
        - applications
        - applicationsets
        operations:
        - CREATE
        - UPDATE
      - apiGroups:
        - argocd-image-updater.argoproj.io
        apiVersions:
        - '*'
        resources:
        - imageupdaters
        operations:
        - CREATE
        - UPDATE
    params:
      untaggedTrackedOverride: deny
      strategies:
      - semver
      - newest-build
      - alphabetical
      - digest
- apiVersion: pratique/v1
  kind: Policy
  metadata:
    name: config-connector-boot-image
  spec:
    matchConstraints:
      resourceRules:
      - apiGroups:
        - compute.cnrm.cloud.google.com
        apiVersions:
        - '*'
        resources:
        - computeinstances
        - computedisks
        - computeinstancetemplates
        - computeimages
        operations:
        - CREATE
        - UPDATE
    params:
      allowedProjects: []
      fragileFamilies:
      - cos-*-lts
      - rhel-*-sap-ha
      refuseFamilies: false
      allowedSourcePrefixes: []
- apiVersion: pratique/v1
  kind: Policy
  metadata:
    name: config-connector-version
  spec:
    matchConstraints:
      resourceRules:
      - apiGroups:
        - apps
        apiVersions:
        - v1
        resources:
        - deployments
        - statefulsets
        operations:
        - CREATE
        - UPDATE
      - apiGroups:
        - core.cnrm.cloud.google.com
        apiVersions:
        - '*'
        resources:
        - configconnectorcontexts
        operations:
        - CREATE
        - UPDATE
      - apiGroups:
        - compute.cnrm.cloud.google.com
        apiVersions:
        - '*'
        resources:
        - computeinstances
        - computedisks
        - computeinstancetemplates
        - computeimages
        operations:
        - CREATE
    params:
      operatorUsers:
      - system:serviceaccount:configconnector-operator-system:configconnector-operator
      maxMinorSkew: 1
      minimumVersion: 1.126.0
      belowMinimum: warn
    trustedWriters:
    - operatorUsers
    facts:
      operator:
        apiVersion: apps/v1
        resource: statefulsets
        namespace: configconnector-operator-system
        name: configconnector-operator
      installed:
        apiVersion: v1
        resource: namespaces
        name: cnrm-system
- apiVersion: pratique/v1
  kind: Policy
  metadata:
    name: gardener-agent-version
  spec:
    matchConstraints:
      resourceRules:
      - apiGroups:
        - extensions.gardener.cloud
        apiVersions:
        - '*'
        resources:
        - operatingsystemconfigs
        - operatingsystemconfigs/status
        operations:
        - CREATE
        - UPDATE
    params:
      agentPath: /opt/bin/gardener-node-agent
      initScriptPath: /var/lib/gardener-node-agent/init.sh
      allowedVersions: []
      expectedVersion: ''
    facts:
      clusters:
        apiVersion: extensions.gardener.cloud/v1alpha1
        resource: clusters
- apiVersion: pratique/v1
  kind: Policy
  metadata:
    name: gitops-image-override
  spec:
    matchConstraints:
      resourceRules:
      - apiGroups:
        - kustomize.config.k8s.io
        apiVersions:
        - '*'
        resources:
        - kustomizations
        - components
        operations:
        - CREATE
        - UPDATE
      - apiGroups:
        - kustomize.toolkit.fluxcd.io
        apiVersions:
        - '*'
        resources:
        - kustomizations
        operations:
        - CREATE
        - UPDATE
      - apiGroups:
        - argoproj.io
        apiVersions:
        - '*'
        resources:
        - applications
        - applicationsets
        operations:
        - CREATE
        - UPDATE
- apiVersion: pratique/v1
  kind: Policy
  metadata:
    name: openshift-generated-config
  spec:
    matchConstraints:
      resourceRules:
      - apiGroups:
        - machineconfiguration.openshift.io
        apiVersions:
        - '*'
        resources:
        - machineconfigs
        operations:
        - CREATE
        - UPDATE
        - DELETE
    params:
      coreNames:
      - 00-*
      - 01-*
      - 97-master-generated-kubelet
      - 97-worker-generated-kubelet
      - 97-arbiter-generated-kubelet
      generatedNames:
      - 00-master
      - 00-worker
      - 00-arbiter
      - 01-*-kubelet
      - 01-*-container-runtime
      - 02-*-internalreleaseimage
      - 97-*-generated-*
      - 98-*-generated-*
      - 99-*-generated-*
      trustedUsers:
      - system:serviceaccount:openshift-machine-config-operator:machine-config-controller
      - system:serviceaccount:openshift-machine-config-operator:machine-config-operator
      - system:serviceaccount:kube-system:generic-garbage-collector
    trustedWriters:
    - trustedUsers
    facts:
      master:
        apiVersion: machineconfiguration.openshift.io/v1
        resource: machineconfigs
        name: 00-master
      pools:
        apiVersion: machineconfiguration.openshift.io/v1
        resource: machineconfigpools
- apiVersion: pratique/v1
  kind: Policy
  metadata:
    name: openshift-os-image
  spec:
    matchConstraints:
      resourceRules:
      - apiGroups:
        - machineconfiguration.openshift.io
        apiVersions:
        - '*'
        resources:
        - machineconfigs
        - machineosconfigs
        operations:
        - CREATE
        - UPDATE
    params:
      allowedImages: []
      requireDigest: true
      generatedNames:
      - 00-master
      - 00-worker
      - 00-arbiter
      - 01-*-kubelet
      - 01-*-container-runtime
      - 02-*-internalreleaseimage
      - 97-*-generated-*
      - 98-*-generated-*
      - 99-*-generated-*
      trustedUsers:
      - system:serviceaccount:openshift-machine-config-operator:machine-config-controller
      - system:serviceaccount:openshift-machine-config-operator:machine-config-operator
      - system:serviceaccount:kube-system:generic-garbage-collector
    trustedWriters:
    - trustedUsers
    facts:
      release:
        apiVersion: v1
        resource: configmaps
        namespace: openshift-machine-config-operator
        name: machine-config-osimageurl
- apiVersion: pratique/v1
  kind: Policy
  metadata:
    name: workload-image-tag
  spec:
    matchConstraints:
      resourceRules:
      - apiGroups:
        - ''
        apiVersions:
        - v1
        resources:
        - pods
        - podtemplates
        - replicationcontrollers
        operations:
        - CREATE
        - UPDATE
      - apiGroups:
        - ''
        apiVersions:
        - v1
        resources:
        - pods/ephemeralcontainers
        operations:
        - UPDATE
      - apiGroups:
        - apps
        apiVersions:
        - '*'
        resources:
        - deployments
        - statefulsets
        - daemonsets
        - replicasets
        operations:
        - CREATE
        - UPDATE
      - apiGroups:
        - extensions
        apiVersions:
        - v1beta1
        resources:
        - deployments
        - daemonsets
        - replicasets
        operations:
        - CREATE
        - UPDATE
      - apiGroups:
        - batch
        apiVersions:
        - '*'
        resources:
        - jobs
        - cronjobs
        operations:
        - CREATE
        - UPDATE
      - apiGroups:
        - argoproj.io
        apiVersions:
        - '*'
        resources:
        - rollouts
        operations:
        - CREATE
        - UPDATE
    params:
      refuseLatest: false
      placeholders:
      - image: auto
        container: istio-*
      extraPodSpecs: []
    extraResources: extraPodSpecs
