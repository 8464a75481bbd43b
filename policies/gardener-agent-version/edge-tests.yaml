# The edges of each rule and parameter, on the smallest objects that show them. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: gardener-agent-version-edges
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
  - name: mismatch-names-both-versions
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /opt/bin/gardener-node-agent, content: {imageRef: {image: 'agent:v1.92.1'}}}]}
    expect: deny
    rule: version-mismatch
    field: spec.files[0].content.imageRef.image
    message: '"v1.92.1", and Gardener v1.92.0'

  - name: version-spellings
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec:
        files:
        - {path: /opt/bin/gardener-node-agent, content: {imageRef: {image: 'agent:1.92.0'}}}
        - {path: /opt/bin/gardener-node-agent, content: {imageRef: {image: 'agent:v1.92.0-dev'}}}
        - {path: /opt/bin/gardener-node-agent, content: {imageRef: {image: 'agent:v1.92.0_a'}}}
    expect: allow

  - name: four-numbers
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /opt/bin/gardener-node-agent, content: {imageRef: {image: 'agent:v1.92.0.1'}}}]}
    expect: warn
    rule: not-a-version
    field: spec.files[0].content.imageRef.image

  - name: two-numbers
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /opt/bin/gardener-node-agent, content: {imageRef: {image: 'agent:v1.92'}}}]}
    expect: warn
    rule: not-a-version
    field: spec.files[0].content.imageRef.image

  - name: letter-after-patch
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /opt/bin/gardener-node-agent, content: {imageRef: {image: 'agent:v1.92.0a'}}}]}
    expect: warn
    rule: not-a-version
    field: spec.files[0].content.imageRef.image

  - name: tag-of-zeroes
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /opt/bin/gardener-node-agent, content: {imageRef: {image: 'agent:v0.0.0-master'}}}]}
    expect: deny
    rule: version-mismatch
    field: spec.files[0].content.imageRef.image

  - name: empty-tag-before-digest
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec:
        files:
        - path: /opt/bin/gardener-node-agent
          content: {imageRef: {image: 'agent:@sha256:3f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d04856'}}
    expect: deny
    rule: untagged
    field: spec.files[0].content.imageRef.image
    message: empty tag

  - name: empty-digest
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /opt/bin/kubelet, content: {imageRef: {image: hyperkube@}}}]}
    expect: deny
    rule: untagged
    field: spec.files[0].content.imageRef.image

  - name: digest-excuses-other-tags
    withoutFacts: true
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec:
        files:
        - path: /opt/bin/gardener-node-agent
          content: {imageRef: {image: 'agent:latest@sha256:3f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d04856'}}
        - path: /opt/bin/gardener-node-agent
          content: {imageRef: {image: 'agent:main@sha256:3f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d04856'}}
    expect: allow

  - name: latest-without-cluster
    withoutFacts: true
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /opt/bin/gardener-node-agent, content: {imageRef: {image: 'agent:latest'}}}]}
    expect: deny
    rule: latest
    field: spec.files[0].content.imageRef.image

  - name: other-file-may-be-latest
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /opt/bin/tool, content: {imageRef: {image: 'tool:latest'}}}]}
    expect: allow

  - name: pinned-version
    params: {allowedVersions: [main, 1.90.0]}
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /opt/bin/gardener-node-agent, content: {imageRef: {image: 'agent:v1.90.0-hotfix'}}}]}
    expect: allow

  - name: pinned-version-without-cluster
    params: {allowedVersions: [v1.90.0]}
    withoutFacts: true
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /opt/bin/gardener-node-agent, content: {imageRef: {image: 'agent:v1.90.0'}}}]}
    expect: allow

  - name: expected-version-replaces-the-fact
    params: {expectedVersion: v1.93.0}
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /opt/bin/gardener-node-agent, content: {imageRef: {image: 'agent:v1.92.0'}}}]}
    expect: deny
    rule: version-mismatch
    field: spec.files[0].content.imageRef.image

  - name: expected-version-without-cluster
    params: {expectedVersion: v1.93.0}
    withoutFacts: true
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /opt/bin/gardener-node-agent, content: {imageRef: {image: 'agent:v1.93.0'}}}]}
    expect: allow

  - name: cluster-without-status
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--fresh}
      spec: {files: [{path: /opt/bin/gardener-node-agent, content: {imageRef: {image: 'agent:v1.92.0'}}}]}
    expect: warn
    rule: version-unknown
    field: spec.files[0].content.imageRef.image

  - name: gardenlet-without-version
    facts:
    - apiVersion: extensions.gardener.cloud/v1alpha1
      kind: Cluster
      metadata: {name: shoot--dev--alpha}
      spec: {shoot: {status: {gardener: {version: 'v0.0.0-master+$Format:%H$'}}}}
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /opt/bin/gardener-node-agent, content: {imageRef: {image: 'agent:v1.92.0'}}}]}
    expect: warn
    rule: version-unknown
    field: spec.files[0].content.imageRef.image

  - name: fact-is-no-version
    facts:
    - apiVersion: extensions.gardener.cloud/v1alpha1
      kind: Cluster
      metadata: {name: shoot--dev--alpha}
      spec: {shoot: {status: {gardener: {version: dev}}}}
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /opt/bin/gardener-node-agent, content: {imageRef: {image: 'agent:v1.92.0'}}}]}
    expect: warn
    rule: version-unknown
    field: spec.files[0].content.imageRef.image

  - name: own-agent-path
    params: {agentPath: /bin/agent}
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /bin/agent, content: {imageRef: {image: 'agent:v1.27.12'}}}]}
    expect: deny
    rule: version-mismatch
    field: spec.files[0].content.imageRef.image

  - name: own-script-path
    params: {initScriptPath: /init.sh}
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /var/lib/gardener-node-agent/init.sh, content: {inline: {data: image="agent"}}}]}
    expect: allow

  - name: plain-script
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /var/lib/gardener-node-agent/init.sh, content: {inline: {data: "#!/bin/bash\r\nimage=\"agent:v1.27.12\"\r\n"}}}]}
    expect: deny
    rule: version-mismatch
    field: spec.files[0].content.inline.data

  - name: script-image-untagged
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /var/lib/gardener-node-agent/init.sh, content: {inline: {data: ctr images mount "agent" "$dir"}}}]}
    expect: deny
    rule: untagged
    field: spec.files[0].content.inline.data

  - name: only-the-first-line-counts
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec:
        files:
        - path: /var/lib/gardener-node-agent/init.sh
          content: {inline: {data: "# image=\"a\"\n  image=\"b\"\nimage=\"agent:v1.92.0\" \"c\"\nimage=\"d\""}}
    expect: allow

  - name: script-with-stray-byte
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /var/lib/gardener-node-agent/init.sh, content: {inline: {encoding: b64, data: IyBjYWbpCmltYWdlPSJhZ2VudDp2MS4yNy4xMiIK}}}]}
    expect: deny
    rule: version-mismatch
    field: spec.files[0].content.inline.data

  - name: script-is-not-base64
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /var/lib/gardener-node-agent/init.sh, content: {inline: {encoding: b64, data: image="agent"}}}]}
    expect: warn
    rule: script-unreadable
    field: spec.files[0].content.inline.data
    message: not valid base64

  - name: script-without-image
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /var/lib/gardener-node-agent/init.sh, content: {inline: {data: 'true'}}}]}
    expect: warn
    rule: script-unreadable
    field: spec.files[0].content.inline.data

  - name: script-image-is-a-variable
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /var/lib/gardener-node-agent/init.sh, content: {inline: {data: "image=\"$1\"\nctr images mount \"agent\""}}}]}
    expect: warn
    rule: script-unreadable
    field: spec.files[0].content.inline.data

  - name: script-quote-never-closes
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /var/lib/gardener-node-agent/init.sh, content: {inline: {data: "image=\"agent\n\""}}}]}
    expect: warn
    rule: script-unreadable
    field: spec.files[0].content.inline.data

  - name: script-without-data
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /var/lib/gardener-node-agent/init.sh, content: {inline: {}}}]}
    expect: warn
    rule: script-unreadable
    field: spec.files[0].content.inline.data

  - name: script-from-secret
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /var/lib/gardener-node-agent/init.sh, content: {secretRef: {name: a}, inline: null}}]}
    expect: allow

  - name: unset-and-odd-files
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec:
        files:
        - {path: /opt/bin/gardener-node-agent, content: {imageRef: {image: ''}}}
        - {path: /opt/bin/gardener-node-agent, content: {imageRef: {image: null}}}
        - null
        - a
        - {path: /opt/bin/gardener-node-agent, content: []}
    expect: allow

  - name: old-image-in-another-list
    operation: UPDATE
    subResource: status
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /opt/bin/gardener-node-agent, content: {imageRef: {image: 'agent:v1.91.3'}}}]}
      status: {extensionFiles: [{path: /opt/bin/gardener-node-agent, content: {imageRef: {image: 'agent:v1.91.3'}}}]}
    oldObject:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /opt/bin/gardener-node-agent, content: {imageRef: {image: 'agent:v1.91.3'}}}]}
    expect: deny
    rule: version-mismatch
    field: status.extensionFiles[0].content.imageRef.image

  - name: old-image-at-another-path
    operation: UPDATE
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /b, content: {imageRef: {image: tool}}}]}
    oldObject:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /a, content: {imageRef: {image: tool}}}]}
    expect: deny
    rule: untagged
    field: spec.files[0].content.imageRef.image

  - name: script-gets-another-stale-image
    operation: UPDATE
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /var/lib/gardener-node-agent/init.sh, content: {inline: {data: 'image="agent:v1.91.0"'}}}]}
    oldObject:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /var/lib/gardener-node-agent/init.sh, content: {inline: {data: 'image="agent:v1.91.3"'}}}]}
    expect: deny
    rule: version-mismatch
    field: spec.files[0].content.inline.data

  - name: delete-is-not-judged
    operation: DELETE
    oldObject:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: web, namespace: shoot--dev--alpha}
      spec: {files: [{path: /opt/bin/gardener-node-agent, content: {imageRef: {image: agent}}}]}
    expect: allow
