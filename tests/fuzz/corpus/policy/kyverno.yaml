apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: images}
spec:
  validationActions: [Warn, Audit]
  evaluation: {admission: {enabled: true}, mode: Kubernetes}
  autogen: {podControllers: {controllers: [deployments, cronjobs]}}
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}
  matchConditions:
  - {name: person, expression: "parseServiceAccount(request.userInfo.username).Name == ''"}
  variables:
  - {name: first, expression: "image(object.spec.containers[0].image)"}
  - {name: limits, expression: "resource.Get('v1', 'configmaps', object.metadata.namespace, 'limits')"}
  validations:
  - expression: "size(resource.List('v1', 'pods', '', {'a': 'b'}).items) < json.unmarshal('[1]')[0]"
  - expression: variables.first.tag() in exceptions.allowedValues || variables.limits.data.open
    messageExpression: sha256(oldObject.metadata.name) + string(time.now())
  auditAnnotations:
  - {key: tag, valueExpression: variables.first.identifier()}
---
apiVersion: policies.kyverno.io/v1
kind: NamespacedValidatingPolicy
metadata: {name: images, namespace: default}
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [UPDATE]}
  validations:
  - expression: "resource.List('v1', 'secrets').items == yaml.parse('[a]')"
---
apiVersion: policies.kyverno.io/v1
kind: PolicyException
metadata: {name: old, namespace: default}
spec:
  policyRefs: [{name: images, kind: ValidatingPolicy}]
  matchConditions: [{name: web, expression: object.metadata.name == 'web'}]
  allowedValues: ["1"]
  expiresAt: "2030-01-01T00:00:00Z"
