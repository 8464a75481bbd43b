kind: ConfigMap
metadata:
  annotations:
    pratique/release: '{"enable":["fleet"],"excludedNamespaces":["a"],"shippedPolicies":true}'
data:
  settings.yaml: |-
    kind: Settings
  policies.a.yaml: "kind: Policy\n"
