enable: [fleet]
settings:
  defaultAction: warn
  workload-image-tag: {exceptions: [{names: [web]}]}
policies:
  text: |
    # Ours.
    ---
    kind: Policy
  map: &map
    kind: Policy
    spec: {params: {a: 1.5}}
  list: [*map]
