{{- $policies := include "pratique.policies" . | fromJson }}
{{- $access := include "pratique.webhookAccess" (list . $policies.served) | fromJson }}
{{ include "pratique.account" (list . (include "pratique.name" .) $access) }}
