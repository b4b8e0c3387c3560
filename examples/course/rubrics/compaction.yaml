# yaml-language-server: $schema=../../../rubrics/rubric.schema.json
# See docs/rubrics.md for every key. After a change, run `gridmark validate compaction --course examples/course`.
version: 1
lab: compaction

cases:
  - {group: smallest, sizes: [1, 2, 3]}
  - {group: whole-blocks, sizes: [32, 256, 1024]}
  - {group: block-edges, sizes: [31, 33, 255, 257, 1025]}
  - {group: none-or-all, sizes: [515, 517], with: {limit: [-1000, 1000]}}
  - {group: sorted, start: sorted, sizes: [3001]}
  - {group: counted, sizes: [20011]}  # some values equal the limit
  - {group: hidden, hidden: true, sizes: [97, 4099], with: {limit: [700, -900]}}
  - {group: timed, large: true, sizes: [16000057]}

criteria:
  - {id: results, kind: correctness, title: right results, points: 50}
  - {id: safe, kind: safety, title: no races or stray accesses, points: 15}
  - id: atomics
    kind: technique
    title: few global atomics
    points: 20
    cases: timed
    require:
      - {measure: global_atomics_per_point, full: 0.04, zero: 0.25}  # one for each warp passes
      - {measure: load_waste, full: 1.5, zero: 4}  # one thread that does everything does not
    hint: let neighbouring threads load neighbouring elements, and reserve room for a whole block with one atomic
  - id: fast
    kind: speed
    title: about as fast as the reference
    points: 15
    cases: timed
    require: {measure: speedup_over_reference, full: 0.3, zero: 0.1}
