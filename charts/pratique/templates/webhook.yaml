{{- /*
The validating entries divide requests among them, so that none is judged twice. docs/chart.md has
the table.
*/}}
{{- $name := include "pratique.name" . }}
{{- $policies := (include "pratique.policies" . | fromJson).served }}
{{- $targets := include "pratique.targets" $policies | fromJson }}
{{- $excluded := include "pratique.excludedNamespaces" . | fromJsonArray }}
{{- $system := prepend (.Values.webhook.failOpenNamespaces | default list) "kube-system" | uniq }}

{{- /* An upgrade must be able to write the release's own objects outside its namespace. */}}
{{- $places := omit (include "pratique.webhookAccess" (list . $policies) | fromJson) .Release.Namespace | keys | sortAlpha }}
{{- $names := ternary (list $name (printf "%s-audit" $name) (printf "%s-reports" $name)) (list $name) (not (not (.Values.audit).enabled)) }}
{{- $namespace := "(has(request.namespace) ? request.namespace : \"\")" }}
{{- $own := printf "request.resource.group in [\"rbac.authorization.k8s.io\",\"scheduling.k8s.io\"] && has(request.name) && request.name in %s && %s in %s" (toJson $names) $namespace (toJson $places) }}
{{- $trusted := printf "request.userInfo.username.matches(%s) || %s" (include "pratique.failOpenPattern" (list . $policies)) $own }}

{{- /* A namespaceSelector lets every cluster-scoped object through, so a condition picks these namespaces. */}}
{{- $inSystem := printf "%s in %s" $namespace (toJson $system) }}
{{- $vital := printf "(request.resource.group + \"/\" + request.resource.resource).matches(%s)" (include "pratique.vitalPattern" . | toJson) }}

{{- $validating := list
  (dict "name" "validate" "targets" $targets.enforced "excluded" (concat $excluded $system | uniq) "failurePolicy" .Values.webhook.failurePolicy
    "conditions" (list (dict "name" "other-writer" "expression" (printf "!(%s)" $trusted))))
  (dict "name" "controllers" "targets" $targets.enforced "excluded" (concat $excluded $system | uniq)
    "conditions" (list (dict "name" "trusted-writer" "expression" $trusted)))
  (dict "name" "system" "targets" $targets.enforced
    "conditions" (list (dict "name" "system-namespace" "expression" $inSystem))) }}
{{- range list
  (dict "name" "advisory" "targets" $targets.advisory
    "conditions" (include "pratique.notSentAlready" (list $targets.advisory $targets.enforced) | fromJsonArray))
  (dict "name" "vital" "targets" $targets.vital)
  (dict "name" "exceptions" "targets" $targets.exceptions "labels" (dict "pratique/exceptions" "true")
    "conditions" (include "pratique.notSentAlready" (list $targets.exceptions $targets.enforced $targets.advisory) | fromJsonArray)) }}
  {{- if .targets }}{{ $validating = append $validating . }}{{ end }}
{{- end }}
{{- $configurations := dict "Validating" $validating }}
{{- with $targets.fixed }}{{ $_ := set $configurations "Mutating" (list (dict "name" "fix" "targets" .)) }}{{ end }}

{{- $annotations := deepCopy (.Values.webhook.annotations | default dict) }}
{{- if .Values.tls.certManager.enabled }}
  {{- $_ := set $annotations "cert-manager.io/inject-ca-from" (printf "%s/%s" .Release.Namespace $name) }}
{{- end }}
{{- range $kind, $entries := $configurations }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: {{ $kind }}WebhookConfiguration
metadata:
  name: {{ $name }}
  labels: {{- include "pratique.labels" $ | nindent 4 }}
  {{- with $annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
webhooks:
{{- range $entries }}
  {{- $rules := include "pratique.webhookRules" .targets | fromJsonArray }}
  {{- $conditions := .conditions | default list }}
  {{- if include "pratique.hasWildcard" $rules }}
    {{- $conditions = prepend $conditions (dict "name" "not-vital" "expression" (printf "!%s" $vital)) }}
  {{- end }}
  - name: {{ .name }}.{{ $name }}.svc
    failurePolicy: {{ .failurePolicy | default "Ignore" }}
    {{- /* Pods that hang must not slow the cluster's own writes by the whole timeout. */}}
    timeoutSeconds: {{ ternary $.Values.webhook.timeoutSeconds (min 5 $.Values.webhook.timeoutSeconds) (eq .name "validate") }}
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    {{- if eq $kind "Mutating" }}
    {{- /* A later webhook may add a sidecar that needs a fix too. */}}
    reinvocationPolicy: IfNeeded
    {{- end }}
    clientConfig:
      service:
        namespace: {{ $.Release.Namespace | quote }}
        name: {{ $name }}
        port: {{ $.Values.port }}
        path: {{ ternary "/mutate" "/validate" (eq $kind "Mutating") }}
      {{- with $.Values.tls.caBundle }}
      caBundle: {{ b64enc . }}
      {{- end }}
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: {{ toJson (.excluded | default $excluded) }}
    {{- with .labels }}
    objectSelector:
      matchLabels: {{ toJson . }}
    {{- end }}
    {{- with $conditions }}
    matchConditions: {{- toYaml . | nindent 6 }}
    {{- end }}
    rules: {{- toYaml $rules | nindent 6 }}
{{- end }}
{{- end }}
