# The incident and whole objects as clusters send them. The expectations are model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: gitops-image-override
spec:
  policy: gitops-image-override
  cases:
  - name: kustomization-rename-only
    why: The incident file is valid by itself because a rename keeps whatever tag the base has.
    object:
      apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: web}
      resources: [deployment.yaml]
      images: [{name: image, newName: some-registry.com/some-image}]
    expect: allow

  - name: kustomization-numeric-tag
    why: Kustomize cannot load a tag that YAML reads as a number.
    object:
      apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: web}
      resources: [deployment.yaml]
      images: [{name: web, newTag: 3.6}]
    expect: deny
    field: images[0].newTag

  - name: kustomization-empty-new-tag
    why: An empty newTag does nothing, so the tag of the base ships.
    object:
      apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: web}
      resources: [deployment.yaml]
      images: [{name: web, newName: registry.example.com/shop/web, newTag: ''}]
    expect: warn
    field: images[0].newTag

  - name: flux-two-tags
    why: The new name already ends in a tag.
    object:
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: web, namespace: default}
      spec:
        interval: 10m
        prune: true
        sourceRef: {kind: GitRepository, name: deploy}
        images: [{name: web, newName: 'registry.example.com/shop/web:1.4.2', newTag: 1.5.0}]
    expect: deny
    field: spec.images[0].newTag

  - name: flux-valid-overrides
    why: A rename, a digest with an empty tag, a tag with a digest and a variable all render well.
    object:
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: web, namespace: default}
      spec:
        interval: 10m
        prune: true
        sourceRef: {kind: GitRepository, name: deploy}
        images:
        - {name: a, newName: 'mirror.example.com:5000/a'}
        - {name: b, newTag: '', digest: 'sha256:3f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d04856'}
        - {name: c, newTag: '1.0@sha256:3f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d04856'}
        - {name: d, newTag: '${TAG}'}
    expect: allow

  - name: app-override-empty-tag
    why: Kustomize drops the colon and deploys the tag of the base.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, namespace: argocd}
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source:
          repoURL: https://git.example.com/shop/deploy.git
          path: web
          targetRevision: main
          kustomize: {images: ['web=registry.example.com/shop/web:']}
    expect: deny
    field: spec.source.kustomize.images[0]

  - name: app-override-bare-name
    why: Kustomize refuses an argument that neither renames nor tags.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, namespace: argocd}
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        sources:
        - {repoURL: 'https://git.example.com/shop/deploy.git', path: config}
        - repoURL: https://git.example.com/shop/deploy.git
          path: web
          targetRevision: main
          kustomize: {images: ['registry.example.com/shop/web:1.4.2', 'registry.example.com:5000/api']}
    expect: deny
    field: spec.sources[1].kustomize.images[1]

  - name: app-valid-overrides
    why: Renames, keep markers, digests and build variables are all accepted by Argo CD.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, namespace: argocd}
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source:
          repoURL: https://git.example.com/shop/deploy.git
          path: web
          targetRevision: main
          kustomize:
            images:
            - nginx=mirror.example.com:5000/nginx
            - a=*:2.0
            - b=registry.example.com/shop/web:*
            - c@sha256:3f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d04856
            - d:${ARGOCD_APP_REVISION}
    expect: allow

  - name: app-helm-empty-tag
    why: Charts normally fall back to their appVersion.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, namespace: argocd}
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source: {repoURL: 'https://git.example.com/shop/deploy.git', path: web, targetRevision: main, helm: {parameters: [{name: image.tag, value: ''}]}}
    expect: allow
