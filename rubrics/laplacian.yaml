# yaml-language-server: $schema=rubric.schema.json
# See docs/rubrics.md for every key. After a change, run `gridmark validate laplacian`.
version: 1
lab: laplacian
architecture: sm_80
seed: 1

tolerance: {largest: 32, rms: 4}  # in units of honest rounding error

limits: {million_instructions: 300, host_seconds: 10, gpu_seconds: 15}

cases:
  - {group: smallest, sizes: [3x3x3, 3x4x5, 5x3x4, 4x5x3]}
  - {group: whole-tiles, sizes: [8x8x8, 32x32x4, 64x16x16, 8x64x4, 8x4x64]}
  - {group: whole-interiors, sizes: [10x18x10, 34x10x18, 18x66x4, 66x34x5]}
  - group: tile-edges
    sizes: [7x9x15, 9x7x17, 15x17x7, 17x15x9, 31x33x5, 33x31x4, 63x65x4, 65x63x5, 127x129x3, 129x127x4,
            5x7x31, 7x5x33, 4x9x63, 9x4x65, 5x5x127, 4x6x129]
  - {group: thin, sizes: [1031x3x3, 3x1031x3, 3x3x263]}
  - {group: counted, sizes: [67x45x35]}
  - {group: hidden, hidden: true, sizes: [19x35x11, 35x19x19, 97x23x7, 11x67x37]}
  - {group: classroom, name: spacing, sizes: [21x21x21], with: {c0: -2400, c1: 400}}  # h = 0.05
  - {group: classroom, name: factor, sizes: [21x21x21], with: {c0: -1.5, c1: 1}}  # fac = 2
  - {group: large, large: true, sizes: [1031x67x259, 13x11x65000]}
  - {group: timed, large: true, sizes: [511x511x511]}

criteria:
  - id: results
    kind: correctness
    title: right results
    points: 50
  - id: safe
    kind: safety
    title: no races or stray accesses
    points: 15
  - id: tiled
    kind: technique
    title: neighbours come from a tile
    points: 20
    cases: timed
    require:
      - {measure: on_chip_reads_per_point, full: 0.2, zero: 0}  # shared loads or shuffles
      - {measure: loads_per_point, full: 4.1, zero: 5.5}
    hint: load each plane into a shared tile with its halo once, and take the neighbours in that plane from there
  - id: fast
    kind: speed
    title: about as fast as the reference
    points: 15
    cases: timed
    require: {measure: speedup_over_reference, full: 0.3, zero: 0.15}  # textbook tiles make 0.36 to 0.64
  - id: tuned
    kind: speed
    title: well beyond the reference
    points: 5
    extra: true
    cases: timed
    require: {measure: speedup_over_reference, full: 1.35, zero: 1.15}  # the tuned kernel makes 1.50 on an H100
