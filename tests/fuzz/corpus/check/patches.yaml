# Source: web/templates/a.yaml
namePrefix: a-
labels: [{pairs: {team: shop}}]
target: {kind: Pod, name: "w.*", labelSelector: "a=b,c!=d"}
operations: [{op: move, from: /a~1b/0, path: /spec/containers/-}]
targets: [{select: {name: web}, fieldPaths: ["spec.containers.[name=c0].image"]}]
spec: {containers: [{name: c0, $patch: delete}]}
