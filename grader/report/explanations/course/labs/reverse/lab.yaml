# The lab that the examples of `gridmark explain` solve. Students get them, so they must solve no graded lab.
version: 1
title: Reverse a vector
function: reverse
work: rearranging
arguments:
  - {name: in, type: float, role: input, shape: [n]}
  - {name: out, type: float, role: output, shape: [n]}
  - {name: n, type: int}
size: [n]
smallest_extent: 1
points: [n]
traffic: [in, out]
