# yaml-language-server: $schema=../lab.schema.json
version: 1
title: Tiled matrix product
function: matmul
work: arithmetic
arguments:
  - {name: a, type: float, role: input, shape: [m, k]}
  - {name: b, type: float, role: input, shape: [k, n]}
  - {name: c, type: float, role: output, shape: [m, n]}
  - {name: m, type: int}
  - {name: n, type: int}
  - {name: k, type: int}
size: [m, n, k]
smallest_extent: 1
points: [m, n, k]
flops_per_point: 2
traffic: [a, b, c]
