apiVersion: pratique/v1
kind: Policy
metadata:
  name: kubelet-version
spec:
  optional: true
  group: fleet
  admission: false # Refusing a Node loses capacity, and a warning would reach only the kubelet's log.
  description: No kubelet is newer than the API server, or more than three minors older.
  incident: >-
    Kubernetes supports no other skew, and nothing enforces that. A node image of the next minor
    joins the cluster, and an upgrade of the control plane leaves old node groups behind.

  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], resources: [nodes], operations: [CREATE, UPDATE]}

  facts:
    server: {apiVersion: pratique/v1, resource: clusterversions, name: cluster}

  variables:
  - name: server
    expression: minorOf(facts.server.at('gitVersion'))
  - name: version
    expression: object.at('status.nodeInfo.kubeletVersion')
  - name: kubelet
    expression: "isTemplated(variables.version) ? optional.none() : minorOf(variables.version)"

  validations:
  - name: ahead
    description: The kubelet's minor is not above the API server's.
    forEach: {kubelet: variables.kubelet, server: variables.server}
    expression: kubelet <= server
    field: variables.version
    messageExpression: "'kubelet 1.%d is newer than the API server, which is 1.%d'.format([kubelet, server])"
    hintExpression: "'upgrade the control plane, or replace the node with one of 1.%d'.format([server])"

  - name: behind
    description: The kubelet's minor is at most three below the API server's.
    forEach: {kubelet: variables.kubelet, server: variables.server}
    expression: server - kubelet <= 3
    field: variables.version
    messageExpression: "'kubelet 1.%d is more than three minors older than the API server, which is 1.%d'.format([kubelet, server])"
    hintExpression: "'upgrade the node to 1.%d or later'.format([server - 3])"
