# yaml-language-server: $schema=../lab.schema.json
# The problem. See docs/authoring.md for every key.
version: 1
title: Scale a vector and add another
function: scale_and_add
arguments:  # in the function's order
  - {name: x, type: float, role: input, shape: [n]}
  - {name: y, type: float, role: input, shape: [n]}
  - {name: out, type: float, role: output, shape: [n]}
  - {name: n, type: int}
  - {name: a, type: float, default: 1.7}
size: [n]  # what a case's size sets
flops_per_point: 2  # for the roofline
