version: 1
title: Types, files, tolerances and the host's share
size: [n]
functions:
  - function: pass_widening_on_the_host
    arguments:
      - {name: in, type: short, role: input, shape: [n], memory: host}
      - {name: out, type: int, role: output, shape: [n], memory: host}
      - {name: n, type: int}
  - function: bounds_of_a_host_array
    arguments:
      - {name: in, type: short, role: input, shape: [n], memory: host}
      - {name: out, type: int, role: output, shape: [n], memory: host}
      - {name: n, type: int}
  - function: wrong_leaving_a_host_array
    arguments:
      - {name: in, type: short, role: input, shape: [n], memory: host, values: {range: [-1, 5]}}
      - {name: out, type: int, role: output, shape: [n], memory: host}
      - {name: n, type: int}
  - function: forbidden_signs
    arguments:
      - {name: in, type: float, role: input, shape: [n]}
      - {name: out, type: int, role: output, shape: [n]}
      - {name: n, type: int}
  - function: wrong_unwritten_though_larger
    arguments:
      - {name: in, type: short, role: input, shape: [n]}
      - {name: out, type: float, role: output, shape: [n], compare: checker}
      - {name: n, type: int}
  - function: pass_wide
    arguments:
      - {name: in, type: uint64_t, role: input, shape: [n]}
      - {name: out, type: uint64_t, role: output, shape: [n]}
      - {name: n, type: int}
  - function: wrong_wide_in_its_last_bit
    arguments:
      - {name: in, type: long long, role: input, shape: [n]}
      - {name: out, type: long long, role: output, shape: [n]}
      - {name: n, type: int}
  - function: pass_short_floats
    arguments:
      - {name: in, type: half, role: input, shape: [n]}
      - {name: out, type: bfloat16, role: output, shape: [n], relative: 0.004}
      - {name: n, type: int}
  - function: wrong_short_floats
    arguments:
      - {name: in, type: half, role: input, shape: [n]}
      - {name: out, type: bfloat16, role: output, shape: [n], relative: 0.001}
      - {name: n, type: int}
  - function: pass_from_a_file
    extern_c: true
    arguments:
      - {name: in, type: unsigned char, role: input, shape: [n], values: {file: pixels.csv, repeat: true}}
      - {name: out, type: short, role: output, shape: [n]}
      - {name: n, type: int}
  - function: forbidden_from_a_file
    arguments:
      - {name: in, type: unsigned char, role: input, shape: [n], values: {file: pixels.csv, repeat: true}}
      - {name: out, type: short, role: output, shape: [n]}
      - {name: n, type: int}
  - function: pass_any_larger
    arguments:
      - {name: in, type: short, role: input, shape: [n]}
      - {name: out, type: int, role: output, shape: [n], compare: checker}
      - {name: n, type: int}
  - function: wrong_not_larger
    arguments:
      - {name: in, type: short, role: input, shape: [n]}
      - {name: out, type: int, role: output, shape: [n], compare: checker}
      - {name: n, type: int}
  - function: pass_adding_block_sums
    returns: {type: float, absolute: 1e-3}
    host_share: 0.05
    arguments:
      - {name: in, type: float, role: input, shape: [n]}
      - {name: n, type: int}
  - function: forbidden_adding_block_sums
    returns: {type: float, absolute: 1e-3}
    arguments:
      - {name: in, type: float, role: input, shape: [n]}
      - {name: n, type: int}
  - function: pass_from_nothing
    arguments:
      - {name: out, type: int, role: output, shape: [n]}
      - {name: n, type: int}
  - function: forbidden_from_nothing
    arguments:
      - {name: out, type: int, role: output, shape: [n]}
      - {name: n, type: int}
  - function: missing_from_the_file
    arguments:
      - {name: in, type: int, role: input, shape: [n]}
      - {name: out, type: int, role: output, shape: [n]}
      - {name: n, type: int}
