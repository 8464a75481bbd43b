- &a
  policy: sample
  namespaces: [shop]
  reason: a
  expires: "2027-3-20T1:02:03.5+0130"
- {<<: *a, expires: 2037-01-01T00:00:00Z}
