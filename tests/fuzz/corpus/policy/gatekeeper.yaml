apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: labels}
spec:
  crd:
    spec:
      names: {kind: Labels}
      validation:
        openAPIV3Schema:
          properties:
            keys: {default: [{}], items: {properties: {name: {default: owner}}}}
            more: {nullable: true, additionalProperties: {default: 1}}
  targets:
  - operations: [CREATE, UPDATE]
    code:
    - engine: K8sNativeValidation
      source:
        failurePolicy: Fail
        variables: [{name: labels, expression: variables.anyObject.metadata.labels}]
        matchCondition: [{name: given, expression: variables.params != null}]
        validations:
        - {expression: "variables.params.keys.all(k, k.name in variables.labels)", message: a label is missing}
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: Labels
metadata: {name: owner}
spec:
  enforcementAction: scoped
  scopedEnforcementActions: [{action: dryrun, enforcementPoints: [{name: "*"}]}]
  parameters: {more: {a: null}}
  match:
    kinds: [{apiGroups: ["", a.example], kinds: [Pod, "*"]}]
    scope: Namespaced
    name: w*
    namespaces: ["*fault"]
    excludedNamespaces: [kube-*]
    labelSelector: {matchLabels: {a: b}}
---
apiVersion: config.gatekeeper.sh/v1alpha1
kind: Config
spec:
  match: [{excludedNamespaces: [lab], processes: ["*"]}]
