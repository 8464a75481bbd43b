apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "pratique.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "pratique.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  # Pods that cannot start must not hold up the drain of a node.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "pratique.selectorLabels" . | nindent 6 }}
{{- if not .Values.priorityClassName }}
---
# GKE refuses the system's own classes outside kube-system, unless a quota allows them.
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: {{ include "pratique.name" . }}
  labels: {{- include "pratique.labels" . | nindent 4 }}
value: 1000000000
description: The pratique admission webhook, which other writes wait for.
{{- end }}
