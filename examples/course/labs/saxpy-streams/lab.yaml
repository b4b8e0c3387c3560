# yaml-language-server: $schema=../../../../labs/lab.schema.json
version: 1
title: SAXPY, with copies that overlap kernels
function: saxpy
arguments:
  - {name: x, type: float, role: input, shape: [n], memory: pinned}
  - {name: y, type: float, role: inout, shape: [n], memory: pinned}
  - {name: a, type: float, default: 1.7}
  - {name: n, type: int}
size: [n]
flops_per_point: 2
