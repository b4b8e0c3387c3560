# The problem. See docs/authoring.md for every key.
version: 1
title: Scale a vector and add another
function: scale_and_add
work: arithmetic
arguments:  # in the function's order
  - {name: x, type: float, role: input, shape: [n]}
  - {name: y, type: float, role: input, shape: [n]}
  - {name: out, type: float, role: output, shape: [n]}
  - {name: n, type: int}
  - {name: a, type: float, default: 1.7}
size: [n]  # what a case's size sets
smallest_extent: 1
points: [n]  # their product is the amount of work
flops_per_point: 2
traffic: [x, y, out]  # what any solution must read or write
