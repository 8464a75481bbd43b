# Common rules on Pods, each in CEL and in Rego, for the comparisons with other engines.
# `cel` holds for a good Pod, and `rego` for a bad one. With `each`, both see a container as `c`.
- name: no-host-pid
  cel: "!object.spec.?hostPID.orValue(false)"
  rego: input.spec.hostPID
- name: no-host-network
  cel: "!object.spec.?hostNetwork.orValue(false)"
  rego: input.spec.hostNetwork
- name: no-host-path
  cel: object.spec.?volumes.orValue([]).all(v, !has(v.hostPath))
  rego: input.spec.volumes[_].hostPath
- name: has-labels
  cel: has(object.metadata.labels)
  rego: not input.metadata.labels
- name: not-privileged
  each: true
  cel: "!c.?securityContext.?privileged.orValue(false)"
  rego: c.securityContext.privileged
- name: no-escalation
  each: true
  cel: "!c.?securityContext.?allowPrivilegeEscalation.orValue(true)"
  rego: not c.securityContext.allowPrivilegeEscalation == false
- name: drops-capabilities
  each: true
  cel: "'ALL' in c.?securityContext.?capabilities.?drop.orValue([])"
  rego: not "ALL" in object.get(c, ["securityContext", "capabilities", "drop"], [])
- name: no-host-port
  each: true
  cel: c.?ports.orValue([]).all(p, !has(p.hostPort))
  rego: c.ports[_].hostPort
- name: memory-limit
  each: true
  cel: c.?resources.?limits.?memory.hasValue()
  rego: not c.resources.limits.memory
- name: readiness-probe
  each: true
  cel: has(c.readinessProbe)
  rego: not c.readinessProbe
- name: versioned-image
  each: true
  cel: c.image.matches(':v?[0-9][^/]*$')
  rego: not regex.match(`:v?[0-9][^/]*$`, c.image)
- name: no-password-in-env
  each: true
  cel: c.?env.orValue([]).all(e, !(has(e.value) && e.name.contains('PASSWORD')))
  rego: some e in c.env; e.value; contains(e.name, "PASSWORD")
