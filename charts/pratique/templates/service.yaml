apiVersion: v1
kind: Service
metadata:
  name: {{ include "pratique.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "pratique.labels" . | nindent 4 }}
  {{- with .Values.service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  selector: {{- include "pratique.selectorLabels" . | nindent 4 }}
  ports:
    - {name: https, port: {{ .Values.port }}, targetPort: https, protocol: TCP}
    {{- if .Values.metrics.enabled }}
    - {name: metrics, port: {{ .Values.metrics.port }}, targetPort: metrics, protocol: TCP}
    {{- end }}
