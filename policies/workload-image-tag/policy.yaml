apiVersion: pratique/v1
kind: Policy
metadata:
  name: workload-image-tag
spec:
  description: Every image of a pod spec is well formed and has a tag or a digest.
  incident: >-
    A kustomize rename with no tag, over a base with none, rendered a Deployment whose image had no
    tag. Argo CD Image Updater crashed on it, and updates stopped for every application. Such an
    image also pulls "latest" unasked, and one with an empty tag never starts.

  matchConstraints:
    resourceRules:
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [pods, podtemplates, replicationcontrollers]
      operations: [CREATE, UPDATE]
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [pods/ephemeralcontainers]
      operations: [UPDATE]
    - apiGroups: [apps]
      apiVersions: ["*"]
      resources: [deployments, statefulsets, daemonsets, replicasets]
      operations: [CREATE, UPDATE]
    - apiGroups: [extensions] # No cluster serves these any more, but repositories still hold them.
      apiVersions: [v1beta1]
      resources: [deployments, daemonsets, replicasets]
      operations: [CREATE, UPDATE]
    - apiGroups: [batch]
      apiVersions: ["*"]
      resources: [jobs, cronjobs]
      operations: [CREATE, UPDATE]
    - apiGroups: [argoproj.io]
      apiVersions: ["*"]
      resources: [rollouts]
      operations: [CREATE, UPDATE]
  extraResources: extraPodSpecs
  tolerateAnyOwner: true # A mirror pod's owner is a Node.

  params:
    refuseLatest: false
    placeholders:
    - {image: auto, container: istio-*}
    extraPodSpecs: [] # such as {apiGroup: serving.knative.dev, resource: services, path: spec.template.spec}
  paramConstraints:
    placeholders: {keys: [image, container], requiredKeys: [image]}
    extraPodSpecs: {keys: [apiGroup, resource, kind, path]}

  variables:
  - name: extraPaths
    expression: >-
      params.extraPodSpecs
        .filter(extra, extra.apiGroup == request.textAt('resource.group') && has(extra.path) &&
          (extra.resource == request.resource.resource || extra.textAt('kind') == request.kind.kind))
        .map(extra, extra.path)
  - name: images
    expression: >-
      size(variables.extraPaths) == 0 ? podImages(object)
      : variables.extraPaths.map(path, object.valuesAt(path)).flatten().map(spec, podImages(spec)).flatten()
  - name: isPod
    expression: request.resource.resource == 'pods' && request.textAt('resource.group') == ''
  - name: placeholders
    expression: >-
      variables.images.filter(use, params.placeholders.exists(placeholder,
        placeholder.image == use.image && use.list != 'volumes' &&
        use.name.matchesGlob(placeholder.?container.orValue('*'))))
  # Nearly every review ends here, after one look at each image: the rules loop over nothing.
  - name: suspects
    expression: >-
      variables.images.filter(use,
        cel.bind(ref, image(use.image), !ref.isValid() || ref.isUntagged() || params.refuseLatest) &&
        !(use in variables.placeholders))
  - name: triggerPaths
    expression: >-
      cel.bind(triggers, parseJson(text(object.annotation('image.openshift.io/triggers'))).orValue(null),
        type(triggers) == list && !variables.isPod ? triggers.map(trigger, trigger.textAt('fieldPath')) : [])
  - name: untriggered
    expression: >-
      variables.suspects.filter(use, !(
        use.list in ['containers', 'initContainers'] &&
        variables.triggerPaths.exists(path,
          path.contains(use.list + '[?(@.name=="' + use.name + '")]') ||
          path.contains(use.list + '[' + string(use.index) + ']')) &&
        (image(use.image).isUntagged() || type(use.image) == string && use.image.trim() == '')))

  validations:
  - name: malformed
    description: An image is a valid reference.
    forEach: {use: variables.untriggered}
    expression: image(use.image).isValid()
    field: use.image
    identity: "[use.name, use.image]"
    # A list or a map is how YAML reads a placeholder such as [IMAGE]. No API server stores one.
    actionExpression: "type(use.image) in [list, map] ? 'warn' : 'deny'"
    messageExpression: "'image ' + quoted(use.image) + ' is malformed: ' + image(use.image).problem()"
    hint: write [REGISTRY/]NAME:TAG or [REGISTRY/]NAME@sha256:...

  - name: untagged
    description: An image has a tag or a digest.
    forEach: {use: variables.untriggered}
    expression: "!image(use.image).isUntagged()"
    field: use.image
    identity: "[use.name, use.image]"
    messageExpression: "'image ' + quoted(use.image) + ' has no tag or digest'"
    hintExpression: "'write ' + use.image + ':VERSION or ' + use.image + '@sha256:...'"

  - name: latest
    description: With refuseLatest, an image tagged latest also has a digest.
    forEach: {use: variables.suspects}
    let: {ref: image(use.image)}
    when: params.refuseLatest && ref.isValid()
    expression: ref.tag() != 'latest' || ref.hasDigest()
    field: use.image
    identity: "[use.name, use.image]"
    messageExpression: "'image ' + quoted(use.image) + ' has the moving tag latest, not a version or a digest'"
    hintExpression: "'write ' + ref.repository() + ':VERSION or ' + use.image + '@sha256:...'"

  - name: placeholder
    description: A placeholder image is replaced before it reaches a Pod.
    forEach: {use: variables.placeholders}
    expression: "!variables.isPod"
    field: use.image
    action: warn
    messageExpression: "'image ' + quoted(use.image) + ' is a placeholder that no injector has replaced'"
    hint: check that sidecar injection is switched on for this Pod and its namespace
