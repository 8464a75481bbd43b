current-context: c
contexts: [{name: c, context: {cluster: k, user: u}}]
clusters:
- name: k
  cluster:
    server: https://127.0.0.1:6443/prefix
    tls-server-name: localhost
    certificate-authority-data: YWJj
    extensions: [{name: client.authentication.k8s.io/exec, extension: {audience: a}}]
users:
- name: u
  user:
    as: me
    as-groups: [g]
    as-user-extra: {scopes: [s]}
    exec:
      apiVersion: client.authentication.k8s.io/v1
      command: ./plugin
      args: [token]
      env: [{name: A, value: b}]
      interactiveMode: Never
      provideClusterInfo: true
