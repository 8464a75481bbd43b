apiVersion: pratique/v1
kind: Policy
metadata:
  name: gitops-image-override
spec:
  description: Image overrides of kustomize, Flux and Argo CD produce a valid image reference.
  incident: >-
    An override is applied long after it is merged, and a wrong one often fails quietly. Kustomize
    drops the colon of an empty tag and ships the base's tag, and it cannot load a tag that YAML
    reads as a number.

  matchConstraints:
    resourceRules:
    - apiGroups: [kustomize.config.k8s.io] # files, which only `pratique check` sees
      apiVersions: ["*"]
      resources: [kustomizations, components]
      operations: [CREATE, UPDATE]
    - apiGroups: [kustomize.toolkit.fluxcd.io]
      apiVersions: ["*"]
      resources: [kustomizations]
      operations: [CREATE, UPDATE]
    - apiGroups: [argoproj.io]
      apiVersions: ["*"]
      resources: [applications, applicationsets]
      operations: [CREATE, UPDATE]

  variables:
  - name: substituted # later, by Flux, Argo CD or a generator
    expression: "['*$*', '*{{*']"
  - name: anyDigest
    expression: "'sha256:0000000000000000000000000000000000000000000000000000000000000000'"
  - name: entries
    expression: >-
      (request.resource.group == 'kustomize.config.k8s.io' ? object.valuesAt('images')
      : request.resource.group == 'kustomize.toolkit.fluxcd.io' ? object.valuesAt('spec.images')
      : [])
        .filter(entry, type(entry) == map &&
          !entry.exists(key, text(entry[key]).matchesGlob(variables.substituted)))
  - name: application
    expression: >-
      request.resource.group != 'argoproj.io' ? {}
      : request.kind.kind == 'ApplicationSet' ? object.mapAt('spec.template') : object
  - name: strings
    expression: >-
      (variables.application.valuesAt('spec.source.kustomize.images') +
       variables.application.valuesAt('spec.sources.kustomize.images'))
        .filter(override, !text(override).matchesGlob(variables.substituted))

  validations:
  - name: not-a-string
    description: The newName, newTag and digest of an images entry are strings.
    forEach:
      entry: variables.entries
      key: "['newName', 'newTag', 'digest']"
      value: entry.at(key)
    expression: type(value) == string
    field: value
    identity: "[entry.textAt('name'), key, value]"
    messageExpression: >-
      'YAML reads this as ' + (type(value) in [int, uint, double] ? 'the number ' : '') + quoted(value) +
      ', and kustomize needs a string'
    hint: put the value in quotes

  - name: malformed-entry
    description: The parts of an images entry join to a valid reference.
    forEach: {entry: variables.entries}
    let:
      newName: entry.textAt('newName')
      tag: "entry.textAt('newTag') == '' ? '' : ':' + entry.newTag"
      digest: "entry.textAt('digest') == '' ? '' : '@' + entry.digest"
      # A name may be a placeholder in capitals.
      name: "newName == '' ? 'x' : text(image(newName).withRepository(image(newName).repository().lowerAscii()))"
      joined: image(name + tag + digest)
      culprit: >-
        !image('x' + digest).isValid() ? 'digest'
        : !image('x' + tag).isValid() ? 'newTag'
        : !image(name).isValid() ? 'newName'
        : tag != '' ? 'newTag' : 'digest'
    expression: joined.isValid()
    field: entry[culprit]
    identity: "[entry.textAt('name'), culprit, entry[culprit]]"
    messageExpression: >-
      'the override gives ' + quoted((newName == '' ? entry.textAt('name') : newName) + tag + digest) +
      ', which is malformed: ' + joined.problem()
    hint: write only the name in newName, only the tag in newTag, and sha256:... in digest

  - name: empty-new-tag
    description: An images entry does not have an empty newTag, unless it has a digest.
    forEach: {entry: variables.entries}
    when: "'newTag' in entry && entry.textAt('digest') == ''"
    expression: entry.at('newTag').orValue('') != ''
    field: entry.newTag
    action: warn
    message: an empty tag changes nothing, so the base's tag ships
    hint: give a tag, or remove newTag

  - name: malformed-override
    description: An Argo CD kustomize.images string gives a valid reference.
    forEach: {override: variables.strings}
    let:
      parts: text(override).split('=', 2)
      # A name that is * or nothing, and a tag or digest that is *, keep what the base has.
      given: "size(parts) == 2 ? parts[1] : override"
      written: >-
        image(text(given).endsWith('@*') ? given.substring(0, size(given) - 1) + variables.anyDigest : given)
      named: "written.withRepository(written.repository() in ['', '*'] ? 'x' : written.repository().lowerAscii())"
      target: "text(written) == '' ? written : written.tag() == '*' ? named.withTag('x') : named"
    expression: target.isValid()
    field: override
    messageExpression: "'override ' + quoted(override) + ' gives a malformed image: ' + target.problem()"
    hint: write NAME:TAG, OLD=NEW:TAG, or OLD=NEW to keep the base's tag

  - name: bare-name
    description: An Argo CD kustomize.images string renames an image, or gives a tag or digest.
    forEach: {override: variables.strings}
    when: "!text(override).contains('=')"
    expression: override != '*' && !image(text(override).lowerAscii()).isUntagged()
    field: override
    messageExpression: "'override ' + quoted(override) + ' has no tag, digest or new name, so kustomize rejects it'"
    hintExpression: "'write ' + override + ':TAG or ' + override + '=NEW_NAME'"
