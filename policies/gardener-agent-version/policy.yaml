apiVersion: pratique/v1
kind: Policy
metadata:
  name: gardener-agent-version
spec:
  description: A shoot's nodes get the node agent of the Gardener version that manages the shoot.
  incident: >-
    gardenlet tagged the node agent's image with the shoot's Kubernetes version instead of
    Gardener's own. No such image exists, so no new node could join.

  # Nobody is exempt: the faulty writer was gardenlet itself.
  matchConstraints:
    resourceRules:
    - apiGroups: [extensions.gardener.cloud]
      apiVersions: ["*"]
      resources: [operatingsystemconfigs, operatingsystemconfigs/status]
      operations: [CREATE, UPDATE]

  params:
    agentPath: /opt/bin/gardener-node-agent
    initScriptPath: /var/lib/gardener-node-agent/init.sh
    allowedVersions: [] # for a deliberate pin by image vector overwrite
    expectedVersion: "" # replaces the fact
  paramConstraints:
    allowedVersions: {items: string}

  facts:
    # The running gardenlet writes its own version here before it touches the shoot's configs.
    clusters:
      apiVersion: extensions.gardener.cloud/v1alpha1
      resource: clusters
      keep: [spec.shoot.status.gardener.version]

  variables:
  - name: expected
    expression: >-
      knownVersion(params.expectedVersion != '' ? params.expectedVersion
        : facts.clusters[?request.textAt('namespace')].textAt('spec.shoot.status.gardener.version'))
  - name: files
    expression: >-
      ['spec.files', 'status.extensionFiles']
        .map(from, object.valuesAt(from).map(file, {'list': from, 'path': file.textAt('path'), 'content': file.mapAt('content')}))
        .flatten()
  - name: scripts # `image` is none where the script shows no image
    expression: >-
      variables.files.filter(file, file.path == params.initScriptPath && file.content.at('inline').hasValue()).map(file,
        cel.bind(data, file.content.textAt('inline.data'),
        cel.bind(script, file.content.textAt('inline.encoding') == 'b64' ? parseBase64(data) : optional.of(data),
        cel.bind(lines, text(script).split('\n').filter(line, line.startsWith('image="') || line.startsWith('ctr images mount "')),
        cel.bind(parts, lines[?0].orValue('').split('"', 3), {
          'file': file, 'field': file.content.at('inline.data'), 'isDecoded': script.hasValue(),
          'image': size(parts) == 3 && !parts[1].startsWith('$') ? optional.of(parts[1]) : optional.none()})))))
  - name: images
    expression: >-
      variables.files.filter(file, file.content.textAt('imageRef.image') != '').map(file,
        {'file': file, 'field': file.content.imageRef.image, 'ref': image(file.content.imageRef.image),
         'isAgent': file.path == params.agentPath}) +
      variables.scripts.filter(script, script.image.hasValue()).map(script,
        {'file': script.file, 'field': script.field, 'ref': image(script.image), 'isAgent': true})
  - name: taggedAgents
    expression: variables.images.filter(use, use.isAgent && use.ref.tag() != '')
  - name: versionedAgents # less the deliberate pins
    expression: >-
      variables.taggedAgents.filter(use, cel.bind(own, version(use.ref.tag()),
        own.hasValue() && !params.allowedVersions.exists(allowed, version(allowed) == own)))

  validations:
  - name: untagged
    description: Every file's image has a tag or a digest, as the node adds no default tag.
    forEach: {use: variables.images}
    expression: "use.ref.hasTag() ? use.ref.tag() != '' : use.ref.digest() != ''"
    field: use.field
    identity: "[use.file.list, use.file.path, text(use.ref)]"
    messageExpression: >-
      'image ' + quoted(text(use.ref)) + (use.ref.hasTag() ? ' has an empty tag' : ' has no tag or digest') + ', so no node can pull it'
    hint: give it a tag or a digest in gardenlet's image vector

  - name: latest
    description: The agent is not tagged latest, unless it has a digest.
    forEach: {use: variables.taggedAgents}
    expression: use.ref.tag() != 'latest' || use.ref.digest() != ''
    field: use.field
    identity: "[use.file.list, use.file.path, text(use.ref)]"
    messageExpression: "'the agent ' + quoted(text(use.ref)) + ' has the moving tag latest, not Gardener\\'s version'"
    hint: tag the agent with gardenlet's version, or name it by digest

  - name: not-a-version
    description: The agent's tag is a version, unless it has a digest.
    forEach: {use: variables.taggedAgents}
    when: use.ref.tag() != 'latest' && use.ref.digest() == ''
    expression: version(use.ref.tag()).hasValue()
    field: use.field
    action: warn
    messageExpression: "'the agent\\'s tag ' + quoted(use.ref.tag()) + ' is no version, so it cannot be compared with Gardener\\'s'"
    hint: tag the agent with gardenlet's version, or name it by digest

  - name: version-unknown
    description: The Gardener version of the shoot is known.
    forEach: {use: variables.versionedAgents}
    expression: variables.expected.hasValue()
    field: use.field
    action: warn
    messageExpression: >-
      'the agent\'s tag ' + quoted(use.ref.tag()) + ' cannot be checked, as ' + (params.expectedVersion != ''
        ? 'expectedVersion is no version' : 'no Cluster ' + quoted(request.textAt('namespace')) + ' records a Gardener version')
    hint: give the parameter expectedVersion a version such as v1.92.0 to check it without a Cluster

  - name: version-mismatch
    description: The agent has the Gardener version of the shoot, patch level included.
    forEach: {use: variables.versionedAgents, expected: variables.expected}
    expression: version(use.ref.tag()).value() == expected
    field: use.field
    identity: "[use.file.list, use.file.path, text(use.ref)]"
    messageExpression: "'the agent\\'s tag is ' + quoted(use.ref.tag()) + ', and Gardener v' + text(expected) + ' manages this shoot'"
    hintExpression: >-
      'tag the agent v' + text(expected) + ', or add a deliberate pin to the parameter allowedVersions'

  - name: script-unreadable
    description: The init script shows which agent it installs.
    forEach: {script: variables.scripts}
    expression: script.image.hasValue()
    field: script.field
    action: warn
    messageExpression: >-
      (script.isDecoded ? 'the init script names no agent image' : 'the init script is not valid base64') +
      ', so the agent\'s version is not checked'
    hint: name the image in quotes on a line that starts with image=" or ctr images mount "
