# yaml-language-server: $schema=../lab.schema.json
version: 1
title: 2D convolution, with constant memory
function: convolve
arguments:
  - {name: in, type: float, role: input, shape: [rows, cols]}
  - {name: mask, type: float, role: input, shape: [2 * radius + 1, 2 * radius + 1]}
  - {name: out, type: float, role: output, shape: [rows, cols]}
  - {name: rows, type: int}
  - {name: cols, type: int}
  - {name: radius, type: int, default: 2, range: [1, 4]}
size: [rows, cols]
flops_per_point: 2 * (2 * radius + 1) * (2 * radius + 1)
traffic: [in, out]
