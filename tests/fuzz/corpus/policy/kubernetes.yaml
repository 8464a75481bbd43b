apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: a}
spec:
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    resourceRules: [{apiGroups: ['*'], apiVersions: ['*'], resources: ['*/*'], operations: [UPDATE]}]
    namespaceSelector: {matchExpressions: [{key: env, operator: NotIn, values: [dev]}]}
  variables: [{name: v, expression: params.data.max}]
  validations:
  - {expression: "size(object.spec.containers) < int(variables.v)", messageExpression: "'a' + variables.v", reason: Forbidden}
  - {expression: "authorizer.group('').resource('pods').check('get').allowed() || namespaceObject != null"}
  auditAnnotations: [{key: k, valueExpression: string(object.kind)}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: b}
spec: {policyName: a, validationActions: [Deny, Audit], paramRef: {selector: {}, parameterNotFoundAction: Deny}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: p}, data: {max: "1"}}
