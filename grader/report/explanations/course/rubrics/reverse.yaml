version: 1
lab: reverse

limits: {million_instructions: 1, output_mb: 1}  # small, so that the examples reach them at once

cases:
  - {group: all, sizes: [64, 101, 1100]}

criteria:
  - {id: results, kind: correctness, title: right results, points: 75}
  - {id: safe, kind: safety, title: no races or stray accesses, points: 25}
