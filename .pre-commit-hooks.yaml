- id: pratique
  name: pratique check
  description: Judges Kubernetes manifests as the admission webhook would. Needs pratique on the PATH.
  language: system
  entry: pratique check
  # An overlay decides what its base means, so the hook is given the folder, not the changed files.
  args: [.]
  pass_filenames: false
  # Deleting an overlay can make its base a fault, and pre-commit lists no deleted file.
  always_run: true
