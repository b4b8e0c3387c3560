# yaml-language-server: $schema=rubric.schema.json
# See docs/rubrics.md for every key. After a change, run `gridmark validate scan`.
version: 1
lab: scan
architecture: sm_80
seed: 1

limits: {million_instructions: 300, host_seconds: 10, gpu_seconds: 15}

cases:
  - {group: smallest, sizes: [1, 2, 3, 5]}
  - {group: whole-blocks, sizes: [32, 256, 1024, 1792, 8192]}
  - {group: block-edges, sizes: [31, 33, 63, 65, 255, 257, 511, 513, 1023, 1025, 1793, 2047, 2049, 8191, 8193]}
  - {group: counted, sizes: [66571]}  # the blocks' totals overflow one block of 256
  - {group: hidden, hidden: true, sizes: [97, 4099, 20011]}
  - {group: large, large: true, sizes: [1048577, 4194319]}  # three levels, for blocks of up to 2048 elements
  - {group: timed, large: true, sizes: [134217757]}

criteria:
  - id: results
    kind: correctness
    title: right results
    points: 50
  - id: safe
    kind: safety
    title: no races or stray accesses
    points: 15
  - id: passes
    kind: technique
    title: few passes through memory
    points: 20
    cases: timed
    require:
      - {measure: loads_per_point, full: 4, zero: 10}
      - {measure: stores_per_point, full: 4, zero: 10}
      - {measure: load_waste, full: 2.2, zero: 4}
    hint: scan each tile on the chip, then scan the tiles' totals and add them in
  - id: fast
    kind: speed
    title: about as fast as the reference
    points: 15
    cases: timed
    require: {measure: speedup_over_reference, full: 0.35, zero: 0.1}
  - id: tuned
    kind: speed
    title: well beyond the reference
    points: 5
    extra: true
    cases: timed
    require: {measure: speedup_over_reference, full: 1.8, zero: 1.1}
