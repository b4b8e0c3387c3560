# yaml-language-server: $schema=../../../rubrics/rubric.schema.json
# See docs/rubrics.md for every key. After a change, run `gridmark validate saxpy-streams --course examples/course`.
version: 1
lab: saxpy-streams

cases:
  - {group: smallest, sizes: [1, 2, 3, 5]}
  - {group: whole-blocks, sizes: [256, 4096]}
  - {group: block-edges, sizes: [255, 257, 1023, 1025]}
  - {group: counted, sizes: [100003]}
  - {group: hidden, hidden: true, sizes: [97, 4099], with: {a: [-0.3, 2.9]}}
  - {group: timed, large: true, sizes: [4000037]}

criteria:
  - {id: results, kind: correctness, title: right results, points: 50}
  - {id: safe, kind: safety, title: no races or stray accesses, points: 15}
  - id: overlap
    kind: technique
    title: copies can overlap kernels
    points: 20
    cases: counted
    require: {measure: overlap, full: 0.5, zero: 0.1}
    hint: give chunks to several streams with cudaMemcpyAsync, and wait only at the end
  - id: fast
    kind: speed
    title: about as fast as the reference
    points: 15
    cases: timed
    require: {measure: speedup_over_reference, full: 0.5, zero: 0.25}
