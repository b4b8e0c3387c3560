# yaml-language-server: $schema=rubric.schema.json
# See docs/rubrics.md for every key. After a change, run `gridmark validate spmv`.
version: 1
lab: spmv
architecture: sm_80
seed: 1

# A result may be a single number, whose error does not average out, so both limits are the same.
tolerance: {largest: 3, rms: 3}

limits: {million_instructions: 300, host_seconds: 10, gpu_seconds: 15}

cases:
  - {group: smallest, sizes: [1x1x1, 3x5x7, 5x3x15]}
  - {group: empty-rows, sizes: [1031x3x2, 5003x301x9001]}
  - {group: whole-tiles, sizes: [32x32x256, 128x64x4096]}
  - {group: tile-edges, sizes: [31x33x217, 33x65x1601, 63x31x567, 65x63x2015, 255x129x4095, 129x257x4097, 1025x97x8193]}
  - {group: long-rows, sizes: [1x9001x9001, 9x301x873]}
  - {group: power-law, start: power-law, sizes: [3x5x7, 33x65x601, 257x4099x8192, 5x9001x20011]}
  - {group: scattered, start: scattered, sizes: [257x1031x3001]}
  - {group: counted, sizes: [2053x2053x65696]}
  - {group: hidden, hidden: true, sizes: [97x193x2003]}
  - {group: hidden, hidden: true, start: power-law, sizes: [1009x701x9973]}
  - {group: hidden, hidden: true, start: scattered, sizes: [389x53x1999]}
  - {group: timed, large: true, sizes: [524309x524309x16777888]}
  - {group: timed-uneven, large: true, start: power-law, sizes: [524309x524309x15729271]}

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
    title: neighbouring threads read neighbouring entries
    points: 20
    cases: counted
    require:
      - {measure: load_waste, full: 4, zero: 6}  # 6.7 with a thread for each row; the reads of x keep it above 3
    hint: give each row to a group of lanes, which read its entries side by side
  - id: fast
    kind: speed
    title: about as fast as the reference
    points: 15
    cases: timed
    require: {measure: speedup_over_reference, full: 0.7, zero: 0.55}
  - id: tuned
    kind: speed
    title: rows of uneven length are balanced
    points: 5
    extra: true
    cases: timed-uneven
    require: {measure: speedup_over_reference, full: 8, zero: 4}
