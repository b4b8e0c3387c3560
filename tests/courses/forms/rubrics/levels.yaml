version: 1
lab: levels
cases:
  - {group: small, sizes: [1, 5, 1001]}
criteria:
  - {id: results, kind: correctness, points: 100}
