version: 1
title: Sum reduction
function: sum
work: arithmetic
arguments:  # in the function's order
  - {name: in, type: float, role: input, shape: [n]}
  - {name: total, type: float, role: output, shape: [1]}
  - {name: n, type: int}
size: [n]
smallest_extent: 1
points: [n]
flops_per_point: 1
traffic: [in]
