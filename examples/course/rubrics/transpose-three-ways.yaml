# yaml-language-server: $schema=../../../rubrics/rubric.schema.json
# See docs/rubrics.md for every key. After a change, run `gridmark validate transpose-three-ways --course examples/course`.
version: 1
lab: transpose-three-ways

cases:  # a group without `function` runs for all three
  - {group: smallest, sizes: [1x1, 2x3]}
  - {group: several-blocks, sizes: [101x131]}
  - {group: tile-edges, function: [tiled, padded], sizes: [32x64, 31x33, 33x31, 1x67]}
  - {group: hidden, hidden: true, sizes: [97x41]}
  - {group: timed, function: [tiled, padded], large: true, sizes: [4001x3989]}

criteria:
  - {id: naive, kind: correctness, function: naive, title: naive is right, points: 20}
  - {id: tiled, kind: correctness, function: tiled, title: tiled is right, points: 15}
  - {id: padded, kind: correctness, function: padded, title: padded is right, points: 15}
  - {id: safe, kind: safety, title: no races or stray accesses, points: 15}
  - id: coalesced
    kind: technique
    function: tiled
    title: tiled loads and stores are coalesced
    points: 15
    cases: timed
    require:
      - {measure: load_waste, full: 2, zero: 3}
      - {measure: store_waste, full: 2, zero: 3}
    hint: read a patch into shared memory by rows, and write the tile's columns as rows
  - id: banks
    kind: technique
    function: padded
    title: padded has a tile free of bank conflicts
    points: 10
    cases: timed
    require:
      - {measure: on_chip_reads_per_point, full: 0.4, zero: 0.1}
      - {measure: bank_conflicts, full: 1.1, zero: 3}
    hint: make the tile's rows one element longer
  - id: fast
    kind: speed
    function: padded
    title: padded is about as fast as the reference
    points: 10
    cases: timed
    require: {measure: speedup_over_reference, full: 0.5, zero: 0.25}
