# Manifests that test_defaults.py sends to both pratique and a real API server. Between them they
# hold every struct that has defaults, and take each branch of those that depend on other fields.
apiVersion: v1
kind: Pod
metadata: {name: everything, labels: {app: web, blank: null}}
spec:
  serviceAccountName: web
  hostAliases: [{ip: 10.0.0.1, hostnames: [db]}]
  dnsConfig: {options: [{name: ndots, value: "2"}]}
  imagePullSecrets: [{name: pull}]
  tolerations: [{key: spot, operator: Exists}]
  securityContext: {sysctls: [{name: net.core.somaxconn, value: "1024"}], seLinuxOptions: {level: s0}}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: Exists}]}]
      preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1}]
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 1, podAffinityTerm: {topologyKey: zone, labelSelector: {matchLabels: {app: web}}}}
  topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}]
  initContainers:
  - {name: init, image: "busybox:latest", resources: {limits: {cpu: 1}}}
  containers:
  - name: web
    image: web:1
    args: ["", a]
    ports: [{containerPort: 80}]
    resources: {limits: {cpu: 2, memory: 1Gi}, requests: {cpu: 0.5}}
    securityContext: {capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}
    volumeMounts: [{name: bare, mountPath: /bare}]
    envFrom: [{configMapRef: {name: settings}}]
    env:
    - {name: A, value: a}
    - {name: B, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
    - {name: C, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
    - {name: D, valueFrom: {secretKeyRef: {name: keys, key: d}}}
    livenessProbe: {httpGet: {port: 80, httpHeaders: [{name: X-Probe}]}}
    readinessProbe: {grpc: {port: 81}}
    startupProbe: {tcpSocket: {port: 80}}
    lifecycle: {postStart: {httpGet: {port: 80}}, preStop: {sleep: {seconds: 1}}}
  volumes:
  - {name: bare}
  - {name: scratch, emptyDir: {sizeLimit: 1024Mi}}
  - {name: host, hostPath: {path: /var/log}}
  - {name: config, configMap: {name: settings, items: [{key: a, path: a}]}}
  - {name: secret, secret: {secretName: keys}}
  - {name: claim, persistentVolumeClaim: {claimName: data}}
  - {name: image, image: {reference: models}}
  - {name: downward, downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}}
  - name: projected
    projected:
      sources:
      - serviceAccountToken: {path: token}
      - configMap: {name: settings}
      - downwardAPI: {items: [{path: cpu, resourceFieldRef: {containerName: web, resource: limits.cpu}}]}
  - name: ephemeral
    ephemeral:
      volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
  - {name: csi, csi: {driver: disk.example.com, volumeAttributes: {blank: ""}}}
  - {name: nfs, nfs: {server: files, path: /}}
  - {name: iscsi, iscsi: {targetPortal: "10.0.0.1:3260", iqn: "iqn.2001-04.com.example:disk"}}
  - {name: rbd, rbd: {monitors: [10.0.0.1], image: disk}}
  - {name: azure, azureDisk: {diskName: disk, diskURI: "https://example.com/disk.vhd"}}
  - {name: aws, awsElasticBlockStore: {volumeID: disk}}
---
apiVersion: v1
kind: Pod
metadata: {name: pull-policies}
spec:
  serviceAccount: old-spelling
  containers:
  - {name: a, image: web}
  - {name: b, image: "registry.example.com:5000/web"}
  - {name: c, image: "web:latest@sha256:3f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d04856"}
  - {name: d, image: "web@sha256:3f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d048563f1c9a7be2d04856"}
  - {name: e, image: "web:"}
  - {name: f, image: "Web:latest"}
  - {name: g, image: web, imagePullPolicy: Never}
---
apiVersion: v1
kind: Pod
metadata: {name: host-network}
spec:
  hostNetwork: true
  priorityClassName: system-node-critical
  tolerations: [{operator: Exists}]
  containers:
  - {name: web, image: "web:1", ports: [{containerPort: 80}], resources: {limits: {cpu: 1, memory: 1Gi}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: apparmor
  annotations:
    container.apparmor.security.beta.kubernetes.io/a: runtime/default
    container.apparmor.security.beta.kubernetes.io/b: localhost/strict
    container.apparmor.security.beta.kubernetes.io/c: unconfined
spec:
  priorityClassName: system-cluster-critical
  tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute}]
  containers: [{name: a, image: "web:1"}, {name: b, image: "web:1"}, {name: c, image: "web:1"}]
---
apiVersion: v1
kind: Pod
metadata: {name: pod-level-resources}
spec:
  resources: {limits: {cpu: 4, memory: 4Gi}}
  initContainers:
  - {name: sidecar, image: "log:1", restartPolicy: Always, resources: {requests: {cpu: 250m}}}
  - {name: init, image: "init:1", resources: {requests: {cpu: 2}}}
  containers:
  - {name: web, image: "web:1", resources: {requests: {cpu: 500m}}}
---
apiVersion: v1
kind: Pod
metadata: {name: label-keys, labels: {app: web, version: v1}}
spec:
  containers: [{name: web, image: "web:1"}]
  topologySpreadConstraints:
  - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, matchLabelKeys: [app, other]}
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - {topologyKey: zone, labelSelector: {}, matchLabelKeys: [app], mismatchLabelKeys: [version]}
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 1, podAffinityTerm: {topologyKey: zone, labelSelector: {}, matchLabelKeys: [version]}}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: plain}
template:
  spec:
    hostNetwork: true
    containers: [{name: web, image: "web:1", ports: [{containerPort: 80}], resources: {limits: {cpu: 1}}}]
