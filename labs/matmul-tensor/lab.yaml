# yaml-language-server: $schema=../lab.schema.json
version: 1
title: Matrix product on tensor cores
function: matmul_tensor
arguments:
  - {name: a, type: half, role: input, shape: [m, k]}
  - {name: b, type: half, role: input, shape: [k, n]}
  - {name: c, type: float, role: output, shape: [m, n]}
  - {name: m, type: int}
  - {name: n, type: int}
  - {name: k, type: int}
size: [m, n, k]
flops_per_point: 2
