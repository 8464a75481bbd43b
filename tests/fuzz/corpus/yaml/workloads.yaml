%YAML 1.1
---
apiVersion: apps/v1
kind: Deployment
metadata: {generateName: web-, labels: &labels {app: web, on: 0755}}
spec:
  template:
    metadata: {labels: {<<: [*labels], "v": 1.10}}
    spec:
      containers:
      - &c {name: web, image: "web:\u00e9", ports: [{containerPort: 0x50}], resources: {limits: {cpu: 0.5, memory: 1e3}}}
      - <<: *c
        args: [!!binary aGk=, ~, .inf, 1_000]
        readinessProbe: {httpGet: {port: 80}}
        command:
        - |
          a
      volumes: [{name: a}, {name: b, image: {reference: data}}]
...
--- # a list
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: LoadBalancer, ports: [{port: 80}]}}
- {apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {a: b}}
- {apiVersion: batch/v1, kind: CronJob, metadata: {name: a}, spec: {jobTemplate: {spec: {template: {spec: {}}}}}}
