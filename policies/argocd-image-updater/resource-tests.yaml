# The ImageUpdater resource. The expectations are model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: argocd-image-updater-resource
spec:
  policy: argocd-image-updater
  cases:
  - name: crd-inherited-digest-without-tag
    why: The image inherits the digest strategy but names no tag.
    object:
      apiVersion: argocd-image-updater.argoproj.io/v1alpha1
      kind: ImageUpdater
      metadata: {name: web, namespace: argocd}
      spec:
        commonUpdateSettings: {updateStrategy: digest}
        applicationRefs: [{namePattern: web-*, images: [{alias: web, imageName: registry.example.com/shop/web}]}]
    expect: deny
    field: spec.applicationRefs[0].images[0].imageName

  - name: crd-digest-with-tag
    why: This is a correct setup that once failed through an upstream bug.
    object:
      apiVersion: argocd-image-updater.argoproj.io/v1alpha1
      kind: ImageUpdater
      metadata: {name: web, namespace: argocd}
      spec:
        commonUpdateSettings: {updateStrategy: digest, forceUpdate: true}
        applicationRefs: [{namePattern: web-*, images: [{alias: web, imageName: 'registry.example.com/shop/web:pr-12'}]}]
    expect: allow

  - name: crd-image-overrides-digest
    why: The image chooses a strategy that needs no tag.
    object:
      apiVersion: argocd-image-updater.argoproj.io/v1alpha1
      kind: ImageUpdater
      metadata: {name: web, namespace: argocd}
      spec:
        commonUpdateSettings: {updateStrategy: digest}
        applicationRefs:
        - {namePattern: web-*, images: [{alias: web, imageName: registry.example.com/shop/web, commonUpdateSettings: {updateStrategy: newest-build}}]}
    expect: allow

  - name: resource-range-needs-no-alias
    object:
      apiVersion: argocd-image-updater.argoproj.io/v1alpha1
      kind: ImageUpdater
      metadata: {name: web}
      spec: {applicationRefs: [{images: [{alias: web, imageName: 'shop/web:>=1.2'}]}]}
    expect: allow

  - name: resource-name-has-no-alias-part
    object:
      apiVersion: argocd-image-updater.argoproj.io/v1alpha1
      kind: ImageUpdater
      metadata: {name: web}
      spec: {applicationRefs: [{images: [{alias: web, imageName: web=shop/web}]}]}
    expect: deny
    rule: malformed-entry
    field: spec.applicationRefs[0].images[0].imageName

  - name: resource-alias-is-not-cut-from-the-name
    why: A colon in an alias shows a misplaced = only in image-list.
    object:
      apiVersion: argocd-image-updater.argoproj.io/v1alpha1
      kind: ImageUpdater
      metadata: {name: web}
      spec: {applicationRefs: [{images: [{alias: 'shop:web', imageName: shop/web}]}]}
    expect: allow

  - name: resource-ref-beats-spec
    object:
      apiVersion: argocd-image-updater.argoproj.io/v1alpha1
      kind: ImageUpdater
      metadata: {name: web}
      spec:
        commonUpdateSettings: {updateStrategy: semver}
        applicationRefs: [{commonUpdateSettings: {updateStrategy: digest}, images: [{alias: web, imageName: shop/web}]}]
    expect: deny
    rule: digest-needs-tag
    field: spec.applicationRefs[0].images[0].imageName

  - name: resource-strategy-typo
    object:
      apiVersion: argocd-image-updater.argoproj.io/v1alpha1
      kind: ImageUpdater
      metadata: {name: web}
      spec: {commonUpdateSettings: {updateStrategy: newest}, applicationRefs: [{images: [{alias: web, imageName: shop/web}]}]}
    expect: deny
    rule: unknown-strategy
    field: spec.commonUpdateSettings.updateStrategy

  - name: resource-old-strategy-name
    object:
      apiVersion: argocd-image-updater.argoproj.io/v1alpha1
      kind: ImageUpdater
      metadata: {name: web}
      spec: {applicationRefs: [{commonUpdateSettings: {updateStrategy: latest}, images: [{alias: web, imageName: shop/web}]}]}
    expect: warn
    rule: renamed-strategy
    field: spec.applicationRefs[0].commonUpdateSettings.updateStrategy

  - name: resource-tag-filter
    object:
      apiVersion: argocd-image-updater.argoproj.io/v1alpha1
      kind: ImageUpdater
      metadata: {name: web}
      spec: {applicationRefs: [{images: [{alias: web, imageName: shop/web, commonUpdateSettings: {allowTags: ^v}}]}]}
    expect: deny
    rule: tag-filter
    field: spec.applicationRefs[0].images[0].commonUpdateSettings.allowTags

  - name: resource-ignore-tags
    object:
      apiVersion: argocd-image-updater.argoproj.io/v1alpha1
      kind: ImageUpdater
      metadata: {name: web}
      spec: {applicationRefs: [{images: [{alias: web, imageName: shop/web, commonUpdateSettings: {ignoreTags: [latest, 'regexp:rc']}}]}]}
    expect: warn
    rule: ignore-tags-regexp
    field: spec.applicationRefs[0].images[0].commonUpdateSettings.ignoreTags[1]

  - name: resource-pull-secret
    object:
      apiVersion: argocd-image-updater.argoproj.io/v1alpha1
      kind: ImageUpdater
      metadata: {name: web}
      spec: {commonUpdateSettings: {pullSecret: regcred}, applicationRefs: [{images: [{alias: web, imageName: shop/web}]}]}
    expect: warn
    rule: pull-secret
    field: spec.commonUpdateSettings.pullSecret

  - name: resource-write-back
    object:
      apiVersion: argocd-image-updater.argoproj.io/v1alpha1
      kind: ImageUpdater
      metadata: {name: web}
      spec: {writeBackConfig: {method: github}, applicationRefs: [{images: [{alias: web, imageName: shop/web}]}]}
    expect: deny
    rule: write-back-method
    field: spec.writeBackConfig.method

  - name: resource-write-back-of-ref
    object:
      apiVersion: argocd-image-updater.argoproj.io/v1alpha1
      kind: ImageUpdater
      metadata: {name: web}
      spec: {applicationRefs: [{writeBackConfig: {method: github}, images: [{alias: web, imageName: shop/web}]}]}
    expect: deny
    rule: write-back-method
    field: spec.applicationRefs[0].writeBackConfig.method

  - name: resource-word-under-semver
    object:
      apiVersion: argocd-image-updater.argoproj.io/v1alpha1
      kind: ImageUpdater
      metadata: {name: web}
      spec: {applicationRefs: [{images: [{alias: web, imageName: 'shop/web:main'}]}]}
    expect: warn
    rule: constraint-not-semver
    field: spec.applicationRefs[0].images[0].imageName

  - name: resource-ref-uses-annotations
    object:
      apiVersion: argocd-image-updater.argoproj.io/v1alpha1
      kind: ImageUpdater
      metadata: {name: web}
      spec: {applicationRefs: [{useAnnotations: true, commonUpdateSettings: {updateStrategy: newest}, images: [{alias: web, imageName: a b}]}]}
    expect: allow

  - name: resource-partial
    object:
      apiVersion: argocd-image-updater.argoproj.io/v1alpha1
      kind: ImageUpdater
      metadata: {name: web}
      spec: {commonUpdateSettings: [], applicationRefs: [null, a, {images: [{}, 7, {imageName: null}]}]}
    expect: allow
