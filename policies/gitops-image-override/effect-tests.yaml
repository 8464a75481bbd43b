# The source hydrator, and overrides that can have no effect. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: gitops-image-override-effects
spec:
  policy: gitops-image-override
  cases:
  - name: hydrator-empty-tag
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, namespace: argocd}
      spec: {sourceHydrator: {drySource: {kustomize: {images: ['shop/web:']}}}}
    expect: deny
    rule: malformed-override
    field: 'spec.sourceHydrator.drySource.kustomize.images[0]'

  - name: two-strings-for-one-image
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, namespace: argocd}
      spec:
        source:
          kustomize:
            images: ['web:main', 'api:1', 'web@sha256:abababababababababababababababababababababababababababababababab']
    expect: warn
    rule: shadowed
    field: 'spec.source.kustomize.images[0]'

  - name: same-string-twice
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, namespace: argocd}
      spec: {source: {kustomize: {images: ['web:1', 'web:1']}}}
    expect: allow

  - name: same-image-in-two-sources
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, namespace: argocd}
      spec: {sources: [{kustomize: {images: ['web:1']}}, {kustomize: {images: ['web:2']}}]}
    expect: allow

  - name: two-entries-for-one-image
    object:
      apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      images: [{name: web, newTag: v1}, {name: web, newTag: v2}]
    expect: warn
    rule: shadowed
    field: 'images[0]'

  - name: tag-after-a-rename
    object:
      apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      images: [{name: web, newName: shop/web}, {name: web, newTag: v2}]
    expect: warn
    rule: shadowed

  - name: rename-after-a-tag
    object:
      apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      images: [{name: web, newTag: v2}, {name: web, newName: shop/web}]
    expect: allow

  - name: entry-that-changes-nothing
    object: {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, images: [{name: web, tag: v2}]}
    expect: warn
    rule: incomplete
    field: 'images[0]'

  - name: entry-with-no-name
    object: {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, images: [{newName: web, newTag: v2}]}
    expect: warn
    rule: incomplete
    field: 'images[0]'

  - name: string-with-no-name
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, namespace: argocd}
      spec: {source: {kustomize: {images: ['=web:1']}}}
    expect: warn
    rule: incomplete

  - name: keys-in-another-case
    object: {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, images: [{Name: web, newtag: v 2}]}
    expect: deny
    rule: malformed-entry
    field: 'images[0].newtag'

  - name: source-beside-sources
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, namespace: argocd}
      spec: {source: {kustomize: {images: ['web:1']}}, sources: [{path: web}]}
    expect: warn
    rule: unused-source
    field: spec.source.kustomize.images

  - name: source-beside-the-hydrator
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, namespace: argocd}
      spec: {source: {kustomize: {images: ['web:1']}}, sourceHydrator: {drySource: {path: web}}}
    expect: warn
    rule: unused-source

  - name: chart
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, namespace: argocd}
      spec: {source: {chart: web, kustomize: {images: ['web:1']}}}
    expect: warn
    rule: unused-source

  - name: plugin
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, namespace: argocd}
      spec: {source: {plugin: {name: sops}, kustomize: {images: ['web:1']}}}
    expect: warn
    rule: unused-source

  - name: plain-directory
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, namespace: argocd}
      spec: {source: {directory: {recurse: true}, kustomize: {images: ['web:1']}}}
    expect: warn
    rule: unused-source

  - name: directory-that-sets-nothing
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, namespace: argocd}
      spec: {source: {directory: {recurse: false, jsonnet: {}}, kustomize: {images: ['web:1']}}}
    expect: allow

  - name: source-that-lends-its-files
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, namespace: argocd}
      spec: {sources: [{ref: values, kustomize: {images: ['web:1']}}]}
    expect: warn
    rule: unused-source
    field: 'spec.sources[0].kustomize.images'

  - name: fix-keeps-the-spelling
    object: {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, images: [{name: web, newTag: 1.10}]}
    expect: deny
    rule: not-a-string
    fix: "1.10"
