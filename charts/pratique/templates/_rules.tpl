{{/*
What the API server must send for the policies. webhook/cli/registration_rules.c does the same
for `pratique registration`, and a test compares the two.
*/}}

{{/* "true" if one of the rules has * for a group or a resource. */}}
{{- define "pratique.hasWildcard" -}}
{{- $found := false -}}
{{- range . -}}
  {{- $found = or $found (has "*" .apiGroups) (regexMatch "(^| )\\*" (join " " .resources)) -}}
{{- end -}}
{{- if $found }}true{{ end -}}
{{- end -}}

{{/* The resource rules of all policies, as they are written. */}}
{{- define "pratique.policyRules" -}}
{{- $rules := list -}}
{{- range $policy := include "pratique.policies" . | fromJson -}}
  {{- $own := ($policy.spec.matchConstraints).resourceRules | default list -}}
  {{- if eq $policy.kind "Policy" -}}
    {{- $rules = concat $rules $own -}}
    {{- range get $policy.params ($policy.spec.extraResources | default "") | default list -}}
      {{- $rules = append $rules (dict "apiGroups" (list (.apiGroup | default "")) "apiVersions" (list "*") "resources" (list .resource) "operations" (list "CREATE" "UPDATE")) -}}
    {{- end -}}
  {{- end -}}
  {{- range $policy.bindings -}}
    {{- /* A request must match both lists, so either is enough: take the one without wildcards. */ -}}
    {{- $bound := (.matchResources).resourceRules | default list -}}
    {{- $narrower := and $bound (include "pratique.hasWildcard" $own) (not (include "pratique.hasWildcard" $bound)) -}}
    {{- $rules = concat $rules (ternary $bound $own (not (not $narrower))) -}}
  {{- end -}}
{{- end -}}
{{- toJson $rules -}}
{{- end -}}

{{/*
The same rules with no repeats: {ordinary, vital}. The vital ones name Leases, Events or a review
API outright.
*/}}
{{- define "pratique.webhookRules" -}}
{{- $allOperations := list "CREATE" "UPDATE" "DELETE" "CONNECT" -}}
{{- $targets := dict -}}
{{- range $rule := include "pratique.policyRules" . | fromJsonArray -}}
  {{- $scope := $rule.scope | default "*" -}}
  {{- $operations := ternary $allOperations $rule.operations (has "*" $rule.operations) -}}
  {{- range $group := $rule.apiGroups }}{{ range $version := $rule.apiVersions }}{{ range $resource := $rule.resources -}}
    {{- $key := printf "%s %s %s %s" $group $version $scope $resource -}}
    {{- $earlier := dig $key "operations" list $targets -}}
    {{- $_ := set $targets $key (dict "group" $group "version" $version "scope" $scope "resource" $resource "operations" (concat $earlier $operations)) -}}
  {{- end }}{{ end }}{{ end -}}
{{- end -}}

{{- $merged := dict "ordinary" dict "vital" dict -}}
{{- range $target := $targets -}}
  {{- $operations := list -}}
  {{- range $allOperations }}{{ if has . $target.operations }}{{ $operations = append $operations . }}{{ end }}{{ end -}}
  {{- $vital := and (not (hasPrefix "*" .resource)) (regexMatch (include "pratique.vitalPattern" $) (printf "%s/%s" .group (first (splitList "/" .resource)))) -}}
  {{- $rules := ternary $merged.vital $merged.ordinary $vital -}}
  {{- /* The API server refuses a wildcard beside a resource that it covers. */ -}}
  {{- $key := printf "%s %s %s %s %s" .group .version .scope (join "," $operations) (ternary .resource "" (contains "*" .resource)) -}}
  {{- $resources := append (dig $key "resources" list $rules) .resource -}}
  {{- $_ := set $rules $key (dict "apiGroups" (list .group) "apiVersions" (list .version) "scope" .scope "operations" $operations "resources" $resources) -}}
{{- end -}}

{{- $result := dict "ordinary" list "vital" list -}}
{{- range $part, $rules := $merged -}}
  {{- range $rules }}{{ $_ := set $result $part (append (get $result $part) .) }}{{ end -}}
{{- end -}}
{{- toJson $result -}}
{{- end -}}

{{/* Matches GROUP/RESOURCE of the writes without which a cluster stops. */}}
{{- define "pratique.vitalPattern" -}}
^(/events|(events|coordination|authentication|authorization)[.]k8s[.]io/.*)$
{{- end -}}

{{/* A pattern for the users whose writes go through while no replica answers. */}}
{{- define "pratique.failOpenPattern" -}}
{{- $globs := list "system:apiserver" "system:bootstrap:*" "system:kube-controller-manager" "system:kube-scheduler" "system:node:*" "system:serviceaccount:kube-system:*" -}}
{{- $globs = concat $globs (.Values.webhook.failOpenUsers | default list) -}}
{{- range $policy := include "pratique.policies" . | fromJson -}}
  {{- range append ($policy.spec.trustedWriters | default list) "controllerUsers" -}}
    {{- $globs = concat $globs (get $policy.params . | default list) -}}
  {{- end -}}
{{- end -}}
{{- $patterns := list -}}
{{- range $globs | uniq | sortAlpha -}}
  {{- $literals := list -}}
  {{- range splitList "*" . }}{{ $literals = append $literals (regexQuoteMeta .) }}{{ end -}}
  {{- $patterns = append $patterns (join ".*" $literals) -}}
{{- end -}}
^({{ join "|" $patterns }})$
{{- end -}}
