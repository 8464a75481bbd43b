{{- $name := include "pratique.name" . }}
{{- with .Values.metrics }}
{{- if and (not .enabled) (or .serviceMonitor.enabled .prometheusRule.enabled) }}
  {{- fail "metrics.serviceMonitor and metrics.prometheusRule need metrics.enabled" }}
{{- end }}
{{- if .serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ $name }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- merge (include "pratique.labels" $ | fromYaml) (.serviceMonitor.labels | default dict) | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "pratique.selectorLabels" $ | nindent 6 }}
  endpoints:
    - {port: metrics, path: /metrics, interval: {{ .serviceMonitor.interval }}}
{{- end }}
{{- if .prometheusRule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $name }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- merge (include "pratique.labels" $ | fromYaml) (.prometheusRule.labels | default dict) | toYaml | nindent 4 }}
spec:
  {{- $pods := printf "job=%q,namespace=%q" $name $.Release.Namespace }}
  {{- $.Files.Get "files/alerts.yaml" | replace "job=\"pratique\"" $pods | replace "[.]pratique[.]" (printf "[.]%s[.]" $name) | fromYaml | toYaml | nindent 2 }}
{{- end }}
{{- end }}
