version: 1
title: y += 2x, with pointers to the host's memory
functions:
  - pass_in_chunks
  - pass_in_mapped_memory
  - race_without_a_wait
  - bounds_past_the_input
  - forbidden_on_the_host
  - forbidden_for_one_half
arguments:
  - {name: x, type: float, role: input, shape: [n], memory: host}
  - {name: y, type: float, role: inout, shape: [n], memory: pinned, absolute: 1e-6}
  - {name: n, type: int}
size: [n]
