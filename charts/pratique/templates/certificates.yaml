{{- $name := include "pratique.name" . }}
{{- if not (include "pratique.tlsSecret" .) }}
# The pods fill this in. With no `data` key here, upgrades and sync tools leave their CA alone.
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}-ca
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "pratique.labels" . | nindent 4 }}
type: Opaque
{{- else if .Values.tls.certManager.enabled }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "pratique.labels" . | nindent 4 }}
spec:
  secretName: {{ include "pratique.tlsSecret" . }}
  dnsNames: [{{ include "pratique.host" . }}]
  privateKey: {algorithm: ECDSA, rotationPolicy: Always}
  issuerRef: {{- .Values.tls.certManager.issuerRef | default (dict "kind" "Issuer" "name" $name) | toYaml | nindent 4 }}
{{- if not .Values.tls.certManager.issuerRef }}
---
# A CA between the two keeps the caBundle the same when the pods' certificate is renewed.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "pratique.labels" . | nindent 4 }}
spec:
  ca: {secretName: {{ $name }}-root}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ $name }}-root
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "pratique.labels" . | nindent 4 }}
spec:
  isCA: true
  commonName: {{ $name }}-root
  secretName: {{ $name }}-root
  duration: 87600h0m0s
  privateKey: {algorithm: ECDSA, rotationPolicy: Never}
  issuerRef: {kind: Issuer, name: {{ $name }}-root}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: {{ $name }}-root
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "pratique.labels" . | nindent 4 }}
spec:
  selfSigned: {}
{{- end }}
{{- end }}
