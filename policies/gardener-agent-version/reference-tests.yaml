# Images that are no reference, and the fixes. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: gardener-agent-version-references
spec:
  policy: gardener-agent-version
  facts:
  - apiVersion: extensions.gardener.cloud/v1alpha1
    kind: Cluster
    metadata: {name: shoot}
    spec: {shoot: {status: {gardener: {version: v1.92.0}}}}
  cases:
  - name: empty-digest
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: pool, namespace: shoot}
      spec: {files: [{path: /opt/bin/gardener-node-agent, content: {imageRef: {image: 'agent@sha256:'}}}]}
    expect: deny
    rule: malformed
    field: 'spec.files[0].content.imageRef.image'

  - name: empty-name
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: pool, namespace: shoot}
      spec: {files: [{path: /opt/bin/gardener-node-agent, content: {imageRef: {image: ':v1.92.0'}}}]}
    expect: deny
    rule: malformed
    field: 'spec.files[0].content.imageRef.image'

  - name: nothing-after-the-at-sign
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: pool, namespace: shoot}
      spec: {files: [{path: /opt/bin/gardener-node-agent, content: {imageRef: {image: 'agent:v1.92.0@'}}}]}
    expect: deny
    rule: malformed
    field: 'spec.files[0].content.imageRef.image'

  - name: blank-tag
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: pool, namespace: shoot}
      spec: {files: [{path: /opt/bin/gardener-node-agent, content: {imageRef: {image: 'agent: '}}}]}
    expect: deny
    rule: malformed
    field: 'spec.files[0].content.imageRef.image'

  - name: line-break
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: pool, namespace: shoot}
      spec: {files: [{path: /opt/bin/gardener-node-agent, content: {imageRef: {image: 'agent:v1.92.0

              '}}}]}
    expect: deny
    rule: malformed
    field: 'spec.files[0].content.imageRef.image'

  - name: build-metadata
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: pool, namespace: shoot}
      spec: {files: [{path: /opt/bin/gardener-node-agent, content: {imageRef: {image: 'agent:v1.92.0+a'}}}]}
    expect: deny
    rule: malformed
    field: 'spec.files[0].content.imageRef.image'

  - name: unrendered-tag
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: pool, namespace: shoot}
      spec: {files: [{path: /opt/bin/gardener-node-agent, content: {imageRef: {image: 'agent:<no value>'}}}]}
    expect: deny
    rule: malformed
    field: 'spec.files[0].content.imageRef.image'
    fix: 'agent:v1.92.0'

  - name: another-file
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: pool, namespace: shoot}
      spec: {files: [{path: /opt/bin/kubelet, content: {imageRef: {image: 'hyperkube:%!s(<nil>)'}}}]}
    expect: deny
    rule: malformed
    field: 'spec.files[0].content.imageRef.image'

  - name: in-the-script
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: pool, namespace: shoot}
      spec: {files: [{path: /var/lib/gardener-node-agent/init.sh, content: {inline: {data: 'image=":v1.92.0"'}}}]}
    expect: deny
    rule: malformed

  - name: fix-of-a-wrong-version
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: pool, namespace: shoot}
      spec: {files: [{path: /opt/bin/gardener-node-agent, content: {imageRef: {image: 'example.com/agent:v1.27.12'}}}]}
    expect: deny
    rule: version-mismatch
    fix: 'example.com/agent:v1.92.0'

  - name: fix-of-no-tag
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: pool, namespace: shoot}
      spec: {files: [{path: /opt/bin/gardener-node-agent, content: {imageRef: {image: agent}}}]}
    expect: deny
    rule: untagged
    fix: 'agent:v1.92.0'

  - name: fix-of-latest
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: pool, namespace: shoot}
      spec: {files: [{path: /opt/bin/gardener-node-agent, content: {imageRef: {image: 'agent:latest'}}}]}
    expect: deny
    rule: latest
    fix: 'agent:v1.92.0'

  - name: fix-of-a-script
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: pool, namespace: shoot}
      spec:
        files:
        - path: /var/lib/gardener-node-agent/init.sh
          content: {inline: {data: '#!/bin/bash

        image="agent:v1.27.12"

        '}}
    expect: deny
    rule: version-mismatch
    fix: '#!/bin/bash

    image="agent:v1.92.0"

    '

  - name: fix-of-an-encoded-script
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: pool, namespace: shoot}
      spec:
        files:
        - path: /var/lib/gardener-node-agent/init.sh
          content: {inline: {encoding: b64, data: IyEvYmluL2Jhc2gKaW1hZ2U9ImFnZW50OnYxLjI3LjEyIgo=}}
    expect: deny
    rule: version-mismatch
    fix: IyEvYmluL2Jhc2gKaW1hZ2U9ImFnZW50OnYxLjkyLjAiCg==
