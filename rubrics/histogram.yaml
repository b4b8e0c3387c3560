# yaml-language-server: $schema=rubric.schema.json
# See docs/rubrics.md for every key. After a change, run `gridmark validate histogram`.
version: 1
lab: histogram
architecture: sm_80
seed: 1

limits: {million_instructions: 300, host_seconds: 10, gpu_seconds: 15}

cases:
  - {group: smallest, sizes: [1, 2, 3, 5, 15, 17]}
  - {group: whole-blocks, sizes: [16, 256, 1024, 32768]}
  - {group: block-edges, sizes: [31, 33, 63, 65, 255, 257, 1023, 1025, 32769]}
  - {group: skewed, start: skewed, sizes: [257, 20011]}
  - {group: counted, sizes: [131101]}
  - {group: hidden, hidden: true, sizes: [97, 4099]}
  - {group: hidden, hidden: true, start: skewed, sizes: [9001]}
  - {group: large, large: true, sizes: [4194319]}
  - {group: timed, large: true, sizes: [536870923]}
  - {group: timed-skewed, large: true, start: skewed, sizes: [536870923]}

criteria:
  - id: results
    kind: correctness
    title: right results
    points: 50
  - id: safe
    kind: safety
    title: no races or stray accesses
    points: 15
  - id: private
    kind: technique
    title: bins of the block's own
    points: 20
    cases: timed
    require:
      - {measure: global_atomics_per_point, full: 0.13, zero: 0.25}  # 0.25 with one byte for each of 1,024 threads
      - {measure: stores_per_point, full: 0.13, zero: 0.25}
    hint: count in shared memory, give each block many bytes, and add its bins to the result once
  - id: fast
    kind: speed
    title: about as fast as the reference
    points: 15
    cases: [timed, timed-skewed]
    require: {measure: speedup_over_reference, full: 0.35, zero: 0.1}
  - id: tuned
    kind: speed
    title: well beyond the reference
    points: 5
    extra: true
    cases: [timed, timed-skewed]
    require: {measure: speedup_over_reference, full: 1.35, zero: 1.05}