---
apiVersion: v1
kind: ReplicationController
metadata: {name: plain}
spec:
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:1"}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: plain, creationTimestamp: null}
spec:
  selector: {matchLabels: {app: web}}
  strategy: {rollingUpdate: {maxSurge: 1}}
  template:
    metadata: {labels: {app: web}, creationTimestamp: null}
    spec: {containers: [{name: web, image: "web:1"}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: recreate}
spec:
  selector: {matchLabels: {app: web}}
  strategy: {type: Recreate}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:1"}]}}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: plain}
spec:
  selector: {matchLabels: {app: web}}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:1"}]}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: plain}
spec:
  selector: {matchLabels: {app: web}}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:1"}]}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: plain}
spec:
  selector: {matchLabels: {app: web}}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:1"}]}}
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: named-strategy}
spec:
  selector: {matchLabels: {app: web}}
  updateStrategy: {type: RollingUpdate}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:1"}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: plain}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: work, image: "work:1"}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: indexed}
spec:
  completionMode: Indexed
  completions: 3
  backoffLimitPerIndex: 1
  podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}
  template:
    metadata: {labels: {app: work}}
    spec: {restartPolicy: Never, containers: [{name: work, image: "work:1"}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: manual}
spec:
  parallelism: 2
  manualSelector: true
  selector: {matchLabels: {app: work}}
  template:
    metadata: {labels: {app: work}}
    spec: {restartPolicy: Never, containers: [{name: work, image: "work:1"}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: plain}
spec:
  schedule: "0 * * * *"
  jobTemplate:
    spec:
      podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}]}
      template: {spec: {restartPolicy: Never, containers: [{name: work, image: "work:1"}]}}
---
apiVersion: v1
kind: Service
metadata: {name: plain}
spec: {selector: {app: web}, ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: headless}
spec: {clusterIP: None, selector: {app: web}, sessionAffinity: ClientIP}
---
apiVersion: v1
kind: Service
metadata: {name: unbacked}
spec: {clusterIP: None}
---
apiVersion: v1
kind: Service
metadata: {name: external-addresses}
spec: {externalIPs: [192.0.2.1], ports: [{port: 80, targetPort: http}]}
---
apiVersion: v1
kind: Service
metadata: {name: node-port}
spec: {type: NodePort, ports: [{name: a, port: 80}, {name: b, port: 81, nodePort: 30081}]}
---
apiVersion: v1
kind: Service
metadata: {name: balancer}
spec: {type: LoadBalancer, externalTrafficPolicy: Local, ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: alias}
spec: {type: ExternalName, externalName: db.example.com}
---
apiVersion: v1
kind: Namespace
metadata: {name: fresh, labels: {kubernetes.io/metadata.name: other}}
---
apiVersion: v1
kind: Secret
metadata: {name: merged}
data: {kept: YQ==, replaced: Yg==}
stringData: {replaced: c, added: d}
---
apiVersion: v1
kind: ConfigMap
metadata: {generateName: settings-}
data: {blank: "", unset: null}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: plain}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: plain}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1.5Gi}}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: plain}
spec: {hard: {pods: 10, cpu: 0.5}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: plain}
spec:
  rules:
  - http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {name: http}}}}]}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: plain}
spec:
  ingress: [{from: [{podSelector: {}}], ports: [{port: 80}]}]
  egress: [{}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: plain}
rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: plain}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: plain}
roleRef: {kind: ClusterRole, name: view}
subjects: [{kind: User, name: developer}, {kind: ServiceAccount, name: web}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: plain}
roleRef: {kind: ClusterRole, name: view}
subjects: [{kind: Group, name: developers}]
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: plain}
provisioner: disk.example.com
