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
    resourceRules: [workloads]
  extraResources: extraPodSpecs
  tolerateAnyOwner: true # A mirror pod's owner is a Node.

  params:
    refuseLatest: false # switches on the rule `latest`
    # images that an injector replaces; `container` is a glob, and any container if it is left out
    placeholders:
    - {image: auto, container: istio-*}
    extraPodSpecs: [] # further kinds that hold pod specs
  paramConstraints:
    placeholders: {keys: [image, container], requiredKeys: [image]}
    extraPodSpecs: {keys: [apiGroup, resource, kind, path]}

  validations:
  - name: malformed
    description: An image is a valid reference, unlike `web:`, `""` or `shop/Web:1`.
    forEach: {use: variables.judged}
    expression: image(use.image).isValid()
    field: use.image
    identity: "[use.name, use.image]"
    # A list or a map is how YAML reads a placeholder such as [IMAGE]. No API server stores one.
    actionExpression: "type(use.image) in [list, map] ? 'warn' : 'deny'"
    messageExpression: "'image ' + quoted(use.image) + ' is malformed: ' + image(use.image).problem()"
    hint: write [REGISTRY/]NAME:TAG or [REGISTRY/]NAME@sha256:...

  - name: untagged
    description: An image has a tag or a digest, unlike `mongo` or `registry:5000/web`.
    forEach: {use: variables.judged}
    expression: "!image(use.image).isUntagged()"
    field: use.image
    identity: "[use.name, use.image]"
    messageExpression: "'image ' + quoted(use.image) + ' has no tag or digest'"
    hintExpression: "'write ' + use.image + ':VERSION or ' + use.image + '@sha256:...'"

  - name: latest
    description: With `refuseLatest`, an image tagged `latest` also has a digest.
    forEach: {use: variables.judged}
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

  variables:
  - name: isPod
    expression: request.resource.resource == 'pods' && request.textAt('resource.group') == ''

  # The images of the object's pod spec. For a kind in extraPodSpecs, `path` may say where that is.
  - name: paths
    expression: >-
      params.extraPodSpecs
        .filter(extra, extra.apiGroup == request.textAt('resource.group') &&
          (extra.resource == request.resource.resource || extra.textAt('kind') == request.kind.kind))
        .valuesAt('path')
  - name: images
    expression: >-
      size(variables.paths) == 0 ? podImages(object)
      : variables.paths.map(path, object.valuesAt(path).map(spec, podImages(spec))).flatten(2)

  # Images that are filled in later: by an injector, or in a template by an OpenShift trigger.
  - name: placeholders
    expression: >-
      variables.images.filter(use, params.placeholders.exists(placeholder,
        placeholder.image == use.image && use.list != 'volumes' &&
        use.name.matchesGlob(placeholder.?container.orValue('*'))))
  - name: injected
    expression: "variables.placeholders.map(use, {'path': pathOf(use.image)}).groupBy('path')"
  - name: triggered
    expression: "variables.isPod ? {} : triggeredImages(object)"

  # The rest, less the images that are plainly sound. So a healthy object gives the rules no work.
  - name: judged
    expression: >-
      variables.images
        .filter(use, cel.bind(ref, image(use.image), !ref.isValid() || ref.isUntagged() || params.refuseLatest))
        .filter(use, !(pathOf(use.image) in variables.injected))
        .filter(use, !(pathOf(use.image) in variables.triggered &&
          (image(use.image).isUntagged() || type(use.image) == string && use.image.trim() == '')))
