# With tolerance off, the writes that remove a violator still pass.
spec:
  matchConstraints:
    resourceRules: [{apiGroups: ['', apps, argoproj.io], apiVersions: [v1], resources: ["*/*"], operations: [CREATE, UPDATE]}]
  validations: [{name: port, forEach: {p: object.spec.ports}, expression: p > 1024, field: p, message: privileged}]
settings: {tolerateExisting: false}
cases:
- name: scaling down passes
  old: &two {metadata: {generation: 1}, spec: {replicas: 2, ports: [80]}}
  object: {metadata: {generation: 2}, spec: {replicas: 0, ports: [80]}}
  findings: [tolerated]
- name: scaling up does not
  old: *two
  object: &three {metadata: {generation: 2}, spec: {replicas: 3, ports: [80]}}
  findings: [deny]
- name: scaling down covers no other edit
  old: *two
  object: {metadata: {generation: 2}, spec: {replicas: 1, ports: [80], debug: true}}
  findings: [deny]
- name: nor a label
  old: *two
  object: {metadata: {labels: {a: b}}, spec: {replicas: 1, ports: [80]}}
  findings: [deny]
- name: kubectl apply may scale down
  old: *two
  object: {metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: "{}"}}, spec: {replicas: 1, ports: [80]}}
  findings: [tolerated]
- name: a Scale leaves out a count of zero
  subresource: scale
  old: *two
  object: {spec: {ports: [80]}}
  findings: [tolerated]
- name: suspending passes
  old: {spec: {suspend: false, ports: [80]}}
  object: &suspended {spec: {suspend: true, ports: [80]}}
  findings: [tolerated]
- name: resuming does not
  old: *suspended
  object: {spec: {suspend: false, ports: [80]}}
  findings: [deny]
- name: anyone may drop a finalizer
  old: {metadata: {finalizers: [a, b]}, spec: {ports: [80]}}
  object: {metadata: {finalizers: [b]}, spec: {ports: [80]}}
  findings: [tolerated]
- name: the status can be written
  subresource: status
  old: *two
  object: {spec: {replicas: 2, ports: [80]}, status: {ready: 1}}
  findings: [tolerated]
- name: a controller may scale an old ReplicaSet either way
  user: &controller system:serviceaccount:kube-system:deployment-controller
  old: *two
  object: *three
  findings: [tolerated]
- name: a new pod spec is no bookkeeping
  user: *controller
  group: apps
  old: {kind: Deployment, spec: {ports: [80], template: {spec: {a: 1}}}}
  object: {kind: Deployment, spec: {ports: [80], template: {spec: {a: 2}}}}
  findings: [deny]
- name: a controller's new violation is denied
  user: *controller
  old: *two
  object: {spec: {replicas: 1, ports: [80, 22]}}
  findings: [tolerated, deny]
- name: argo-rollouts is a controller for what a Rollout owns
  settings: {}
  user: &argo system:serviceaccount:shop:argo-rollouts
  object: {metadata: {ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Rollout, controller: true}]}, spec: {ports: [80]}}
  findings: [tolerated]
- name: and for nothing else
  settings: {}
  user: *argo
  object: {metadata: {ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, controller: true}]}, spec: {ports: [80]}}
  findings: [deny]
---
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [''], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
  params: {ratio: 1.5, limits: [{cpu: 0.5}]}
  validations: [{name: doubles, expression: "2.0 * params.ratio * params.limits[0].cpu < 1.0", message: too much}]
cases:
- name: a whole number in settings stays a double, at any depth
  settings: {params: {ratio: 2, limits: [{cpu: 1}]}}
  object: {}
  findings: ["deny sample/doubles: too much"]
