{{/*
What the pods must be allowed to read for the policies. webhook/cli/registration_access.c does the
same for `pratique registration`, and a test compares the two.
*/}}

{{/* The resource that Kubernetes' naming habit gives a kind. */}}
{{- define "pratique.plural" -}}
{{- $word := lower . -}}
{{- if regexMatch "(endpoints|constraints)$" $word }}{{ $word }}
{{- else if regexMatch "[^aeou]y$" $word }}{{ trimSuffix "y" $word }}ies
{{- else if regexMatch "(s|x|ch|sh)$" $word }}{{ $word }}es
{{- else }}{{ $word }}s
{{- end -}}
{{- end -}}

{{/* The objects that one policy reads: a list of {apiVersion, resource, namespace, name}. */}}
{{- define "pratique.sources" -}}
{{- $sources := values (.spec.facts | default dict) -}}
{{- $names := list -}}
{{- $namespaces := list -}}
{{- range .bindings }}{{ with .paramRef -}}
  {{- $names = append $names (.name | default "") | uniq -}}
  {{- $namespaces = append $namespaces (.namespace | default "") | uniq -}}
{{- end }}{{ end -}}
{{- if and .spec.paramKind $names -}}
  {{- /* The pods watch only the name and the namespace that all bindings share. */ -}}
  {{- $source := dict "apiVersion" .spec.paramKind.apiVersion "resource" (include "pratique.plural" .spec.paramKind.kind) -}}
  {{- if eq (len $names) 1 }}{{ $_ := set $source "name" (first $names) }}{{ end -}}
  {{- if eq (len $namespaces) 1 }}{{ $_ := set $source "namespace" (first $namespaces) }}{{ end -}}
  {{- $sources = append $sources $source -}}
{{- end -}}

{{- $selectors := list (.spec.matchConstraints).namespaceSelector -}}
{{- range .bindings }}{{ $selectors = append $selectors (.matchResources).namespaceSelector }}{{ end -}}
{{- $labels := list -}}
{{- range compact $selectors -}}
  {{- range $key, $_ := .matchLabels }}{{ $labels = append $labels $key }}{{ end -}}
  {{- range .matchExpressions }}{{ $labels = append $labels .key }}{{ end -}}
{{- end -}}
{{- if or (without $labels "kubernetes.io/metadata.name") (include "pratique.mentions" (list .spec "namespaceObject")) -}}
  {{- $sources = append $sources (dict "apiVersion" "v1" "resource" "namespaces") -}}
{{- end -}}
{{- toJson $sources -}}
{{- end -}}

{{/* Takes (SPEC, VARIABLE), and gives "true" if the variable's name is a word in the spec. */}}
{{- define "pratique.mentions" -}}
{{- if regexMatch (printf "(\\b|\\\\[nrt]|\\\\u[0-9a-f]{4})%s\\b" (last .)) (omit (first .) "description" "incident" | toJson) }}true{{ end -}}
{{- end -}}

{{/*
RBAC rules: {cluster: RULES, namespaced: {NAMESPACE: RULES}}. A Role needs its namespace to exist,
and most clusters lack most of those that policies name. So one named object is granted by its name
in any namespace, unless it is a Secret.
*/}}
{{- define "pratique.access" -}}
{{- $found := dict -}}
{{- range $policy := include "pratique.policies" . | fromJson -}}
  {{- range include "pratique.sources" $policy | fromJsonArray -}}
    {{- $group := regexReplaceAll "/?[^/]*$" .apiVersion "" -}}
    {{- $name := .name | default "" -}}
    {{- $namespace := .namespace | default "" -}}
    {{- $rule := dict "apiGroups" (list $group) "resources" (list .resource) "verbs" (list "get" "list" "watch") -}}
    {{- if $name -}}
      {{- $_ := set $rule "resourceNames" (list $name) -}}
      {{- if ne .resource "secrets" }}{{ $namespace = "" }}{{ end -}}
    {{- end -}}
    {{- $_ := set $found (printf "%s %s %s %s" $namespace $group .resource $name) (dict "namespace" $namespace "rule" $rule) -}}
  {{- end -}}
  {{- if include "pratique.mentions" (list $policy.spec "authorizer") -}}
    {{- $rule := dict "apiGroups" (list "authorization.k8s.io") "resources" (list "subjectaccessreviews") "verbs" (list "create") -}}
    {{- $_ := set $found " authorization.k8s.io subjectaccessreviews " (dict "namespace" "" "rule" $rule) -}}
  {{- end -}}
{{- end -}}

{{- $grants := list -}}
{{- range $found }}{{ $grants = append $grants . }}{{ end -}}
{{- $name := include "pratique.name" . -}}
{{- $keepsCA := not (include "pratique.tlsSecret" .) -}}
{{- $verbs := ternary (list "get" "list" "watch" "patch") (list "get") $keepsCA -}}
{{- $configuration := dict "apiGroups" (list "admissionregistration.k8s.io") "resources" (list "validatingwebhookconfigurations") "resourceNames" (list $name) "verbs" $verbs -}}
{{- $grants = append $grants (dict "namespace" "" "rule" $configuration) -}}
{{- if $keepsCA -}}
  {{- $secret := dict "apiGroups" (list "") "resources" (list "secrets") "resourceNames" (list (printf "%s-ca" $name)) "verbs" (append $verbs "create") -}}
  {{- $grants = append $grants (dict "namespace" .Release.Namespace "rule" $secret) -}}
{{- end -}}

{{- $byNamespace := dict -}}
{{- range $grants -}}
  {{- $_ := set $byNamespace .namespace (append (get $byNamespace .namespace | default list) .rule) -}}
{{- end -}}
{{- toJson (dict "cluster" (concat (get $byNamespace "") (.Values.rbac.extraRules | default list)) "namespaced" (omit $byNamespace "")) -}}
{{- end -}}
