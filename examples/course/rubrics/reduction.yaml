# yaml-language-server: $schema=../../../rubrics/rubric.schema.json
version: 1
lab: reduction

# The result is one number, so its error does not average out and both limits are the same. One running total errs by
# about a sixth of a unit, with a long tail. At n = 1025 the limit is 0.0002, far below a typical element; in the timed
# case it is 16, so only the small cases catch a lost element.
tolerance: {largest: 4, rms: 4}

cases:
  - {group: smallest, sizes: [1, 2, 3]}
  - {group: whole-blocks, sizes: [32, 256, 1024]}
  - {group: block-edges, sizes: [31, 33, 255, 257, 1023, 1025]}
  - {group: counted, sizes: [20011]}
  - {group: hidden, hidden: true, sizes: [97, 2049, 4099]}
  - {group: timed, large: true, sizes: [67108879]}

criteria:
  - {id: results, kind: correctness, title: right results, points: 50}
  - {id: safe, kind: safety, title: no races or stray accesses, points: 20}
  - id: tree
    kind: technique
    title: coalesced loads and few atomics
    points: 20
    cases: counted
    require:
      - {measure: stores_per_point, full: 0.04, zero: 0.5}  # an atomic is a store; one per warp passes
      - {measure: load_waste, full: 1.5, zero: 4}  # or one thread that adds up everything would pass
    hint: let neighbouring threads load neighbouring elements, add them up as a tree, and use one atomic per block
  - id: fast
    kind: speed
    title: within reach of the reference's speed
    points: 10
    cases: timed
    require: {measure: speedup_over_reference, full: 0.2, zero: 0.05}
