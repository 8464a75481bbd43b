{{- /*
The entries divide requests among them, so that none is judged twice. docs/chart.md has the table.
*/}}
{{- $name := include "pratique.name" . }}
{{- $rules := include "pratique.webhookRules" . | fromJson }}
{{- $excluded := prepend (.Values.webhook.excludedNamespaces | default list) .Release.Namespace | uniq }}
{{- $system := prepend (.Values.webhook.failOpenNamespaces | default list) "kube-system" | uniq }}

{{- /* An upgrade must be able to write the release's own objects outside its namespace. */}}
{{- $places := prepend (keys (omit (include "pratique.access" . | fromJson).namespaced .Release.Namespace) | sortAlpha) "" }}
{{- $namespace := "(has(request.namespace) ? request.namespace : \"\")" }}
{{- $own := printf "request.resource.group in [\"rbac.authorization.k8s.io\",\"scheduling.k8s.io\"] && has(request.name) && request.name == %s && %s in %s" (toJson $name) $namespace (toJson $places) }}
{{- $trusted := printf "request.userInfo.username.matches(%s) || %s" (include "pratique.failOpenPattern" . | toRawJson) $own }}

{{- /* A namespaceSelector lets every cluster-scoped object through, so a condition picks these namespaces. */}}
{{- $inSystem := printf "%s in %s" $namespace (toJson $system) }}
{{- $common := list }}
{{- if include "pratique.hasWildcard" $rules.ordinary }}
  {{- $vital := printf "(request.resource.group + \"/\" + request.resource.resource).matches(%s)" (include "pratique.vitalPattern" . | toJson) }}
  {{- $common = list (dict "name" "not-vital" "expression" (printf "!%s" $vital)) }}
{{- end }}

{{- $entries := list
  (dict "name" "validate" "failurePolicy" .Values.webhook.failurePolicy "rules" $rules.ordinary "excluded" (concat $excluded $system | uniq)
    "conditions" (append $common (dict "name" "other-writer" "expression" (printf "!(%s)" $trusted))))
  (dict "name" "controllers" "failurePolicy" "Ignore" "rules" $rules.ordinary "excluded" (concat $excluded $system | uniq)
    "conditions" (append $common (dict "name" "trusted-writer" "expression" $trusted)))
  (dict "name" "system" "failurePolicy" "Ignore" "rules" $rules.ordinary "excluded" $excluded
    "conditions" (append $common (dict "name" "system-namespace" "expression" $inSystem))) }}
{{- with $rules.vital }}
  {{- $entries = append $entries (dict "name" "vital" "failurePolicy" "Ignore" "rules" . "excluded" $excluded) }}
{{- end }}

{{- $annotations := deepCopy (.Values.webhook.annotations | default dict) }}
{{- if .Values.tls.certManager.enabled }}
  {{- $_ := set $annotations "cert-manager.io/inject-ca-from" (printf "%s/%s" .Release.Namespace $name) }}
{{- end }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: {{ $name }}
  labels: {{- include "pratique.labels" . | nindent 4 }}
  {{- with $annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
webhooks:
{{- range $entries }}
  - name: {{ .name }}.{{ $name }}.svc
    failurePolicy: {{ .failurePolicy }}
    {{- /* Pods that hang must not slow the cluster's own writes by the whole timeout. */}}
    timeoutSeconds: {{ ternary $.Values.webhook.timeoutSeconds (min 5 $.Values.webhook.timeoutSeconds) (eq .name "validate") }}
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    clientConfig:
      service:
        namespace: {{ $.Release.Namespace | quote }}
        name: {{ $name }}
        port: {{ $.Values.port }}
        path: /validate
      {{- with $.Values.tls.caBundle }}
      caBundle: {{ b64enc . }}
      {{- end }}
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: {{ toJson .excluded }}
    {{- with .conditions }}
    matchConditions: {{- toYaml . | nindent 6 }}
    {{- end }}
    rules: {{- toYaml .rules | nindent 6 }}
{{- end }}
