apiVersion: pratique/v1
kind: Policy
metadata:
  name: retired-image-source
spec:
  optional: true
  group: fleet
  description: No image comes from a registry path that was emptied or is no longer updated.
  incident: >-
    gcr.io/kubebuilder was emptied in March 2026, and operators that pulled kube-rbac-proxy from it
    no longer started. Bitnami removed its versioned tags from Docker Hub in 2025.

  matchConstraints:
    resourceRules: [workloads]
  tolerateAnyOwner: true # A mirror pod's owner is a Node.

  params:
    removed: [gcr.io/kubebuilder/*] # repositories that are gone
    tagsRemoved: [docker.io/bitnami/*] # repositories that have lost every tag but `latest`
    tagsRemovedAction: warn # The action of `tag-removed`. Many clusters rewrite these names in Pods, or serve them from a cache.
    # repositories that still answer, but get nothing new
    frozen: [k8s.gcr.io/*, gcr.io/google_containers/*, gcr.io/google-containers/*]
    # repositories that pass although another list matches them
    stillServed: [docker.io/bitnami/sealed-secrets*, docker.io/bitnami/minideb, docker.io/bitnami/charts-syncer]
    # The same images under a new name, for hints and fixes: `to` replaces the prefix `from`.
    moved:
    - {from: gcr.io/kubebuilder/kube-rbac-proxy, to: registry.k8s.io/kubebuilder/kube-rbac-proxy}
    - {from: k8s.gcr.io/, to: registry.k8s.io/}
    - {from: gcr.io/google_containers/, to: registry.k8s.io/}
    - {from: gcr.io/google-containers/, to: registry.k8s.io/}
  paramConstraints:
    tagsRemovedAction: {enum: [deny, warn, allow]}
    moved: {keys: [from, to], requiredKeys: [from, to]}

  variables:
  - name: images # registry-1.docker.io is Docker Hub's own server
    expression: >-
      podImages(object).map(use, {
        'field': use.image, 'name': image(use.image).normalized().repository().replace('registry-1.docker.io/', 'docker.io/')})
  # Nearly every review ends here, after one look at each image: the rules loop over nothing.
  - name: suspects
    expression: >-
      variables.images.filter(use,
        (use.name.matchesGlob(params.removed) || use.name.matchesGlob(params.tagsRemoved) || use.name.matchesGlob(params.frozen)) &&
        !use.name.matchesGlob(params.stillServed) && image(use.field).isValid())
  - name: retired # `moved` is the image under its new name, or none
    expression: >-
      variables.suspects.map(use, {
        'field': use.field, 'name': use.name, 'ref': image(use.field),
        'moved': params.moved.filter(move, use.name.startsWith(move.from))[?0]
          .optMap(move, text(image(use.field).withRepository(move.to + use.name.substring(size(move.from)))))})

  validations:
  - name: removed
    description: No image is in a repository of `removed`.
    forEach: {use: variables.retired}
    expression: "!use.name.matchesGlob(params.removed)"
    field: use.field
    identity: use.name # A workload that pulls it through a mirror can still change its tag.
    messageExpression: "'image ' + quoted(use.field) + ' cannot be pulled, as its repository was removed'"
    hintExpression: >-
      use.moved.hasValue() ? 'write ' + use.moved.value()
      : 'pull it from its new home; for gcr.io/kubebuilder/ that is registry.k8s.io/kubebuilder/ or quay.io/brancz/'
    fix: use.moved

  - name: tag-removed
    description: An image in a repository of `tagsRemoved` has a digest or the tag `latest`.
    forEach: {use: variables.retired}
    when: use.name.matchesGlob(params.tagsRemoved) && use.ref.hasTag()
    expression: use.ref.tag() == 'latest' || use.ref.hasDigest()
    field: use.field
    identity: use.name
    actionExpression: params.tagsRemovedAction
    messageExpression: "'image ' + quoted(use.field) + ' has a versioned tag, and those were removed from its repository'"
    hintExpression: >-
      use.moved.hasValue() ? 'write ' + use.moved.value()
      : 'move to a maintained image; the old tags of docker.io/bitnami/ are in docker.io/bitnamilegacy/, which gets no updates'
    fix: use.moved

  - name: frozen
    description: No image is in a repository of `frozen`.
    forEach: {use: variables.retired}
    expression: "!use.name.matchesGlob(params.frozen)"
    field: use.field
    action: warn
    messageExpression: "'image ' + quoted(use.field) + ' is in a frozen repository, where nothing newer is published'"
    hintExpression: "use.moved.hasValue() ? 'write ' + use.moved.value() : 'pull it from where it is published now'"
    fix: use.moved
