# yaml-language-server: $schema=rubric.schema.json
# See docs/rubrics.md for every key. After a change, run `gridmark validate transpose`.
version: 1
lab: transpose
architecture: sm_80
seed: 1

# Results must be exact: this lab only moves values.

limits: {million_instructions: 300, host_seconds: 10, gpu_seconds: 15}

cases:
  - {group: smallest, sizes: [1x1, 1x2, 2x1, 3x5]}
  - {group: whole-tiles, sizes: [8x8, 32x32, 16x64, 128x64]}
  - {group: one-ragged-axis, sizes: [33x32, 32x33, 48x16]}
  - {group: tile-edges, sizes: [7x9, 9x7, 15x17, 17x15, 31x33, 33x31, 63x65, 65x63, 127x129, 129x127]}
  - {group: thin, sizes: [1x131, 131x1, 3x1031, 1031x3]}
  - {group: counted, sizes: [191x257]}
  - {group: hidden, hidden: true, sizes: [23x47, 97x41, 95x193, 259x71]}
  - {group: large, large: true, sizes: [4099x16381, 65000x17, 17x65000]}
  - {group: timed, large: true, sizes: [8191x8191]}

criteria:
  - id: results
    kind: correctness
    title: right results
    points: 50
  - id: safe
    kind: safety
    title: no races or stray accesses
    points: 15
  - id: coalesced
    kind: technique
    title: coalesced loads and stores
    points: 14
    cases: timed
    require:
      - {measure: load_waste, full: 2.0, zero: 3.0}
      - {measure: store_waste, full: 2.0, zero: 3.0}
    hint: turn each tile around in shared memory, so that a warp both reads and writes along a row
  - id: no-bank-conflicts
    kind: technique
    title: a tile free of bank conflicts
    points: 6
    cases: timed
    require:
      - {measure: on_chip_reads_per_point, full: 0.4, zero: 0.1}
      - measure: bank_conflicts
        full: 1.1
        zero: 3
        hint: pad the rows of your tile, so that the words of a column fall in different banks
    hint: move the elements through a tile in shared memory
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
    require: {measure: speedup_over_reference, full: 1.45, zero: 1.1}
