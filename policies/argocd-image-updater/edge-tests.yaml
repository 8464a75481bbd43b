# The edges of each rule and parameter, on the smallest objects that show them. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: argocd-image-updater-edges
spec:
  policy: argocd-image-updater
  cases:
  - name: rename-without-alias
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, annotations: {argocd-image-updater.argoproj.io/image-list: 'shop/web:~1'}}
      spec: {source: {kustomize: {images: [old=shop/web]}}}
    expect: deny
    rule: untagged-rename
    field: spec.source.kustomize.images[0]

  - name: rename-only-warns
    params: {untaggedTrackedOverride: warn}
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web}}
      spec: {source: {kustomize: {images: [old=shop/web]}}}
    expect: warn
    rule: untagged-rename
    field: spec.source.kustomize.images[0]

  - name: rename-allowed
    params: {untaggedTrackedOverride: allow}
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web}}
      spec: {source: {kustomize: {images: [old=shop/web]}}}
    expect: allow

  - name: renames-that-are-sound
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web}}
      spec:
        source:
          kustomize:
            images:
            - shop/web=shop/web
            - old=shop/web:1
            - old=shop/web@sha256:3f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d04856
            - '{{old}}=shop/web'
            - null
    expect: allow

  - name: rename-known-to-second-entry
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web,b/c=shop/web
          argocd-image-updater.argoproj.io/b_c.kustomize.image-name: ' old '
      spec: {source: {kustomize: {images: [old=shop/web]}}}
    expect: allow

  - name: rename-known-to-another-image
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web,api=shop/api
          argocd-image-updater.argoproj.io/api.kustomize.image-name: old
      spec: {source: {kustomize: {images: [old=shop/web]}}}
    expect: deny
    rule: untagged-rename
    field: spec.source.kustomize.images[0]

  - name: rename-with-templated-old-name
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: web}
      spec:
        template:
          metadata:
            name: web
            annotations:
              argocd-image-updater.argoproj.io/image-list: web=shop/web
              argocd-image-updater.argoproj.io/web.kustomize.image-name: '{{old}}'
          spec: {source: {kustomize: {images: [old=shop/web]}}}
    expect: allow

  - name: rename-in-sources-of-a-set
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: web}
      spec:
        template:
          metadata: {name: web, annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web}}
          spec: {sources: [{}, {kustomize: {images: [old=shop/web]}}]}
    expect: deny
    rule: untagged-rename
    field: spec.template.spec.sources[1].kustomize.images[0]

  - name: live-images-that-are-sound
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web}}
      status: {summary: {images: ['shop/web:1', redis]}}
    expect: allow

  - name: live-image-untagged
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web}}
      status: {summary: {images: ['shop/web:1', shop/web]}}
    expect: warn
    rule: untagged-live-image
    field: status.summary.images[1]

  - name: alias-alone
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, annotations: {argocd-image-updater.argoproj.io/image-list: app=}}
    expect: deny
    rule: malformed-entry
    field: metadata.annotations['argocd-image-updater.argoproj.io/image-list']

  - name: space-for-comma
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, annotations: {argocd-image-updater.argoproj.io/image-list: shop/web shop/api}}
    expect: deny
    rule: malformed-entry
    field: metadata.annotations['argocd-image-updater.argoproj.io/image-list']

  - name: name-in-capitals
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/Web}}
    expect: deny
    rule: malformed-entry
    field: metadata.annotations['argocd-image-updater.argoproj.io/image-list']

  - name: url-for-name
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, annotations: {argocd-image-updater.argoproj.io/image-list: 'web=https://example.com/web'}}
    expect: deny
    rule: malformed-entry
    field: metadata.annotations['argocd-image-updater.argoproj.io/image-list']

  - name: entry-forms
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations:
          argocd-image-updater.argoproj.io/image-list: ' ,localhost:5000/a, b=b:, c=c:1.2@sha256:3f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d04856, d=d:v1.x, e=e:x, f=f:X, g=g:x.x, h=h:*,'
    expect: allow

  - name: empty-values-are-unset
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations:
          argocd-image-updater.argoproj.io/image-list: ' '
          argocd-image-updater.argoproj.io/update-strategy: ' '
          argocd-image-updater.argoproj.io/write-back-method: ''
          argocd-image-updater.argoproj.io/allow-tags: ''
          argocd-image-updater.argoproj.io/web.platforms: ''
    expect: allow

  - name: old-entry-beside-a-new-one
    operation: UPDATE
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, annotations: {argocd-image-updater.argoproj.io/image-list: 'api=shop/api, app='}}
    oldObject:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, annotations: {argocd-image-updater.argoproj.io/image-list: app=}}
    expect: warn
    rule: malformed-entry
    field: metadata.annotations['argocd-image-updater.argoproj.io/image-list']

  - name: second-bad-entry
    operation: UPDATE
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, annotations: {argocd-image-updater.argoproj.io/image-list: 'app=, api='}}
    oldObject:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, annotations: {argocd-image-updater.argoproj.io/image-list: app=}}
    expect: deny
    rule: malformed-entry
    field: metadata.annotations['argocd-image-updater.argoproj.io/image-list']

  - name: digest-with-range
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: 'web=shop/web:~1.4', argocd-image-updater.argoproj.io/web.update-strategy: digest}
    expect: deny
    rule: digest-needs-tag
    field: metadata.annotations['argocd-image-updater.argoproj.io/image-list']

  - name: digest-for-entry-without-alias
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations:
          argocd-image-updater.argoproj.io/image-list: shop/web@sha256:3f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d04856
          argocd-image-updater.argoproj.io/update-strategy: ' DIGEST '
    expect: deny
    rule: digest-needs-tag
    field: metadata.annotations['argocd-image-updater.argoproj.io/image-list']

  - name: empty-alias-strategy-falls-back
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations:
          argocd-image-updater.argoproj.io/image-list: web=shop/web
          argocd-image-updater.argoproj.io/web.update-strategy: ''
          argocd-image-updater.argoproj.io/update-strategy: digest
    expect: deny
    rule: digest-needs-tag
    field: metadata.annotations['argocd-image-updater.argoproj.io/image-list']

  - name: strategy-turns-to-digest
    operation: UPDATE
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: web
        annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web, argocd-image-updater.argoproj.io/web.update-strategy: digest}
    oldObject:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, annotations: {argocd-image-updater.argoproj.io/image-list: web=shop/web}}
    expect: deny
    rule: digest-needs-tag
    field: metadata.annotations['argocd-image-updater.argoproj.io/image-list']

  - name: templated-strategy-decides-nothing
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: web}
      spec:
        template:
          metadata:
            name: web
            annotations:
              argocd-image-updater.argoproj.io/image-list: web=shop/web:latest, api=shop/api
              argocd-image-updater.argoproj.io/web.update-strategy: '{{a}}'
              argocd-image-updater.argoproj.io/api.update-strategy: '{{b}}'
              argocd-image-updater.argoproj.io/update-strategy: digest
    expect: allow

  - name: comma-inside-template
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: web}
      spec:
        template:
          metadata:
            name: web
            annotations:
              argocd-image-updater.argoproj.io/image-list: web=shop/web:{{ join "," .tags }}
              argocd-image-updater.argoproj.io/{{alias}}.allow-tags: x
    expect: allow

  - name: templated-list-still-checks-the-rest
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: web}
      spec: {template: {metadata: {name: web, annotations: {argocd-image-updater.argoproj.io/image-list: '{{list}}, app='}}}}
    expect: deny
    rule: malformed-entry
    field: spec.template.metadata.annotations['argocd-image-updater.argoproj.io/image-list']

  - name: templated-list-still-checks-values
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: web}
      spec:
        template:
          metadata:
            name: web
            annotations: {argocd-image-updater.argoproj.io/image-list: '{{list}}', argocd-image-updater.argoproj.io/web.update-strategy: newest}
    expect: deny
    rule: unknown-strategy
    field: spec.template.metadata.annotations['argocd-image-updater.argoproj.io/web.update-strategy']
