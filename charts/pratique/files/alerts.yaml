# Example alerts, as a Prometheus rule file. docs/runbook.md says what to do about each.
groups:
  - name: pratique
    rules:
      - alert: PratiqueDown
        expr: absent(pratique_ready{job="pratique"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica is ready, so writes are refused or go unjudged.
      - alert: PratiqueCallsFailing
        expr: >-
          sum by (name) (rate(apiserver_admission_webhook_rejection_count{name=~".*[.]pratique[.]svc",error_type="calling_webhook_error"}[5m])) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: The API server refuses writes because it cannot call {{ $labels.name }}.
      - alert: PratiqueFailingOpen
        expr: >-
          sum by (name) (rate(apiserver_admission_webhook_fail_open_count{name=~".*[.]pratique[.]svc"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The API server admits writes unjudged because it cannot call {{ $labels.name }}.
      - alert: PratiqueReloadFailed
        expr: min by (source) (pratique_last_reload_successful{job="pratique"}) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The latest {{ $labels.source }} did not load, and a new pod would not start.
      - alert: PratiqueFactUnknown
        expr: max by (source) (pratique_fact_state{job="pratique",state="unknown"}) == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.source }} cannot be read, so the rules that need it cannot judge."
      - alert: PratiquePolicyUncovered
        expr: max by (policy) (pratique_policy_uncovered{job="pratique"}) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The API server does not send all that {{ $labels.policy }} matches.
      - alert: PratiqueEvaluationErrors
        expr: sum by (policy) (rate(pratique_evaluation_errors_total{job="pratique"}[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Rules of {{ $labels.policy }} cannot be evaluated.
      - alert: PratiqueSlow
        expr: >-
          histogram_quantile(0.99, sum by (le) (rate(pratique_review_duration_seconds_bucket{job="pratique"}[5m]))) > 0.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: One review in a hundred takes over half a second.
      - alert: PratiqueCertificateExpiring
        expr: min by (certificate) (pratique_certificate_expiry_timestamp_seconds{job="pratique"}) - time() < 3 * 86400
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: The {{ $labels.certificate }} certificate ends within three days and was not renewed.
