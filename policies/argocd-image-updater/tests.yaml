# The incident and whole objects as clusters send them. The expectations are model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: argocd-image-updater
spec:
  policy: argocd-image-updater
  cases:
  - name: incident-updater-tracked-rename-without-tag
    why: The tracked image comes from a tagless rename that the updater is not told to rewrite.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: image=some-registry.com/some-image
          argocd-image-updater.argoproj.io/image.kustomize.image-name: some-registry.com/some-image
          argocd-image-updater.argoproj.io/image.update-strategy: latest
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source:
          repoURL: https://git.example.com/shop/deploy.git
          path: web
          targetRevision: main
          kustomize: {images: [image=some-registry.com/some-image]}
    expect: deny
    field: spec.source.kustomize.images[0]

  - name: incident-updater-annotations-alone
    why: With the rename hidden in Git, only the old strategy name is visible.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: image=some-registry.com/some-image
          argocd-image-updater.argoproj.io/image.kustomize.image-name: some-registry.com/some-image
          argocd-image-updater.argoproj.io/image.update-strategy: latest
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source: {repoURL: 'https://git.example.com/shop/deploy.git', path: web, targetRevision: main}
    expect: warn
    field: metadata.annotations['argocd-image-updater.argoproj.io/image.update-strategy']

  - name: incident-updater-live-image-untagged
    why: Argo CD reports the crashing condition in status, and its write must go through.
    operation: UPDATE
    user: system:serviceaccount:argocd:argocd-application-controller
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: image=some-registry.com/some-image
          argocd-image-updater.argoproj.io/image.kustomize.image-name: some-registry.com/some-image
          argocd-image-updater.argoproj.io/image.update-strategy: newest-build
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source: {repoURL: 'https://git.example.com/shop/deploy.git', path: web, targetRevision: main}
      status: {summary: {images: [some-registry.com/some-image]}}
    oldObject:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: image=some-registry.com/some-image
          argocd-image-updater.argoproj.io/image.kustomize.image-name: some-registry.com/some-image
          argocd-image-updater.argoproj.io/image.update-strategy: newest-build
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source: {repoURL: 'https://git.example.com/shop/deploy.git', path: web, targetRevision: main}
    expect: warn
    field: status.summary.images[0]

  - name: incident-updater-rename-owned-by-updater
    why: The updater knows the old name and will put the tag on this entry.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: image=some-registry.com/some-image
          argocd-image-updater.argoproj.io/image.kustomize.image-name: image
          argocd-image-updater.argoproj.io/image.update-strategy: newest-build
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source:
          repoURL: https://git.example.com/shop/deploy.git
          path: web
          targetRevision: main
          kustomize: {images: [image=some-registry.com/some-image]}
    expect: allow

  - name: incident-updater-updater-writes-tag
    why: The write-back that adds a tag must pass.
    operation: UPDATE
    user: system:serviceaccount:argocd:argocd-image-updater
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: image=some-registry.com/some-image
          argocd-image-updater.argoproj.io/image.kustomize.image-name: some-registry.com/some-image
          argocd-image-updater.argoproj.io/image.update-strategy: newest-build
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source:
          repoURL: https://git.example.com/shop/deploy.git
          path: web
          targetRevision: main
          kustomize: {images: ['some-registry.com/some-image=some-registry.com/some-image:1.0.0']}
    oldObject:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: image=some-registry.com/some-image
          argocd-image-updater.argoproj.io/image.kustomize.image-name: some-registry.com/some-image
          argocd-image-updater.argoproj.io/image.update-strategy: newest-build
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source:
          repoURL: https://git.example.com/shop/deploy.git
          path: web
          targetRevision: main
          kustomize: {images: [image=some-registry.com/some-image]}
    expect: allow

  - name: incident-updater-unchanged-on-update
    why: Changing the revision leaves the old violation as it was.
    operation: UPDATE
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: image=some-registry.com/some-image
          argocd-image-updater.argoproj.io/image.kustomize.image-name: some-registry.com/some-image
          argocd-image-updater.argoproj.io/image.update-strategy: newest-build
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source:
          repoURL: https://git.example.com/shop/deploy.git
          path: web
          targetRevision: release
          kustomize: {images: [image=some-registry.com/some-image]}
    oldObject:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: image=some-registry.com/some-image
          argocd-image-updater.argoproj.io/image.kustomize.image-name: some-registry.com/some-image
          argocd-image-updater.argoproj.io/image.update-strategy: newest-build
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source:
          repoURL: https://git.example.com/shop/deploy.git
          path: web
          targetRevision: main
          kustomize: {images: [image=some-registry.com/some-image]}
    expect: warn
    field: spec.source.kustomize.images[0]

  - name: rename-of-untracked-image
    why: The updater does not follow the renamed image.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, namespace: argocd, annotations: {argocd-image-updater.argoproj.io/image-list: web=registry.example.com/shop/web}}
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source:
          repoURL: https://git.example.com/shop/deploy.git
          path: web
          targetRevision: main
          kustomize: {images: [redis=mirror.example.com/redis]}
    expect: allow

  - name: list-multi-line-constraints
    why: Line breaks, ranges and a trailing comma are all understood.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: "web=registry.example.com/shop/web:~1.4,\napi=registry.example.com/shop/web-api:>=1.2 <2.0,\nnginx:1.x-0,\n"
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source: {repoURL: 'https://git.example.com/shop/deploy.git', path: web, targetRevision: main}
    expect: allow

  - name: list-missing-comma
    why: A line break alone does not separate entries.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations: {argocd-image-updater.argoproj.io/image-list: "web=registry.example.com/shop/web\napi=registry.example.com/shop/web-api\n"}
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source: {repoURL: 'https://git.example.com/shop/deploy.git', path: web, targetRevision: main}
    expect: deny
    field: metadata.annotations['argocd-image-updater.argoproj.io/image-list']

  - name: list-range-without-alias
    why: The equals sign of the range is taken for the alias separator.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, namespace: argocd, annotations: {argocd-image-updater.argoproj.io/image-list: 'registry.example.com/shop/web:>=1.2'}}
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source: {repoURL: 'https://git.example.com/shop/deploy.git', path: web, targetRevision: main}
    expect: deny
    field: metadata.annotations['argocd-image-updater.argoproj.io/image-list']

  - name: digest-without-tag
    why: The digest strategy needs a tag to follow.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=registry.example.com/shop/web
          argocd-image-updater.argoproj.io/web.update-strategy: digest
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source: {repoURL: 'https://git.example.com/shop/deploy.git', path: web, targetRevision: main}
    expect: deny
    field: metadata.annotations['argocd-image-updater.argoproj.io/image-list']

  - name: digest-with-latest
    why: Following latest by digest is the usual use of the strategy.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=registry.example.com/shop/web:latest
          argocd-image-updater.argoproj.io/web.update-strategy: Digest
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source: {repoURL: 'https://git.example.com/shop/deploy.git', path: web, targetRevision: main}
    expect: allow

  - name: alias-strategy-beats-app-wide
    why: The untagged entry opts out of the digest strategy.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=registry.example.com/shop/web
          argocd-image-updater.argoproj.io/update-strategy: digest
          argocd-image-updater.argoproj.io/web.update-strategy: semver
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source: {repoURL: 'https://git.example.com/shop/deploy.git', path: web, targetRevision: main}
    expect: allow

  - name: strategy-typo
    why: An unknown strategy silently turns into semver.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=registry.example.com/shop/web
          argocd-image-updater.argoproj.io/web.update-strategy: newest
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source: {repoURL: 'https://git.example.com/shop/deploy.git', path: web, targetRevision: main}
    expect: deny
    field: metadata.annotations['argocd-image-updater.argoproj.io/web.update-strategy']

  - name: allow-tags-without-prefix
    why: Without the prefix no tag ever matches.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=registry.example.com/shop/web
          argocd-image-updater.argoproj.io/web.allow-tags: ^1\.19\.\d+$
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source: {repoURL: 'https://git.example.com/shop/deploy.git', path: web, targetRevision: main}
    expect: deny
    field: metadata.annotations['argocd-image-updater.argoproj.io/web.allow-tags']

  - name: allow-tags-go-syntax
    why: Flags, Perl classes and literal parentheses are valid in Go.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=registry.example.com/shop/web
          argocd-image-updater.argoproj.io/allow-tags: any
          argocd-image-updater.argoproj.io/web.allow-tags: regexp:(?i)^v\d+(?:\.\d+){2}[(]?\)?[[:alnum:]]*$
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source: {repoURL: 'https://git.example.com/shop/deploy.git', path: web, targetRevision: main}
    expect: allow

  - name: ignore-tags-regexp
    why: Only globs work here.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=registry.example.com/shop/web
          argocd-image-updater.argoproj.io/web.ignore-tags: regexp:^[a-z].*
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source: {repoURL: 'https://git.example.com/shop/deploy.git', path: web, targetRevision: main}
    expect: warn
    field: metadata.annotations['argocd-image-updater.argoproj.io/web.ignore-tags']

  - name: constraint-ignored-by-strategy
    why: Newest-build disregards the pattern and may pick any tag.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=registry.example.com/shop/web:dev-*
          argocd-image-updater.argoproj.io/web.update-strategy: newest-build
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source: {repoURL: 'https://git.example.com/shop/deploy.git', path: web, targetRevision: main}
    expect: warn
    field: metadata.annotations['argocd-image-updater.argoproj.io/image-list']

  - name: option-for-unknown-alias
    why: Nothing reads an option whose alias is not listed.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=registry.example.com/shop/web
          argocd-image-updater.argoproj.io/website.update-strategy: newest-build
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source: {repoURL: 'https://git.example.com/shop/deploy.git', path: web, targetRevision: main}
    expect: warn
    field: metadata.annotations['argocd-image-updater.argoproj.io/website.update-strategy']

  - name: alias-with-slash-and-dot
    why: A slash becomes an underscore in keys, and dots stay.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: shop/web=registry.example.com/shop/web, api.v2=registry.example.com/shop/web-api
          argocd-image-updater.argoproj.io/shop_web.update-strategy: alphabetical
          argocd-image-updater.argoproj.io/api.v2.helm.image-spec: api.image
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source: {repoURL: 'https://git.example.com/shop/deploy.git', path: web, targetRevision: main}
    expect: allow

  - name: write-back-unknown-method
    why: The updater would never write anything.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=registry.example.com/shop/web
          argocd-image-updater.argoproj.io/write-back-method: github
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source: {repoURL: 'https://git.example.com/shop/deploy.git', path: web, targetRevision: main}
    expect: deny
    field: metadata.annotations['argocd-image-updater.argoproj.io/write-back-method']

  - name: full-helm-git-setup
    why: Every option is well formed, and the empty tag awaits the updater.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        namespace: argocd
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=registry.example.com/shop/web
          argocd-image-updater.argoproj.io/web.helm.image-name: image.repository
          argocd-image-updater.argoproj.io/web.helm.image-tag: image.tag
          argocd-image-updater.argoproj.io/web.pull-secret: secret:argocd/registry#creds
          argocd-image-updater.argoproj.io/web.ignore-tags: latest, *-rc*
          argocd-image-updater.argoproj.io/web.platforms: linux/arm64
          argocd-image-updater.argoproj.io/web.force-update: 'true'
          argocd-image-updater.argoproj.io/write-back-method: git:secret:argocd/git-creds
          argocd-image-updater.argoproj.io/write-back-target: helmvalues:values.yaml
          argocd-image-updater.argoproj.io/git-branch: main:updates-{{.SHA256}}
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source: {repoURL: 'https://git.example.com/shop/deploy.git', path: web, targetRevision: main, helm: {parameters: [{name: image.tag, value: ''}]}}
    expect: allow

  - name: appset-templated-values
    why: Template expressions are only known once generated.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: web, namespace: argocd}
      spec:
        generators: [{list: {elements: [{env: dev, tag: "1.0", alias: web, strategy: semver}]}}]
        template:
          metadata:
            name: web-{{env}}
            annotations:
              argocd-image-updater.argoproj.io/image-list: '{{alias}}=registry.example.com/shop/web:{{tag}}'
              argocd-image-updater.argoproj.io/web.update-strategy: '{{strategy}}'
          spec:
            project: default
            destination: {server: 'https://kubernetes.default.svc', namespace: shop}
            source:
              repoURL: https://git.example.com/shop/deploy.git
              path: web
              targetRevision: main
              kustomize: {images: ['registry.example.com/shop/web:{{tag}}']}
    expect: allow
