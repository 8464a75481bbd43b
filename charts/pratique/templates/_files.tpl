{{/*
Turns the values `policies` and `settings` into the files that the pods mount, and reads the
documents of those files. A template can return only text, so these return JSON.
*/}}

{{/* The value `policies` as text: {KEY: TEXT}. */}}
{{- define "pratique.policyTexts" -}}
{{- $texts := dict -}}
{{- range $key, $content := .Values.policies -}}
  {{- $documents := list -}}
  {{- if kindIs "string" $content -}}
    {{- if contains "\x00" $content }}{{ fail (printf "policies.%s: Helm takes only UTF-8, and this looks like UTF-16; save the file as UTF-8" $key) }}{{ end -}}
    {{- $documents = list (trimPrefix "\uFEFF" $content | replace "\r\n" "\n") -}}
  {{- else if $content -}}
    {{- range ternary $content (list $content) (kindIs "slice" $content) -}}
      {{- $documents = append $documents (printf "%s\n" (toYaml .)) -}}
    {{- end -}}
  {{- end -}}
  {{- if compact $documents }}{{ $_ := set $texts $key (join "---\n" $documents) }}{{ end -}}
{{- end -}}
{{- toJson $texts -}}
{{- end -}}

{{/* The value `settings` as the spec of a Settings document. */}}
{{- define "pratique.settingsSpec" -}}
{{- $spec := dict "policies" dict -}}
{{- range $name, $setting := .Values.settings -}}
  {{- if kindIs "map" $setting -}}
    {{- $_ := set $spec.policies $name $setting -}}
  {{- else if $setting -}}
    {{- $_ := set $spec $name $setting -}}
  {{- end -}}
{{- end -}}
{{- toJson $spec -}}
{{- end -}}

{{/* Matches the start of what `pratique registration --output chart` prints, up to the documents. */}}
{{- define "pratique.headerPattern" -}}
^# Made by .pratique registration --output chart.*\n(#\|.*(\n|$))*
{{- end -}}

{{/* The files of the policy volume: {NAME: TEXT}. */}}
{{- define "pratique.policyFiles" -}}
{{- /* Always there, so that the folder is never empty, and last by name, so that it overrides. */ -}}
{{- $settings := dict "apiVersion" "pratique/v1" "kind" "Settings" "spec" (include "pratique.settingsSpec" . | fromJson) -}}
{{- $files := dict "settings.yaml" (toYaml $settings) -}}
{{- range $key, $text := include "pratique.policyTexts" . | fromJson -}}
  {{- $_ := set $files (printf "policies.%s.yaml" $key) (regexReplaceAll (include "pratique.headerPattern" $) $text "") -}}
{{- end -}}
{{- toJson $files -}}
{{- end -}}

{{/* Takes (WHERE, REASON). Refuses what the templates cannot read as the binary would. */}}
{{- define "pratique.refuse" -}}
{{- fail (printf "%s: %s. Helm cannot work out what this needs from the cluster, but the binary can: run `pratique registration --policies FILE --output chart > for-chart.yaml`, and give the chart that file instead" (first .) (last .)) -}}
{{- end -}}

{{/* Takes (WHERE, TEXT), which `pratique registration --output chart` printed. Gives its header. */}}
{{- define "pratique.header" -}}
{{- $text := last . -}}
{{- $lines := regexSplit "\n" $text 2 -}}
{{- if not (hasSuffix (last $lines | trim | sha256sum) (first $lines)) -}}
  {{- fail (printf "%s: this file was changed after `pratique registration --output chart` made it. Edit the original files, and run that again" (first .)) -}}
{{- end -}}
{{- $header := regexFind (include "pratique.headerPattern" .) $text -}}
{{- regexReplaceAll "(?m)^#(\\| ?| .*)" $header "" | fromYaml | toJson -}}
{{- end -}}

{{/* Takes (WHERE, DOCUMENT). Gives a list of the document, or of its items if it is a List. */}}
{{- define "pratique.unwrap" -}}
{{- $where := first . -}}
{{- $document := last . -}}
{{- $all := list -}}
{{- if not (kindIs "map" $document) -}}
  {{- fail (printf "%s: a document is not a YAML mapping" $where) -}}
{{- else if and (hasKey $document "items") (hasSuffix "List" (toString $document.kind)) -}}
  {{- range $item := $document.items -}}
    {{- /* The items of a typed list, such as the API server gives, have no kind of their own. */ -}}
    {{- if and (kindIs "map" $item) (not (hasKey $item "kind")) -}}
      {{- $_ := set (set $item "kind" (trimSuffix "List" $document.kind)) "apiVersion" $document.apiVersion -}}
    {{- end -}}
    {{- $all = concat $all (include "pratique.unwrap" (list $where $item) | fromJsonArray) -}}
  {{- end -}}
{{- else if and $document.kind $document.apiVersion -}}
  {{- $all = list $document -}}
{{- else if $document -}}
  {{- fail (printf "%s: a document has no kind or apiVersion; give whole documents" $where) -}}
{{- end -}}
{{- toJson $all -}}
{{- end -}}

