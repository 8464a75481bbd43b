# The incident and whole objects as clusters send them. The expectations are model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: config-connector-boot-image
spec:
  policy: config-connector-boot-image
  cases:
  - name: incident-connector-cos-lts-family
    why: The images of this family do not contain its name, which older controllers take for an immutable change.
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstance
      metadata: {name: web, namespace: default}
      spec:
        machineType: e2-small
        zone: europe-north1-a
        bootDisk: {initializeParams: {sourceImageRef: {external: cos-cloud/cos-81-lts}}}
        networkInterface: [{networkRef: {external: default}}]
    expect: warn
    field: spec.bootDisk.initializeParams.sourceImageRef.external

  - name: rhel-sap-family
    why: This family fails the same way.
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstance
      metadata: {name: web, namespace: default}
      spec:
        machineType: e2-small
        zone: europe-north1-a
        bootDisk: {initializeParams: {sourceImageRef: {external: rhel-sap-cloud/rhel-8-4-sap-ha}}}
        networkInterface: [{networkRef: {external: default}}]
    expect: warn
    field: spec.bootDisk.initializeParams.sourceImageRef.external

  - name: instance-download-url
    why: A download address is not a Compute image.
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstance
      metadata: {name: web, namespace: default}
      spec:
        machineType: e2-small
        zone: europe-north1-a
        bootDisk: {initializeParams: {sourceImageRef: {external: 'https://downloads.example.com/os/disk.tar.gz'}}}
        networkInterface: [{networkRef: {external: default}}]
    expect: deny
    field: spec.bootDisk.initializeParams.sourceImageRef.external

  - name: disk-bucket-url
    why: A bucket object has to be imported as an image first.
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeDisk
      metadata: {name: web, namespace: default}
      spec: {location: europe-north1-a, imageRef: {external: 'gs://shop-images/disk.tar.gz'}}
    expect: deny
    field: spec.imageRef.external

  - name: template-second-disk-url
    why: Every disk of a template is checked.
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstanceTemplate
      metadata: {name: web, namespace: default}
      spec:
        machineType: e2-small
        disk:
        - {boot: true, sourceImageRef: {external: projects/debian-cloud/global/images/debian-12-bookworm-v20240910}}
        - {boot: false, sourceImageRef: {external: 'https://downloads.example.com/os/disk.tar.gz'}}
        networkInterface: [{networkRef: {external: default}}]
    expect: deny
    field: spec.disk[1].sourceImageRef.external

  - name: instance-empty-image-name
    why: The project is given but the name is missing.
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstance
      metadata: {name: web, namespace: default}
      spec:
        machineType: e2-small
        zone: europe-north1-a
        bootDisk: {initializeParams: {sourceImageRef: {external: debian-cloud/}}}
        networkInterface: [{networkRef: {external: default}}]
    expect: deny
    field: spec.bootDisk.initializeParams.sourceImageRef.external

  - name: instance-container-style-tag
    why: Compute images have no tags.
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstance
      metadata: {name: web, namespace: default}
      spec:
        machineType: e2-small
        zone: europe-north1-a
        bootDisk: {initializeParams: {sourceImageRef: {external: 'debian-cloud/debian-12:latest'}}}
        networkInterface: [{networkRef: {external: default}}]
    expect: deny
    field: spec.bootDisk.initializeParams.sourceImageRef.external

  - name: instance-bad-image-unchanged
    why: Resizing leaves the bad image as it was.
    operation: UPDATE
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstance
      metadata: {name: web, namespace: default}
      spec:
        machineType: e2-medium
        zone: europe-north1-a
        bootDisk: {initializeParams: {sourceImageRef: {external: 'https://downloads.example.com/os/disk.tar.gz'}}}
        networkInterface: [{networkRef: {external: default}}]
    oldObject:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstance
      metadata: {name: web, namespace: default}
      spec:
        machineType: e2-small
        zone: europe-north1-a
        bootDisk: {initializeParams: {sourceImageRef: {external: 'https://downloads.example.com/os/disk.tar.gz'}}}
        networkInterface: [{networkRef: {external: default}}]
    expect: warn
    field: spec.bootDisk.initializeParams.sourceImageRef.external

  - name: template-image-changed
    why: Templates are immutable, and upstream admits this change only to fail later.
    operation: UPDATE
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstanceTemplate
      metadata: {name: web, namespace: default}
      spec:
        machineType: e2-small
        disk: [{boot: true, sourceImageRef: {external: debian-cloud/debian-12}}]
        networkInterface: [{networkRef: {external: default}}]
    oldObject:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstanceTemplate
      metadata: {name: web, namespace: default}
      spec:
        machineType: e2-small
        disk: [{boot: true, sourceImageRef: {external: debian-cloud/debian-11}}]
        networkInterface: [{networkRef: {external: default}}]
    expect: warn
    field: spec.disk[0].sourceImageRef.external

  - name: image-from-raw-url
    why: A raw disk URL is a user-supplied OS image, and no source prefix is allowed by default.
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeImage
      metadata: {name: web, namespace: default}
      spec: {rawDisk: {source: 'https://storage.googleapis.com/shop-images/disk.tar.gz'}}
    expect: deny
    field: spec.rawDisk.source

  - name: family-path
    why: An ordinary family resolves and stays stable.
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstance
      metadata: {name: web, namespace: default}
      spec:
        machineType: e2-small
        zone: europe-north1-a
        bootDisk: {initializeParams: {sourceImageRef: {external: projects/debian-cloud/global/images/family/debian-12}}}
        networkInterface: [{networkRef: {external: default}}]
    expect: allow

  - name: concrete-cos-image
    why: Naming the exact image avoids the incident.
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstance
      metadata: {name: web, namespace: default}
      spec:
        machineType: e2-small
        zone: europe-north1-a
        bootDisk: {initializeParams: {sourceImageRef: {external: projects/cos-cloud/global/images/cos-81-12871-1196-0}}}
        networkInterface: [{networkRef: {external: default}}]
    expect: allow

  - name: self-link
    why: A Compute API link is a URL and is legitimate.
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstance
      metadata: {name: web, namespace: default}
      spec:
        machineType: e2-small
        zone: europe-north1-a
        bootDisk:
          initializeParams:
            sourceImageRef: {external: 'https://www.googleapis.com/compute/v1/projects/debian-cloud/global/images/debian-12-bookworm-v20240910'}
        networkInterface: [{networkRef: {external: default}}]
    expect: allow

  - name: self-link-other-host
    why: The API answers under more than one host name.
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeDisk
      metadata: {name: web, namespace: default}
      spec:
        location: europe-north1-a
        imageRef: {external: 'https://compute.googleapis.com/compute/beta/projects/debian-cloud/global/images/debian-12-bookworm-v20240910'}
    expect: allow

  - name: own-project-forms
    why: The short forms refer to the project of the resource.
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstanceTemplate
      metadata: {name: web, namespace: default}
      spec:
        machineType: e2-small
        disk:
        - {boot: true, sourceImageRef: {external: global/images/family/base}}
        - {boot: false, sourceImageRef: {external: family/base}}
        - {boot: false, sourceImageRef: {external: base-v3}}
        networkInterface: [{networkRef: {external: default}}]
    expect: allow

  - name: reference-by-name
    why: The image is another Config Connector resource.
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstance
      metadata: {name: web, namespace: default}
      spec:
        machineType: e2-small
        zone: europe-north1-a
        bootDisk: {initializeParams: {sourceImageRef: {name: golden}}}
        networkInterface: [{networkRef: {external: default}}]
    expect: allow

  - name: blank-disk
    why: A data disk needs no image.
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeDisk
      metadata: {name: web, namespace: default}
      spec: {location: europe-north1-a, size: 10}
    expect: allow

  - name: instance-image-change-left-to-upstream
    why: The webhook of Config Connector already refuses this change.
    operation: UPDATE
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstance
      metadata: {name: web, namespace: default}
      spec:
        machineType: e2-small
        zone: europe-north1-a
        bootDisk: {initializeParams: {sourceImageRef: {external: debian-cloud/debian-12}}}
        networkInterface: [{networkRef: {external: default}}]
    oldObject:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeInstance
      metadata: {name: web, namespace: default}
      spec:
        machineType: e2-small
        zone: europe-north1-a
        bootDisk: {initializeParams: {sourceImageRef: {external: debian-cloud/debian-11}}}
        networkInterface: [{networkRef: {external: default}}]
    expect: allow
