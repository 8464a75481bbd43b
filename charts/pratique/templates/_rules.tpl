{{/*
What the API server must send for the policies. webhook/registration/ does the same for
`pratique registration`, and a test compares the two.

A target is one resource of one version: {group, version, resource, scope, operations}.
*/}}

{{/* "true" if one of the rules has * for a group or a resource. */}}
{{- define "pratique.hasWildcard" -}}
{{- $found := false -}}
{{- range . -}}
  {{- $found = or $found (has "*" .apiGroups) (regexMatch "(^| )\\*" (join " " .resources)) -}}
{{- end -}}
{{- if $found }}true{{ end -}}
{{- end -}}

{{/* Matches GROUP/RESOURCE of the writes without which a cluster stops. */}}
{{- define "pratique.vitalPattern" -}}
^(/events|(events|coordination|authentication|authorization)[.]k8s[.]io/.*)$
{{- end -}}

{{/* Takes (TARGETS, TARGET, OPERATIONS), and adds to the map of targets. */}}
{{- define "pratique.addTarget" -}}
{{- $target := index . 1 -}}
{{- $key := printf "%s %s %s %s" $target.group $target.version $target.scope $target.resource -}}
{{- $given := concat (dig $key "operations" list (first .)) (last .) -}}
{{- $operations := list -}}
{{- range list "CREATE" "UPDATE" "DELETE" "CONNECT" }}{{ if has . $given }}{{ $operations = append $operations . }}{{ end }}{{ end -}}
{{- if $operations }}{{ $_ := set (first .) $key (set (omit $target) "operations" $operations) }}{{ end -}}
{{- end -}}

{{/*
Takes policies by name. Gives their targets by the entries that get them: {enforced, advisory,
vital, exceptions, fixed}, each a map in the order of its keys.
*/}}
{{- define "pratique.targets" -}}
{{- $all := dict "enforced" dict "advisory" dict "vital" dict "exceptions" dict "fixed" dict -}}
{{- $vitalPattern := include "pratique.vitalPattern" . -}}
{{- range $policy := . -}}
  {{- range $rule := .resourceRules -}}
    {{- $operations := ternary (list "CREATE" "UPDATE" "DELETE" "CONNECT") (.operations | default list) (has "*" .operations) -}}
    {{- /* `check` gives a chart's own files the group helm.sh. No cluster serves it. */ -}}
    {{- range $group := without (.apiGroups | default list) "helm.sh" }}{{ range $version := $rule.apiVersions }}{{ range $resource := $rule.resources -}}
      {{- $target := dict "group" $group "version" $version "resource" $resource "scope" ($rule.scope | default "*") -}}
      {{- if and (not (hasPrefix "*" $resource)) (regexMatch $vitalPattern (printf "%s/%s" $group (first (splitList "/" $resource)))) -}}
        {{- include "pratique.addTarget" (list $all.vital $target $operations) -}}
      {{- else -}}
        {{- include "pratique.addTarget" (list (ternary $all.enforced $all.advisory (not $policy.failsOpen)) $target $operations) -}}
        {{- if and $policy.fix $policy.hasFix }}{{ include "pratique.addTarget" (list $all.fixed $target (without $operations "DELETE" "CONNECT")) }}{{ end -}}
      {{- end -}}
    {{- end }}{{ end }}{{ end -}}
  {{- end -}}
  {{- if (.teamExceptions).maxDays -}}
    {{- include "pratique.addTarget" (list $all.exceptions (dict "group" "" "version" "v1" "resource" "configmaps" "scope" "*") (list "CREATE" "UPDATE")) -}}
  {{- end -}}
{{- end -}}
{{- toJson $all -}}
{{- end -}}

{{/* Takes targets, and gives the `rules` of a webhook entry. */}}
{{- define "pratique.webhookRules" -}}
{{- $merged := dict -}}
{{- range . -}}
  {{- /* The API server refuses a wildcard beside a resource that it covers. */ -}}
  {{- $key := printf "%s %s %s %s %s" .group .version .scope (join "," .operations) (ternary .resource "" (contains "*" .resource)) -}}
  {{- $resources := append (dig $key "resources" list $merged) .resource -}}
  {{- $_ := set $merged $key (dict "apiGroups" (list .group) "apiVersions" (list .version) "scope" .scope "operations" .operations "resources" $resources) -}}
{{- end -}}
{{- $rules := list -}}
{{- range $merged }}{{ $rules = append $rules . }}{{ end -}}
{{- toJson $rules -}}
{{- end -}}

{{/* Takes globs. Gives a CEL string with a pattern that matches what any of them does. */}}
{{- define "pratique.pattern" -}}
{{- $patterns := list -}}
{{- range . | uniq | sortAlpha -}}
  {{- $literals := list -}}
  {{- range splitList "*" . }}{{ $literals = append $literals (regexQuoteMeta .) }}{{ end -}}
  {{- $patterns = append $patterns (join ".*" $literals) -}}
{{- end -}}
{{- printf "^(%s)$" (join "|" $patterns) | toRawJson -}}
{{- end -}}

{{/*
Takes (WANTED, TAKEN...), which are targets. Gives a list of the condition that leaves out what the
entries of TAKEN send, or an empty list if they send nothing of WANTED.
*/}}
{{- define "pratique.notSentAlready" -}}
{{- $wanted := first . -}}
{{- $globs := list -}}
{{- range rest . }}{{ range $taken := . -}}
  {{- $parts := splitn "/" 2 .resource -}}
  {{- $isShared := false -}}
  {{- range $wanted -}}
    {{- $resource := first (splitList "/" .resource) -}}
    {{- $isShared = or $isShared (and (or (eq .group "*" $taken.group) (eq $taken.group "*")) (or (eq $resource "*" $parts._0) (eq $parts._0 "*"))) -}}
  {{- end -}}
  {{- range ternary .operations list $isShared -}}
    {{- $globs = append $globs (printf "%s %s %s %s %s %s" . $taken.group $taken.version $parts._0 ($parts._1 | default "") $taken.scope) -}}
  {{- end -}}
{{- end }}{{ end -}}
{{- $request := `[request.operation, request.resource.group, request.resource.version, request.resource.resource, has(request.subResource) ? request.subResource : "", has(request.namespace) && request.resource.resource != "namespaces" ? "Namespaced" : "Cluster"].join(" ")` -}}
{{- $condition := dict "name" "not-sent-already" "expression" (printf "!%s.matches(%s)" $request (include "pratique.pattern" $globs)) -}}
{{- toJson (ternary list (list $condition) (empty $globs)) -}}
{{- end -}}

{{/* Takes (ROOT, POLICIES). Gives a pattern for the users whose writes go through while no replica answers. */}}
{{- define "pratique.failOpenPattern" -}}
{{- $globs := list "system:apiserver" "system:bootstrap:*" "system:kube-controller-manager" "system:kube-scheduler" "system:node:*" "system:serviceaccount:kube-system:*" -}}
{{- $globs = concat $globs ((first .).Values.webhook.failOpenUsers | default list) -}}
{{- range $policy := last . -}}
  {{- range append (.trustedWriters | default list) "controllerUsers" -}}
    {{- $globs = concat $globs (get $policy.params . | default list) -}}
  {{- end -}}
{{- end -}}
{{- include "pratique.pattern" $globs -}}
{{- end -}}
