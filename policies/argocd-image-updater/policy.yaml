apiVersion: pratique/v1
kind: Policy
metadata:
  name: argocd-image-updater
spec:
  description: Argo CD Image Updater is set up in a way that it can follow.
  incident: >-
    One Application renamed a tracked image through kustomize and gave it no tag. The updater
    crashed on it, and updates stopped for every application. Most other mistakes in its settings
    are only logged, so an image quietly stays old or follows the wrong tags.

  matchConstraints:
    resourceRules:
    - apiGroups: [argoproj.io]
      apiVersions: ["*"]
      resources: [applications, applicationsets]
      operations: [CREATE, UPDATE]
    - apiGroups: [argocd-image-updater.argoproj.io]
      apiVersions: ["*"]
      resources: [imageupdaters]
      operations: [CREATE, UPDATE]

  params:
    untaggedTrackedOverride: deny
    strategies: [semver, newest-build, alphabetical, digest]
  paramConstraints:
    untaggedTrackedOverride: {enum: [deny, warn, allow]}

  variables:
  - name: prefix
    expression: "'argocd-image-updater.argoproj.io/'"
  - name: applicationKeys
    expression: "['image-list', 'write-back-method', 'write-back-target', 'git-branch', 'git-repository']"
  - name: sharedKeys # for the whole application, or as ALIAS.KEY
    expression: "['update-strategy', 'allow-tags', 'ignore-tags', 'force-update', 'pull-secret']"
  - name: aliasKeys
    expression: >-
      ['platforms', 'tag-match', 'kustomize.image-name', 'helm.image-name', 'helm.image-tag', 'helm.image-spec']
  - name: renamedStrategies
    expression: "{'latest': 'newest-build', 'name': 'alphabetical'}"

  # Settings as annotations of an Application, or of an ApplicationSet's template.
  - name: application
    expression: >-
      request.kind.kind == 'Application' ? object
      : request.kind.kind == 'ApplicationSet' ? object.mapAt('spec.template') : {}
  - name: annotations
    expression: variables.application.mapAt('metadata.annotations')
  - name: imageList
    expression: variables.application.annotation(variables.prefix + 'image-list')
  - name: listIsTemplated
    expression: text(variables.imageList).contains('{{')
  - name: listed # with `key`, the start of each of the entry's own annotations
    expression: >-
      updaterImages(text(variables.imageList))
        .filter(entry, !variables.listIsTemplated || !entry.text.matchesGlob(['*{{*', '*}}*']))
        .map(entry, {'text': entry.text, 'alias': entry.alias, 'name': entry.name, 'constraint': entry.constraint,
                     'key': variables.prefix + entry.alias.replace('/', '_') + '.'})
  - name: aliases # as keys spell them
    expression: variables.listed.filter(entry, entry.alias != '').map(entry, entry.alias.replace('/', '_'))
  - name: annotated # an unknown key has no `option`
    expression: >-
      variables.annotations
        .filter(key, key.startsWith(variables.prefix) && !key.contains('{{') &&
          text(variables.annotations[key]).trim() != '')
        .map(key, cel.bind(name, key.substring(size(variables.prefix)),
          cel.bind(suffixes, (variables.sharedKeys + variables.aliasKeys).filter(option, name.endsWith('.' + option)),
            size(suffixes) == 0
            ? {'node': variables.annotations[key], 'alias': '',
               'option': name in variables.applicationKeys + variables.sharedKeys ? name : ''}
            : {'node': variables.annotations[key], 'option': suffixes[0],
               'alias': name.substring(0, size(name) - size(suffixes[0]) - 1)})))
  - name: orphans
    expression: >-
      variables.annotated.filter(setting,
        setting.alias != '' && !variables.listIsTemplated && !(setting.alias in variables.aliases))

  # Settings as an ImageUpdater, at three levels: its spec, each reference, and each image.
  - name: updater
    expression: "request.kind.kind == 'ImageUpdater' ? object.mapAt('spec') : {}"
  - name: references
    expression: variables.updater.valuesAt('applicationRefs').filter(ref, ref.at('useAnnotations').orValue(false) != true)
  - name: optionPaths
    expression: >-
      {'commonUpdateSettings.updateStrategy': 'update-strategy', 'commonUpdateSettings.allowTags': 'allow-tags',
       'commonUpdateSettings.ignoreTags': 'ignore-tags', 'commonUpdateSettings.pullSecret': 'pull-secret',
       'writeBackConfig.method': 'write-back-method'}
  - name: declared
    expression: >-
      ([variables.updater] + variables.references + variables.references.valuesAt('images'))
        .map(level, variables.optionPaths.map(path, level.valuesAt(path).map(node,
          {'node': node, 'alias': level.textAt('alias'), 'option': variables.optionPaths[path]})))
        .flatten(2)

  # Both forms in one shape, which is all that most rules read.
  - name: options
    expression: >-
      (variables.annotated.filter(setting, !(setting in variables.orphans)) + variables.declared)
        .map(setting, {'node': setting.node, 'alias': setting.alias, 'name': setting.option, 'value': text(setting.node).trim()})
        .filter(option, option.value != '' && !option.value.contains('{{'))
  - name: entries # `strategies` has each level's choice, the strongest first
    expression: >-
      variables.listed.map(entry, {
        'node': variables.imageList.value(), 'text': entry.text, 'alias': entry.alias,
        'aliasHoldsColon': entry.alias.contains(':'), 'name': entry.name, 'constraint': entry.constraint,
        'strategies': [variables.annotations[?entry.key + 'update-strategy'],
                       variables.annotations[?variables.prefix + 'update-strategy']]}) +
      variables.references.map(ref, ref.valuesAt('images')
        .filter(item, item.textAt('imageName').trim() != '' && !item.imageName.contains('{{'))
        .map(item, cel.bind(parsed, image(item.imageName.trim()), {
          'node': item.imageName, 'text': text(parsed), 'alias': item.textAt('alias'),
          'aliasHoldsColon': false, 'name': parsed.repository(), 'constraint': parsed.tag(),
          'strategies': [item, ref, variables.updater].map(level, level.at('commonUpdateSettings.updateStrategy'))})))
        .flatten()
  - name: tracked # the sound entries, each with the strategy in force; that is '' while it is a template
    expression: >-
      variables.entries
        .filter(entry, image(entry.name).isUntagged() && !entry.aliasHoldsColon)
        .map(entry, cel.bind(written,
          (entry.strategies.map(choice, text(choice).trim().lowerAscii()).filter(choice, choice != '') + ['semver'])[0],
          cel.bind(strategy, variables.renamedStrategies[?written].orValue(written), {
            'node': entry.node, 'text': entry.text, 'alias': entry.alias, 'name': entry.name, 'constraint': entry.constraint,
            'strategy': written.contains('{{') ? ''
              : strategy in ['newest-build', 'alphabetical', 'digest'] + params.strategies ? strategy : 'semver'})))
  - name: trackedNames
    expression: variables.tracked.map(entry, entry.name)

  validations:
  - name: untagged-rename
    description: A kustomize rename to a tracked image has a tag, or the updater is told the old name.
    forEach:
      override: >-
        size(variables.tracked) == 0 ? []
        : variables.application.valuesAt('spec.source.kustomize.images') +
          variables.application.valuesAt('spec.sources.kustomize.images')
    let:
      parts: text(override).split('=', 2)
      old: parts[0]
      new: parts[1]
      trackers: variables.listed.filter(entry, entry.name == new && !entry.alias.contains(':'))
    when: size(parts) == 2 && !override.contains('{{') && new != old && new in variables.trackedNames
    expression: >-
      trackers.exists(entry, cel.bind(known, text(variables.annotations[?entry.key + 'kustomize.image-name']).trim(),
        known == old || known.contains('{{')))
    field: override
    actionExpression: params.untaggedTrackedOverride
    messageExpression: >-
      'override ' + quoted(override) + ' renames to a tracked image with no tag; the updater will not tag it, and before 0.10 it crashes'
    hintExpression: >-
      'write ' + override + ':TAG, or set the annotation ' +
      (trackers[0].alias == '' ? variables.prefix + 'ALIAS.' : trackers[0].key) + 'kustomize.image-name to ' + old

  - name: untagged-live-image
    description: A tracked image that Argo CD reports as deployed has a tag.
    forEach: {live: "size(variables.tracked) == 0 ? [] : variables.application.valuesAt('status.summary.images')"}
    expression: "!(live in variables.trackedNames)"
    field: live
    action: warn
    messageExpression: "'the tracked image ' + quoted(live) + ' is deployed with no tag, which crashes updaters before 0.10'"
    hint: give the image a tag in the base or in the kustomization's images

  - name: malformed-entry
    description: Each tracked image is [alias=]name[:constraint][@digest], with a valid name.
    forEach: {entry: variables.entries}
    let: {name: image(entry.name)}
    expression: name.isUntagged() && !entry.aliasHoldsColon
    field: entry.node
    identity: "[entry.alias, entry.text]"
    messageExpression: >-
      entry.aliasHoldsColon
      ? 'in ' + quoted(entry.text) + ', ' + quoted(entry.alias) + ' is read as the alias, which may hold no colon'
      : 'in ' + quoted(entry.text) + ', ' + quoted(entry.name) + ' is not an image name: ' + name.problem()
    hintExpression: >-
      request.kind.kind == 'ImageUpdater' ? 'write NAME or NAME:CONSTRAINT, and the alias in its own field'
      : entry.aliasHoldsColon ? 'put an alias in front: ALIAS=' + entry.text
      : 'write ALIAS=NAME[:CONSTRAINT], with a comma between entries'

  - name: digest-needs-tag
    description: An image that is followed by digest names the tag to follow.
    forEach: {entry: variables.tracked}
    when: entry.strategy == 'digest'
    expression: image(entry.name).withTag(entry.constraint).isValid()
    field: entry.node
    identity: "[entry.alias, entry.text]"
    messageExpression: >-
      'the digest strategy needs one tag to follow, and ' + quoted(entry.text) + ' has ' +
      (entry.constraint == '' ? 'none' : quoted(entry.constraint) + ', which is no tag')
    hintExpression: "'write ' + entry.name + ':TAG, or choose another strategy'"

  - name: unknown-strategy
    description: An update strategy is one of the parameter strategies.
    forEach: {option: "variables.options.filter(option, option.name == 'update-strategy')"}
    let: {written: option.value.lowerAscii()}
    expression: >-
      params.strategies.exists(strategy,
        strategy.lowerAscii() in [written, variables.renamedStrategies[?written].orValue(written)])
    field: option.node
    identity: "[option.alias, option.value]"
    messageExpression: "'strategy ' + quoted(option.value) + ' is not one of ' + params.strategies.join(', ')"
    hint: choose one of these; the updater treats a name that it does not know as semver

  - name: renamed-strategy
    description: An update strategy goes by its current name.
    forEach: {option: "variables.options.filter(option, option.name == 'update-strategy')"}
    expression: "!(option.value.lowerAscii() in variables.renamedStrategies)"
    field: option.node
    action: warn
    messageExpression: "'strategy ' + quoted(option.value) + ' is an old name'"
    hintExpression: "'write ' + variables.renamedStrategies[option.value.lowerAscii()]"

  - name: tag-filter
    description: A tag filter is any, or regexp:RE with a pattern that Go accepts.
    forEach: {option: "variables.options.filter(option, option.name in ['allow-tags', 'tag-match'])"}
    let:
      isPattern: option.value.lowerAscii().startsWith('regexp:')
      problem: regexProblem(option.value.substring(size('regexp:')))
    expression: "isPattern ? problem == '' : option.value.lowerAscii() == 'any'"
    field: option.node
    identity: "[option.alias, option.value]"
    messageExpression: >-
      'no tag can match ' + quoted(option.value) + ': ' + (isPattern ? problem : 'it is neither any nor regexp:PATTERN')
    hintExpression: >-
      isPattern ? 'write the pattern in RE2 syntax, which has no look-around or back-references'
      : 'put regexp: in front of a pattern'

  - name: write-back-method
    description: The write-back method is one that the updater has.
    forEach: {option: "variables.options.filter(option, option.name == 'write-back-method')"}
    expression: option.value.matches(r'^(argocd|git|git:repocreds|git:secret:([^/:\s]+/)?[^/:\s]+)$')
    field: option.node
    identity: option.value
    messageExpression: "'the updater has no method ' + quoted(option.value) + ', so it would write nothing back'"
    hint: write argocd, git, git:repocreds or git:secret:[NAMESPACE/]NAME

  - name: constraint-not-semver
    description: Under the semver strategy, a constraint is a version or a range.
    forEach: {entry: variables.tracked}
    when: entry.strategy == 'semver' && entry.constraint.matches('^[A-Za-z]')
    expression: entry.constraint.matches(r'^(v[0-9]|[xX]$|[xX]\.)')
    field: entry.node
    action: warn
    messageExpression: "'in ' + quoted(entry.text) + ', ' + quoted(entry.constraint) + ' is not the version range that the semver strategy needs'"
    hint: write a range such as ~1.4, or follow a moving tag with the digest strategy

  - name: constraint-ignored
    description: A strategy that ignores ranges is given none.
    forEach: {entry: variables.tracked}
    when: entry.strategy in ['newest-build', 'alphabetical']
    expression: "!entry.constraint.matches('[*^~<>]')"
    field: entry.node
    action: warn
    messageExpression: >-
      'in ' + quoted(entry.text) + ', the ' + entry.strategy + ' strategy ignores ' + quoted(entry.constraint) + ' and may pick any tag'
    hint: limit the tags with a regexp:PATTERN filter, or use the semver strategy

  - name: unknown-alias
    description: An option's alias is in image-list.
    forEach: {setting: variables.orphans}
    expression: "false"
    field: setting.node
    action: warn
    messageExpression: "'image-list has no alias ' + quoted(setting.alias) + ', so the updater ignores this option'"
    hintExpression: >-
      size(variables.aliases) == 0 || size(variables.aliases) > 10 ? 'add the image to image-list as ALIAS=NAME'
      : 'use one of its aliases: ' + variables.aliases.join(', ')

  - name: unknown-key
    description: Each annotation is one that the updater reads.
    forEach: {setting: variables.annotated}
    expression: setting.option != ''
    field: setting.node
    action: warn
    message: the updater reads no such annotation
    hintExpression: >-
      cel.bind(key, pathOf(setting.node),
        variables.aliasKeys.exists(option, key.contains('/' + option)) ? 'put the image\'s alias and a dot in front of the key'
        : variables.applicationKeys.exists(option, key.contains('.' + option)) ? 'leave the alias out; this key is for the whole application'
        : 'check the spelling; common keys are image-list, write-back-method, ALIAS.update-strategy and ALIAS.allow-tags')

  - name: ignore-tags-regexp
    description: Ignored tags are globs.
    forEach: {option: "variables.options.filter(option, option.name == 'ignore-tags')"}
    expression: "!option.value.lowerAscii().contains('regexp:')"
    field: option.node
    action: warn
    messageExpression: "quoted(option.value) + ' holds a regular expression, and only globs work here'"
    hint: write globs such as *-rc*, or allow tags by pattern instead

  - name: pull-secret
    description: A pull secret has a form that the updater knows.
    forEach: {option: "variables.options.filter(option, option.name == 'pull-secret')"}
    expression: >-
      option.value.matches(r'(?i)^([^=]+=)?(secret:[^/#\s]+/[^/#\s]+#[^#\s]+|pullsecret:[^/#\s]+/[^/#\s]+|env:\S+|ext:.+)$')
    field: option.node
    action: warn
    # The value is left out, as the mistake may be a pasted credential.
    message: the updater cannot read credentials from a source of this form
    hint: write secret:NAMESPACE/NAME#FIELD, pullsecret:NAMESPACE/NAME, env:VARIABLE or ext:PATH

  - name: outside-template
    description: An ApplicationSet has the annotations in its template, not on itself.
    forEach: {key: "request.kind.kind == 'ApplicationSet' ? object.mapAt('metadata.annotations') : {}"}
    expression: "!key.startsWith(variables.prefix) || text(object.annotation(key)).trim() == ''"
    field: object.annotation(key)
    action: warn
    message: the updater reads Applications, so this does nothing on an ApplicationSet
    hint: move it to spec.template.metadata.annotations
