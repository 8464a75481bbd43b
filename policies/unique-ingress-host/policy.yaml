apiVersion: pratique/v1
kind: Policy
metadata:
  name: unique-ingress-host
spec:
  description: An Ingress claims no host of another namespace, and no path of another Ingress.
  incident: >-
    When two Ingresses claim the same host, the controller merges them or picks one. A manifest that
    is copied to a second namespace can then take a live site's traffic.
  optional: true

  matchConstraints:
    resourceRules:
    - apiGroups: [networking.k8s.io]
      apiVersions: [v1]
      resources: [ingresses]
      operations: [CREATE, UPDATE]

  params:
    sharedHosts: [] # globs for the hosts that several namespaces may share, each with paths of its own
  paramConstraints:
    sharedHosts: {items: string}

  facts:
    ingresses:
      apiVersion: networking.k8s.io/v1
      resource: ingresses
      indexBy: spec.rules.host
      keep:
      - metadata.deletionTimestamp
      - metadata.annotations['kubernetes.io/ingress.class']
      - metadata.annotations['nginx.ingress.kubernetes.io/canary']
      - spec.ingressClassName
      - spec.rules.host
      - spec.rules.http.paths.path
      - spec.rules.http.paths.pathType

  variables:
  - name: namespace
    expression: request.textAt('namespace')
  - name: class # '' stands for the default class, which may be any
    expression: text(object.at('spec.ingressClassName').or(object.annotation('kubernetes.io/ingress.class')))
  - name: rules
    expression: object.valuesAt('spec.rules').filter(rule, rule.textAt('host') != '')
  - name: hosts
    expression: variables.rules.groupBy('host')
  - name: others # the Ingresses with any of these hosts, by NAMESPACE/NAME, so that each is read once
    expression: >-
      variables.hosts.map(host, facts.ingresses[?host].orValue([])).flatten()
        .map(other, {'key': other.textAt('metadata.namespace') + '/' + other.metadata.name, 'ingress': other})
        .groupBy('key')
  - name: claims # what those of the same class say about these hosts
    expression: >-
      variables.others.map(key, key != variables.namespace + '/' + object.textAt('metadata.name'),
        cel.bind(other, variables.others[key][0].ingress,
        cel.bind(class, text(other.at('spec.ingressClassName').or(other.annotation('kubernetes.io/ingress.class'))),
          other.at('metadata.deletionTimestamp').hasValue() || !(class in ['', variables.class] || variables.class == '') ? []
          : other.valuesAt('spec.rules').filter(rule, rule.textAt('host') in variables.hosts).map(rule, {
              'ingress': key, 'host': rule.host, 'paths': rule.valuesAt('http.paths'),
              'isForeign': !key.startsWith(variables.namespace + '/'),
              'isCanary': text(other.annotation('nginx.ingress.kubernetes.io/canary')) == 'true'}))))
        .flatten()
  - name: foreignHosts
    expression: variables.claims.filter(claim, claim.isForeign && !claim.host.matchesGlob(params.sharedHosts)).groupBy('host')
  - name: routes # by HOST TYPE PATH. A rule with no path gets what no path matches, so its route is the bare HOST.
    expression: >-
      variables.claims.filter(claim, !claim.isCanary)
        .map(claim, (size(claim.paths) == 0 ? [{}] : claim.paths).map(path, {
          'ingress': claim.ingress,
          'route': claim.host + (size(claim.paths) == 0 ? ''
            : (path.textAt('pathType') == 'Exact' ? ' = ' : ' ') + path.textAt('path').find('.*[^/]'))}))
        .flatten().groupBy('route')

  validations:
  - name: host-taken
    description: No Ingress of another namespace has the host, unless it is one of `sharedHosts`.
    forEach: {rule: variables.rules}
    expression: "!(rule.host in variables.foreignHosts)"
    field: rule.host
    messageExpression: "'host ' + quoted(rule.host) + ' belongs to Ingress ' + quoted(variables.foreignHosts[rule.host][0].ingress)"
    hint: choose another host, or add this one to the parameter sharedHosts

  - name: path-taken
    description: Ingresses that may share a host do not have the same path on it, unless one is an ingress-nginx canary.
    forEach:
      rule: "text(object.annotation('nginx.ingress.kubernetes.io/canary')) == 'true' ? [] : variables.rules"
      path: "size(rule.valuesAt('http.paths')) == 0 ? [rule] : rule.valuesAt('http.paths')"
    let:
      route: >-
        rule.host + (path.at('host').hasValue() ? ''
          : (path.textAt('pathType') == 'Exact' ? ' = ' : ' ') + path.textAt('path').find('.*[^/]'))
    expression: "!(route in variables.routes) || rule.host in variables.foreignHosts"
    field: path.at('path').or(rule.at('host'))
    identity: route
    messageExpression: >-
      'Ingress ' + quoted(variables.routes[route][0].ingress) + ' already serves ' + quoted(rule.host + path.textAt('path'))
    hint: choose another path, or remove it from the other Ingress first
