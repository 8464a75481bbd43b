# Upgrades, rollbacks and stale configs. The expectations are model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: gardener-agent-version-updates
spec:
  policy: gardener-agent-version
  facts:
  - apiVersion: extensions.gardener.cloud/v1alpha1
    kind: Cluster
    metadata: {name: shoot--dev--alpha}
    spec: {shoot: {status: {gardener: {version: v1.92.0}}}}
  - apiVersion: extensions.gardener.cloud/v1alpha1
    kind: Cluster
    metadata: {name: shoot--dev--beta}
    spec: {shoot: {status: {gardener: {version: v1.91.3}}}}
  - apiVersion: extensions.gardener.cloud/v1alpha1
    kind: Cluster
    metadata: {name: shoot--dev--local}
    spec: {shoot: {status: {gardener: {version: v1.150.0-dev}}}}
  - {apiVersion: extensions.gardener.cloud/v1alpha1, kind: Cluster, metadata: {name: shoot--dev--fresh}, spec: {shoot: {}}}
  - apiVersion: extensions.gardener.cloud/v1alpha1
    kind: Cluster
    metadata: {name: kube-system}
    spec: {shoot: {status: {gardener: {version: v1.149.0}}}}
  cases:
  - name: agent-upgrade-writes-kubernetes-version
    why: 'The incident on an existing shoot: a working tag is replaced by a wrong one.'
    operation: UPDATE
    user: system:serviceaccount:garden:gardenlet
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: gardener-node-agent-pool1-5f3a9c1e7b2d4086-original, namespace: shoot--dev--alpha}
      spec:
        type: gardenlinux
        purpose: reconcile
        files:
        - path: /opt/bin/kubelet
          permissions: 493
          content: {imageRef: {image: 'europe-docker.pkg.dev/gardener-project/releases/hyperkube:v1.27.12', filePathInImage: /kubelet}}
        - path: /opt/bin/gardener-node-agent
          permissions: 493
          content:
            imageRef: {image: 'europe-docker.pkg.dev/gardener-project/releases/gardener/node-agent:v1.27.12', filePathInImage: /gardener-node-agent}
    oldObject:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: gardener-node-agent-pool1-5f3a9c1e7b2d4086-original, namespace: shoot--dev--alpha}
      spec:
        type: gardenlinux
        purpose: reconcile
        files:
        - path: /opt/bin/kubelet
          permissions: 493
          content: {imageRef: {image: 'europe-docker.pkg.dev/gardener-project/releases/hyperkube:v1.27.12', filePathInImage: /kubelet}}
        - path: /opt/bin/gardener-node-agent
          permissions: 493
          content:
            imageRef: {image: 'europe-docker.pkg.dev/gardener-project/releases/gardener/node-agent:v1.91.3', filePathInImage: /gardener-node-agent}
    expect: deny
    field: spec.files[1].content.imageRef.image

  - name: extension-file-replaces-agent
    why: Nodes install extension files too, so the status can swap the agent.
    operation: UPDATE
    subResource: status
    user: system:serviceaccount:extension-os-gardenlinux-x7k2p:gardener-extension-os-gardenlinux
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: gardener-node-agent-pool1-5f3a9c1e7b2d4086-original, namespace: shoot--dev--alpha}
      spec:
        type: gardenlinux
        purpose: reconcile
        files:
        - path: /opt/bin/gardener-node-agent
          permissions: 493
          content:
            imageRef: {image: 'europe-docker.pkg.dev/gardener-project/releases/gardener/node-agent:v1.92.0', filePathInImage: /gardener-node-agent}
      status:
        extensionFiles:
        - path: /opt/bin/gardener-node-agent
          permissions: 493
          content:
            imageRef: {image: 'europe-docker.pkg.dev/gardener-project/releases/gardener/node-agent:v1.27.12', filePathInImage: /gardener-node-agent}
    oldObject:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: gardener-node-agent-pool1-5f3a9c1e7b2d4086-original, namespace: shoot--dev--alpha}
      spec:
        type: gardenlinux
        purpose: reconcile
        files:
        - path: /opt/bin/gardener-node-agent
          permissions: 493
          content:
            imageRef: {image: 'europe-docker.pkg.dev/gardener-project/releases/gardener/node-agent:v1.92.0', filePathInImage: /gardener-node-agent}
    expect: deny
    field: status.extensionFiles[0].content.imageRef.image

  - name: stale-agent-annotated-for-migration
    why: Migration only annotates a config that an earlier gardenlet wrote.
    operation: UPDATE
    user: system:serviceaccount:garden:gardenlet
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata:
        name: gardener-node-agent-pool1-5f3a9c1e7b2d4086-original
        namespace: shoot--dev--alpha
        annotations: {gardener.cloud/operation: migrate}
      spec:
        type: gardenlinux
        purpose: reconcile
        files:
        - path: /opt/bin/gardener-node-agent
          permissions: 493
          content:
            imageRef: {image: 'europe-docker.pkg.dev/gardener-project/releases/gardener/node-agent:v1.91.3', filePathInImage: /gardener-node-agent}
    oldObject:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: gardener-node-agent-pool1-5f3a9c1e7b2d4086-original, namespace: shoot--dev--alpha}
      spec:
        type: gardenlinux
        purpose: reconcile
        files:
        - path: /opt/bin/gardener-node-agent
          permissions: 493
          content:
            imageRef: {image: 'europe-docker.pkg.dev/gardener-project/releases/gardener/node-agent:v1.91.3', filePathInImage: /gardener-node-agent}
    expect: warn
    field: spec.files[0].content.imageRef.image

  - name: stale-agent-status-reported
    why: The extension must be able to report on a config that is not yet rewritten.
    operation: UPDATE
    subResource: status
    user: system:serviceaccount:extension-os-gardenlinux-x7k2p:gardener-extension-os-gardenlinux
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: gardener-node-agent-pool1-5f3a9c1e7b2d4086-original, namespace: shoot--dev--alpha}
      spec:
        type: gardenlinux
        purpose: reconcile
        files:
        - path: /opt/bin/gardener-node-agent
          permissions: 493
          content:
            imageRef: {image: 'europe-docker.pkg.dev/gardener-project/releases/gardener/node-agent:v1.91.3', filePathInImage: /gardener-node-agent}
      status: {observedGeneration: 2}
    oldObject:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: gardener-node-agent-pool1-5f3a9c1e7b2d4086-original, namespace: shoot--dev--alpha}
      spec:
        type: gardenlinux
        purpose: reconcile
        files:
        - path: /opt/bin/gardener-node-agent
          permissions: 493
          content:
            imageRef: {image: 'europe-docker.pkg.dev/gardener-project/releases/gardener/node-agent:v1.91.3', filePathInImage: /gardener-node-agent}
      status: {observedGeneration: 1}
    expect: warn
    field: spec.files[0].content.imageRef.image

  - name: stale-agent-moves-in-list
    why: The same file with the same image at a new index is the old violation.
    operation: UPDATE
    user: system:serviceaccount:garden:gardenlet
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: gardener-node-agent-pool1-5f3a9c1e7b2d4086-original, namespace: shoot--dev--alpha}
      spec:
        type: gardenlinux
        purpose: reconcile
        files:
        - path: /opt/bin/kubelet
          permissions: 493
          content: {imageRef: {image: 'europe-docker.pkg.dev/gardener-project/releases/hyperkube:v1.27.12', filePathInImage: /kubelet}}
        - path: /opt/bin/gardener-node-agent
          permissions: 493
          content:
            imageRef: {image: 'europe-docker.pkg.dev/gardener-project/releases/gardener/node-agent:v1.91.3', filePathInImage: /gardener-node-agent}
    oldObject:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: gardener-node-agent-pool1-5f3a9c1e7b2d4086-original, namespace: shoot--dev--alpha}
      spec:
        type: gardenlinux
        purpose: reconcile
        files:
        - path: /opt/bin/gardener-node-agent
          permissions: 493
          content:
            imageRef: {image: 'europe-docker.pkg.dev/gardener-project/releases/gardener/node-agent:v1.91.3', filePathInImage: /gardener-node-agent}
    expect: warn
    field: spec.files[1].content.imageRef.image

  - name: stale-init-script-edited-elsewhere
    why: The script changed but its image did not.
    operation: UPDATE
    user: system:serviceaccount:garden:gardenlet
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: gardener-node-agent-pool1-5f3a9c1e7b2d4086-init, namespace: shoot--dev--alpha}
      spec:
        type: gardenlinux
        purpose: provision
        files:
        - path: /var/lib/gardener-node-agent/init.sh
          permissions: 493
          content:
            inline:
              encoding: b64
              data: IyEvYmluL2Jhc2gKZGlyPSQobWt0ZW1wIC1kKQp1bWFzayAwMjIKaW1hZ2U9ImV1cm9wZS1kb2NrZXIucGtnLmRldi9nYXJkZW5lci1wcm9qZWN0L3JlbGVhc2VzL2dhcmRlbmVyL25vZGUtYWdlbnQ6djEuOTEuMyIKY3RyIGltYWdlcyBwdWxsICIkaW1hZ2UiCmN0ciBpbWFnZXMgbW91bnQgIiRpbWFnZSIgIiRkaXIiCg==
    oldObject:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: gardener-node-agent-pool1-5f3a9c1e7b2d4086-init, namespace: shoot--dev--alpha}
      spec:
        type: gardenlinux
        purpose: provision
        files:
        - path: /var/lib/gardener-node-agent/init.sh
          permissions: 493
          content:
            inline:
              encoding: b64
              data: IyEvYmluL2Jhc2gKZGlyPSQobWt0ZW1wIC1kKQppbWFnZT0iZXVyb3BlLWRvY2tlci5wa2cuZGV2L2dhcmRlbmVyLXByb2plY3QvcmVsZWFzZXMvZ2FyZGVuZXIvbm9kZS1hZ2VudDp2MS45MS4zIgpjdHIgaW1hZ2VzIHB1bGwgIiRpbWFnZSIKY3RyIGltYWdlcyBtb3VudCAiJGltYWdlIiAiJGRpciIK
    expect: warn
    field: spec.files[0].content.inline.data

  - name: agent-incident-repaired
    why: Replacing the wrong tag with the right one must go through.
    operation: UPDATE
    user: system:serviceaccount:garden:gardenlet
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: gardener-node-agent-pool1-5f3a9c1e7b2d4086-original, namespace: shoot--dev--alpha}
      spec:
        type: gardenlinux
        purpose: reconcile
        files:
        - path: /opt/bin/gardener-node-agent
          permissions: 493
          content:
            imageRef: {image: 'europe-docker.pkg.dev/gardener-project/releases/gardener/node-agent:v1.92.0', filePathInImage: /gardener-node-agent}
    oldObject:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: gardener-node-agent-pool1-5f3a9c1e7b2d4086-original, namespace: shoot--dev--alpha}
      spec:
        type: gardenlinux
        purpose: reconcile
        files:
        - path: /opt/bin/gardener-node-agent
          permissions: 493
          content:
            imageRef: {image: 'europe-docker.pkg.dev/gardener-project/releases/gardener/node-agent:v1.27.12', filePathInImage: /gardener-node-agent}
    expect: allow

  - name: agent-rolled-back
    why: A rolled-back gardenlet records its older version first.
    operation: UPDATE
    user: system:serviceaccount:garden:gardenlet
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: gardener-node-agent-pool1-5f3a9c1e7b2d4086-original, namespace: shoot--dev--beta}
      spec:
        type: gardenlinux
        purpose: reconcile
        files:
        - path: /opt/bin/gardener-node-agent
          permissions: 493
          content:
            imageRef: {image: 'europe-docker.pkg.dev/gardener-project/releases/gardener/node-agent:v1.91.3', filePathInImage: /gardener-node-agent}
    oldObject:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: gardener-node-agent-pool1-5f3a9c1e7b2d4086-original, namespace: shoot--dev--beta}
      spec:
        type: gardenlinux
        purpose: reconcile
        files:
        - path: /opt/bin/gardener-node-agent
          permissions: 493
          content:
            imageRef: {image: 'europe-docker.pkg.dev/gardener-project/releases/gardener/node-agent:v1.92.0', filePathInImage: /gardener-node-agent}
    expect: allow
