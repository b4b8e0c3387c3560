# yaml-language-server: $schema=../lab.schema.json
version: 1
title: Sum reduction
function: sum
arguments:
  - {name: in, type: float, role: input, shape: [n]}
  - {name: total, type: float, role: output, shape: [1]}
  - {name: n, type: int}
size: [n]
flops_per_point: 1
