- id: pratique
  name: pratique check
  description: Judges Kubernetes manifests as the admission webhook would. Needs pratique on the PATH.
  language: system
  entry: pratique check
  # An overlay decides what its base means, so the hook is given the folder, not the changed files.
  args: [.]
  pass_filenames: false
  files: '(?i)(\.ya?ml|\.json|(^|/)Kustomization|(^|/)\.pratiqueignore)$'
