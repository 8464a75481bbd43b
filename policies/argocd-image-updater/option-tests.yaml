# The annotations beside image-list. The expectations are model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: argocd-image-updater-options
spec:
  policy: argocd-image-updater
  cases:
  - name: app-wide-strategy-typo
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/update-strategy: semvar}
    expect: deny
    rule: unknown-strategy
    field: metadata.annotations['argocd-image-updater.argoproj.io/update-strategy']

  - name: old-name-of-alphabetical
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/web.update-strategy: Name}
    expect: warn
    rule: renamed-strategy
    field: metadata.annotations['argocd-image-updater.argoproj.io/web.update-strategy']

  - name: strategy-taken-out
    params: {strategies: [semver]}
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/web.update-strategy: latest}
    expect: deny
    rule: unknown-strategy
    field: metadata.annotations['argocd-image-updater.argoproj.io/web.update-strategy']

  - name: strategy-added
    params: {strategies: [semver, calver]}
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: 'web=shop/web:YYYY.MM', argocd-image-updater.argoproj.io/web.update-strategy: calver}
    expect: allow

  - name: old-strategy-typo
    operation: UPDATE
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: 'web=shop/web:1.x', argocd-image-updater.argoproj.io/web.update-strategy: newest}
    oldObject:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/web.update-strategy: newest}
    expect: warn
    rule: unknown-strategy
    field: metadata.annotations['argocd-image-updater.argoproj.io/web.update-strategy']

  - name: strategy-typo-for-another-alias
    operation: UPDATE
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web,api=api
          argocd-image-updater.argoproj.io/web.update-strategy: newest
          argocd-image-updater.argoproj.io/api.update-strategy: newest
    oldObject:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/web.update-strategy: newest}
    expect: deny
    rule: unknown-strategy
    field: metadata.annotations['argocd-image-updater.argoproj.io/api.update-strategy']

  - name: filters-ignore-case
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web
          argocd-image-updater.argoproj.io/allow-tags: ANY
          argocd-image-updater.argoproj.io/web.allow-tags: RegExp:^v
    expect: allow

  - name: look-ahead
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/web.allow-tags: 'regexp:^(?!rc)'}
    expect: deny
    rule: tag-filter
    field: metadata.annotations['argocd-image-updater.argoproj.io/web.allow-tags']

  - name: back-reference
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/allow-tags: 'regexp:(a)\1'}
    expect: deny
    rule: tag-filter
    field: metadata.annotations['argocd-image-updater.argoproj.io/allow-tags']

  - name: open-group
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/web.tag-match: 'regexp:(v'}
    expect: deny
    rule: tag-filter
    field: metadata.annotations['argocd-image-updater.argoproj.io/web.tag-match']

  - name: glob-for-pattern
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/web.allow-tags: 'regexp:*-rc'}
    expect: deny
    rule: tag-filter
    field: metadata.annotations['argocd-image-updater.argoproj.io/web.allow-tags']

  - name: short-filter
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/web.tag-match: v}}
    expect: deny
    rule: tag-filter
    field: metadata.annotations['argocd-image-updater.argoproj.io/web.tag-match']

  - name: write-back-argocd
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/write-back-method: argocd}
    expect: allow

  - name: write-back-git
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/write-back-method: ' git '}
    expect: allow

  - name: write-back-repocreds
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/write-back-method: 'git:repocreds'}
    expect: allow

  - name: write-back-secret-without-namespace
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/write-back-method: 'git:secret:creds'}
    expect: allow

  - name: write-back-no-secret-name
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/write-back-method: 'git:secret:'}
    expect: deny
    rule: write-back-method
    field: metadata.annotations['argocd-image-updater.argoproj.io/write-back-method']

  - name: write-back-three-parts
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/write-back-method: 'git:secret:a/b/c'}
    expect: deny
    rule: write-back-method
    field: metadata.annotations['argocd-image-updater.argoproj.io/write-back-method']

  - name: write-back-other-credentials
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/write-back-method: 'git:creds'}
    expect: deny
    rule: write-back-method
    field: metadata.annotations['argocd-image-updater.argoproj.io/write-back-method']

  - name: write-back-capital
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/write-back-method: Git}
    expect: deny
    rule: write-back-method
    field: metadata.annotations['argocd-image-updater.argoproj.io/write-back-method']

  - name: word-under-semver
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, annotations: {argocd-image-updater.argoproj.io/image-list: 'web=shop/web:latest'}}
    expect: warn
    rule: constraint-not-semver
    field: metadata.annotations['argocd-image-updater.argoproj.io/image-list']

  - name: word-that-starts-with-v
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, annotations: {argocd-image-updater.argoproj.io/image-list: 'web=shop/web:very'}}
    expect: warn
    rule: constraint-not-semver
    field: metadata.annotations['argocd-image-updater.argoproj.io/image-list']

  - name: word-that-starts-with-x
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, annotations: {argocd-image-updater.argoproj.io/image-list: 'web=shop/web:xenial'}}
    expect: warn
    rule: constraint-not-semver
    field: metadata.annotations['argocd-image-updater.argoproj.io/image-list']

  - name: range-under-old-strategy-name
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: 'web=shop/web:^1', argocd-image-updater.argoproj.io/web.update-strategy: name}
    expect: warn
    rule: constraint-ignored
    field: metadata.annotations['argocd-image-updater.argoproj.io/image-list']

  - name: word-under-alphabetical
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web:stable
          argocd-image-updater.argoproj.io/web.update-strategy: alphabetical
    expect: allow

  - name: aliases-keep-their-case
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/Web.update-strategy: semver}
    expect: warn
    rule: unknown-alias
    field: metadata.annotations['argocd-image-updater.argoproj.io/Web.update-strategy']

  - name: value-of-unknown-alias-is-not-checked
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/api.update-strategy: newest}
    expect: warn
    rule: unknown-alias
    field: metadata.annotations['argocd-image-updater.argoproj.io/api.update-strategy']

  - name: option-without-list
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, annotations: {argocd-image-updater.argoproj.io/web.update-strategy: semver}}
    expect: warn
    rule: unknown-alias
    field: metadata.annotations['argocd-image-updater.argoproj.io/web.update-strategy']

  - name: misspelt-key
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/web.update-stategy: newest}
    expect: warn
    rule: unknown-key
    field: metadata.annotations['argocd-image-updater.argoproj.io/web.update-stategy']

  - name: alias-key-without-alias
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/tag-match: v}}
    expect: warn
    rule: unknown-key
    field: metadata.annotations['argocd-image-updater.argoproj.io/tag-match']

  - name: helm-key-without-alias
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/helm.image-tag: tag}
    expect: warn
    rule: unknown-key
    field: metadata.annotations['argocd-image-updater.argoproj.io/helm.image-tag']

  - name: application-key-with-alias
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/web.write-back-method: github}
    expect: warn
    rule: unknown-key
    field: metadata.annotations['argocd-image-updater.argoproj.io/web.write-back-method']

  - name: credentials-pullsecret
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/pull-secret: 'pullsecret:a/b'}
    expect: allow

  - name: credentials-for-a-registry
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/pull-secret: 'gcr.io=ENV:TOKEN'}
    expect: allow

  - name: credentials-script
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/pull-secret: 'ext:/bin/login.sh'}
    expect: allow

  - name: credentials-bare
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/web.pull-secret: regcred}
    expect: warn
    rule: pull-secret
    field: metadata.annotations['argocd-image-updater.argoproj.io/web.pull-secret']

  - name: credentials-without-field
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/web.pull-secret: 'secret:a/b'}
    expect: warn
    rule: pull-secret
    field: metadata.annotations['argocd-image-updater.argoproj.io/web.pull-secret']

  - name: credentials-without-namespace
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/web.pull-secret: 'pullsecret:b'}
    expect: warn
    rule: pull-secret
    field: metadata.annotations['argocd-image-updater.argoproj.io/web.pull-secret']

  - name: annotation-on-the-set-itself
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: web, annotations: {argocd-image-updater.argoproj.io/image-list: app=}}
      spec: {template: {}}
    expect: warn
    rule: outside-template
    field: metadata.annotations['argocd-image-updater.argoproj.io/image-list']

  - name: template-is-still-checked
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: web, annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web}}
      spec: {template: {metadata: {name: web, annotations: {argocd-image-updater.argoproj.io/image-list: app=}}}}
    expect: deny
    rule: malformed-entry
    field: spec.template.metadata.annotations['argocd-image-updater.argoproj.io/image-list']

  - name: annotations-are-a-list
    object: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: web, annotations: [a]}, spec: null, status: []}
    expect: allow

  - name: value-is-no-string
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web
          argocd-image-updater.argoproj.io/web.force-update: true
          argocd-image-updater.argoproj.io/allow-tags: null
    expect: allow
