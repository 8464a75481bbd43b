apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "pratique.name" . }}-policies
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "pratique.labels" . | nindent 4 }}
data: {{- include "pratique.policyFiles" . | fromJson | toYaml | nindent 2 }}
{{- with .Values.tls.clientCA }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "pratique.name" $ }}-client-ca
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "pratique.labels" $ | nindent 4 }}
data:
  ca.crt: {{ quote . }}
{{- end }}
