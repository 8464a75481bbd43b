# The edges of each rule and parameter, on the smallest objects that show them. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: config-connector-boot-image-edges
spec:
  policy: config-connector-boot-image
  cases:
  - name: every-form
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstanceTemplate
      metadata: {name: web}
      spec:
        disk:
        - {sourceImageRef: {external: global/images/a}}
        - {sourceImageRef: {external: 'example.com:shop/A_1'}}
        - {sourceImageRef: {external: 'projects/example.com:shop/global/images/a'}}
        - {sourceImageRef: {external: //compute.googleapis.com/projects/p/global/images/family/a}}
    expect: allow

  - name: empty-value
    object: {apiVersion: compute.cnrm.cloud.google.com/v1beta1, kind: ComputeDisk, metadata: {name: web}, spec: {imageRef: {external: ''}}}
    expect: deny
    rule: malformed
    field: spec.imageRef.external

  - name: number
    object: {apiVersion: compute.cnrm.cloud.google.com/v1beta1, kind: ComputeDisk, metadata: {name: web}, spec: {imageRef: {external: 7}}}
    expect: deny
    rule: malformed
    field: spec.imageRef.external

  - name: project-in-capitals
    object: {apiVersion: compute.cnrm.cloud.google.com/v1beta1, kind: ComputeDisk, metadata: {name: web}, spec: {imageRef: {external: Shop/a}}}
    expect: deny
    rule: malformed
    field: spec.imageRef.external

  - name: project-and-family
    object: {apiVersion: compute.cnrm.cloud.google.com/v1beta1, kind: ComputeDisk, metadata: {name: web}, spec: {imageRef: {external: shop/family/a}}}
    expect: deny
    rule: malformed
    field: spec.imageRef.external

  - name: empty-family
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeDisk
      metadata: {name: web}
      spec: {imageRef: {external: projects/p/global/images/family/}}
    expect: deny
    rule: malformed
    field: spec.imageRef.external

  - name: prefix-without-slash
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeDisk
      metadata: {name: web}
      spec: {imageRef: {external: myprojects/p/global/images/a}}
    expect: deny
    rule: malformed
    field: spec.imageRef.external

  - name: prefix-without-project
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeDisk
      metadata: {name: web}
      spec: {imageRef: {external: 'https://example.com/global/images/a'}}
    expect: deny
    rule: malformed
    field: spec.imageRef.external

  - name: trailing-line-break
    object: {apiVersion: compute.cnrm.cloud.google.com/v1beta1, kind: ComputeDisk, metadata: {name: web}, spec: {imageRef: {external: "debian-12\n"}}}
    expect: deny
    rule: malformed
    field: spec.imageRef.external

  - name: file-name
    object: {apiVersion: compute.cnrm.cloud.google.com/v1beta1, kind: ComputeDisk, metadata: {name: web}, spec: {imageRef: {external: disk.tar.gz}}}
    expect: deny
    rule: malformed
    field: spec.imageRef.external

  - name: image-from-image
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeImage
      metadata: {name: web}
      spec: {sourceImageRef: {external: 'gs://a/b'}}
    expect: deny
    rule: malformed
    field: spec.sourceImageRef.external

  - name: odd-fields
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstanceTemplate
      metadata: {name: web}
      spec: {disk: [null, a, {sourceImageRef: a b}, {sourceImageRef: {external: null}}]}
    expect: allow

  - name: allowed-projects
    params: {allowedProjects: [shop-*]}
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstanceTemplate
      metadata: {name: web}
      spec:
        disk:
        - {sourceImageRef: {external: shop-prod/a}}
        - {sourceImageRef: {external: 'https://a/projects/shop-dev/global/images/family/a'}}
        - {sourceImageRef: {external: family/a}}
        - {sourceImageRef: {external: global/images/a}}
        - {sourceImageRef: {external: a}}
    expect: allow

  - name: other-project
    params: {allowedProjects: [shop-*]}
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeDisk
      metadata: {name: web}
      spec: {imageRef: {external: debian-cloud/debian-12}}
    expect: deny
    rule: project
    field: spec.imageRef.external

  - name: other-project-behind-allowed-prefix
    params: {allowedProjects: [shop-*]}
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeDisk
      metadata: {name: web}
      spec: {imageRef: {external: projects/shop-prod/projects/other/global/images/a}}
    expect: deny
    rule: project
    field: spec.imageRef.external
    message: '"other"'

  - name: fragile-family-in-full
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeDisk
      metadata: {name: web}
      spec: {imageRef: {external: projects/cos-cloud/global/images/family/cos-101-lts}}
    expect: warn
    rule: fragile-family
    field: spec.imageRef.external

  - name: fragile-family-in-template
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstanceTemplate
      metadata: {name: web}
      spec: {disk: [{sourceImageRef: {external: cos-cloud/cos-81-lts}}]}
    expect: allow

  - name: own-fragile-family
    params: {fragileFamilies: ['*-lts']}
    object: {apiVersion: compute.cnrm.cloud.google.com/v1beta1, kind: ComputeDisk, metadata: {name: web}, spec: {imageRef: {external: base-lts}}}
    expect: warn
    rule: fragile-family
    field: spec.imageRef.external

  - name: families-refused
    params: {refuseFamilies: true}
    object: {apiVersion: compute.cnrm.cloud.google.com/v1beta1, kind: ComputeDisk, metadata: {name: web}, spec: {imageRef: {external: family/debian-12}}}
    expect: deny
    rule: family
    field: spec.imageRef.external

  - name: fragile-family-refused
    params: {refuseFamilies: true}
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeDisk
      metadata: {name: web}
      spec: {imageRef: {external: cos-cloud/cos-81-lts}}
    expect: deny
    rule: fragile-family
    field: spec.imageRef.external

  - name: exact-image-with-families-refused
    params: {refuseFamilies: true}
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeDisk
      metadata: {name: web}
      spec: {imageRef: {external: projects/family/global/images/a}}
    expect: allow

  - name: template-unchanged
    operation: UPDATE
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstanceTemplate
      metadata: {name: web}
      spec: {disk: [{sourceImageRef: {external: a}}, {boot: false}]}
    oldObject:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstanceTemplate
      metadata: {name: web}
      spec: {disk: [{sourceImageRef: {external: a}}, {boot: false}]}
    expect: allow

  - name: template-second-disk-changed
    operation: UPDATE
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstanceTemplate
      metadata: {name: web}
      spec: {disk: [{sourceImageRef: {external: a}}, {sourceImageRef: {external: c}}]}
    oldObject:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstanceTemplate
      metadata: {name: web}
      spec: {disk: [{sourceImageRef: {external: a}}, {sourceImageRef: {external: b}}]}
    expect: warn
    rule: template-changed
    field: spec.disk[1].sourceImageRef.external
    message: from "b" to "c"

  - name: template-image-removed
    operation: UPDATE
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstanceTemplate
      metadata: {name: web}
      spec: {disk: [{sourceImageRef: {external: a}}, {boot: false}]}
    oldObject:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstanceTemplate
      metadata: {name: web}
      spec: {disk: [{sourceImageRef: {external: a}}, {sourceImageRef: {external: b}}]}
    expect: warn
    rule: template-changed
    field: spec.disk[1].sourceImageRef.external

  - name: template-changed-to-malformed
    operation: UPDATE
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstanceTemplate
      metadata: {name: web}
      spec: {disk: [{sourceImageRef: {external: 'gs://a/b'}}]}
    oldObject:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstanceTemplate
      metadata: {name: web}
      spec: {disk: [{sourceImageRef: {external: a}}]}
    expect: deny
    rule: malformed
    field: spec.disk[0].sourceImageRef.external

  - name: allowed-source
    params: {allowedSourcePrefixes: ['https://storage.googleapis.com/shop/']}
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeImage
      metadata: {name: web}
      spec: {rawDisk: {source: 'https://storage.googleapis.com/shop/a.tar.gz'}}
    expect: allow

  - name: other-source
    params: {allowedSourcePrefixes: ['https://storage.googleapis.com/shop/']}
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeImage
      metadata: {name: web}
      spec: {rawDisk: {source: 'https://storage.googleapis.com/shop-x/a.tar.gz'}}
    expect: deny
    rule: raw-disk-source
    field: spec.rawDisk.source

  - name: old-source
    operation: UPDATE
    object: {apiVersion: compute.cnrm.cloud.google.com/v1beta1, kind: ComputeImage, metadata: {name: web}, spec: {rawDisk: {source: 'gs://a/b'}}}
    oldObject: {apiVersion: compute.cnrm.cloud.google.com/v1beta1, kind: ComputeImage, metadata: {name: web}, spec: {rawDisk: {source: 'gs://a/b'}}}
    expect: warn
    rule: raw-disk-source
    field: spec.rawDisk.source

  - name: misspelt-kind
    object: {apiVersion: compute.cnrm.cloud.google.com/v1beta1, kind: Computeinstance, metadata: {name: web}}
    expect: allow
