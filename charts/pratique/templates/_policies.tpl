{{/*
Reads the policies out of the values. A template can return only text, so these return JSON.
*/}}

{{/* The files of the policy volume: {NAME: TEXT}. */}}
{{- define "pratique.policyFiles" -}}
{{- $settings := dict -}}
{{- range $name, $setting := .Values.settings -}}
  {{- if $setting }}{{ $_ := set $settings $name $setting }}{{ end -}}
{{- end -}}
{{- /* Always there, so that the folder is never empty, and last by name, so that it overrides. */ -}}
{{- $files := dict "settings.yaml" (dict "apiVersion" "pratique/v1" "kind" "Settings" "spec" (dict "policies" $settings) | toYaml) -}}
{{- range $name, $content := .Values.policies -}}
  {{- $documents := list -}}
  {{- if kindIs "string" $content -}}
    {{- $documents = list (trimPrefix "\uFEFF" $content | replace "\r\n" "\n") -}}
  {{- else if $content -}}
    {{- range ternary $content (list $content) (kindIs "slice" $content) -}}
      {{- $documents = append $documents (printf "%s\n" (toYaml .)) -}}
    {{- end -}}
  {{- end -}}
  {{- if compact $documents }}{{ $_ := set $files (printf "policies.%s.yaml" $name) (join "---\n" $documents) }}{{ end -}}
{{- end -}}
{{- toJson $files -}}
{{- end -}}

{{/* Every document in those files, with the items of a List in its place. */}}
{{- define "pratique.documents" -}}
{{- $documents := list -}}
{{- range $file, $text := include "pratique.policyFiles" . | fromJson -}}
  {{- $value := trimSuffix ".yaml" $file -}}
  {{- range $index, $part := regexSplit "(?m)^---(\\s|$)" $text -1 -}}
    {{- $document := fromYaml $part -}}
    {{- if $document.Error -}}
      {{- fail (printf "%s: document %d is not a YAML mapping: %s" $value (add1 $index) $document.Error) -}}
    {{- else if and (hasKey $document "items") (hasSuffix "List" ($document.kind | default "")) -}}
      {{- $documents = concat $documents ($document.items | default list) -}}
    {{- else if and $document.kind $document.apiVersion -}}
      {{- $documents = append $documents $document -}}
    {{- else if $document -}}
      {{- fail (printf "%s: a document has no kind or apiVersion; give whole documents" $value) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- toJson $documents -}}
{{- end -}}

{{/*
The policies that are not disabled, by name: {kind, spec, params, bindings}, where `params` is what
the settings leave. A mistake found here would otherwise keep new pods from starting.
*/}}
{{- define "pratique.policies" -}}
{{- $shipped := .Files.Get "files/shipped-policies.yaml" | fromYaml -}}
{{- $documents := include "pratique.documents" . | fromJsonArray -}}
{{- $policies := dict -}}
{{- range concat (ternary $shipped.policies list .Values.shippedPolicies) $documents -}}
  {{- if or (eq .kind "ValidatingAdmissionPolicy") (and (eq .kind "Policy") (eq .apiVersion "pratique/v1")) -}}
    {{- $name := dig "metadata" "name" "" . | required (printf "policies: a %s has no metadata.name" .kind) -}}
    {{- $spec := .spec | required (printf "policies: %s has no spec" $name) -}}
    {{- if hasKey $policies $name }}{{ fail (printf "policies: two policies are named %s" $name) }}{{ end -}}
    {{- $params := dict -}}
    {{- if eq .kind "Policy" -}}
      {{- $params = deepCopy ($spec.params | default dict) -}}
      {{- if not (hasKey $params "controllerUsers") }}{{ $_ := set $params "controllerUsers" $shipped.controllerUsers }}{{ end -}}
    {{- end -}}
    {{- $_ := set $policies $name (dict "kind" .kind "spec" $spec "params" $params "bindings" list) -}}
  {{- end -}}
{{- end -}}
{{- if not $policies }}{{ fail "shippedPolicies is false, and policies holds no policy" }}{{ end -}}

{{- range $documents -}}
  {{- if eq .kind "ValidatingAdmissionPolicyBinding" -}}
    {{- $policy := get $policies (dig "spec" "policyName" "" .) -}}
    {{- if $policy }}{{ $_ := set $policy "bindings" (append $policy.bindings .spec) }}{{ end -}}
  {{- else if and (eq .kind "Settings") (eq .apiVersion "pratique/v1") -}}
    {{- range $name, $setting := (.spec).policies -}}
      {{- $policy := get $policies $name | required (printf "settings: no policy is named %s; there are %s" $name (keys $policies | sortAlpha | join ", ")) -}}
      {{- with ($setting).action }}{{ $_ := set $policy "action" . }}{{ end -}}
      {{- range $param, $value := ($setting).params -}}
        {{- if not (hasKey $policy.params $param) -}}
          {{- fail (printf "settings: %s has no parameter %s; it has [%s]" $name $param (keys $policy.params | sortAlpha | join ", ")) -}}
        {{- end -}}
        {{- $default := get $policy.params $param -}}
        {{- if not (or (kindIs "invalid" $default) (eq (kindOf $default) (kindOf $value))) -}}
          {{- fail (printf "settings: parameter %s of %s is %s, which is not of the type of its default, %s" $param $name (toJson $value) (toJson $default)) -}}
        {{- end -}}
        {{- $_ := set $policy.params $param $value -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- range $name, $policy := $policies -}}
  {{- if eq ($policy.action | default "") "disabled" }}{{ $_ := unset $policies $name }}{{ end -}}
{{- end -}}
{{- toJson $policies -}}
{{- end -}}
