apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: require-labels}
spec:
  rules: [{validate: {pattern: {}}}, {mutate: {}}]
---
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: old}
spec: {crd: {spec: {names: {kind: Old}}}, targets: [{rego: package old}]}
---
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: remote}
spec:
  validations: [{expression: "http.Get('a').ok"}]
