# yaml-language-server: $schema=rubric.schema.json
# See docs/rubrics.md for every key. After a change, run `gridmark validate convolution`.
version: 1
lab: convolution
architecture: sm_80
seed: 1

tolerance: {largest: 32, rms: 4}  # in units of honest rounding error

limits: {million_instructions: 300, host_seconds: 10, gpu_seconds: 15}

cases:
  - {group: smallest, sizes: [1x1, 1x2, 2x1, 3x2, 3x5], with: {radius: [1, 2, 3, 4]}}
  - {group: whole-tiles, sizes: [8x8, 64x64, 32x32, 48x120], with: {radius: [4, 1, 2, 3]}}
  - {group: whole-interiors, sizes: [12x14, 24x28, 26x30, 25x29], with: {radius: [2, 4, 1, 2]}}
  - group: tile-edges
    sizes: [7x9, 9x7, 15x17, 17x15, 31x33, 33x31, 63x65, 65x63, 49x121]
    with: {radius: [1, 2, 3, 4]}
  - {group: thin, sizes: [1x259, 131x1], with: {radius: [3, 4]}}
  - {group: counted, sizes: [101x251], with: {radius: 2}}
  - {group: hidden, hidden: true, sizes: [23x47, 97x41, 37x113, 259x11], with: {radius: [4, 3, 1, 2]}}
  - {group: large, large: true, sizes: [65000x17, 17x65000], with: {radius: [3, 4]}}
  - {group: timed, large: true, sizes: [8191x8191], with: {radius: 2}}

criteria:
  - id: results
    kind: correctness
    title: right results
    points: 50
  - id: safe
    kind: safety
    title: no races or stray accesses
    points: 15
  - id: constant
    kind: technique
    title: the mask comes from constant memory
    points: 10
    cases: timed
    require:
      - {measure: constant_share, full: 0.4, zero: 0.1}  # 0.5 with no tile
    hint: copy the mask into a __constant__ array, and take every weight from there
  - id: tiled
    kind: technique
    title: neighbours come from a tile
    points: 10
    cases: timed
    require:
      - {measure: loads_per_point, full: 3.2, zero: 10}  # 25 with no tile, and 1.6 with one of 16 x 16
    hint: load a tile with its halo into shared memory once, and take every neighbour from there
  - id: fast
    kind: speed
    title: about as fast as the reference
    points: 15
    cases: timed
    require: {measure: speedup_over_reference, full: 0.6, zero: 0.35}
  - id: tuned
    kind: speed
    title: well beyond the reference
    points: 5
    extra: true
    cases: timed
    require: {measure: speedup_over_reference, full: 1.4, zero: 1.1}
