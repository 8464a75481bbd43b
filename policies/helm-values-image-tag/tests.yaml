# The incidents, and the healthy changes that look like them. Model-labelled.
apiVersion: pratique/v1
kind: Test
metadata:
  name: helm-values-image-tag
spec:
  policy: helm-values-image-tag
  cases:
  - name: incident-values-trailing-zero
    why: Helm reads 1.20 as 1.2, which is another release or none (fluxcd/flux issue 3547).
    operation: UPDATE
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, namespace: argocd}
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source:
          repoURL: https://charts.example.com
          chart: web
          targetRevision: 3.2.0
          helm: {values: "replicaCount: 2\nimage:\n  repository: ghcr.io/acme/web\n  tag: 1.20\n"}
    oldObject:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, namespace: argocd}
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source:
          repoURL: https://charts.example.com
          chart: web
          targetRevision: 3.2.0
          helm: {values: "replicaCount: 2\nimage:\n  repository: ghcr.io/acme/web\n  tag: 1.19\n"}
    expect: deny
    field: spec.source.helm.values

  - name: incident-values-octal-commit
    why: Helm renders this short commit hash as 124245 (fluxcd/flux issue 1743).
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, namespace: argocd}
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source:
          repoURL: https://charts.example.com
          chart: web
          targetRevision: 3.2.0
          helm: {values: "replicaCount: 2\nimage:\n  repository: ghcr.io/acme/web\n  tag: 0362525\n"}
    expect: deny
    field: spec.source.helm.values

  - name: values-k3s-point-zero
    why: The tag 3.0 becomes 3, which moves.
    object:
      apiVersion: helm.cattle.io/v1
      kind: HelmChartConfig
      metadata: {name: traefik, namespace: kube-system}
      spec: {valuesContent: "image:\n  tag: 3.0\n"}
    expect: deny
    field: spec.valuesContent

  - name: values-fraction
    why: It works until a release ends in a zero.
    object:
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: web, namespace: shop}
      spec:
        interval: 30m
        chart: {spec: {chart: web, version: 3.2.0, sourceRef: {kind: HelmRepository, name: acme}}}
        values: {image: {repository: ghcr.io/acme/web, tag: 1.1}}
    expect: warn
    field: spec.values.image.tag

  - name: values-date-as-number
    why: Most charts render it as 2.0250101e+07, but some cast it first.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, namespace: argocd}
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source:
          repoURL: https://charts.example.com
          chart: web
          targetRevision: 3.2.0
          helm: {valuesObject: {image: {repository: ghcr.io/acme/web, tag: 20250101}}}
    expect: warn
    field: spec.source.helm.valuesObject.image.tag

  - name: values-quoted-tag
    why: A string keeps its zero.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, namespace: argocd}
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source:
          repoURL: https://charts.example.com
          chart: web
          targetRevision: 3.2.0
          helm: {values: "replicaCount: 2\nimage:\n  repository: ghcr.io/acme/web\n  tag: \"1.20\"\n"}
    expect: allow

  - name: values-empty-tag
    why: Charts fall back to their appVersion.
    object:
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: web, namespace: shop}
      spec:
        interval: 30m
        chart: {spec: {chart: web, version: 3.2.0, sourceRef: {kind: HelmRepository, name: acme}}}
        values: {image: {repository: ghcr.io/acme/web, tag: ''}}
    expect: allow

  - name: values-small-build-number
    why: A whole number below a million renders as written.
    object:
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: web, namespace: shop}
      spec:
        interval: 30m
        chart: {spec: {chart: web, version: 3.2.0, sourceRef: {kind: HelmRepository, name: acme}}}
        values: {image: {repository: ghcr.io/acme/web, tag: 4812}}
    expect: allow

  - name: values-parameter
    why: Helm keeps the spelling of a fraction that is given with --set.
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web, namespace: argocd}
      spec:
        project: default
        destination: {server: 'https://kubernetes.default.svc', namespace: shop}
        source:
          repoURL: https://charts.example.com
          chart: web
          targetRevision: 3.2.0
          helm: {parameters: [{name: image.tag, value: '1.20'}]}
    expect: allow

  - name: values-tag-of-no-image
    why: This tag belongs to a tracer, not to an image.
    object:
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: web, namespace: shop}
      spec:
        interval: 30m
        chart: {spec: {chart: web, version: 3.2.0, sourceRef: {kind: HelmRepository, name: acme}}}
        values: {image: {repository: ghcr.io/acme/web, tag: 2.4.1}, tracing: {tag: 1.5, sampleRate: 0.1}}
    expect: allow
