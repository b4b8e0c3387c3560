# yaml-language-server: $schema=rubric.schema.json
# See docs/rubrics.md for every key. After a change, run `gridmark validate transpose-inplace`.
version: 1
lab: transpose-inplace
architecture: sm_80
seed: 1

# Results must be exact: this lab only moves values.

limits: {million_instructions: 300, host_seconds: 10, gpu_seconds: 15}

cases:
  - {group: smallest, sizes: [1, 2, 3, 5]}
  - {group: whole-tiles, sizes: [8, 16, 32, 64, 128]}
  - {group: tile-edges, sizes: [7, 9, 15, 17, 31, 33, 63, 65, 127, 129]}
  - {group: counted, sizes: [257]}
  - {group: hidden, hidden: true, sizes: [23, 47, 97, 191, 193]}
  - {group: classroom, sizes: [67, 1025]}
  - {group: classroom, large: true, sizes: [2024]}
  - {group: timed, large: true, sizes: [8191]}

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
    title: coalesced loads and stores, in place
    points: 14
    cases: timed
    require:
      - {measure: load_waste, full: 2.0, zero: 3.0}
      - {measure: store_waste, full: 2.0, zero: 3.0}
      - {measure: extra_memory, full: 0.05, zero: 0.25, hint: work in place with no second matrix}
    hint: swap pairs of tiles through shared memory, with no second matrix, so that a warp reads and writes along a row
  - id: no-bank-conflicts
    kind: technique
    title: a tile free of bank conflicts, in place
    points: 6
    cases: timed
    require:
      - {measure: on_chip_reads_per_point, full: 0.4, zero: 0.1}
      - measure: bank_conflicts
        full: 1.1
        zero: 3
        hint: pad the rows of your tile, so that the words of a column fall in different banks
      - {measure: extra_memory, full: 0.05, zero: 0.25, hint: work in place with no second matrix}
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
    require: {measure: speedup_over_reference, full: 1.3, zero: 1.1}
