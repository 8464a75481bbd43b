# The edges of each rule and parameter, on the smallest objects that show them. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: gitops-image-override-edges
spec:
  policy: gitops-image-override
  cases:
  - name: tag-is-a-boolean
    object: {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, images: [{name: web, newTag: true}]}
    expect: deny
    rule: not-a-string
    field: images[0].newTag

  - name: tag-is-an-integer-in-component
    object: {apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component, images: [{name: web, newTag: 83}]}
    expect: deny
    rule: not-a-string
    field: images[0].newTag
    message: the number 83

  - name: digest-is-a-number
    object: {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, images: [{name: web, digest: 1}]}
    expect: deny
    rule: not-a-string
    field: images[0].digest

  - name: tags-that-are-strings
    object:
      apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      images: [{name: web, newTag: 1.9.1}, {name: api, newTag: "1.10"}, {name: db, newTag: '2024-01-05'}]
    expect: allow

  - name: null-tag
    object: {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, images: [{name: web, newTag: null}]}
    expect: warn
    rule: empty-new-tag
    field: images[0].newTag

  - name: null-tag-with-digest
    object:
      apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      images: [{name: web, newTag: null, digest: 'sha256:3f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d04856'}]
    expect: allow

  - name: empty-tag-and-empty-digest
    object: {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, images: [{name: web, newTag: '', digest: ''}]}
    expect: warn
    rule: empty-new-tag
    field: images[0].newTag

  - name: bad-digest-is-named-first
    object:
      apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      images: [{name: web, newName: a b, newTag: "-1", digest: "3f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d04856"}]
    expect: deny
    rule: malformed-entry
    field: images[0].digest

  - name: bad-tag-is-named-second
    object: {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, images: [{name: web, newName: a b, newTag: 1+2}]}
    expect: deny
    rule: malformed-entry
    field: images[0].newTag

  - name: bad-name-is-named-third
    object: {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, images: [{name: web, newName: 'web:', newTag: "1"}]}
    expect: deny
    rule: malformed-entry
    field: images[0].newName

  - name: two-digests
    object:
      apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      images:
      - name: web
        newName: web@sha256:3f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d04856
        digest: sha256:3f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d04856
    expect: deny
    rule: malformed-entry
    field: images[0].digest

  - name: digest-in-tag-and-digest
    object:
      apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      images:
      - name: web
        newTag: 1@sha256:3f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d04856
        digest: sha256:3f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d04856
    expect: deny
    rule: malformed-entry
    field: images[0].newTag

  - name: digest-keeps-its-case
    object:
      apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      images: [{name: web, newName: 'WEB@sha256:3F1C9A7BE2D048563F1C9A7BE2D048563F1C9A7BE2D048563F1C9A7BE2D04856'}]
    expect: deny
    rule: malformed-entry
    field: images[0].newName

  - name: name-in-capitals
    object: {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, images: [{name: web, newName: gcr.io/PROJECT_ID/Web, newTag: RC1}]}
    expect: allow

  - name: tag-in-new-name
    object:
      apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      images:
      - {name: web, newName: 'web:1'}
      - {name: api, newName: 'web:1', digest: 'sha256:3f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d04856'}
    expect: allow

  - name: name-is-only-a-search-key
    object: {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, images: [{name: 'web:', newTag: "1"}, {name: .*, newTag: "2"}]}
    expect: allow

  - name: substituted-values-skip-the-entry
    object:
      apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      images: [{name: web, newName: '${REGISTRY}/web', newTag: 1.5}, {name: web, newTag: '{{ tag }}'}, {name: web, digest: $(DIGEST), newTag: ''}]
    expect: allow

  - name: odd-entries
    object: {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, images: [null, web, []]}
    expect: allow

  - name: flux-has-no-top-level-images
    object: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: web}, images: [{newTag: 1}], spec: []}
    expect: allow

  - name: old-entry-moves
    operation: UPDATE
    object:
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: web}
      spec: {images: [{name: api, newTag: "1"}, {name: web, newTag: "-1"}]}
    oldObject: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: web}, spec: {images: [{name: web, newTag: "-1"}]}}
    expect: warn
    rule: malformed-entry
    field: spec.images[1].newTag

  - name: old-entry-gets-another-bad-tag
    operation: UPDATE
    object: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: web}, spec: {images: [{name: web, newTag: "-2"}]}}
    oldObject: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: web}, spec: {images: [{name: web, newTag: "-1"}]}}
    expect: deny
    rule: malformed-entry
    field: spec.images[0].newTag

  - name: keep-markers
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web}
      spec:
        source:
          kustomize:
            images:
            - a=*
            - b=:2.0
            - c=@sha256:3f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d04856
            - d=*@sha256:3f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d04856
            - e=*:*
            - f:*
            - g=b@*
            - h=*@*
            - i:1@*
            - j=b:*@sha256:3f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d04856
            - :2.0
            - a:1=b
    expect: allow

  - name: string-in-capitals
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web}
      spec: {source: {kustomize: {images: ['a=gcr.io/PROJECT/Web:1', 'IMAGE:1']}}}
    expect: allow

  - name: empty-string
    object: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: web}, spec: {source: {kustomize: {images: ['']}}}}
    expect: deny
    rule: malformed-override
    field: spec.source.kustomize.images[0]

  - name: nothing-after-equals
    object: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: web}, spec: {source: {kustomize: {images: [web=]}}}}
    expect: deny
    rule: malformed-override
    field: spec.source.kustomize.images[0]

  - name: colon-alone-after-equals
    object: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: web}, spec: {source: {kustomize: {images: ['web=:']}}}}
    expect: deny
    rule: malformed-override
    field: spec.source.kustomize.images[0]

  - name: empty-tag-without-equals
    object: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: web}, spec: {source: {kustomize: {images: ['web:']}}}}
    expect: deny
    rule: malformed-override
    field: spec.source.kustomize.images[0]

  - name: second-equals
    object: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: web}, spec: {source: {kustomize: {images: [a=b=c]}}}}
    expect: deny
    rule: malformed-override
    field: spec.source.kustomize.images[0]

  - name: star-inside-tag
    object: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: web}, spec: {source: {kustomize: {images: ['web:1.*']}}}}
    expect: deny
    rule: malformed-override
    field: spec.source.kustomize.images[0]

  - name: short-digest
    object: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: web}, spec: {source: {kustomize: {images: ['web@sha256:3f']}}}}
    expect: deny
    rule: malformed-override
    field: spec.source.kustomize.images[0]

  - name: item-is-a-map
    object: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: web}, spec: {source: {kustomize: {images: [{web: 1}]}}}}
    expect: deny
    rule: malformed-override
    field: spec.source.kustomize.images[0]

  - name: star-alone
    object: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: web}, spec: {source: {kustomize: {images: ['*']}}}}
    expect: deny
    rule: bare-name
    field: spec.source.kustomize.images[0]

  - name: bare-name-in-capitals
    object: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: web}, spec: {source: {kustomize: {images: [IMAGE]}}}}
    expect: deny
    rule: bare-name
    field: spec.source.kustomize.images[0]

  - name: application-set
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: web}
      spec: {template: {metadata: {name: web}, spec: {source: {kustomize: {images: [web]}}}}}
    expect: deny
    rule: bare-name
    field: spec.template.spec.source.kustomize.images[0]

  - name: substituted-strings
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: web}
      spec: {template: {metadata: {name: web}, spec: {source: {kustomize: {images: ['{{ image }}', $IMAGE, '{{old}}=web:']}}}}}
    expect: allow

  - name: odd-sources
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web}
      spec: {source: {kustomize: []}, sources: [null, a, {kustomize: {images: null}}]}
    expect: allow

  - name: old-string-moves
    operation: UPDATE
    object: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: web}, spec: {source: {kustomize: {images: ['api:1', 'web:']}}}}
    oldObject: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: web}, spec: {source: {kustomize: {images: ['web:']}}}}
    expect: warn
    rule: malformed-override
    field: spec.source.kustomize.images[1]
