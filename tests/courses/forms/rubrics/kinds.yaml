version: 1
lab: kinds
cases:
  - {group: small, sizes: [1001]}
criteria:
  - {id: results, kind: correctness, points: 100}