{{/* Takes (WHERE, TEXT). Gives the list of its documents. */}}
{{- define "pratique.parse" -}}
{{- $where := first . -}}
{{- $all := list -}}
{{- $text := regexReplaceAll "[\r\u0085\u2028\u2029]" (last .) "\n" -}}
{{- range $index, $part := regexSplit "(?m)^(---|\\.\\.\\.)(\\s|$)" $text -1 -}}
  {{- /* Files that were joined each keep their BOM. */ -}}
  {{- $part = regexReplaceAll "(?m)^\uFEFF" $part "" -}}
  {{- /* fromYaml ignores whatever follows a first document. Under a key, that is an error. */ -}}
  {{- $parsed := fromJson (printf "{\"document\": %s}" $part) -}}
  {{- if $parsed.Error }}{{ $parsed = fromYaml (printf "document:\n%s" (indent 2 $part)) }}{{ end -}}
  {{- if and $parsed.Error (fromYaml $part).Error -}}
    {{- fail (printf "%s: document %d is not a YAML mapping: %s" $where (add1 $index) (fromYaml $part).Error) -}}
  {{- else if $parsed.Error -}}
    {{- include "pratique.refuse" (list $where "it holds documents with no --- between them") -}}
  {{- else if $parsed.document -}}
    {{- $all = concat $all (include "pratique.unwrap" (list $where $parsed.document) | fromJsonArray) -}}
  {{- end -}}
{{- end -}}
{{- toJson $all -}}
{{- end -}}

{{/*
What the release's own files hold: {outlines, settings}. The latter is a list of {where, spec}, in
the order in which the pods load them. Takes (ROOT, the outline of a blank Policy).
*/}}
{{- define "pratique.ownContents" -}}
{{- $root := first . -}}
{{- $blank := last . -}}
{{- $outlines := list -}}
{{- $settings := list -}}
{{- $policies := list -}}
{{- $bindings := dict -}}
{{- $files := dict -}}
{{- range $key, $text := include "pratique.policyTexts" $root | fromJson -}}
  {{- $_ := set $files (printf "%s.yaml" $key) (dict "key" $key "text" $text) -}}
{{- end -}}

{{- range $file := $files -}}
  {{- $where := printf "policies.%s" $file.key -}}
  {{- if regexMatch (include "pratique.headerPattern" $root) $file.text -}}
    {{- $header := include "pratique.header" (list $where $file.text) | fromJson -}}
    {{- range $header.outlines }}{{ $outlines = append $outlines (set . "where" $where) }}{{ end -}}
    {{- range $header.settings }}{{ $settings = append $settings (dict "where" $where "spec" .) }}{{ end -}}
  {{- else -}}
    {{- range include "pratique.parse" (list $where $file.text) | fromJsonArray -}}
      {{- $kind := printf "%s/%s" (regexReplaceAll "/[^/]*$" (toString .apiVersion) "") .kind -}}
      {{- if has $kind (list "pratique/Policy" "admissionregistration.k8s.io/ValidatingAdmissionPolicy") -}}
        {{- $isText := kindIs "string" (get $root.Values.policies $file.key) -}}
        {{- $policies = append $policies (dict "where" $where "document" . "isText" $isText) -}}
      {{- else if eq $kind "admissionregistration.k8s.io/ValidatingAdmissionPolicyBinding" -}}
        {{- $name := (.spec).policyName | toString -}}
        {{- $_ := set $bindings $name (append (get $bindings $name | default list) .spec) -}}
      {{- else if eq $kind "pratique/Settings" -}}
        {{- $settings = append $settings (dict "where" $where "spec" (.spec | default dict)) -}}
      {{- else if regexMatch "(?i)^pratique[^.]*$|^admissionregistration[.]k8s[.]io/|/validatingadmission|(kyverno[.]io|gatekeeper[.]sh)/" $kind -}}
        {{- /* Any other kind is a parameter or is unused, and needs nothing. */ -}}
        {{- if not (regexMatch "^pratique/Test$|WebhookConfiguration$" $kind) -}}
          {{- include "pratique.refuse" (list $where (printf "it holds a %s of %s" .kind .apiVersion)) -}}
        {{- end -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- range $outlines -}}
  {{- if hasKey $bindings .name -}}
    {{- include "pratique.refuse" (list .where (printf "%s has a binding in another file, and the two must be given together" .name)) -}}
  {{- end -}}
{{- end -}}
{{- range $policies -}}
  {{- $bound := get $bindings (toString (.document.metadata).name) | default list -}}
  {{- $outlines = append $outlines (include "pratique.outline" (set (set . "bindings" $bound) "blank" $blank) | fromJson) -}}
{{- end -}}
{{- $settings = append $settings (dict "where" "settings" "spec" (include "pratique.settingsSpec" $root | fromJson)) -}}
{{- toJson (dict "outlines" $outlines "settings" $settings) -}}
{{- end -}}
