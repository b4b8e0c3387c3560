# yaml-language-server: $schema=rubric.schema.json
# See docs/rubrics.md for every key. After a change, run `gridmark validate matmul-tensor`.
version: 1
lab: matmul-tensor
architecture: sm_80
seed: 1

# Tensor cores round towards zero, so their error grows faster than k. At k = 4097 it is a tenth of these limits.
tolerance: {largest: 32, rms: 4}

limits: {million_instructions: 300, host_seconds: 10, gpu_seconds: 15}

cases:
  - {group: smallest, sizes: [1x1x1, 1x2x3, 3x5x7]}
  - {group: whole-tiles, sizes: [16x16x16, 32x48x64, 64x64x32, 128x256x64]}
  - {group: one-ragged-axis, sizes: [33x32x32, 32x33x32, 32x32x33, 24x40x8]}
  - group: tile-edges
    sizes: [15x17x31, 17x31x15, 31x15x17, 63x65x33, 65x33x63, 33x63x65, 145x273x31]
  - {group: thin, sizes: [1x1x1031, 385x1x2, 1x385x2]}
  - {group: counted, sizes: [129x257x81]}
  - {group: hidden, hidden: true, sizes: [23x47x71, 97x41x13, 37x193x29, 259x11x43]}
  - {group: large, large: true, sizes: [1031x2053x521, 65000x17x33, 4096x4096x4096]}
  - {group: timed, large: true, sizes: [4097x4097x4097]}

criteria:
  - id: results
    kind: correctness
    title: right results
    points: 50
  - id: safe
    kind: safety
    title: no races or stray accesses
    points: 15
  - id: tensor
    kind: technique
    title: the products run on tensor cores
    points: 20
    cases: timed
    require:
      - {measure: tensor_share, full: 0.9, zero: 0.1}
    hint: multiply fragments with wmma, and pad the ragged ones with zeros
  - id: fast
    kind: speed
    title: about as fast as the reference
    points: 15
    cases: timed
    require: {measure: speedup_over_reference, full: 0.5, zero: 0.15}
  - id: tuned
    kind: speed
    title: well beyond the reference
    points: 5
    extra: true
    cases: timed
    require: {measure: speedup_over_reference, full: 3.5, zero: 1.3}
