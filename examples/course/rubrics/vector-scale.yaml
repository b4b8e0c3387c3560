# yaml-language-server: $schema=../../../rubrics/rubric.schema.json
# See docs/rubrics.md for every key. After a change, run `gridmark validate vector-scale --course examples/course`.
version: 1
lab: vector-scale

cases:
  - {group: smallest, sizes: [1, 2, 3]}
  - {group: whole-blocks, sizes: [256, 1024]}
  - {group: block-edges, sizes: [255, 257, 1023, 1025]}
  - {group: several-blocks, sizes: [20011]}
  - {group: hidden, hidden: true, sizes: [97, 4099], with: {factor: [-0.3, 2.9]}}
  - {group: timed, large: true, sizes: [16000057]}

criteria:
  - {id: results, kind: correctness, title: right results, points: 50}
  - {id: safe, kind: safety, title: no races or stray accesses, points: 15}
  - id: coalesced
    kind: technique
    title: coalesced loads
    points: 20
    cases: timed
    require: {measure: load_waste, full: 1.3, zero: 3}
    hint: let neighbouring threads take neighbouring elements, and step by the size of the grid
  - id: fast
    kind: speed
    title: about as fast as the reference
    points: 15
    cases: timed
    require: {measure: speedup_over_reference, full: 0.5, zero: 0.25}
