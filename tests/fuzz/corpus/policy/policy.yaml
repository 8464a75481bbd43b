apiVersion: pratique/v1
kind: Policy
metadata: {name: a}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [''], apiVersions: [v1], resources: [pods], operations: ['*'], scope: Namespaced}]
    objectSelector: {matchLabels: {a: b}}
  matchConditions: [{name: c, expression: "request.operation != 'DELETE'"}]
  params: {users: [a], more: [], level: warn}
  paramConstraints: {level: {enum: [deny, warn]}, more: {items: map, keys: [apiGroup, resource]}}
  trustedWriters: [users]
  extraResources: more
  facts: {f: {apiVersion: v1, resource: configmaps, namespace: a, name: b, keep: ["data['a.b']"]}}
  variables: [{name: v, expression: facts.f.hasValue()}]
  validations:
  - name: r
    forEach: {c: containers(object)}
    let: {i: image(c.image)}
    when: "!variables.v"
    expression: |
      i.tag() != ''
    field: c.?image
    identity: "[c.name]"
    messageExpression: c.image
    hint: h
    actionExpression: params.level
---
apiVersion: pratique/v1
kind: Settings
spec:
  policies:
    a:
      action: deny
      params: {level: deny, more: [{apiGroup: x, resource: ys}]}
      tolerateExistingUntil: 2027-03-31
      exceptions: [{namespaces: [x*], rules: [r], expires: "2027-03-31T00:00:00Z"}]
