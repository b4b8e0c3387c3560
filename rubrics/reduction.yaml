# yaml-language-server: $schema=rubric.schema.json
# See docs/rubrics.md for every key. After a change, run `gridmark validate reduction`.
version: 1
lab: reduction
architecture: sm_80
seed: 1

# The result is one number, so its error does not average out and both limits are the same. At n = 1025 the limit is
# 0.0002, far below a typical element. In the timed case it is 32, so only the small cases catch one lost element.
tolerance: {largest: 4, rms: 4}

limits: {million_instructions: 300, host_seconds: 10, gpu_seconds: 15}

cases:
  - {group: smallest, sizes: [1, 2, 3, 5]}
  - {group: whole-blocks, sizes: [32, 256, 1024, 8192]}
  - {group: block-edges, sizes: [31, 33, 63, 65, 255, 257, 1023, 1025, 2047, 2049, 8191, 8193]}
  - {group: counted, sizes: [70001]}  # more than 256 blocks of 256
  - {group: hidden, hidden: true, sizes: [97, 4099, 20011]}
  - {group: large, large: true, sizes: [1048583]}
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
  - id: tree
    kind: technique
    title: a tree of sums, with few atomics
    points: 20
    cases: timed
    require:
      - {measure: global_atomics_per_point, full: 0.04, zero: 0.5}  # one for each warp passes
      - {measure: stores_per_point, full: 0.04, zero: 0.5}  # a tree in global memory does not
      - {measure: load_waste, full: 2.2, zero: 4}  # nor does one thread that adds up everything
    hint: let neighbouring threads load neighbouring elements, add them up on the chip, and use one atomic for each block
  - id: fast
    kind: speed
    title: about as fast as the reference
    points: 15
    cases: timed
    require: {measure: speedup_over_reference, full: 0.25, zero: 0.05}
  - id: tuned
    kind: speed
    title: well beyond the reference
    points: 5
    extra: true
    cases: timed
    require: {measure: speedup_over_reference, full: 1.35, zero: 1.05}
