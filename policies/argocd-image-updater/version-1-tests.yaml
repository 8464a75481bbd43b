# What makes Image Updater 1.x skip an Application, drop a filter, match no tag or refuse a secret. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: argocd-image-updater-version-1
spec:
  policy: argocd-image-updater
  cases:
  - name: blanks-around-the-alias
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: 'web = shop/web:1.x'
          argocd-image-updater.argoproj.io/web.update-strategy: semver
    expect: allow

  - name: hydrator-rename
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, namespace: argocd, annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web}}
      spec: {sourceHydrator: {drySource: {kustomize: {images: [web=shop/web]}}}}
    expect: deny
    rule: untagged-rename
    field: 'spec.sourceHydrator.drySource.kustomize.images[0]'

  - name: force-update-yes
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web
          argocd-image-updater.argoproj.io/web.force-update: 'yes'
    expect: warn
    rule: force-update
    field: 'metadata.annotations[''argocd-image-updater.argoproj.io/web.force-update'']'
    fix: 'true'

  - name: force-update-empty
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web
          argocd-image-updater.argoproj.io/force-update: ''
    expect: warn
    rule: force-update
    field: 'metadata.annotations[''argocd-image-updater.argoproj.io/force-update'']'

  - name: force-update-spellings
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web
          argocd-image-updater.argoproj.io/force-update: '0'
          argocd-image-updater.argoproj.io/web.force-update: ' True '
    expect: allow

  - name: two-targets
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web
          argocd-image-updater.argoproj.io/web.helm.image-tag: image.tag
          argocd-image-updater.argoproj.io/web.kustomize.image-name: web
    expect: warn
    rule: two-targets
    field: 'metadata.annotations[''argocd-image-updater.argoproj.io/web.kustomize.image-name'']'

  - name: two-targets-in-a-resource
    object:
      apiVersion: argocd-image-updater.argoproj.io/v1alpha1
      kind: ImageUpdater
      metadata: {name: web, namespace: argocd}
      spec:
        applicationRefs:
        - {images: [{alias: web, imageName: shop/web, manifestTargets: {helm: {spec: image}, kustomize: {name: web}}}]}
    expect: warn
    rule: two-targets
    field: 'spec.applicationRefs[0].images[0].manifestTargets.kustomize.name'

  - name: targets-of-different-images
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: 'web=shop/web, api=shop/api'
          argocd-image-updater.argoproj.io/web.helm.image-tag: tag
          argocd-image-updater.argoproj.io/api.kustomize.image-name: api
    expect: allow

  - name: bare-kustomization-file
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web
          argocd-image-updater.argoproj.io/write-back-method: git
          argocd-image-updater.argoproj.io/write-back-target: kustomization.yaml
    expect: warn
    rule: write-back-target
    field: 'metadata.annotations[''argocd-image-updater.argoproj.io/write-back-target'']'
    fix: kustomization

  - name: path-to-a-kustomization-file
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web
          argocd-image-updater.argoproj.io/write-back-method: git
          argocd-image-updater.argoproj.io/write-back-target: overlays/prod/kustomization.yml
    expect: warn
    rule: write-back-target
    field: 'metadata.annotations[''argocd-image-updater.argoproj.io/write-back-target'']'

  - name: file-in-place-of-a-folder
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web
          argocd-image-updater.argoproj.io/write-back-method: git
          argocd-image-updater.argoproj.io/write-back-target: 'kustomization:prod/kustomization.yaml'
    expect: warn
    rule: write-back-target
    field: 'metadata.annotations[''argocd-image-updater.argoproj.io/write-back-target'']'

  - name: helm-values-without-colon
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web
          argocd-image-updater.argoproj.io/write-back-method: git
          argocd-image-updater.argoproj.io/write-back-target: helmvalues.yaml
    expect: warn
    rule: write-back-target
    field: 'metadata.annotations[''argocd-image-updater.argoproj.io/write-back-target'']'

  - name: kustomization-folder
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web
          argocd-image-updater.argoproj.io/write-back-method: git
          argocd-image-updater.argoproj.io/write-back-target: 'kustomization:../base'
          argocd-image-updater.argoproj.io/git-branch: 'main:updates'
    expect: allow

  - name: three-branches
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web
          argocd-image-updater.argoproj.io/write-back-method: git
          argocd-image-updater.argoproj.io/git-branch: 'a:b:c'
    expect: warn
    rule: git-branch
    field: 'metadata.annotations[''argocd-image-updater.argoproj.io/git-branch'']'

  - name: three-branches-in-a-resource
    object:
      apiVersion: argocd-image-updater.argoproj.io/v1alpha1
      kind: ImageUpdater
      metadata: {name: web, namespace: argocd}
      spec: {writeBackConfig: {method: git, gitConfig: {branch: 'a:b:c'}}}
    expect: warn
    rule: git-branch
    field: spec.writeBackConfig.gitConfig.branch

  - name: plain-directory
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, namespace: argocd, annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web}}
      spec: {source: {directory: {recurse: true}}}
    expect: warn
    rule: unsupported-source
    field: spec.source.directory

  - name: directory-beside-a-chart
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, namespace: argocd, annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web}}
      spec: {sources: [{directory: {recurse: true}}, {chart: web}]}
    expect: allow

  - name: unclosed-name-pattern
    object:
      apiVersion: argocd-image-updater.argoproj.io/v1alpha1
      kind: ImageUpdater
      metadata: {name: web, namespace: argocd}
      spec: {applicationRefs: [{namePattern: 'web-[ab'}]}
    expect: warn
    rule: malformed-glob
    field: 'spec.applicationRefs[0].namePattern'

  - name: tag-match
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web
          argocd-image-updater.argoproj.io/web.tag-match: 'regexp:^v1'
    expect: warn
    rule: filter-dropped
    field: 'metadata.annotations[''argocd-image-updater.argoproj.io/web.tag-match'']'

  - name: filter-of-an-alias-with-a-slash
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: shop/web=shop/web
          argocd-image-updater.argoproj.io/shop_web.allow-tags: 'regexp:^v1'
    expect: warn
    rule: filter-dropped
    field: 'metadata.annotations[''argocd-image-updater.argoproj.io/shop_web.allow-tags'']'

  - name: unclosed-glob
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web
          argocd-image-updater.argoproj.io/web.ignore-tags: 'latest, *-rc[0-9'
    expect: warn
    rule: malformed-glob
    field: 'metadata.annotations[''argocd-image-updater.argoproj.io/web.ignore-tags'']'

  - name: closed-glob
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web
          argocd-image-updater.argoproj.io/web.ignore-tags: 'latest, *-rc[0-9]'
    expect: allow

  - name: blank-before-the-pattern
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web
          argocd-image-updater.argoproj.io/web.allow-tags: 'regexp: ^v1'
    expect: warn
    rule: no-tag-left
    field: 'metadata.annotations[''argocd-image-updater.argoproj.io/web.allow-tags'']'

  - name: quotes-around-the-pattern
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web
          argocd-image-updater.argoproj.io/web.allow-tags: 'regexp:"^v1"'
    expect: warn
    rule: no-tag-left
    field: 'metadata.annotations[''argocd-image-updater.argoproj.io/web.allow-tags'']'

  - name: every-tag-ignored
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web
          argocd-image-updater.argoproj.io/ignore-tags: 'latest, *'
    expect: warn
    rule: no-tag-left
    field: 'metadata.annotations[''argocd-image-updater.argoproj.io/ignore-tags'']'

  - name: pattern-without-its-prefix
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web
          argocd-image-updater.argoproj.io/allow-tags: ^v1
    expect: deny
    rule: tag-filter
    fix: 'regexp:^v1'

  - name: old-strategy-name
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web
          argocd-image-updater.argoproj.io/update-strategy: latest
    expect: warn
    rule: renamed-strategy
    field: 'metadata.annotations[''argocd-image-updater.argoproj.io/update-strategy'']'
    fix: newest-build

  - name: platform-without-os
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web
          argocd-image-updater.argoproj.io/web.platforms: 'linux/amd64, arm64'
    expect: warn
    rule: platform
    field: 'metadata.annotations[''argocd-image-updater.argoproj.io/web.platforms'']'

  - name: platform-in-a-resource
    object:
      apiVersion: argocd-image-updater.argoproj.io/v1alpha1
      kind: ImageUpdater
      metadata: {name: web, namespace: argocd}
      spec: {commonUpdateSettings: {platforms: [linux/arm/v7, linux-arm64]}}
    expect: warn
    rule: platform
    field: 'spec.commonUpdateSettings.platforms[1]'

  - name: digest-tag-not-allowed
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: 'web=shop/web:main'
          argocd-image-updater.argoproj.io/web.update-strategy: digest
          argocd-image-updater.argoproj.io/allow-tags: 'regexp:^v'
    expect: warn
    rule: digest-tag-filtered
    message: allow-tags

  - name: digest-tag-ignored
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: 'web=shop/web:latest'
          argocd-image-updater.argoproj.io/web.update-strategy: digest
          argocd-image-updater.argoproj.io/ignore-tags: 'dev, lat*'
    expect: warn
    rule: digest-tag-filtered
    message: ignore-tags

  - name: digest-tag-with-its-own-filter
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: 'web=shop/web:main'
          argocd-image-updater.argoproj.io/web.update-strategy: digest
          argocd-image-updater.argoproj.io/allow-tags: 'regexp:^v'
          argocd-image-updater.argoproj.io/web.allow-tags: any
    expect: allow

  - name: four-numbers
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations: {argocd-image-updater.argoproj.io/image-list: 'web=shop/web:1.2.3.4'}
    expect: warn
    rule: constraint-not-semver

  - name: ranges
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: 'a=a:>= 1.2 < 2 || ^3.x, b=b:1.2 - 1.4, c=c:~>1.2-0, d=d:*, e=e:!=v1.0.0+b'
    expect: allow

  - name: pull-secret-elsewhere
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web
          argocd-image-updater.argoproj.io/web.pull-secret: 'pullsecret:shop/registry'
    expect: warn
    rule: secret-namespace
    field: 'metadata.annotations[''argocd-image-updater.argoproj.io/web.pull-secret'']'

  - name: git-secret-elsewhere
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web
          argocd-image-updater.argoproj.io/write-back-method: 'git:secret:updater/git'
    expect: warn
    rule: secret-namespace
    field: 'metadata.annotations[''argocd-image-updater.argoproj.io/write-back-method'']'

  - name: secret-elsewhere-in-a-resource
    object:
      apiVersion: argocd-image-updater.argoproj.io/v1alpha1
      kind: ImageUpdater
      metadata: {name: web, namespace: argocd}
      spec: {commonUpdateSettings: {pullSecret: 'secret:shop/registry#auth'}}
    expect: warn
    rule: secret-namespace

  - name: secret-of-a-manifest-with-no-namespace
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web
          argocd-image-updater.argoproj.io/pull-secret: 'pullsecret:argocd/registry'
    expect: allow

  - name: relative-script
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web
          argocd-image-updater.argoproj.io/pull-secret: 'ext:login.sh'
    expect: warn
    rule: pull-secret
    field: 'metadata.annotations[''argocd-image-updater.argoproj.io/pull-secret'']'

  - name: second-colon
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web
          argocd-image-updater.argoproj.io/pull-secret: 'env:USER:PASSWORD'
    expect: warn
    rule: pull-secret
    field: 'metadata.annotations[''argocd-image-updater.argoproj.io/pull-secret'']'

  - name: directory-that-sets-nothing
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, namespace: argocd, annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web}}
      spec: {source: {path: web, directory: {recurse: false, jsonnet: {}}}}
    expect: allow

  - name: foreign-secret-after-a-registry
    object:
      apiVersion: argocd-image-updater.argoproj.io/v1alpha1
      kind: ImageUpdater
      metadata: {name: web, namespace: argocd}
      spec: {commonUpdateSettings: {pullSecret: 'ghcr.io=PullSecret:shop/registry'}}
    expect: warn
    rule: secret-namespace
    message: '"shop"'

  - name: pull-request-with-a-target-branch
    object:
      apiVersion: argocd-image-updater.argoproj.io/v1alpha1
      kind: ImageUpdater
      metadata: {name: web, namespace: argocd}
      spec:
        writeBackConfig: {method: git, gitConfig: {branch: 'main:updates'}}
        applicationRefs: [{namePattern: web, writeBackConfig: {gitConfig: {pullRequest: {github: {}}}}}]
    expect: warn
    rule: pull-request-branch
    field: spec.writeBackConfig.gitConfig.branch

  - name: pull-request-with-its-own-base
    object:
      apiVersion: argocd-image-updater.argoproj.io/v1alpha1
      kind: ImageUpdater
      metadata: {name: web, namespace: argocd}
      spec:
        writeBackConfig: {method: git, gitConfig: {branch: 'main:updates'}}
        applicationRefs: [{namePattern: web, writeBackConfig: {gitConfig: {branch: main, pullRequest: {github: {}}}}}]
    expect: allow
